"""Small questions about nodes of the Python grammar."""

import unicodedata
from functools import cache

from tree_sitter import Language, Node

from deburr.schema.patterns import regex
from deburr.syntax.nodes import field

DEFINITIONS = frozenset({"function_definition", "class_definition", "decorated_definition"})
IMPORTS = frozenset({"import_statement", "import_from_statement"})
_EXTRAS = frozenset({"comment", "line_continuation"})
_DOTTED = regex(r"(?![\d.])[^\x00-\x2d/:-@\[-^`{-\x7f]+")


@cache
def grammar() -> Language:
    import tree_sitter_python

    return Language(tree_sitter_python.language())


def text(node: Node | None) -> str:
    if node is None:
        return ""
    decoded = (node.text or b"").decode("utf-8", "replace")
    # Python treats names that normalize alike as one name.
    return decoded if decoded.isascii() else unicodedata.normalize("NFKC", decoded)


def dotted(node: Node | None) -> str:
    """The text of a name or a chain of attributes, or "" for any other expression."""
    kind = node and node.type
    if kind == "identifier":
        return text(node)
    written = text(node) if kind == "attribute" else ""
    return written if _DOTTED.fullmatch(written) else ""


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
