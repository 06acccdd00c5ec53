"""Finds where code uses a name. The facts hold no such places, since few are ever asked for."""

import re

from deburr.schema.span import Span
from deburr.syntax.source import Source


class UseFinder:
    def __init__(self, prose: bytes, interpolated: bytes) -> None:
        """Patterns for comments and strings; and for the strings that hold code in braces."""
        self._prose, self._interpolated = prose, re.compile(interpolated)

    def __call__(self, source: Source, span: Span, name: str) -> Span | None:
        word = rb"(?<![\w$\x80-\xff])(?<![^.]\.)%b(?![\w$\x80-\xff])" % re.escape(name.encode())
        data = source.parsable
        for match in re.compile(b"(?P<use>%b)|%b" % (word, self._prose)).finditer(data, *span):
            if match["use"]:
                return Span(*match.span())
            if self._interpolated.match(match[0]):
                inside = re.compile(rb"\{[^{}]*?(%b)" % word).search(data, *match.span())
                if inside:
                    return Span(*inside.span(1))
        return None
