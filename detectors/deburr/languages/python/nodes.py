"""Small questions about nodes of the Python grammar."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import tree_sitter_python
from tree_sitter import Language, Node

from deburr.schema.span import Span
from deburr.syntax.facts import Place

DEFINITIONS = frozenset({"function_definition", "class_definition", "decorated_definition"})
IMPORTS = frozenset({"import_statement", "import_from_statement"})
_EXTRAS = frozenset({"comment", "line_continuation"})
_DOTTED = re.compile(rb"[A-Za-z_\x80-\xff][\w.\x80-\xff]*")


@cache
def grammar() -> Language:
    return Language(tree_sitter_python.language())


def text(node: Node | None) -> str:
    if node is None:
        return ""
    decoded = (node.text or b"").decode(errors="replace")
    # Python treats names that normalize alike as one name.
    return decoded if decoded.isascii() else unicodedata.normalize("NFKC", decoded)


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def span(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


def place(whole: Node, name: Node, origin: int = 0) -> Place:
    lines = whole.end_point[0] - whole.start_point[0] + 1
    return Place(span(whole).shifted(-origin), span(name).shifted(-origin), lines)


def dotted(node: Node | None) -> str:
    """The text of a name or a chain of attributes, or "" for any other expression."""
    if node is None or node.type not in ("identifier", "attribute"):
        return ""
    return text(node) if _DOTTED.fullmatch(node.text or b"") else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments: a block's statements, a call's arguments."""
    return [child for child in node.named_children if child.type not in _EXTRAS] if node else []


def undecorated(node: Node) -> Node:
    return field(node, "definition") or node


def decorators(node: Node) -> list[str]:
    """The path of each decorator, with no arguments, or "?" where it has none."""
    found = []
    for child in node.named_children if node.type == "decorated_definition" else ():
        for value in parts(child) if child.type == "decorator" else ():
            found.append(dotted(field(value, "function") or value) or "?")
    return found


def literal(node: Node | None) -> str | None:
    """The content of a plain string."""
    if node is None or node.type != "string":
        return None
    content = node.named_children[1:-1]
    if any(part.type != "string_content" for part in content):
        return None
    return "".join(text(part) for part in content)


def is_string_statement(node: Node) -> bool:
    if node.type != "expression_statement" or node.child_count != 1:
        return False
    value = node.children[0]
    strings = parts(value) if value.type == "concatenated_string" else [value]
    return all(literal(string) is not None for string in strings)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def descendants(node: Node, stop_at: frozenset[str] = frozenset()) -> Iterator[Node]:
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        if current.type not in stop_at:
            stack.extend(current.named_children)


def node_at(root: Node, where: Span) -> Node:
    """The smallest named node that covers the span."""
    return root.named_descendant_for_byte_range(*where) or root
