"""The one place where byte offsets and the protocol's positions meet."""

from dataclasses import dataclass

from lsprotocol import types

from deburr.core.finding import Finding, Related
from deburr.core.source import Source
from deburr.core.span import Span

# Each encoding's codec, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def utf8(text: str) -> bytes:
    """Encodes text. A lone surrogate, which an editor may send, is replaced."""
    return text.encode(errors="replace")


def span_of(source: Source, place: Finding | Related) -> Span:
    start = source.offset(place.line, place.column)
    return Span(start, source.offset(place.end_line, place.end_column))


@dataclass(frozen=True)
class Positions:
    encoding: str = "utf-16"

    def offset(self, source: Source, position: types.Position) -> int:
        """A position past the end of its line, or of the file, means that end."""
        codec, width = _CODECS[self.encoding]
        line = source.line(position.line).decode().encode(codec)
        before = line[: position.character * width].decode(codec, errors="ignore")
        return source.line_start(position.line) + len(before.encode())

    def position(self, source: Source, offset: int) -> types.Position:
        codec, width = _CODECS[self.encoding]
        line = source.line_of(offset)
        before = source.data[source.line_start(line) : offset].decode(errors="ignore")
        return types.Position(line=line, character=len(before.encode(codec)) // width)

    def range(self, source: Source, span: Span) -> types.Range:
        return types.Range(self.position(source, span.start), self.position(source, span.end))

    def range_of(self, source: Source | None, place: Finding | Related) -> types.Range:
        """The text of a non-source file is not kept, so its columns are used unconverted."""
        if source and source.data:
            return self.range(source, span_of(source, place))
        start = types.Position(place.line - 1, place.column - 1)
        return types.Range(start, types.Position(place.end_line - 1, place.end_column - 1))
