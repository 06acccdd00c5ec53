"""`undefined-name`: a name that code reads, and that no scope binds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from deburr.core.facts import EVERYTHING, DynamicUse, FileFacts, FileFlag, Kind, Uses
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.graph.analysis import Analysis
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.links import Links
from deburr.graph.merged_graph import FileEntry
from deburr.graph.module import Module
from deburr.languages.common.uses import first_use
from deburr.languages.registry import source_language
from deburr.rules.dead_files import ORPHAN
from deburr.rules.detector import (
    REPORTED_ZONES,
    Detector,
    Example,
    FileData,
    Loss,
    Workspace,
    WorkspaceIndex,
)


class UndefinedNames(Analysis[str]):
    def analyze(self) -> None:
        graph = self.graph
        # The names that scripts and pages put into the global scope.
        self._workspace_globals = graph.steps.union("globals", graph.for_each_file(self._globals))
        self._bound_names = graph.steps.union_of("bound", graph.modules, _bound_in)
        self.report(self.for_each_checked(self._undefined))

    def _undefined(self, module: Module, links: Links) -> list[str]:
        outline = module.outline
        unbound = sorted(links.dangling - outline.hinted(DynamicUse.IMPLICIT_NAME))
        names = [
            name for name in unbound if name.isidentifier() and not self._is_global(module, name)
        ]
        if not names or outline.has(FileFlag.PLAIN_SCRIPT):
            return []
        if EVERYTHING in outline.hinted(DynamicUse.INSPECTED):
            return []
        may_be_bound = module.stars and module.system.star_imports_rebind
        if may_be_bound and self.run.name_resolver().has_unknown_names(module.path):
            return []
        return names

    def _is_global(self, module: Module, name: str) -> bool:
        dependencies = self.run.dependencies
        if dependencies.is_global(module.path, name) or name in self._workspace_globals:
            return True
        if not dependencies.may_be_global(name):
            return False
        # A component's tag, or a name that the workspace binds elsewhere, is a missing import.
        return name not in module.outline.hinted(DynamicUse.TAG) and name not in self._bound_names

    def _globals(self, path: str, entry: FileEntry, links: Links) -> set[str]:
        outline = entry.outline
        names = set(outline.hinted(DynamicUse.INJECTED))
        if entry.language is None:
            words = links.dynamic_uses.get(UseKind.WORD, set())
            # Type checkers take this stub for the names that a loader injects.
            declares_globals = path.endswith("__builtins__.pyi")
            are_shared = words and (declares_globals or self.run.dependencies.pages_share_names)
            return names | words if are_shared else names
        if outline.has(FileFlag.PLAIN_SCRIPT):
            names.update((found.symbol for found in outline.definitions), outline.other_names)
        return names


def _bound_in(module: Module) -> list[str]:
    return [*module.definitions, *module.imports]


@dataclass(frozen=True, eq=False)
class TrackedFiles(WorkspaceIndex[bool]):
    committed: frozenset[str] = frozenset()

    def updated(self, workspace: Workspace, before: Mapping[str, FileFacts | None]) -> Self:
        if workspace.committed is self.committed:
            return self
        return type(self)(dict.fromkeys(workspace.committed, (True,)), workspace.committed)


def detect_undefined_name(data: FileData, config: Settings) -> list[RawFinding]:
    names = UndefinedNames.results(data.analysis)
    undefined = {name: span for name in names if (span := min(_uses(data, name), default=None))}
    spans = reversed(data.facts.unbound_reads)
    unbound = {data.source.data[slice(*span)].decode(): span for span in spans}
    # An undefined name need not fail at run time, since some annotations are never evaluated.
    findings = [
        *(
            _finding(name, span, "is neither defined nor imported")
            for name, span in undefined.items()
        ),
        *(_finding(n, at, "has no value here") for n, at in unbound.items() if n not in undefined),
    ]
    # An orphan that git tracks is no new work. Its code never runs, and it is reported as a whole.
    if data.analysis.is_dead("") and TrackedFiles.results(data) and ORPHAN not in config.disable:
        for finding in findings:
            finding["silenced"] = True
    return findings


def _finding(name: str, span: Span, fault: str) -> RawFinding:
    return {
        "span": span,
        "symbol": name,
        "message": f"`{name}` {fault}",
        "confidence": 0.95,
        "severity": 0.8,
        "fix": Fix.MODEL,
    }


def _uses(data: FileData, name: str) -> Iterator[Span]:
    """The first use in each definition that reads the name. A use in a string is not found."""
    is_quoted = f'"{name}"'.encode() in data.source.data

    def reads(uses: Uses) -> bool:
        # A function that imports the name can lack it only in a quoted annotation.
        is_imported = any(
            key.partition("@")[0] == name or (is_quoted and key.endswith(f":{name}"))
            for key in uses.imports
        )
        return not is_imported and any(path.partition(".")[0] == name for path in uses.paths)

    facts, language = data.facts, source_language(data.path)
    places = zip(facts.outline.definitions, facts.definition_places, strict=True)
    spans = [place.whole for definition, place in places if reads(definition.uses)]
    if reads(facts.outline.uses):
        spans += _outside_functions(data)
    return filter(None, (first_use(language, data.source, span, name) for span in spans))


def _outside_functions(data: FileData) -> Iterator[Span]:
    start = 0
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    for span in sorted(at.whole for found, at in places if found.kind is not Kind.VARIABLE):
        if span.start > start:
            yield Span(start, span.start)
        start = max(start, span.end)
    yield Span(start, len(data.source.data))


UNDEFINED_NAME = Detector(
    name="undefined-name",
    tier=3,
    category="bug",
    finds="a name that no scope binds; in Python, also one that is read above its first binding, "
    "or after the `except` clause that bound it",
    why="The line fails as soon as it runs, often in an error path that no test takes.",
    how="Import or define the name, or correct its spelling.",
    spares="Files with a star import from outside the workspace or with `globals()`; names that "
    "the code tests for, or that another script or a page provides; plain browser scripts; types. "
    "The compilers of Go and Rust refuse such a name themselves. One in an orphan file that git "
    "tracks is hidden.",
    fixed_by="the model. With a check, deburr itself adds an import that the project always "
    "takes from one place.",
    example=Example(
        'def save(text):\n    logger.info("saving")\n    return text\n',
        "import logging\n\nlogger = logging.getLogger(__name__)\n\n\n"
        'def save(text):\n    logger.info("saving")\n    return text\n',
    ),
    detect=detect_undefined_name,
    zones=REPORTED_ZONES,
    analyses=(UndefinedNames,),
    index=TrackedFiles,
    needs_graph=True,
    breaks_start=True,
    may_lose=frozenset({Loss.CALLS}),
)
