"""`undefined-name`: a name that code reads, and that no scope binds."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Kind, Uses
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.graph.analysis import Analysis, ModuleEdit
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.names import NameResolver
from deburr.languages.common.uses import first_use
from deburr.languages.registry import source_language
from deburr.rules.detector import REPORTED_ZONES, Detector, Example, FileData, Loss


class UndefinedNames(Analysis[str]):
    def analyze(self) -> None:
        for path, module in self.run.modules.items():
            for name in self._undefined(module, self.graph.links[path], self.graph.modules):
                self.report(path, name)

    def recompute(self, edit: ModuleEdit, modules: Mapping[str, Module]) -> list[str]:
        """These change with each letter of a new name, and affect no other result."""
        return [] if edit.module.is_opaque else self._undefined(edit.module, edit.links, modules)

    def _undefined(self, module: Module, links: Links, modules: Mapping[str, Module]) -> list[str]:
        outline = module.outline
        unbound = sorted(links.dangling - outline.hinted(DynamicUse.IMPLICIT_NAME))
        names = [
            name for name in unbound if name.isidentifier() and not self._is_global(module, name)
        ]
        if not names or outline.has(FileFlag.PLAIN_SCRIPT):
            return []
        if EVERYTHING in outline.hinted(DynamicUse.INSPECTED):
            return []
        if module.system.star_imports_rebind and NameResolver(modules).has_unknown_names(
            module.path
        ):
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

    @cached_property
    def _workspace_globals(self) -> set[str]:
        """The names that scripts and pages put into the global scope."""
        graph, names = self.graph, set[str]()
        for module in graph.modules.values():
            names |= module.outline.hinted(DynamicUse.INJECTED)
            if module.outline.has(FileFlag.PLAIN_SCRIPT):
                names.update(module.definitions, module.outline.other_names)
        if self.run.dependencies.pages_share_names:
            for path in graph.links.keys() - graph.modules.keys():
                names.update(graph.links[path].dynamic_uses.get(UseKind.WORD, ()))
        return names

    @cached_property
    def _bound_names(self) -> set[str]:
        modules = self.graph.modules.values()
        return {name for module in modules for name in (*module.definitions, *module.imports)}


def detect_undefined_name(data: FileData, config: Settings) -> list[RawFinding]:
    names = UndefinedNames.results(data.analysis)
    undefined = {name: span for name in names if (span := min(_uses(data, name), default=None))}
    spans = reversed(data.facts.unbound_reads)
    unbound = {data.source.data[slice(*span)].decode(): span for span in spans}
    return [
        *(_finding(name, span, "is not defined") for name, span in undefined.items()),
        *(_finding(n, at, "has no value here") for n, at in unbound.items() if n not in undefined),
    ]


def _finding(name: str, span: Span, fault: str) -> RawFinding:
    return {
        "span": span,
        "symbol": name,
        "message": f"`{name}` {fault}, so this code fails when it runs",
        "confidence": 0.95,
        "severity": 0.8,
        "fix": Fix.MODEL,
    }


def _uses(data: FileData, name: str) -> Iterator[Span]:
    """The first use in each definition that reads the name. A use in a string is not found."""

    def reads(uses: Uses) -> bool:
        # A function that imports the name can lack it only in a quoted annotation.
        is_imported = any(key.partition("@")[0] == name for key in uses.imports)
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
    "The compilers of Go and Rust refuse such a name themselves.",
    fixed_by="the model",
    example=Example(
        'def save(text):\n    logger.info("saving")\n    return text\n',
        "import logging\n\nlogger = logging.getLogger(__name__)\n\n\n"
        'def save(text):\n    logger.info("saving")\n    return text\n',
    ),
    detect=detect_undefined_name,
    zones=REPORTED_ZONES,
    analyses=(UndefinedNames,),
    needs_graph=True,
    breaks_start=True,
    may_lose=frozenset({Loss.CALLS}),
)
