"""The workspace's graph: one realm for each family of languages that it has. It is immutable.

Realms share no names. One sees another's files only as strings that name its own. A file
of a language with no graph is a unit with no links, and each realm sees it as a companion.
"""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import DynamicUse, FileFlag, Outline
from deburr.core.zone import Zone
from deburr.graph.confidence import FileAnalysis
from deburr.graph.language_graph import (
    Earlier,
    Entry,
    LanguageGraph,
    Setting,
    build_realm,
    update_realm,
)
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.languages.frameworks import Conventions
from deburr.languages.non_source import is_non_source, words_are_for
from deburr.languages.registry import family_suffixes
from deburr.languages.syntax_only.module_system import FlatResolver

_NO_LINKS = Links()


class Graph(Struct, frozen=True):
    setting: Setting
    entries: Mapping[str, Entry]
    families: Mapping[str, LanguageGraph]
    # Of every source file.
    modules: Mapping[str, Module]
    links: Mapping[str, Links]
    verdicts: Mapping[str, FileAnalysis]
    # Those that are in no realm.
    lone: Mapping[str, Module]

    def realm_of(self, path: str) -> LanguageGraph:
        return self.families[self.modules[path].language.family]


class Linked(NamedTuple):
    """An earlier graph of the same files under the same setting."""

    # Of the files that have changed since, as they were.
    entries: Mapping[str, Entry]
    # By family.
    links: Mapping[str, Mapping[str, Links]]

    def seen_by(self, family: str) -> Earlier:
        return Earlier(_seen_by(family, self.entries), self.links[family])


def build_graph(
    entries: Mapping[str, Entry], setting: Setting, linked: Linked | None = None
) -> Graph:
    languages = filter(None, (entry.language for entry in entries.values()))
    names = sorted({language.family for language in languages if language.has_graph})
    families = {
        family: build_realm(
            _seen_by(family, entries), setting, linked.seen_by(family) if linked else None
        )
        for family in names
    }
    return _joined(setting, entries, families, _verdicts(families), _lone(entries))


def update_graph(graph: Graph, changes: Mapping[str, Entry]) -> Graph:
    """For files that the graph already has. The result equals that of `build_graph`."""
    changes = {path: entry for path, entry in changes.items() if entry != graph.entries[path]}
    if not changes:
        return graph
    old = graph.families
    families = {family: update_realm(old[family], _seen_by(family, changes)) for family in old}
    same = all(families[family].judgment is old[family].judgment for family in old)
    verdicts = graph.verdicts if same else _verdicts(families)
    lone = {**graph.lone, **_lone(changes)}
    return _joined(graph.setting, {**graph.entries, **changes}, families, verdicts, lone)


def _lone(entries: Mapping[str, Entry]) -> dict[str, Module]:
    layout, conventions = FlatResolver(), Conventions(())
    return {
        path: Module(path, outline, zone, language, layout, conventions)
        for path, (outline, zone, language) in entries.items()
        if language and not language.has_graph
    }


def _verdicts(families: Mapping[str, LanguageGraph]) -> dict[str, FileAnalysis]:
    joined: dict[str, FileAnalysis] = {}
    for realm in families.values():
        verdicts = realm.judgment.verdicts
        # Only a launcher can be judged in several realms.
        shared = {path: joined[path].joined(verdicts[path]) for path in joined.keys() & verdicts}
        joined |= {**verdicts, **shared}
    return joined


def _joined(
    setting: Setting,
    entries: Mapping[str, Entry],
    families: Mapping[str, LanguageGraph],
    verdicts: Mapping[str, FileAnalysis],
    lone: Mapping[str, Module],
) -> Graph:
    modules = {path: unit for realm in families.values() for path, unit in realm.modules.items()}
    links = {path: realm.links[path] for realm in families.values() for path in realm.modules}
    modules.update(lone)
    links.update(dict.fromkeys(lone, _NO_LINKS))
    return Graph(setting, entries, families, modules, links, verdicts, lone)


def _seen_by(family: str, entries: Mapping[str, Entry]) -> dict[str, Entry]:
    suffixes = family_suffixes(family)
    seen = dict(entries)
    for path, (outline, zone, language) in entries.items():
        if language and not language.has_graph:
            seen[path] = _as_companion(path, outline, zone, family)
        elif language and language.family != family:
            files = frozenset(s for s in outline.hinted(DynamicUse.STRING) if s.endswith(suffixes))
            seen[path] = Entry(Outline(hints={DynamicUse.STRING: files}), zone)
        elif not language and DynamicUse.WORD in outline.hints and not words_are_for(path, family):
            hints = {**outline.hints, DynamicUse.WORD: frozenset()}
            seen[path] = Entry(replace(outline, hints=hints), zone)
    return seen


def _as_companion(path: str, outline: Outline, zone: Zone, family: str) -> Entry:
    """A script or a page uses names as it would if deburr knew no more of its language."""
    if not is_non_source(path):
        suffixes = family_suffixes(family)
        files = frozenset(s for s in outline.hinted(DynamicUse.STRING) if s.endswith(suffixes))
        return Entry(Outline(hints={DynamicUse.STRING: files}), zone)
    hints = dict(outline.hints)
    if not words_are_for(path, family):
        hints.pop(DynamicUse.WORD, None)
    # A launcher that a tool wrote starts what it names all the same.
    zone = Zone.PRODUCTION if zone is Zone.GENERATED and outline.has(FileFlag.GENERATED) else zone
    return Entry(Outline(hints=hints, words=None if hints else outline.words), zone)
