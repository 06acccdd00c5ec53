"""The parts of a function's or a class's definition, looked up once."""

from msgspec import Struct
from tree_sitter import Node

from deburr.languages.common.nodes import field
from deburr.languages.python.nodes import dotted, parts


class Header(Struct):
    # With its decorators, and without.
    whole: Node
    node: Node
    is_class: bool
    name: Node
    type_parameters: Node | None
    # For a class, its bases.
    parameters: Node | None
    result: Node | None
    body: Node | None
    decorators: list[Node]
    # The path of each decorator, with no arguments, or "?" where it has none.
    decorator_paths: list[str]


def header_of(whole: Node) -> Header | None:
    """None for one that is too damaged to have a name."""
    node, decorators, decorator_paths = whole, [], []
    if whole.type == "decorated_definition":
        node = field(whole, "definition") or whole
        decorators = [child for child in whole.named_children if child.type == "decorator"]
        values = [value for decorator in decorators for value in parts(decorator)]
        decorator_paths = [dotted(field(value, "function") or value) or "?" for value in values]
    by_kind = {child.type: child for child in node.children}
    if "identifier" not in by_kind:
        return None
    is_class = node.type == "class_definition"
    return Header(
        whole,
        node,
        is_class,
        by_kind["identifier"],
        by_kind.get("type_parameter"),
        by_kind.get("argument_list" if is_class else "parameters"),
        by_kind.get("type"),
        by_kind.get("block"),
        decorators,
        decorator_paths,
    )
