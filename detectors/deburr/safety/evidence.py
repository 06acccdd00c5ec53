"""What the rules are given: the evidence about a snapshot, and the file that a fix changes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deburr.core.facts import FileFacts
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.graph.module import Module
from deburr.safety.corpus import Corpus, File
from deburr.safety.loading import Loading
from deburr.safety.mentions import Mentions
from deburr.safety.outsiders import Outsiders
from deburr.safety.ownership import Ownership
from deburr.safety.reflection import Reflections


class Evidence(NamedTuple):
    corpus: Corpus
    ownership: Ownership
    outsiders: Outsiders
    reflections: Reflections
    loading: Loading

    @staticmethod
    def about(corpus: Corpus) -> "Evidence":
        return Evidence(
            corpus, Ownership(corpus), Outsiders(corpus), Reflections(corpus), Loading(corpus)
        )


class Site(NamedTuple):
    evidence: Evidence
    # These leave out all that the fix deletes, which is given by file.
    mentions: Mentions
    deleted: Mapping[str, Sequence[Span]]
    file: File
    module: Module

    @property
    def facts(self) -> FileFacts:
        return self.evidence.corpus.facts[self.file.path]

    def words(self, span: Span) -> frozenset[str]:
        return words_in(self.file.source.data[slice(*span)].decode())

    def function_around(self, inner: Span) -> Span:
        """The outermost, since an inner function shares its names. Or else the whole file."""
        functions = (function.place.whole for function in self.facts.functions)
        around = [whole for whole in functions if whole.contains(inner) and whole != inner]
        return min(around, default=Span(0, len(self.file.source.data)))
