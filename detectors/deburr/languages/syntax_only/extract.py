"""Source in, facts out."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from deburr.core.facts import (
    DynamicUse,
    FileFacts,
    FileFlag,
    FunctionMetrics,
    Outline,
    group_hints,
)
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.non_source import is_non_source, non_source_facts
from deburr.languages.surface.reader import Sighter
from deburr.languages.surface.scrubbing import with_sightings
from deburr.languages.syntax_only.comments import is_generated, suppressions
from deburr.languages.syntax_only.flow import is_sure_exit
from deburr.languages.syntax_only.gathering import Gatherer
from deburr.languages.syntax_only.reading import Read, problem_of, read
from deburr.languages.syntax_only.sights import trusted
from deburr.languages.syntax_only.table import Table
from deburr.languages.syntax_only.text import count_lines

# Code that starts a program in another language spells out its file.
_FILE_NAME = re.compile(r"""(?<=["' ])[\w@./~$-]{1,200}\.(?:py|[cm]?[jt]sx?|go|rs)(?=["' ])""")
_MOST_OVERLOADS = 5


class StructuralExtractor:
    def __init__(self, table: Table, suffix: str, marker: str) -> None:
        self._table, self._suffix, self._marker = table, suffix, marker
        self._read: Read | None = None
        self._gatherer, self._sighter = Gatherer(), Sighter(table.surface)

    def is_broken(self, source: Source) -> bool:
        """These grammars also fail on sound code, so only a full reading can tell."""
        return False

    def __call__(self, source: Source) -> FileFacts:
        if re.search(self._table.foreign.encode(), source.data):
            return FileFacts(unparsed=(Span(0, len(source.data)),))
        found = read(self._table, source, self._read)
        last = self._read
        if not (last and last.table is found.table and last.reading == found.reading):
            self._gatherer, self._sighter = Gatherer(), Sighter(found.table.surface)
        self._read, hints = found, set(self._hints(source))
        if is_generated(source.parsable, found.root):
            hints.add((DynamicUse.TRAIT, FileFlag.GENERATED))
        lines = count_lines(self._marker, source.data)
        if problem := problem_of(found, source):
            outline = Outline(hints=group_hints(hints), words=source.words)
            return FileFacts(outline, code_lines=lines, problem=problem)
        sheet = self._gatherer(found, source)
        places = [*(where for _, where in sheet.definitions), *(f.place for f in sheet.functions)]
        facts = FileFacts(
            Outline(tuple(defined for defined, _ in sheet.definitions), hints=group_hints(hints)),
            definition_places=tuple(where for _, where in sheet.definitions),
            functions=_less_arities(sheet.functions),
            unread_locals=tuple(sheet.unread_locals),
            unreachable=tuple(one for one in sheet.unreachable if is_sure_exit(one, source)),
            suppressions=tuple(suppressions(source.parsable, found.root, places)),
            code_lines=lines,
            unparsed=found.unparsed,
        )
        seen = self._sighter(source, found.root)
        return with_sightings(facts, trusted(seen, found, source, sheet.functions), source)

    def _hints(self, source: Source) -> Iterator[tuple[DynamicUse, str]]:
        """All that other languages see of the file. It rests on no parse."""
        path, written = f"file{self._suffix}", source.data.decode()
        if is_non_source(path):
            hints = non_source_facts(path, written).outline.hints
            yield from ((hint, value) for hint, values in hints.items() for value in values)
        else:
            yield from ((DynamicUse.STRING, name) for name in _FILE_NAME.findall(written))


def _less_arities(functions: list[FunctionMetrics]) -> tuple[FunctionMetrics, ...]:
    """Overloads for each number of arguments stand in for one function that takes any."""
    counts = Counter(function.symbol for function in functions)
    return tuple(
        replace(f, parameters=0) if f.parameters and counts[f.symbol] > _MOST_OVERLOADS else f
        for f in functions
    )
