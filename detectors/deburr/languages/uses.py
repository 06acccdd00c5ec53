"""Finds where code uses a name. The facts hold no such places, since few are ever asked for."""

import re
from collections.abc import Iterator

from deburr.core.source import Source
from deburr.core.span import Span

_DECLARES = (b"const ", b"let ", b"for ", b"const { ", b"const [")


class UseFinder:
    def __init__(self, prose: bytes, interpolated: bytes) -> None:
        """Patterns for comments and strings; and for the strings that hold code in braces."""
        self._prose, self._interpolated = prose, re.compile(interpolated)

    def __call__(self, source: Source, span: Span, name: str) -> Span | None:
        """The first; or the last, if the code declares the name in some narrower scope."""
        uses = list(self._uses(source.parsable, span, name))
        declared = any(source.data.endswith(_DECLARES, 0, use.start) for use in uses)
        return uses[-declared] if uses else None

    def _uses(self, data: bytes, span: Span, name: str) -> Iterator[Span]:
        word = rb"(?<![\w$\x80-\xff])(?<![^.]\.)%b(?![\w$\x80-\xff])" % re.escape(name.encode())
        for match in re.compile(b"(?P<use>%b)|%b" % (word, self._prose)).finditer(data, *span):
            if match["use"]:
                yield Span(*match.span())
            elif self._interpolated.match(match[0]):
                inside = re.compile(rb"\{[^{}]*?(%b)" % word).finditer(data, *match.span())
                yield from (Span(*found.span(1)) for found in inside)
