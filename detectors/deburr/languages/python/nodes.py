"""Small questions about nodes of the Python grammar."""

import unicodedata
from typing import Protocol

from tree_sitter import Node

from deburr.languages.common.nodes import field

DEFINITIONS = frozenset({"function_definition", "class_definition", "decorated_definition"})
IMPORTS = frozenset({"import_statement", "import_from_statement"})
EXTRAS = frozenset({"comment", "line_continuation"})


class PythonCode(Protocol):
    """A file's text, sliced by byte offsets. That is several times as quick as `text`."""

    def __getitem__(self, span: slice, /) -> str: ...


class _BeyondAscii:
    def __init__(self, data: bytes) -> None:
        self._data, self._bytewise = data, data.decode("latin-1")

    def __getitem__(self, span: slice) -> str:
        part = self._bytewise[span]
        return part if part.isascii() else _decoded(self._data[span])


def code_of(data: bytes) -> PythonCode:
    return data.decode() if data.isascii() else _BeyondAscii(data)


def text(node: Node | None) -> str:
    if node is None:
        return ""
    data = node.text or b""
    return data.decode() if data.isascii() else _decoded(data)


def _decoded(data: bytes) -> str:
    # Python treats names that normalize alike as one name.
    return unicodedata.normalize("NFKC", data.decode("utf-8", "replace"))


def dotted(node: Node | None) -> str:
    """The text of a name or a chain of attributes, or "" for any other expression."""
    kind = node and node.type
    if kind == "identifier":
        return text(node)
    written = text(node) if kind == "attribute" else ""
    return written if is_path(written) else ""


def is_path(attribute: str) -> bool:
    """Whether the text of an attribute is names and dots alone."""
    return attribute.replace(".", "").isidentifier()


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments: a block's statements, a call's arguments."""
    return without_extras(node.named_children) if node else []


def without_extras(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.type not in EXTRAS]


def undecorated(node: Node) -> Node:
    return field(node, "definition") or node


def literal(node: Node | None) -> str | None:
    """The content of a plain string."""
    if node is None or not _is_plain_string(node):
        return None
    return "".join(map(text, node.named_children[1:-1]))


def is_string_statement(node: Node) -> bool:
    if node.type != "expression_statement" or node.child_count != 1:
        return False
    value = node.children[0]
    if value.type == "concatenated_string":
        return all(map(_is_plain_string, parts(value)))
    return _is_plain_string(value)


def _is_plain_string(node: Node) -> bool:
    if node.type != "string":
        return False
    # Only an interpolation parts the content.
    return node.child_count < 3 or (
        node.child_count == 3 and (node.child(1) or node).type == "string_content"
    )
