"""`__all__`: what it marks as exported, and how a name is taken off it."""

from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Definition, Import, Outline
from deburr.languages.common import nodes as syntax
from deburr.languages.python import nodes


def listed_strings(statement: Node) -> list[Node] | None:
    """The strings, if the statement sets or extends `__all__` with a flat list of them."""
    assignment = statement.children[0] if statement.type == "expression_statement" else statement
    value = syntax.field(assignment, "right")
    if nodes.text(syntax.field(assignment, "left")) != "__all__" or value is None:
        return None
    items = nodes.parts(value)
    flat = value.type in ("list", "tuple") and all(map(nodes.literal, items))
    return items if flat else None


def listings(root: Node, names: Collection[str]) -> Iterator[tuple[Node, list[Node]]]:
    """Each list that `__all__` is made of, with those of its strings that spell these names."""
    for node in syntax.descendants(root, nodes.DEFINITIONS | {"expression_statement"}):
        items = listed_strings(node) if node.type == "expression_statement" else None
        dropped = [item for item in items or () if nodes.literal(item) in names]
        if dropped and dropped[0].parent:
            yield dropped[0].parent, dropped


def marked(outline: Outline, is_export: Callable[[str], bool]) -> Outline:
    """The outline in which just these names are exports that other modules ought to use."""

    def definition(found: Definition) -> Definition:
        return replace(found, exported=is_export(found.symbol))

    def imported(found: Import) -> Import:
        passed_on = bool(found.member) and not found.purpose and found.key == found.name
        return replace(found, public=passed_on and is_export(found.name))

    return replace(
        outline,
        definitions=tuple(map(definition, outline.definitions)),
        imports=tuple(map(imported, outline.imports)),
    )
