"""The workspace's graph: one `LanguageGraph` for each language family. It is immutable.

Families share no names. To one family, another's file is only a set of strings that may name its
own files. A file of a syntax-only language is a module with no links.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import DynamicUse, FileFlag, Outline
from deburr.core.zone import Zone
from deburr.graph.confidence import FileAnalysis
from deburr.graph.language_graph import (
    CachedLinks,
    GraphInputs,
    LanguageGraph,
    build_family,
    update_family,
)
from deburr.graph.links import Links
from deburr.graph.merged_graph import FileEntry
from deburr.graph.module import Module, module_of
from deburr.languages.frameworks import Conventions
from deburr.languages.non_source import is_non_source, words_are_for
from deburr.languages.registry import family_suffixes
from deburr.languages.resolver import ModuleResolver
from deburr.languages.syntax_only.module_system import FlatResolver

_NO_LINKS = Links()
_NO_IMPORTS = FlatResolver()


class Graph(Struct, frozen=True):
    inputs: GraphInputs
    entries: Mapping[str, FileEntry]
    families: Mapping[str, LanguageGraph]
    # Of every source file.
    modules: Mapping[str, Module]
    links: Mapping[str, Links]
    # Only for files in which an analysis found something.
    file_analyses: Mapping[str, FileAnalysis]
    # The modules that are in no family's graph.
    syntax_only: Mapping[str, Module]

    def family_of(self, path: str) -> LanguageGraph:
        return self.families[self.modules[path].language.family]

    def resolver_of(self, path: str) -> ModuleResolver:
        return _NO_IMPORTS if path in self.syntax_only else self.family_of(path).resolver

    def production_files(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that are source files in the production zone."""
        modules = self.modules
        return {path for path in paths if path in modules and modules[path].zone is Zone.PRODUCTION}


class CachedGraph(NamedTuple):
    """The links from an earlier scan of the same files with the same inputs."""

    # The files that have changed since, as they were then.
    changed: Mapping[str, FileEntry]
    # By family, then by file.
    links: Mapping[str, Mapping[str, Links]]

    def for_family(self, family: str) -> CachedLinks:
        return CachedLinks(_as_seen_by(family, self.changed), self.links[family])


def build_graph(
    entries: Mapping[str, FileEntry], inputs: GraphInputs, cached: CachedGraph | None = None
) -> Graph:
    families = {}
    for name in _families_in(entries):
        cached_links = cached.for_family(name) if cached else None
        families[name] = build_family(_as_seen_by(name, entries), inputs, cached_links)
    return _assemble(inputs, entries, families, _merge_results(families), _syntax_only(entries))


def rebuild_graph(graph: Graph, entries: Mapping[str, FileEntry], inputs: GraphInputs) -> Graph:
    """For another set of files. The result equals that of `build_graph`."""
    old = graph.families if inputs == graph.inputs else {}
    families = {
        name: build_family(_as_seen_by(name, entries), inputs, old.get(name))
        for name in _families_in(entries)
    }
    return _assemble(inputs, entries, families, _merge_results(families), _syntax_only(entries))


def _families_in(entries: Mapping[str, FileEntry]) -> list[str]:
    languages = filter(None, (entry.language for entry in entries.values()))
    return sorted({language.family for language in languages if language.has_graph})


def update_graph(graph: Graph, changes: Mapping[str, FileEntry]) -> Graph:
    """For files that the graph already has. The result equals that of `build_graph`."""
    changes = {path: entry for path, entry in changes.items() if entry != graph.entries[path]}
    if not changes:
        return graph
    old = graph.families
    families = {name: update_family(old[name], _as_seen_by(name, changes)) for name in old}
    unchanged = all(families[name].results.files is old[name].results.files for name in old)
    results = graph.file_analyses if unchanged else _merge_results(families)
    syntax_only = {**graph.syntax_only, **_syntax_only(changes)}
    return _assemble(graph.inputs, {**graph.entries, **changes}, families, results, syntax_only)


def _syntax_only(entries: Mapping[str, FileEntry]) -> dict[str, Module]:
    conventions = Conventions(())
    return {
        path: module_of(path, outline, zone, language, _NO_IMPORTS, conventions)
        for path, (outline, zone, language) in entries.items()
        if language and not language.has_graph
    }


def _merge_results(families: Mapping[str, LanguageGraph]) -> dict[str, FileAnalysis]:
    merged: dict[str, FileAnalysis] = {}
    for family in families.values():
        for path, file in family.results.files.items():
            merged[path] = _combined(merged[path], file) if path in merged else file
    return merged


def _combined(first: FileAnalysis, second: FileAnalysis) -> FileAnalysis:
    """Only a launcher or a manifest can have results in several families."""
    reported = dict(first.reported)
    for name, items in second.reported.items():
        reported[name] = [*reported.get(name, ()), *items]
    return FileAnalysis(reported=reported)


def _assemble(
    inputs: GraphInputs,
    entries: Mapping[str, FileEntry],
    families: Mapping[str, LanguageGraph],
    results: Mapping[str, FileAnalysis],
    syntax_only: Mapping[str, Module],
) -> Graph:
    modules: dict[str, Module] = {}
    for family in families.values():
        modules.update(family.modules)
    links = {path: family.links[path] for family in families.values() for path in family.modules}
    modules.update(syntax_only)
    links.update(dict.fromkeys(syntax_only, _NO_LINKS))
    return Graph(inputs, entries, families, modules, links, results, syntax_only)


def _as_seen_by(family: str, entries: Mapping[str, FileEntry]) -> dict[str, FileEntry]:
    """The entries, with each file of another language reduced to what can use this family."""
    suffixes = family_suffixes(family)
    seen = dict(entries)
    for path, (outline, zone, language) in entries.items():
        if language is None:
            if DynamicUse.WORD in outline.hints and not words_are_for(path, family):
                hints = {**outline.hints, DynamicUse.WORD: frozenset()}
                seen[path] = FileEntry(replace(outline, hints=hints), zone)
        elif not language.has_graph and is_non_source(path):
            seen[path] = _as_non_source(path, outline, zone, family)
        elif language.family != family:
            files = frozenset(s for s in outline.hinted(DynamicUse.STRING) if s.endswith(suffixes))
            seen[path] = FileEntry(Outline(hints={DynamicUse.STRING: files} if files else {}), zone)
    return seen


def _as_non_source(path: str, outline: Outline, zone: Zone, family: str) -> FileEntry:
    """A shell script or a page is source code, and also a launcher or a template."""
    hints = dict(outline.hints)
    if not words_are_for(path, family):
        hints.pop(DynamicUse.WORD, None)
    # A generated launcher still starts what it names.
    if zone is Zone.GENERATED and outline.has(FileFlag.GENERATED):
        zone = Zone.PRODUCTION
    return FileEntry(Outline(hints=hints, words=None if hints else outline.words), zone)
