"""The frame of a binder that reads one top-level statement at a time, with the shared walker."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFacts
from deburr.languages.common.comments import FileComments
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import parts
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.statement_cache import StatementCache

_IN_COMMENTED_CODE = "commented-out code names it"
_QUOTED = re.compile(rb"""["'`]([\w@./~$-]{1,200})["'`]""")


def statements_in(file: ParsedFile, parent: Node) -> Iterator[list[Node]]:
    """Each statement, after the attributes that belong to it."""
    group: list[Node] = []
    for node in parts(parent):
        group.append(node)
        if node.type not in file.roles.attributes:
            yield group
            group = []
    if group:
        yield group


class StatementBinder(ABC):
    def __init__(self) -> None:
        self._cache: StatementCache[FactsBuilder] = StatementCache()

    @abstractmethod
    def read_statement(self, file: ParsedFile, facts: FactsBuilder, group: list[Node]) -> None:
        """Reads one group of `statements_in`. It must look at nothing outside the group."""

    @abstractmethod
    def read_file(self, file: ParsedFile, facts: FactsBuilder, comments: FileComments) -> None:
        """The last pass, for what no single statement can tell."""

    def __call__(self, file: ParsedFile, comments: FileComments) -> FileFacts:
        facts = FactsBuilder()
        self._cache.start_pass(has_error=file.root.has_error)
        for group in statements_in(file, file.root):
            facts.extend(*self._statement(file, group))
        self.read_file(file, facts, comments)
        if file.root.has_error:
            # The error may have swallowed an import.
            facts.hint(DynamicUse.STRING, (found.decode() for found in _QUOTED.findall(file.data)))
        facts.unread_locals = [
            replace(local, doubt=_IN_COMMENTED_CODE) if local.name in comments.code_words else local
            for local in facts.unread_locals
        ]
        return facts.build(file.language.comments, comments)

    def _statement(self, file: ParsedFile, group: list[Node]) -> tuple[FactsBuilder, int]:
        start = group[0].start_byte
        key = file.data[start : group[-1].end_byte]
        if known := self._cache.get(key, start):
            return known
        facts = FactsBuilder()
        self.read_statement(file, facts, group)
        self._cache.put(key, start, facts)
        return facts, 0
