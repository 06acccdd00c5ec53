"""What a deletion must not leave in JavaScript code."""

from collections.abc import Iterator

from tree_sitter import Node

from deburr.languages.common.nodes import descendants, field, parts, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.residue import DISCARDED_VALUE, EMPTY_BLOCK
from deburr.languages.javascript.effects import has_effects

_NEED_A_BODY = frozenset(
    {"if_statement", "else_clause", "for_statement", "for_in_statement", "try_statement"}
)
_MARKUP = ("jsx_element", "jsx_self_closing_element")


def residue(file: ParsedFile) -> Iterator[tuple[str, Node]]:
    for node in descendants(file.root):
        if node.parent and (kind := _kind_of(node, node.parent)):
            yield kind, node


def _kind_of(node: Node, parent: Node) -> str:
    match node.type:
        case "expression_statement" if _discards(node.children[0]):
            return DISCARDED_VALUE
        case "statement_block" if parent.type in _NEED_A_BODY and not parts(node):
            return EMPTY_BLOCK
        case "array_pattern" if _hides_state(node, parent):
            return "a state that is set and never read"
        case "object_pattern" if parent.type == "variable_declarator" and not parts(node):
            return DISCARDED_VALUE
        case "jsx_expression" if parts(node):
            return _of_markup(parts(node)[0], parent)
    return ""


def _discards(value: Node) -> bool:
    if text(value).startswith(("void (", "(void ")):
        return True
    return value.type not in ("string", "internal_module") and not has_effects(value)


def _hides_state(pattern: Node, declarator: Node) -> bool:
    is_state = "useState" in text(field(declarator, "value")).partition("(")[0]
    return is_state and pattern.children[1].type == ","


def _of_markup(value: Node, parent: Node) -> str:
    if parent.type == "jsx_attribute":
        return "a property that is always `undefined`" if text(value) == "undefined" else ""
    return "braces around plain markup" if value.type in _MARKUP else ""
