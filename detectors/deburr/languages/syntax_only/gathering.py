"""Finds a file's classes and functions. A function whose text is unchanged is not read again."""

import re

from tree_sitter import Node

from deburr.core.facts import Definition, Kind, Uses
from deburr.core.source import Source
from deburr.languages.common.nodes import place, span
from deburr.languages.common.sheet import Sheet
from deburr.languages.syntax_only.flow import unreachable_in
from deburr.languages.syntax_only.measures import head_of, measure, symbol_of, whole_of
from deburr.languages.syntax_only.reading import Read
from deburr.languages.syntax_only.table import Table


class Gatherer:
    def __init__(self) -> None:
        # By all that they depend on: a function's facts, and the offset at which they were read.
        self._pieces: dict[tuple[object, ...], tuple[Sheet, int]] = {}

    def __call__(self, found: Read, source: Source) -> Sheet:
        table, sheet = found.table, Sheet()
        known, self._pieces = self._pieces, {}
        stack = [(found.root, "")]
        while stack:
            node, owner = stack.pop()
            if _is_measured(node, found):
                whole = whole_of(node, table)
                start, written = whole.start_byte, source.data[slice(*whole.byte_range)]
                key = (owner, written, whole.text, node.start_byte - start, whole.start_point[1])
                self._pieces[key] = known.get(key) or (_piece(node, owner, table, source), start)
                piece, origin = self._pieces[key]
                sheet.take(piece, start - origin)
            elif not _is_lost(node, found):
                owner = _note(sheet, node, found, source) or owner
                stack += [(child, owner) for child in reversed(node.named_children)]
        return sheet


def _is_measured(node: Node, found: Read) -> bool:
    table = found.table
    is_function = node.type in table.surface.functions and table.surface.body_of(node)
    if not (is_function or node.type in table.closures):
        return False
    return found.is_sound(span(whole_of(node, table)))


def _is_lost(node: Node, found: Read) -> bool:
    if node.is_error:
        return not found.is_sound(span(node))
    return node.has_error and node.type in found.table.surface.functions


def _note(sheet: Sheet, node: Node, found: Read, source: Source) -> str:
    """For a node outside any function. Returns its name, if it is a class."""
    table = found.table
    if node.type in table.flow.blocks and not found.unparsed:
        sheet.unreachable += unreachable_in(node, "", table, source)
    name = table.surface.name_of(node) if node.type in table.surface.types else None
    if name is None:
        return ""
    symbol = symbol_of(name, "").rpartition(".")[2]
    if found.is_sound(span(name)):
        defined = Definition(symbol, Kind.CLASS, Uses(), private=False)
        sheet.definitions.append((defined, place(node, name)))
    return symbol


def _piece(node: Node, owner: str, table: Table, source: Source) -> Sheet:
    sheet, surface = measure(node, owner, table, source), table.surface
    if node.type in surface.functions and surface.name_of(node) and (body := surface.body_of(node)):
        function = sheet.functions[0]
        kind = Kind.METHOD if "." in function.symbol else Kind.FUNCTION
        private = bool(re.search(surface.private, head_of(node, body, table)))
        defined = Definition(function.symbol, kind, Uses(), private)
        sheet.definitions.append((defined, function.place))
    return sheet
