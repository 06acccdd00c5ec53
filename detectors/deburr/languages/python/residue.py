"""What a deletion must not leave in Python code."""

from collections.abc import Iterator

from tree_sitter import Node

from deburr.languages.common.nodes import ancestors, descendants
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.residue import DISCARDED_VALUE, EMPTY_BLOCK
from deburr.languages.python.nodes import is_string_statement, parts
from deburr.languages.python.removal import only_reads

_ACTIONS = frozenset({"call", "await", "yield", "assignment", "augmented_assignment", "ellipsis"})
# A function, a class or a handler may have nothing to do.
_NEED_A_BODY = frozenset(
    {"if_statement", "elif_clause", "else_clause", "finally_clause"}
    | {"for_statement", "while_statement", "try_statement"}
)


def residue(file: ParsedFile) -> Iterator[tuple[str, Node]]:
    for node in descendants(file.root):
        if node.type == "expression_statement" and _discards(node):
            yield DISCARDED_VALUE, node
        elif node.parent and node.parent.type in _NEED_A_BODY and _is_empty(node):
            yield EMPTY_BLOCK, node


def _is_empty(node: Node) -> bool:
    return node.type == "block" and [one.type for one in parts(node)] == ["pass_statement"]


def _discards(statement: Node) -> bool:
    value = statement.children[0]
    while value.type == "parenthesized_expression":
        value = parts(value)[0]
    is_inert = value.type not in _ACTIONS or (value.type == "call" and only_reads(value))
    if not is_inert or is_string_statement(statement):
        return False
    # It may be there to raise an error.
    return not any(one.type in ("try_statement", "with_statement") for one in ancestors(statement))
