"""Small questions about nodes, in grammars whose comments start with a slash."""

from tree_sitter import Node

COMMENTS = frozenset({"comment", "line_comment", "block_comment", "html_comment"})


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if child.type not in COMMENTS] if node else []


def has_token(node: Node, kind: str) -> bool:
    return any(child.type == kind for child in node.children)
