"""The graph of one family of languages. A change makes a new one that shares the rest."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import DynamicUse, FileFlag, Outline
from deburr.core.settings import Settings
from deburr.core.zone import QUIET_ZONES, Zone
from deburr.graph.confidence import FileAnalysis
from deburr.graph.entries import link_companion
from deburr.graph.faults import Faults
from deburr.graph.linker import link_source
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.loading import find_cycles, import_edges
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.graph.nodes import hashed, hashes_in, member_key, name_node
from deburr.graph.stability import Stability
from deburr.graph.undefined import UndefinedNames
from deburr.graph.verdicts import DeadCode, judge
from deburr.languages.dependencies import Dependencies
from deburr.languages.frameworks import Conventions
from deburr.languages.resolver import ModuleResolver, WorkspaceFiles
from deburr.languages.spec import Language

# The manifests' and the config's entry points are linked as a file with this path.
DECLARATIONS = ""


class Entry(NamedTuple):
    outline: Outline
    zone: Zone
    # None for a file that is not source code, or in a realm, not of its family.
    language: Language | None = None


class Setting(NamedTuple):
    """All that the graph depends on besides its files."""

    folder_name: str
    manifests: Mapping[str, str]
    settings: Settings


class Earlier(NamedTuple):
    """The links that the same files had under the same setting, when a few of them differed."""

    # Of those few, as they were.
    entries: Mapping[str, Entry]
    links: Mapping[str, Links]


class Judgment(NamedTuple):
    verdicts: Mapping[str, FileAnalysis]
    liveness: Liveness
    dead_code: DeadCode
    stability: Stability
    undefined: UndefinedNames


class LanguageGraph(Struct, frozen=True):
    setting: Setting
    entries: Mapping[str, Entry]
    layout: ModuleResolver
    supply: Dependencies
    modules: Mapping[str, Module]
    links: Mapping[str, Links]
    judgment: Judgment


def build_realm(
    entries: Mapping[str, Entry], setting: Setting, earlier: Earlier | None = None
) -> LanguageGraph:
    layout = _layout(entries, setting)
    declared = frozenset({*layout.declared_entries(), *setting.settings.entry_points})
    declarations = Entry(Outline(hints={DynamicUse.DECLARED: declared}), Zone.PRODUCTION)
    entries = {**entries, DECLARATIONS: declarations}
    modules = _units(entries, layout, setting)
    links: dict[str, Links] = {}
    stale: Iterable[str] = entries
    if earlier and _same_layout(earlier.entries, entries):
        links.update(earlier.links)
        before = _units(earlier.entries, layout, setting)
        stale = {*earlier.entries, *_dependents(links, before, modules)}
    links |= {path: _link(path, entries[path], layout, modules) for path in stale}
    supply = next(iter(modules.values())).language.module_system.supply(
        setting.manifests, entries.keys()
    )
    judgment = _judge(setting, supply, entries, modules, links)
    return LanguageGraph(setting, entries, layout, supply, modules, links, judgment)


def update_realm(realm: LanguageGraph, changes: Mapping[str, Entry]) -> LanguageGraph:
    """For files that the realm already has. The result equals that of `build_realm`."""
    changes = {path: entry for path, entry in changes.items() if entry != realm.entries[path]}
    if not changes:
        return realm
    entries = {**realm.entries, **changes}
    if not _same_layout(changes, realm.entries):
        del entries[DECLARATIONS]
        return build_realm(entries, realm.setting)

    fresh = _units(changes, realm.layout, realm.setting)
    modules = {**realm.modules, **fresh}
    stale = {*changes, *_dependents(realm.links, fresh, realm.modules)}
    relinked = {path: _link(path, entries[path], realm.layout, modules) for path in stale}
    links = {**realm.links, **relinked}
    stable = all(
        path in modules
        and realm.judgment.stability.holds_after(
            (realm.modules[path], realm.links[path]), (modules[path], links[path])
        )
        for path in stale
    )
    if stable:
        judgment = _with_undefined(realm.judgment, relinked, modules)
    else:
        judgment = _judge(realm.setting, realm.supply, entries, modules, links)
    return replace(realm, entries=entries, modules=modules, links=links, judgment=judgment)


def _with_undefined(
    judgment: Judgment, relinked: Mapping[str, Links], modules: Mapping[str, Module]
) -> Judgment:
    """These change with each letter of a new name, and bear on no other verdict."""
    changed = {}
    for path, links in relinked.items():
        old = judgment.verdicts.get(path, FileAnalysis())
        names = (
            () if is_opaque(modules[path]) else judgment.undefined.of(modules[path], links, modules)
        )
        if names != old.undefined:
            changed[path] = dataclasses.replace(old, undefined=names)
    if not changed:
        return judgment
    verdicts = {**judgment.verdicts, **changed}
    for path in [path for path, found in changed.items() if found == FileAnalysis()]:
        del verdicts[path]
    return judgment._replace(verdicts=verdicts)


def _dependents(
    links: Mapping[str, Links], some: Mapping[str, Module], others: Mapping[str, Module]
) -> list[str]:
    """The files that looked at a name in which some units differ from their other versions."""
    renamed = {
        node
        for path, unit in some.items()
        for name, _ in unit.interface ^ others[path].interface
        for node in (path, name_node(path, name), member_key(name))
    }
    if not renamed:
        return []
    hashes = set(hashes_in(hashed(renamed)))
    return [p for p, file in links.items() if not hashes.isdisjoint(hashes_in(file.consulted))]


def _same_layout(some: Mapping[str, Entry], others: Mapping[str, Entry]) -> bool:
    return all(_shape(entry) == _shape(others[path]) for path, entry in some.items())


def _shape(entry: Entry) -> tuple[bool, frozenset[str]]:
    """All that a layout knows of a file's code."""
    return entry.outline.has(FileFlag.EDITS_IMPORT_PATH), entry.outline.hinted(
        DynamicUse.SHAPES_LAYOUT
    )


