"""Small questions about nodes, in any of the structural grammars."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from deburr.syntax.source import Source


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not is_comment(child)] if node else []


def is_parted(first: Node, second: Node, source: Source) -> bool:
    """Whether two statements look like two. A grammar may split one without seeing an error."""
    if first.end_point[0] == second.start_point[0]:
        return b";" in source.data[first.end_byte - 1 : second.start_byte]
    ended = source.data[first.end_byte - 1 : first.end_byte] == b";"
    return ended or second.start_point[1] <= first.start_point[1]


def child_of_kind(node: Node | None, *wanted: str) -> Node | None:
    return next((child for child in parts(node) if child.type in wanted), None)


def required(parameters: Iterable[Node], *wanted: str) -> int:
    """How many of these kinds have no default, which may stand inside one or after it."""
    return sum(
        node.type in wanted
        and not any(token and token.type == "=" for token in (*node.children, node.next_sibling))
        for node in parameters
    )


def required_in_field(*wanted: str) -> Callable[[Node], int]:
    return lambda function: required(parts(function.child_by_field_name("parameters")), *wanted)
