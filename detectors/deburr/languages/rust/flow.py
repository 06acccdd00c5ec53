"""What ends the flow of control in Rust, and what can be deleted after that."""

import re
from itertools import takewhile

from tree_sitter import Node

from deburr.languages.common.nodes import (
    field,
    parts,
    text,
)
from deburr.languages.rust.nodes import attributes_of
from deburr.languages.rust.vocabulary import PLAIN_MACROS
from deburr.languages.spec import (
    Exit,
)

_JUMPS = {f"{word}_expression": Exit(f"`{word}`") for word in ("return", "break", "continue")}
_PANICS = ("panic", "unreachable", "todo", "unimplemented")
_PROCESS_EXIT = re.compile(r"(?:std::)?process::(?:exit|abort)")
# These hold for the whole block, wherever in it they stand.
_HOISTED = ("_item", "_definition", "use_declaration", "extern_crate_declaration")


def _expression(statement: Node) -> Node:
    inner = parts(statement) if statement.type == "expression_statement" else []
    return inner[0] if inner else statement


def exit_of(statement: Node) -> Exit | None:
    node = _expression(statement)
    found = _JUMPS.get(node.type)
    if node.type == "macro_invocation" and (name := text(field(node, "macro"))) in _PANICS:
        found = Exit(f"`{name}!`", doubtful=True)
    elif node.type == "call_expression" and _PROCESS_EXIT.fullmatch(text(field(node, "function"))):
        found = Exit("the end of the process", doubtful=True)
    # Under `#[cfg]`, the exit is there in some builds only.
    return None if found is None or attributes_of(statement) else found


def _is_removable(statement: Node) -> bool:
    node = _expression(statement)
    if node.type == "macro_invocation":
        # Any other macro may define an item. A panic says that the author knows.
        name = text(field(node, "macro"))
        return name in PLAIN_MACROS - {"thread_local", "lazy_static", "bitflags", *_PANICS}
    # `Ok::<_, Error>(())` is there to give its block a type.
    gives_type = statement is node and node.type == "call_expression" and "::<" in text(node)
    return not (node.type.endswith(_HOISTED) or node.type == "empty_statement" or gives_type)


def removable_after(end: Node, statements: list[Node]) -> list[Node]:
    run = list(takewhile(_is_removable, statements))
    # What follows the run may read its locals, and must still compile.
    rest_is_items = all(node.type.endswith(_HOISTED) for node in statements[len(run) :])
    attributed = any(node.type == "attribute_item" for node in statements)
    return run if rest_is_items and not attributed else []
