"""Line ranges of a file, and how to find those around a position or a name."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deburr.core.facts import FileFacts, FunctionMetrics, Place
from deburr.core.source import Source
from deburr.core.span import Span

_LONGEST_HEAD = 80
_AROUND_MENTION = 3
_ATTACHED = re.compile(rb"\s*(#|//|/\*|\*|--|@|\[[A-Z])")


class Lines(NamedTuple):
    """Counted from 0; the end is exclusive."""

    start: int
    end: int

    def span(self, source: Source) -> Span:
        return Span(source.line_start(self.start), source.line_start(self.end))

    def size(self, source: Source) -> int:
        start, end = self.span(source)
        return end - start

    def text(self, source: Source) -> str:
        return b"\n".join(map(source.line, range(*self))).decode()


def whole(source: Source) -> Lines:
    return lines_of(source, Span(0, len(source.data)))


def lines_of(source: Source, span: Span) -> Lines:
    return Lines(source.line_of(span.start), source.line_of(max(span.start, span.end - 1)) + 1)


def with_preamble(source: Source, span: Span) -> Lines:
    """The span's lines, with the comments and attributes just above them."""
    start, end = lines_of(source, span)
    while start and _ATTACHED.match(source.line(start - 1)):
        start -= 1
    return Lines(start, end)


def merged(runs: Iterable[Lines], source: Source) -> list[Lines]:
    """Runs that touch, or have only blank lines between them, become one."""
    result: list[Lines] = []
    for run in sorted(runs):
        if result and not Lines(result[-1].end, run.start).text(source).strip():
            result[-1] = Lines(result[-1].start, max(result[-1].end, run.end))
        else:
            result.append(run)
    return result


def extent(function: FunctionMetrics) -> Span:
    """The function's span, including a name that precedes it, as in `const f = () => ...`."""
    whole, name = function.place.whole, function.place.name
    return Span(min(whole.start, name.start), whole.end)


def function_at(facts: FileFacts, offset: int) -> FunctionMetrics | None:
    """The outermost function at the offset, since nested functions share its variables."""
    return next(iter(functions_at(facts, offset)), None)


def functions_at(facts: FileFacts, offset: int) -> list[FunctionMetrics]:
    """From the outermost to the innermost."""
    around = (f for f in facts.functions if extent(f).start <= offset < f.place.whole.end)
    return sorted(around, key=lambda f: f.place.whole.start - f.place.whole.end)


def definitions(facts: FileFacts) -> Iterator[tuple[str, Place]]:
    """Each with its bare name."""
    for definition, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        yield definition.name, place


def head(source: Source, facts: FileFacts) -> list[Lines]:
    """The lines before the first definition, and any top-level imports after it."""
    starts = (place.whole.start for place in facts.definition_places)
    first = min(source.line_of(min(starts, default=len(source.data))), _LONGEST_HEAD)
    return merged([*([Lines(0, first)] if first else []), *imports(source, facts)], source)


def imports(source: Source, facts: FileFacts) -> list[Lines]:
    """The lines of the top-level imports. Without any, the first line, before which one can go."""
    spans = (span for span in facts.import_spans if not function_at(facts, span.start))
    runs = [_whole_import(source, lines_of(source, span)) for span in spans]
    return merged(runs or [Lines(0, 1)], source)


def last_import(source: Source, run: Lines) -> Lines:
    starts = (at for at in reversed(range(*run)) if source.line(at)[:1].isalpha())
    return Lines(next(starts, run.start), run.end)


def _whole_import(source: Source, lines: Lines) -> Lines:
    """An import's span is that of one name, which may be on a line of its own."""
    start, end = lines
    if not source.line(start)[:1].isspace():
        return lines
    while start and source.line(start)[:1].isspace():
        start -= 1
    while source.line(end - 1)[:1].isspace():
        end += 1
    return Lines(start, min(end, whole(source).end))


def offsets_of(source: Source, name: str) -> list[int]:
    pattern = rb"(?<!\w)%s(?!\w)" % re.escape(name.encode())
    return [match.start() for match in re.finditer(pattern, source.data)]


def mentions(source: Source, name: str) -> Iterator[Lines]:
    last = whole(source).end
    for line in map(source.line_of, offsets_of(source, name)):
        yield Lines(max(line - _AROUND_MENTION, 0), min(line + _AROUND_MENTION + 1, last))


def window(source: Source, within: Lines, line: int, size: int) -> Lines:
    """As many of these lines as fit, around one of them and mostly after it."""
    offset = source.line_start(line)
    start = max(within.start, source.line_of(max(offset - size // 4, 0)))
    end = source.line_of(min(source.line_start(start) + size, len(source.data)))
    return Lines(start, min(max(end, line + 1), within.end))
