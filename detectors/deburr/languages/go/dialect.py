"""What the shared code for brace languages must know of Go."""

import re
from functools import cache
from itertools import takewhile

from tree_sitter import Language, Node

from deburr.core.source import Source
from deburr.languages.common.dialect import Dialect, Exit
from deburr.languages.common.nodes import ancestors, descendants, field, parts, text
from deburr.languages.go.nodes import DECLARATIONS, FUNCTIONS
from deburr.languages.surface.go import go_surface

_JUMPS = {f"{word}_statement": f"`{word}`" for word in ("return", "break", "continue", "goto")}
_REDEFINES_PANIC = re.compile(rb"\b(?:func|var) panic\b|\bpanic(?: func\(|, | :=)")
_REDEFINES_NEW = re.compile(rb"\b(?:func|var) new\b|\bnew :=")
NEW_OF_A_VALUE = re.compile(
    rb"""new\((?<![\w.]new\()(?=["'`\d&!+-]"""
    rb"""|(?!(?:func|struct|interface|chan)\b)[\w.]+(?:[({]| ?[-+*/%>=&|]))"""
)


@cache
def _grammar() -> Language:
    import tree_sitter_go

    return Language(tree_sitter_go.language())


def _exit_of(node: Node) -> Exit | None:
    """`os.Exit` is none: the compiler does not know that it ends, and asks for a `return`."""
    if node.type in _JUMPS:
        return Exit(_JUMPS[node.type])
    if node.type == "expression_statement" and text(field(parts(node)[0], "function")) == "panic":
        around = list(ancestors(node))[-2]
        return None if _REDEFINES_PANIC.search(around.text or b"") else Exit("`panic`")
    return None


def _removable_after(statements: list[Node]) -> list[Node]:
    """A `goto` may land on a label, and the compiler refuses a label that nothing names."""
    run = list(takewhile(lambda node: node.type != "labeled_statement", statements))
    if len(run) < len(statements) and any(node.type in DECLARATIONS for node in run):
        return []
    if any(inner.type == "label_name" for node in run for inner in descendants(node)):
        return []
    return [node for node in run if node.type != "empty_statement"]


def _for_the_grammar(source: Source) -> Source:
    """It wants a line end after a last type, and a type after `new`. The language does not."""
    data = source.data if source.data.endswith(b"\n") else source.data + b"\n"
    if NEW_OF_A_VALUE.search(data) and not _REDEFINES_NEW.search(data):
        data = NEW_OF_A_VALUE.sub(b"len(", data)
    return source if data is source.data else Source(data, source.encoding)


DIALECT = Dialect(
    grammar=_grammar,
    surface=go_surface(_grammar),
    functions=FUNCTIONS | {"func_literal"},
    conditional="if_statement",
    branches=frozenset({"for_statement"}),
    switches=frozenset(
        {"expression_switch_statement", "type_switch_statement", "select_statement"}
    ),
    blocks=frozenset({"statement_list"}),
    imports=frozenset({"import_declaration"}),
    function_name=lambda node: field(node, "name"),
    exit_of=_exit_of,
    removable_after=_removable_after,
    keeps_unused=re.compile(
        r"^//\s*(?:nolint(?!\s*:)|nolint\s*:[\w, -]*\b(?:unused|deadcode|varcheck|all)\b"
        r"|lint:(?:file-)?ignore [\w,]*U1000)"
    ),
    code_of=_for_the_grammar,
)
