"""What the rules are given: the evidence about a snapshot, and the file that a fix changes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deburr.core.facts import FileFacts
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.graph.module import Module
from deburr.safety.corpus import Corpus, File
from deburr.safety.escapes import Escapes
from deburr.safety.external_users import ExternalUsers
from deburr.safety.mentions import MentionSearch
from deburr.safety.ownership import Ownership
from deburr.safety.reflection import Reflections
from deburr.safety.side_effects import SideEffects


class Evidence(NamedTuple):
    corpus: Corpus
    ownership: Ownership
    external_users: ExternalUsers
    reflections: Reflections
    side_effects: SideEffects
    escapes: Escapes

    @staticmethod
    def about(corpus: Corpus) -> "Evidence":
        external_users, reflections = ExternalUsers(corpus), Reflections(corpus)
        return Evidence(
            corpus,
            Ownership(corpus),
            external_users,
            reflections,
            SideEffects(corpus),
            Escapes(corpus, external_users, reflections),
        )


class RemovalSite(NamedTuple):
    evidence: Evidence
    # The mentions leave out the spans that the fix deletes. Those are given by file.
    mentions: MentionSearch
    deleted: Mapping[str, Sequence[Span]]
    file: File
    module: Module

    @property
    def facts(self) -> FileFacts:
        return self.evidence.corpus.facts[self.file.path]

    def words(self, span: Span) -> frozenset[str]:
        return words_in(self.file.source.data[slice(*span)].decode())

    def function_around(self, inner: Span) -> Span:
        """The outermost one, since inner functions see its names. With none, the whole file."""
        functions = (function.place.whole for function in self.facts.functions)
        around = [whole for whole in functions if whole.contains(inner) and whole != inner]
        return min(around, default=Span(0, len(self.file.source.data)))
