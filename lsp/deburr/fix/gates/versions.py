"""One file before or after a change, prepared for the honesty gate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from deburr.core.facts import FileFacts, FunctionMetrics
from deburr.core.source import Source, words_in
from deburr.core.span import Span
from deburr.languages.common.elements import Element, ElementKind, elements_of, parameters_of
from deburr.languages.common.parsing import parse_every_branch
from deburr.languages.registry import source_language
from deburr.model.excerpts import lines_of
from deburr.workspace.snapshot import Snapshot


class FileVersion:
    """One file in one snapshot. It is empty if the snapshot does not have the file."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.path = path
        self.source = snapshot.sources.get(path, Source(b""))
        self.facts = snapshot.facts.get(path, FileFacts())
        self._file = parse_every_branch(source_language(path), self.source)

    @cached_property
    def items(self) -> list[Element]:
        return elements_of(self._file)

    def text(self, span: Span) -> bytes:
        return self.source.data[slice(*span)]

    def within(self, spans: Iterable[Span]) -> list[Element]:
        spans = list(spans)
        return [item for item in self.items if any(span.contains(item.span) for span in spans)]

    @cached_property
    def bare(self) -> bytes:
        """The text with blanks for its comments, docstrings and imports."""
        data = bytearray(self.source.data)
        for start, end in (item.span for item in self.items if item.kind is ElementKind.NOT_LOGIC):
            data[start:end] = bytes(byte if byte in b"\r\n" else 32 for byte in data[start:end])
        return bytes(data)

    def parameters(self, function: FunctionMetrics) -> tuple[set[str], set[str]]:
        """The names of the function's parameters, and of those that it uses."""
        whole = function.place.whole
        names, end = parameters_of(self._file, whole)
        body = self.within([Span(end, whole.end)])
        used = {item.text for item in body if item.kind is ElementKind.NAME}
        # Some grammars have no node for a variable that is interpolated into a string.
        used.update(*(words_in(item.text) for item in body if "{" in item.text or "$" in item.text))
        return names, names & used

    def unlike(self, other: "FileVersion") -> Iterator[Element]:
        """The items in the functions and top-level lines that `other` does not have."""
        known = {other.text(function.place.whole) for function in other.facts.functions}
        changed = {f for f in self.facts.functions if self.text(f.place.whole) not in known}
        loose = set(Counter(self._loose_lines.values()) - Counter(other._loose_lines.values()))
        strings = {item.text for item, around in other._owned() if around is None}
        for item, function in self._owned():
            if function is not None:
                differs = function in changed
            elif item.kind is ElementKind.STRING and "\n" in item.text:
                differs = item.text not in strings
            else:
                differs = self._loose_lines.get(self.source.line_of(item.span.start)) in loose
            if differs:
                yield item

    @cached_property
    def _loose_lines(self) -> dict[int, bytes]:
        """By line number, the lines that are not inside a function's body."""
        lines = dict(enumerate(line.strip() for line in self.source.data.splitlines()))
        for function in self.facts.functions:
            start, end = lines_of(self.source, function.place.whole)
            for number in range(start + 1, end - 1):
                lines.pop(number, None)
        return lines

    def _owned(self) -> Iterator[tuple[Element, FunctionMetrics | None]]:
        """Each item, with the innermost function around its start."""
        waiting = sorted(
            self.facts.functions, key=lambda f: (-f.place.whole.start, f.place.whole.end)
        )
        around: list[FunctionMetrics] = []
        for item in self.items:
            while waiting and waiting[-1].place.whole.start <= item.span.start:
                around.append(waiting.pop())
            while around and around[-1].place.whole.end <= item.span.start:
                around.pop()
            yield item, around[-1] if around else None