def _layout(entries: Mapping[str, Entry], setting: Setting) -> ModuleResolver:
    shapes = {path: _shape(entry) for path, entry in entries.items() if entry.language}
    language = next(entry.language for entry in entries.values() if entry.language)
    survey = WorkspaceFiles(
        setting.folder_name,
        frozenset(shapes),
        {
            path: text
            for path, text in setting.manifests.items()
            if language.module_system.is_manifest(path)
            or entries[path].outline.has(FileFlag.SETS_COMPILER_OPTIONS)
        },
        any(edits_path for edits_path, _ in shapes.values()),
        setting.settings,
        {path: declared for path, (_, declared) in shapes.items() if declared},
    )
    return language.module_system.layout(survey)


def _units(
    entries: Mapping[str, Entry], layout: ModuleResolver, setting: Setting
) -> dict[str, Module]:
    conventions = Conventions(setting.settings.conventions)
    return {
        path: Module(path, layout.refined(path, outline), zone, language, layout, conventions)
        for path, (outline, zone, language) in entries.items()
        if language
    }


def _link(path: str, entry: Entry, layout: ModuleResolver, modules: Mapping[str, Module]) -> Links:
    if path in modules:
        return link_source(modules[path], modules)
    return link_companion(path, entry.outline, layout, modules)


def _judge(
    setting: Setting,
    supply: Dependencies,
    entries: Mapping[str, Entry],
    modules: Mapping[str, Module],
    links: Mapping[str, Links],
) -> Judgment:
    quiet = {
        path
        for path, entry in entries.items()
        if entry.zone in QUIET_ZONES or entry.outline.words is not None
    }
    liveness = Liveness(MergedGraph(modules, links, quiet), setting.settings)
    dead_code = DeadCode(liveness)
    verdicts = judge(liveness, dead_code)
    imports = {path: import_edges(unit, links[path], modules) for path, unit in modules.items()}
    for path, cycle in find_cycles(imports).items():
        verdicts[path].cycle = cycle
    outlines = {path: entry.outline for path, entry in entries.items()}
    faults = Faults(liveness, supply, outlines, setting.settings)
    faults.add_to(verdicts)
    stability = Stability(liveness, dead_code.files, faults.watched)
    return Judgment(dict(verdicts), liveness, dead_code, stability, faults.undefined)
