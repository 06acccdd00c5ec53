"""What ends the flow of control in Go, and what can be deleted after that."""

import re
from itertools import takewhile

from tree_sitter import Node

from deburr.languages.common.nodes import (
    ancestors,
    descendants,
    field,
    parts,
    text,
)
from deburr.languages.go.nodes import DECLARATIONS
from deburr.languages.spec import (
    Exit,
)

_JUMPS = {f"{word}_statement": f"`{word}`" for word in ("return", "break", "continue", "goto")}
_REDEFINES_PANIC = re.compile(rb"\b(?:func|var) panic\b|\bpanic(?: func\(|, | :=)")


def exit_of(node: Node) -> Exit | None:
    """`os.Exit` is none: the compiler does not know that it ends, and asks for a `return`."""
    if node.type in _JUMPS:
        return Exit(_JUMPS[node.type])
    if node.type == "expression_statement" and text(field(parts(node)[0], "function")) == "panic":
        around = list(ancestors(node))[-2]
        return None if _REDEFINES_PANIC.search(around.text or b"") else Exit("`panic`")
    return None


def removable_after(end: Node, statements: list[Node]) -> list[Node]:
    """A `goto` may land on a label, and the compiler refuses a label that nothing names."""
    run = list(takewhile(lambda node: node.type != "labeled_statement", statements))
    if len(run) < len(statements) and any(node.type in DECLARATIONS for node in run):
        return []
    if any(inner.type == "label_name" for node in run for inner in descendants(node)):
        return []
    return [node for node in run if node.type != "empty_statement"]
