"""Small questions about nodes, in grammars whose comments start with a slash."""

from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.facts import Place
from deburr.core.span import Span, span_of

COMMENTS = frozenset({"comment", "line_comment", "block_comment", "html_comment"})


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if child.type not in COMMENTS] if node else []


def has_token(node: Node, kind: str) -> bool:
    return any(child.type == kind for child in node.children)


# The method itself, since a wrapper would be a tenth of all the calls of a scan.
field = Node.child_by_field_name


def span(node: Node) -> Span:
    return span_of((node.start_byte, node.end_byte))


def place(whole: Node, name: Node, origin: int = 0) -> Place:
    lines = whole.end_point[0] - whole.start_point[0] + 1
    return Place(
        span_of((whole.start_byte - origin, whole.end_byte - origin)),
        span_of((name.start_byte - origin, name.end_byte - origin)),
        lines,
    )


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


def first_error(node: Node) -> Node:
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node
