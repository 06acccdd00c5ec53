"""The workspace's graph. It is immutable: a change makes a new one that shares the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from deburr.graph.links import Links, link_companion, link_source
from deburr.graph.liveness import Liveness
from deburr.graph.loading import Ring, find_cycles, import_edges
from deburr.graph.nodes import name_node
from deburr.graph.standing import FileVerdicts
from deburr.graph.units import Unit
from deburr.graph.verdicts import DeadCode, judge
from deburr.languages.hooks import Layout, Survey
from deburr.languages.registry import LANGUAGES, language_of
from deburr.schema.settings import Settings
from deburr.schema.zone import Zone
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


@dataclass(frozen=True)
class Graph:
    setting: Setting
    entries: Mapping[str, Entry]
    layouts: Mapping[str, Layout]
    units: Mapping[str, Unit]
    links: Mapping[str, Links]
    imports: Mapping[str, dict[str, int]]
    cycles: Mapping[str, tuple[Ring, int]]
    dead_code: DeadCode
    verdicts: Mapping[str, FileVerdicts]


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
    imports = {path: import_edges(unit, links[path]) for path, unit in units.items()}
    return _judged(setting, entries, layouts, units, links, imports, find_cycles(imports))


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
    renamed = {
        node
        for path, unit in fresh.items()
        for name, _ in unit.interface ^ graph.units[path].interface
        for node in (path, name_node(path, name))
    }
    stale = [path for path, old in graph.links.items() if not renamed.isdisjoint(old.consulted)]
    relinked = {
        path: _link(path, entries[path], graph.layouts, units) for path in {*stale, *changes}
    }
    links = {**graph.links, **relinked}
    if all(relinked[path] == graph.links[path] for path in relinked) and all(
        unit.manner == graph.units[path].manner for path, unit in fresh.items()
    ):
        return replace(graph, entries=entries, units=units, links=links)

    edges = {path: import_edges(units[path], links[path]) for path in relinked if path in units}
    same_imports = all(
        list(found.items()) == list(graph.imports[path].items()) for path, found in edges.items()
    )
    imports = {**graph.imports, **edges}
    cycles = graph.cycles if same_imports else find_cycles(imports)
    return _judged(graph.setting, entries, graph.layouts, units, links, imports, cycles)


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


def _judged(
    setting: Setting,
    entries: Mapping[str, Entry],
    layouts: Mapping[str, Layout],
    units: Mapping[str, Unit],
    links: Mapping[str, Links],
    imports: Mapping[str, dict[str, int]],
    cycles: Mapping[str, tuple[Ring, int]],
) -> Graph:
    zones = {path: entry.zone for path, entry in entries.items()}
    liveness = Liveness(units, links, zones, always_published=setting.settings.kind == "library")
    dead_code = DeadCode(units, liveness)
    verdicts = judge(units, liveness, dead_code)
    for path, cycle in cycles.items():
        verdicts.setdefault(path, FileVerdicts()).cycle = cycle
    return Graph(setting, entries, layouts, units, links, imports, cycles, dead_code, verdicts)
