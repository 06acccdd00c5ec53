"""The Rust grammar, and the names and paths in its nodes."""

import re

from tree_sitter import Node

from deburr.languages.common.nodes import field, is_comment, text
from deburr.languages.spec import Grammar

# The first step of a path that starts with `::`, and the end of a macro's name.
EXTERN = "::"
BANG = "!"

SCOPED = frozenset({"scoped_identifier", "scoped_type_identifier"})
STRINGS = frozenset({"string_literal", "raw_string_literal"})
_GENERIC = frozenset({"generic_type", "generic_type_with_turbofish"})
_STEPS = frozenset({"identifier", "type_identifier", "primitive_type", "self", "super", "crate"})


def _without_tildes(data: bytes) -> bytes:
    """The grammar takes no `~` among a macro's tokens, and any other operator does as well."""
    return re.sub(rb'(?<![~"])~(?!~)', b"^", data) if b"~" in data else data


GRAMMAR = Grammar(package="tree_sitter_rust", preprocessors=(_without_tildes,), is_complete=True)


def name_of(node: Node | None) -> str:
    return text(node).removeprefix("r#")


def steps_of(node: Node | None) -> tuple[list[str], list[Node]]:
    """The names of a path, and the types inside it. "" stands for a start like `<T as U>`."""
    steps: list[str] = []
    types: list[Node] = []
    while node is not None:
        if node.type in SCOPED:
            steps.append(name_of(field(node, "name")))
            node = field(node, "path")
            steps += [EXTERN] if node is None else []
        elif node.type in _GENERIC:
            types += node.children_by_field_name("type_arguments")
            node = field(node, "type")
        else:
            plain = node.type in _STEPS
            steps.append(name_of(node) if plain else "")
            types += [] if plain else [node]
            break
    return steps[::-1], types


def flattened(path: str, depth: int) -> str:
    """A path that stands inside so many inline modules, as their file would write it."""
    if not depth or not path.startswith(("super", "self.super")):
        return path
    steps = path.removeprefix("self.").split(".")
    climbs = next((index for index, step in enumerate(steps) if step != "super"), len(steps))
    if not climbs:
        return path
    return ".".join(steps[depth:] if climbs > depth else ["self", *steps[climbs:]])


def visibility(item: Node) -> Node | None:
    first = item.child(0)
    return first if first is not None and first.type == "visibility_modifier" else None


def is_public(item: Node) -> bool:
    """Whether other crates may see it: `pub(crate)` and the like don't count."""
    return text(visibility(item)) == "pub"


def attributes_of(node: Node) -> list[Node]:
    """The attributes that stand before it, nearest first."""
    found = []
    previous = node.prev_named_sibling
    while previous is not None and (is_comment(previous) or previous.type == "attribute_item"):
        found += [previous] if previous.type == "attribute_item" else []
        previous = previous.prev_named_sibling
    return found


def content(string: Node) -> str:
    """What stands between a string's quotes, with its escapes as they are written."""
    return text(string).partition('"')[2].rpartition('"')[0]
