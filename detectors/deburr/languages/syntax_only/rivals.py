"""Functions that a later one of the same name replaces, in a language that allows it silently."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from deburr.core.facts import FileFacts, Place, Redefinition
from deburr.core.source import Source
from deburr.languages.common.nodes import ancestors, node_at
from deburr.languages.syntax_only.nodes import parts
from deburr.languages.syntax_only.reading import read
from deburr.languages.syntax_only.table import Table


def rivals(table: Table, source: Source, facts: FileFacts) -> Iterator[Redefinition]:
    """Both stand in one block with nothing but definitions between, and none names the first."""
    by_symbol: dict[str, list[Place]] = {}
    for defined, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        by_symbol.setdefault(defined.symbol, []).append(place)
    pairs = [(symbol, *pair) for symbol, places in by_symbol.items() for pair in pairwise(places)]
    if not (table.redefines and pairs):
        return
    root = read(table, source).root
    for symbol, loser, winner in pairs:
        first, second = node_at(root, loser.whole), node_at(root, winner.whole)
        if first.parent == second.parent and _replaces(table, source, first, second, loser):
            yield Redefinition(symbol, winner, loser)


def _replaces(table: Table, source: Source, first: Node, second: Node, loser: Place) -> bool:
    functions, name = table.surface.functions, source.data[slice(*loser.name)]
    between = [n for n in parts(first.parent) if first.end_byte <= n.start_byte < second.start_byte]
    if first.type != second.type or first.type not in functions:
        return False
    # A function in Lua keeps the local that it saw.
    if (second.text or b"").startswith(b"local "):
        return False
    is_named = re.compile(rb"(?<!\w)%s(?!\w)" % re.escape(name)).search
    # In a class nothing runs as it loads, but what names a method.
    in_class = any(up.type in table.surface.types for up in ancestors(first))
    return all(n.type in functions or (in_class and not is_named(n.text or b"")) for n in between)
