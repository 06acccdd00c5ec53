"""Functions that a later one of the same name replaces, in a language that allows it silently."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from deburr.core.facts import FileFacts, Place, Redefinition
from deburr.core.source import Source
from deburr.languages.common.nodes import ancestors, node_at, parts
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse
from deburr.languages.spec import Language


def redefinitions(language: Language, source: Source, facts: FileFacts) -> Iterator[Redefinition]:
    by_symbol: dict[str, list[Place]] = {}
    for defined, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        by_symbol.setdefault(defined.symbol, []).append(place)
    pairs = [(symbol, *pair) for symbol, places in by_symbol.items() for pair in pairwise(places)]
    if not pairs:
        return
    file = parse(language, source)
    for symbol, earlier, later in pairs:
        first, second = node_at(file.root, earlier.whole), node_at(file.root, later.whole)
        if _replaces(file, first, second, file.between(*earlier.name)):
            yield Redefinition(symbol, later, earlier)


def _replaces(file: ParsedFile, first: Node, second: Node, name: str) -> bool:
    """Both stand in one block, and nothing between them can call the first."""
    functions = file.roles.functions
    if first.parent != second.parent or first.type != second.type or first.type not in functions:
        return False
    # A function in Lua keeps the local that it saw.
    if file.text(second).startswith("local "):
        return False
    between = [n for n in parts(first.parent) if first.end_byte <= n.start_byte < second.start_byte]
    names_it = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)").search
    # As a class loads, only a statement that names a method can run it.
    in_class = any(up.type in file.roles.types for up in ancestors(first))
    return all(n.type in functions or (in_class and not names_it(file.text(n))) for n in between)
