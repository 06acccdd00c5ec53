"""Source in, facts out. A function whose text is unchanged is not read again."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.languages.braces.nodes import text
from deburr.languages.braces.sheet import Sheet
from deburr.languages.companions import companion_facts, is_companion
from deburr.languages.structural.comments import is_generated, suppressions
from deburr.languages.structural.flow import unreachable_in
from deburr.languages.structural.measures import head_of, measure, symbol_of, whole_of
from deburr.languages.structural.reading import Read, problem_of, read
from deburr.languages.structural.sights import trusted
from deburr.languages.structural.table import Table
from deburr.languages.structural.text import count_lines
from deburr.languages.surface.reader import Sighter
from deburr.languages.surface.scrubbing import with_sightings
from deburr.schema.patterns import regex
from deburr.syntax.facts import (
    Definition,
    FileFacts,
    Function,
    Hint,
    Kind,
    Outline,
    Trait,
    Uses,
    group_hints,
)
from deburr.syntax.nodes import place, span
from deburr.syntax.source import Source

# Code that starts a program in another language spells out its file.
_FILE_NAME = regex(r"""(?<=["' ])[\w@./~$-]{1,200}\.(?:py|[cm]?[jt]sx?|go|rs)(?=["' ])""")
_MOST_OVERLOADS = 5
_Pieces = dict[tuple[str, bytes, bytes | None], tuple[Sheet, int]]


class StructuralExtractor:
    def __init__(self, table: Table, suffix: str, marker: str) -> None:
        self._table, self._suffix, self._marker = table, suffix, marker
        self._read: Read | None = None
        # By owner and text: a function's facts, and the offset at which they were read.
        self._pieces: _Pieces = {}
        self._sighter = Sighter(table.surface)

    def __call__(self, source: Source) -> FileFacts:
        found = read(self._table, source, self._read)
        if not (
            self._read
            and self._read.table is found.table
            and self._read.is_first
            and found.is_first
        ):
            self._pieces, self._sighter = {}, Sighter(found.table.surface)
        self._read, hints = found, set(self._hints(source))
        if is_generated(source.parsable, found.root):
            hints.add((Hint.TRAIT, Trait.GENERATED))
        lines = count_lines(self._marker, source.data)
        if problem := problem_of(found, source):
            outline = Outline(hints=group_hints(hints), words=source.words)
            return FileFacts(outline, code_lines=lines, problem=problem)
        sheet = self._sheet(found, source)
        places = [*(where for _, where in sheet.definitions), *(f.place for f in sheet.functions)]
        facts = FileFacts(
            Outline(tuple(defined for defined, _ in sheet.definitions), hints=group_hints(hints)),
            definition_places=tuple(where for _, where in sheet.definitions),
            functions=_less_arities(sheet.functions),
            unread_locals=tuple(sheet.unread_locals),
            unreachable=tuple(sheet.unreachable),
            suppressions=tuple(suppressions(source.parsable, found.root, places)),
            code_lines=lines,
            unparsed=found.unparsed,
        )
        seen = self._sighter(source, found.root)
        return with_sightings(facts, trusted(seen, found, source, sheet.functions), source)

    def _hints(self, source: Source) -> Iterator[tuple[Hint, str]]:
        """All that other languages see of the file. It rests on no parse."""
        path, written = f"file{self._suffix}", source.data.decode()
        if is_companion(path):
            hints = companion_facts(path, written).outline.hints
            yield from ((hint, value) for hint, values in hints.items() for value in values)
        else:
            yield from ((Hint.STRING, name) for name in _FILE_NAME.findall(written))

    def _sheet(self, found: Read, source: Source) -> Sheet:
        table, sheet = found.table, Sheet()
        pieces: _Pieces = {}
        stack = [(found.root, "")]
        while stack:
            node, owner = stack.pop()
            kind = node.type
            if kind in table.surface.functions or kind in table.closures:
                is_unit = kind in table.closures or table.surface.body_of(node)
                if is_unit and found.is_sound(span(whole_of(node, table))):
                    self._take(sheet, pieces, node, owner, found, source)
                    continue
                if node.has_error and kind in table.surface.functions:
                    continue
            elif node.is_error and not found.is_sound(span(node)):
                continue
            elif kind in table.surface.types and (name := table.surface.name_of(node)):
                owner = symbol_of(name, "").rpartition(".")[2]
                if found.is_sound(span(name)):
                    defined = Definition(owner, Kind.CLASS, Uses(), private=False)
                    sheet.definitions.append((defined, place(node, name)))
            elif kind in table.flow.blocks and not found.unparsed:
                sheet.unreachable += unreachable_in(node, "", table, source)
            stack += [(child, owner) for child in reversed(node.named_children)]
        self._pieces = pieces
        return sheet

    def _take(
        self, sheet: Sheet, pieces: _Pieces, node: Node, owner: str, found: Read, source: Source
    ) -> None:
        table, whole = found.table, whole_of(node, found.table)
        name = None if node.type in table.closures else table.surface.name_of(node)
        start = min(whole.start_byte, name.start_byte) if name else whole.start_byte
        key = (owner, source.data[start : whole.end_byte], whole.text)
        known = self._pieces.get(key)
        piece, origin = pieces[key] = known or (_piece(node, name, owner, table, source), start)
        sheet.take(piece, start - origin)


def _less_arities(functions: list[Function]) -> tuple[Function, ...]:
    """Overloads for each number of arguments stand in for one function that takes any."""
    counts = Counter(function.symbol for function in functions)
    return tuple(
        replace(f, parameters=0) if f.parameters and counts[f.symbol] > _MOST_OVERLOADS else f
        for f in functions
    )


def _piece(node: Node, name: Node | None, owner: str, table: Table, source: Source) -> Sheet:
    sheet = measure(node, owner, table, source)
    if name and text(name) and (body := table.surface.body_of(node)):
        function = sheet.functions[0]
        kind = Kind.METHOD if "." in function.symbol else Kind.FUNCTION
        private = bool(re.search(table.surface.private, head_of(node, body, table)))
        sheet.definitions.append(
            (Definition(function.symbol, kind, Uses(), private), function.place)
        )
    return sheet
