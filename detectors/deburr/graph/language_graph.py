"""The graph of one language family. It is immutable: an update shares what did not change."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from deburr.core.facts import DynamicUse, FileFlag, Outline
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis, AnalysisRun
from deburr.graph.answers import Answers, gives_same_answers
from deburr.graph.confidence import FileAnalysis
from deburr.graph.entry_points import link_non_source
from deburr.graph.incremental import Steps
from deburr.graph.linker import link_source
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness
from deburr.graph.merged_graph import FileEntry, MergedGraph
from deburr.graph.module import Module, module_of
from deburr.graph.names import NameResolver
from deburr.graph.nodes import hashed, hashes_in, member_key, name_node
from deburr.languages.dependencies import Dependencies
from deburr.languages.frameworks import Conventions
from deburr.languages.known_packages import KnownPackages
from deburr.languages.resolver import ModuleResolver, WorkspaceFiles

# The entry points that manifests and the config declare are linked as a file with this path.
DECLARATIONS = ""


class GraphInputs(NamedTuple):
    """Everything that the graph depends on besides its files."""

    folder_name: str
    manifests: Mapping[str, str]
    settings: Settings
    analyses: tuple[type[Analysis[Any]], ...]
    packages: tuple[KnownPackages, ...] = ()


class CachedLinks(NamedTuple):
    """The links from an earlier scan of the same files with the same inputs."""

    # The files that have changed since, as they were then.
    changed: Mapping[str, FileEntry]
    links: Mapping[str, Links]


class FamilyResults(NamedTuple):
    files: Mapping[str, FileAnalysis]
    liveness: Liveness
    run: AnalysisRun


class LanguageGraph(Struct, frozen=True):
    inputs: GraphInputs
    entries: Mapping[str, FileEntry]
    workspace: WorkspaceFiles
    resolver: ModuleResolver
    dependencies: Dependencies
    modules: Mapping[str, Module]
    links: Mapping[str, Links]
    # For each file that this process has linked. The cache does not keep them.
    answers: Mapping[str, Answers]
    results: FamilyResults


def build_family(
    entries: Mapping[str, FileEntry],
    inputs: GraphInputs,
    earlier: CachedLinks | LanguageGraph | None = None,
) -> LanguageGraph:
    """It keeps those of the earlier links that are still valid."""
    graph = earlier if isinstance(earlier, LanguageGraph) else None
    workspace = _workspace_files(entries, inputs)
    system = next(entry.language for entry in entries.values() if entry.language).module_system
    has_same_files = graph and graph.workspace == workspace
    resolver = graph.resolver if graph and has_same_files else system.resolver(workspace)
    declared = frozenset({*resolver.declared_entries(), *inputs.settings.entry_points})
    declarations = FileEntry(Outline(hints={DynamicUse.DECLARED: declared}), Zone.PRODUCTION)
    entries = {**entries, DECLARATIONS: declarations}
    modules = _modules(entries, resolver, inputs)
    links: dict[str, Links] = {}
    answers: dict[str, Answers] = {}
    if graph:
        for path, old in graph.modules.items():
            if path in modules and astuple(old) == astuple(modules[path]):
                modules[path] = old
        valid = _still_valid(graph, entries, resolver, modules)
        links = {path: graph.links[path] for path in valid}
        answers = {path: graph.answers[path] for path in valid}
    elif isinstance(earlier, CachedLinks) and _resolves_alike(earlier.changed, entries):
        before = _modules(earlier.changed, resolver, inputs)
        stale = {*earlier.changed, *_dependents(earlier.links, before, modules)}
        links = {path: file for path, file in earlier.links.items() if path not in stale}
    for path in entries.keys() - links.keys():
        links[path], answers[path] = _link(path, entries[path], resolver, modules)
    links = {path: links[path] for path in entries}
    dependencies = system.dependencies(inputs.manifests, entries.keys(), inputs.packages)
    merged = MergedGraph(_steps_after(graph), entries, modules, links, inputs.settings)
    results = _analyze(merged, resolver, dependencies, inputs)
    return LanguageGraph(
        inputs, entries, workspace, resolver, dependencies, modules, links, answers, results
    )


def _still_valid(
    graph: LanguageGraph,
    entries: Mapping[str, FileEntry],
    resolver: ModuleResolver,
    modules: Mapping[str, Module],
) -> set[str]:
    """The files whose links are the same among these other entries."""
    changed = {p: new for p, new in modules.items() if new is not graph.modules.get(p, new)}
    # Linking reads other files' roles, and does not record that.
    if any(module.role != graph.modules[path].role for path, module in changed.items()):
        return set()
    same = {path for path in graph.answers if entries.get(path) == graph.entries[path]}
    valid = same.difference(changed, _dependents(graph.links, changed, graph.modules))
    if resolver is graph.resolver:
        return valid
    return {path for path in valid if gives_same_answers(resolver, graph.answers[path])}


def update_family(graph: LanguageGraph, changes: Mapping[str, FileEntry]) -> LanguageGraph:
    """For files that the graph already has. The result equals that of `build_family`."""
    changes = {path: entry for path, entry in changes.items() if entry != graph.entries[path]}
    if not changes:
        return graph
    entries = {**graph.entries, **changes}
    if not _resolves_alike(changes, graph.entries):
        del entries[DECLARATIONS]
        return build_family(entries, graph.inputs, graph)

    changed_modules = _modules(changes, graph.resolver, graph.inputs)
    modules = {**graph.modules, **changed_modules}
    links, answers = dict(graph.links), dict(graph.answers)
    for path in {*changes, *_dependents(graph.links, changed_modules, graph.modules)}:
        links[path], answers[path] = _link(path, entries[path], graph.resolver, modules)
    merged = MergedGraph(_steps_after(graph), entries, modules, links, graph.inputs.settings)
    results = _analyze(merged, graph.resolver, graph.dependencies, graph.inputs)
    return replace(
        graph, entries=entries, modules=modules, links=links, answers=answers, results=results
    )


def _steps_after(graph: LanguageGraph | None) -> Steps:
    return Steps(graph.results.liveness.graph.steps if graph else None)


def _analyze(
    merged: MergedGraph, resolver: ModuleResolver, dependencies: Dependencies, inputs: GraphInputs
) -> FamilyResults:
    liveness = Liveness(merged)
    run = AnalysisRun(liveness, resolver, dependencies, inputs.settings)
    for kind in inputs.analyses:
        run.get(kind)
    return FamilyResults(run.files(), liveness, run)


def _dependents(
    links: Mapping[str, Links], changed: Mapping[str, Module], others: Mapping[str, Module]
) -> list[str]:
    """The files that looked up a name which differs between two versions of some modules."""
    nodes = {
        node
        for path, module in changed.items()
        for name, _ in module.interface ^ others[path].interface
        for node in (path, name_node(path, name), member_key(name))
    }
    if not nodes:
        return []
    hashes = set(hashes_in(hashed(nodes)))
    return [p for p, file in links.items() if not hashes.isdisjoint(hashes_in(file.looked_up))]


def _resolves_alike(changed: Mapping[str, FileEntry], others: Mapping[str, FileEntry]) -> bool:
    """Whether one module resolver is valid for both versions of the changed files."""
    return all(_resolver_input(changed[path]) == _resolver_input(others[path]) for path in changed)


def _resolver_input(entry: FileEntry) -> tuple[bool, frozenset[str]]:
    """All that a module resolver knows of a file's code."""
    outline = entry.outline
    return outline.has(FileFlag.EDITS_IMPORT_PATH), outline.hinted(DynamicUse.MODULE_LAYOUT)


