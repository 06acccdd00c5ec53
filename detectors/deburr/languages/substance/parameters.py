"""Which of its parameters a function reads."""

from collections import deque

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.nodes import node_at, span

_NOT_THE_NAME = frozenset({"type", "value", "default_value", "right", "default"})
_NAMES = frozenset(
    {"identifier", "simple_identifier", "name", "shorthand_property_identifier_pattern"}
)


def parameters_of(root: Node, function: Span, data: bytes) -> tuple[set[str], int]:
    """Their names, and the offset at which their list ends."""
    lists = _lists(node_at(root, function))
    names: set[str] = set()
    stack = list(lists)
    while stack:
        node = stack.pop()
        if node.type in _NAMES:
            names.add(data[slice(*span(node))].decode())
        stack += (
            child
            for number, child in enumerate(node.children)
            if node.field_name_for_child(number) not in _NOT_THE_NAME
            and not child.type.endswith(("_type", "annotation", "decorator", "modifiers"))
        )
    return names - {"self", "cls"}, max((node.end_byte for node in lists), default=function.start)


def _lists(function: Node) -> list[Node]:
    """The nearest nodes that hold parameters. A body is not entered: it has other functions."""
    queue = deque([function])
    while queue:
        children = queue.popleft().named_children
        lists = [node for node in children if "parameter" in node.type and "type" not in node.type]
        if lists:
            return lists
        queue += (n for n in children if not n.type.endswith(("body", "block", "statement", "tor")))
        queue += (n for n in children if n.type.endswith("declarator"))
    return []
