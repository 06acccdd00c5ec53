"""The interface for a detector's whole-graph step. The graph runs these, and knows none of them."""

import weakref
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from deburr.core.facts import DynamicUse, Outline
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.confidence import FileAnalysis
from deburr.graph.file_dependencies import FileDependencies
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness
from deburr.graph.module import Module
from deburr.languages.dependencies import Dependencies

Result = TypeVar("Result")
_SomeAnalysis = TypeVar("_SomeAnalysis", bound="Analysis[Any]")

_WORD_HINTS = (
    DynamicUse.STRING,
    DynamicUse.WORD,
    DynamicUse.COMMENTED,
    DynamicUse.LOADED,
    DynamicUse.ROOT,
)


class ModuleEdit(NamedTuple):
    """One source file before and after it was linked again."""

    old_module: Module
    old_links: Links
    module: Module
    links: Links

    def changed_words(self) -> set[str]:
        """The strings and unanalysed words that the edit added or removed."""
        old, new = self.old_module.outline, self.module.outline
        words = set(old.words or ()) ^ set(new.words or ())
        for hint in _WORD_HINTS:
            words |= old.hinted(hint) ^ new.hinted(hint)
        return words

    def changed_references(self) -> frozenset[str]:
        """The other files that it started or stopped referring to."""
        return (self.old_links.files ^ self.links.files) - {self.module.path}


class AnalysisRun:
    """One run of the analyses over a language family: their shared inputs, and their results."""

    def __init__(
        self,
        liveness: Liveness,
        dependencies: Dependencies,
        outlines: Mapping[str, Outline],
        settings: Settings,
    ) -> None:
        self.liveness, self.dependencies, self.settings = liveness, dependencies, settings
        # Of every file, source code or not.
        self.outlines = outlines
        # The source files that can get findings.
        self.modules = {p: m for p, m in liveness.graph.modules.items() if not m.is_opaque}
        self.files: dict[str, FileAnalysis] = defaultdict(FileAnalysis)
        self.analyses: dict[type, Any] = {}
        for path, module in self.modules.items():
            if module.role.unbuilt and module.zone is Zone.TEST:
                self.files[path].is_test_data = True

    @cached_property
    def needs(self) -> FileDependencies:
        return FileDependencies(self.liveness.graph.links)

    def get(self, kind: type[_SomeAnalysis]) -> _SomeAnalysis:
        """Runs the analysis on first use, so one analysis can build on another."""
        if kind not in self.analyses:
            analysis = kind(self)
            analysis.analyze()
            self.analyses[kind] = analysis
        finished: _SomeAnalysis = self.analyses[kind]
        return finished


class Analysis(ABC, Generic[Result]):
    """A detector's step over the whole graph of one language family.

    Results hold no text positions, so they survive edits that only move code. They must not depend
    on the order of a set. After an edit the analyses run again, unless `EarlyCutoff` proves that
    reachability is unchanged and each analysis agrees through the last three methods.
    """

    def __init__(self, run: AnalysisRun) -> None:
        # The run owns its analyses. A cycle would keep each outdated graph in memory for long.
        self.run: AnalysisRun = weakref.proxy(run)
        self.liveness, self.graph = run.liveness, run.liveness.graph

    @abstractmethod
    def analyze(self) -> None:
        """Calls `report`, or sets a field of `run.files[path]`."""

    def report(self, path: str, result: Result) -> None:
        self.run.files[path].reported.setdefault(type(self).__name__, []).append(result)

    @classmethod
    def results(cls, file: FileAnalysis) -> list[Result]:
        """What this analysis reported for the file."""
        return file.reported.get(cls.__name__, [])

    def watched_nodes(self) -> Iterable[str]:
        """Reachable nodes whose result would change if a string or a lookup named them."""
        return ()

    def survives(self, edit: ModuleEdit) -> bool:
        """Whether the results still hold after an edit inside the file's functions."""
        return True

    def recompute(self, edit: ModuleEdit, modules: Mapping[str, Module]) -> list[Result] | None:
        """The edited file's new results, for an analysis that can redo one file alone."""
        return None