def _workspace_files(entries: Mapping[str, FileEntry], inputs: GraphInputs) -> WorkspaceFiles:
    sources = {path: _resolver_input(entry) for path, entry in entries.items() if entry.language}
    system = next(entry.language for entry in entries.values() if entry.language).module_system
    manifests = {
        path: text
        for path, text in inputs.manifests.items()
        if system.is_manifest(path) or entries[path].outline.has(FileFlag.MAY_BE_INCLUDED)
    }
    return WorkspaceFiles(
        folder_name=inputs.folder_name,
        files=frozenset(sources),
        manifests=manifests,
        edits_import_path=any(edits_path for edits_path, _ in sources.values()),
        settings=inputs.settings,
        shapes={path: shapes for path, (_, shapes) in sources.items() if shapes},
    )


def _modules(
    entries: Mapping[str, FileEntry], resolver: ModuleResolver, inputs: GraphInputs
) -> dict[str, Module]:
    conventions = Conventions(inputs.settings.conventions)
    return {
        path: module_of(path, outline, zone, language, resolver, conventions)
        for path, (outline, zone, language) in entries.items()
        if language
    }


def _link(
    path: str, entry: FileEntry, resolver: ModuleResolver, modules: Mapping[str, Module]
) -> tuple[Links, Answers]:
    names = NameResolver(modules, resolver)
    if path in modules:
        return link_source(modules[path], names), names.answers
    return link_non_source(path, entry.outline, names), names.answers
