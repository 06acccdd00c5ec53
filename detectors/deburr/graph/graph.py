"""The workspace's graph. It is immutable: a change makes a new one that shares the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from deburr.graph.links import Links, link_companion, link_source
from deburr.graph.liveness import Liveness
from deburr.graph.loading import find_cycles, import_edges
from deburr.graph.nodes import name_node
from deburr.graph.stability import Stability
from deburr.graph.standing import FileVerdicts
from deburr.graph.units import Unit
from deburr.graph.verdicts import DeadCode, judge
from deburr.graph.whole import Whole
from deburr.languages.hooks import Layout, Survey
from deburr.languages.registry import LANGUAGES, language_of
from deburr.schema.settings import Settings
from deburr.schema.zone import QUIET_ZONES, Zone
from deburr.syntax.facts import Hint, Outline, Trait

# The manifests' and the config's entry points are linked as a file with this path.
_DECLARATIONS = ""


class Entry(NamedTuple):
    outline: Outline
    zone: Zone


class Setting(NamedTuple):
    """All that the graph depends on besides its files."""

    folder_name: str
    manifests: Mapping[str, str]
    settings: Settings


class Judgment(NamedTuple):
    verdicts: Mapping[str, FileVerdicts]
    dead_code: DeadCode
    stability: Stability


@dataclass(frozen=True)
class Graph:
    setting: Setting
    entries: Mapping[str, Entry]
    layouts: Mapping[str, Layout]
    units: Mapping[str, Unit]
    links: Mapping[str, Links]
    judgment: Judgment

    @property
    def verdicts(self) -> Mapping[str, FileVerdicts]:
        return self.judgment.verdicts


def build_graph(entries: Mapping[str, Entry], setting: Setting) -> Graph:
    edits_path = any(entry.outline.has(Trait.EDITS_IMPORT_PATH) for entry in entries.values())
    layouts = {}
    for language in LANGUAGES:
        files = frozenset(path for path in entries if language_of(path) is language)
        layouts[language.name] = language.layout(
            Survey(setting.folder_name, files, setting.manifests, edits_path, setting.settings)
        )
    declared = {text for layout in layouts.values() for text in layout.declared_entries()}
    hints = {Hint.DECLARED: frozenset(declared.union(setting.settings.entry_points))}
    entries = {**entries, _DECLARATIONS: Entry(Outline(hints=hints), Zone.PRODUCTION)}
    units = _units(entries, layouts)
    links = {path: _link(path, entry, layouts, units) for path, entry in entries.items()}
    return Graph(setting, entries, layouts, units, links, _judge(setting, entries, units, links))


def update_graph(graph: Graph, changes: Mapping[str, Entry]) -> Graph:
    """For files that the graph already has. The result equals that of `build_graph`."""
    changes = {path: entry for path, entry in changes.items() if entry != graph.entries[path]}
    if not changes:
        return graph
    entries = {**graph.entries, **changes}
    if any(_changes_layout(graph.entries[path], entry) for path, entry in changes.items()):
        del entries[_DECLARATIONS]
        return build_graph(entries, graph.setting)

    fresh = _units(changes, graph.layouts)
    units = {**graph.units, **fresh}
    stale = {*changes, *_dependents(graph, fresh)}
    relinked = {path: _link(path, entries[path], graph.layouts, units) for path in stale}
    links = {**graph.links, **relinked}
    stable = all(
        path in units
        and graph.judgment.stability.holds_after(
            (graph.units[path], graph.links[path]), (units[path], links[path])
        )
        for path in stale
    )
    judgment = graph.judgment if stable else _judge(graph.setting, entries, units, links)
    return replace(graph, entries=entries, units=units, links=links, judgment=judgment)


def _dependents(graph: Graph, fresh: Mapping[str, Unit]) -> list[str]:
    """The files that looked at a name which these have gained, lost or changed."""
    renamed = {
        node
        for path, unit in fresh.items()
        for name, _ in unit.interface ^ graph.units[path].interface
        for node in (path, name_node(path, name))
    }
    if not renamed:
        return []
    return [path for path, links in graph.links.items() if not renamed.isdisjoint(links.consulted)]


def _changes_layout(old: Entry, new: Entry) -> bool:
    return old.outline.has(Trait.EDITS_IMPORT_PATH) != new.outline.has(Trait.EDITS_IMPORT_PATH)


def _units(entries: Mapping[str, Entry], layouts: Mapping[str, Layout]) -> dict[str, Unit]:
    return {
        path: Unit(path, entry.outline, entry.zone, language, layouts[language.name])
        for path, entry in entries.items()
        if (language := language_of(path))
    }


def _link(
    path: str, entry: Entry, layouts: Mapping[str, Layout], units: Mapping[str, Unit]
) -> Links:
    if path in units:
        return link_source(units[path], units)
    return link_companion(path, entry.outline, list(layouts.values()), units)


def _judge(
    setting: Setting,
    entries: Mapping[str, Entry],
    units: Mapping[str, Unit],
    links: Mapping[str, Links],
) -> Judgment:
    quiet = {
        path
        for path, entry in entries.items()
        if entry.zone in QUIET_ZONES or entry.outline.words is not None
    }
    always_published = setting.settings.kind == "library"
    liveness = Liveness(Whole(units, links, quiet), always_published=always_published)
    dead_code = DeadCode(liveness)
    verdicts = judge(liveness, dead_code)
    imports = {path: import_edges(unit, links[path]) for path, unit in units.items()}
    for path, cycle in find_cycles(imports).items():
        verdicts.setdefault(path, FileVerdicts()).cycle = cycle
    return Judgment(verdicts, dead_code, Stability(liveness))
