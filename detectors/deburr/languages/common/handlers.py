"""Error handlers, as several detectors need them: catch clauses, `.catch()`, `if err != nil`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.queries import Role


class ErrorHandler:
    def __init__(self, file: ParsedFile, node: Node, body: Node | None, tried: Node | None) -> None:
        self._file, self.node, self.body, self.tried = file, node, body, tried

    @property
    def statements(self) -> list[Node]:
        return self._file.statements(self.body)

    @property
    def is_chained(self) -> bool:
        """It is a call on what is tried, as in `load().catch(() => {})`."""
        return self.tried is not None and self.tried.start_byte == self.node.start_byte

    @property
    def head(self) -> Span:
        """Its own text up to its body."""
        file, start = self._file, self.node.start_byte
        end = self.body.start_byte if self.body else self.node.end_byte
        if self.tried and self.is_chained:
            start = file.data.find(b".", self.tried.end_byte) + 1
        comments = file.comments(start, end)
        text = file.data[start : comments[0].start_byte if comments else end]
        return Span(start, start + len(text.rstrip()))

    @property
    def catches_all(self) -> bool:
        head = " ".join(self._file.between(*self.head).split())
        return bool(re.fullmatch(self._file.idioms.catches_all, head))


def handlers_in(file: ParsedFile, within: Span) -> Iterator[ErrorHandler]:
    for node in file.nodes(Role.HANDLER, within):
        if found := file.roles.handler_of(node):
            yield ErrorHandler(file, node, found.body, found.tried)
