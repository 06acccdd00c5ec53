"""The interface for a detector's whole-graph step. The graph runs these, and knows none of them."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.confidence import FileAnalysis
from deburr.graph.file_dependencies import FileDependencies
from deburr.graph.incremental import Table
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness
from deburr.graph.merged_graph import FileEntry
from deburr.graph.module import Module
from deburr.graph.names import NameResolver
from deburr.graph.nodes import files_of
from deburr.languages.dependencies import Dependencies
from deburr.languages.resolver import ModuleResolver

Result = TypeVar("Result")
Value = TypeVar("Value")
_SomeAnalysis = TypeVar("_SomeAnalysis", bound="Analysis[Any]")


class AnalysisRun:
    """One run of the analyses over a language family: their shared inputs, and their results."""

    def __init__(
        self,
        liveness: Liveness,
        resolver: ModuleResolver,
        dependencies: Dependencies,
        settings: Settings,
    ) -> None:
        self.liveness, self.settings, graph = liveness, settings, liveness.graph
        # These are replaced when a file is added or removed.
        self._resolver = graph.steps.input("resolver", {"": resolver})
        self._dependencies = graph.steps.input("dependencies", {"": dependencies})
        self.needs = FileDependencies(graph)
        # By file, the files that it makes entry points.
        self.started_by = graph.for_each_file(_started_files)
        self.analyses: dict[type, Any] = {}
        # By file: the values of `FileAnalysis`'s fields, and each analysis's own results.
        self.fields: dict[str, Table[Any]] = {"is_test_data": graph.for_each_module(_is_test_data)}
        self.reported: dict[str, Table[list[Any]]] = {}

    @property
    def resolver(self) -> ModuleResolver:
        return self._resolver[""]

    @property
    def dependencies(self) -> Dependencies:
        return self._dependencies[""]

    def name_resolver(self) -> NameResolver:
        """It has caches, so it must not outlive one file's computation."""
        return NameResolver(self.liveness.graph.modules, self.resolver)

    def get(self, kind: type[_SomeAnalysis]) -> _SomeAnalysis:
        """Runs the analysis on first use, so one analysis can build on another."""
        if kind not in self.analyses:
            analysis = kind(self)
            analysis.analyze()
            self.analyses[kind] = analysis
        finished: _SomeAnalysis = self.analyses[kind]
        return finished

    def files(self) -> Mapping[str, FileAnalysis]:
        """The last step, for the files in which an analysis found something."""
        tables = [*self.fields.values(), *self.reported.values()]
        changed = {path for table in tables for path in table.changed}
        files = {
            path: FileAnalysis(
                **_entries_for(path, self.fields), reported=_entries_for(path, self.reported)
            )
            for path in changed
            if any(path in table.data for table in tables)
        }
        return self.liveness.graph.steps.update("files", files, changed.difference(files)).data


def _entries_for(path: str, tables: Mapping[str, Table[Value]]) -> dict[str, Value]:
    return {name: table.data[path] for name, table in tables.items() if path in table.data}


def _started_files(path: str, entry: FileEntry, links: Links) -> set[str]:
    return files_of(links.roots)


def _is_test_data(module: Module, links: Links) -> bool:
    return module.role.unbuilt and module.zone is Zone.TEST and not module.is_opaque


class Analysis(ABC, Generic[Result]):
    """A detector's work on the whole graph of one language family.

    Results hold no text positions, so they survive edits that only move code.
    """

    def __init__(self, run: AnalysisRun) -> None:
        # The run owns its analyses. A cycle would keep each outdated graph in memory for long.
        self.run: AnalysisRun = weakref.proxy(run)
        self.liveness, self.graph = run.liveness, run.liveness.graph

    @abstractmethod
    def analyze(self) -> None:
        """Takes its steps, and passes the last to `report` or puts it in `run.fields`.

        It is called after every edit, so all the work belongs in steps: see `incremental.py`.
        """

    def for_each_checked(self, compute: Callable[[Module, Links], Value | None]) -> Table[Value]:
        """A step for each source file that can get findings."""
        return self.graph.for_each_module(
            lambda module, links: None if module.is_opaque else compute(module, links),
            compute.__qualname__,
        )

    def once(self, compute: Callable[[], Mapping[str, Value]]) -> Table[Value]:
        return self.graph.steps.once(compute.__qualname__, compute)

    def report(self, by_file: Table[list[Result]]) -> None:
        self.run.reported[type(self).__name__] = by_file

    @classmethod
    def results(cls, file: FileAnalysis) -> list[Result]:
        """What this analysis reported for the file."""
        return file.reported.get(cls.__name__, [])
