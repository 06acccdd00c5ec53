"""The graph of one family of languages. A change makes a new one that shares the rest."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from deburr.graph.entries import link_companion
from deburr.graph.faults import Faults
from deburr.graph.linker import link_source
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.loading import find_cycles, import_edges
from deburr.graph.nodes import hashed, hashes_in, member_key, name_node
from deburr.graph.stability import Stability
from deburr.graph.standing import FileVerdicts
from deburr.graph.undefined import UndefinedNames
from deburr.graph.units import Unit
from deburr.graph.verdicts import DeadCode, judge
from deburr.graph.whole import Whole
from deburr.languages.frameworks import Conventions
from deburr.languages.hooks import Language, Layout, Survey
from deburr.languages.supply import Supply
from deburr.schema.settings import Settings
from deburr.schema.zone import QUIET_ZONES, Zone
from deburr.syntax.facts import Hint, Outline, Trait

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
    verdicts: Mapping[str, FileVerdicts]
    liveness: Liveness
    dead_code: DeadCode
    stability: Stability
    undefined: UndefinedNames


class Realm(Struct, frozen=True):
    setting: Setting
    entries: Mapping[str, Entry]
    layout: Layout
    supply: Supply
    units: Mapping[str, Unit]
    links: Mapping[str, Links]
    judgment: Judgment


def build_realm(
    entries: Mapping[str, Entry], setting: Setting, earlier: Earlier | None = None
) -> Realm:
    layout = _layout(entries, setting)
    declared = frozenset({*layout.declared_entries(), *setting.settings.entry_points})
    declarations = Entry(Outline(hints={Hint.DECLARED: declared}), Zone.PRODUCTION)
    entries = {**entries, DECLARATIONS: declarations}
    units = _units(entries, layout, setting)
    links: dict[str, Links] = {}
    stale: Iterable[str] = entries
    if earlier and _same_layout(earlier.entries, entries):
        links.update(earlier.links)
        before = _units(earlier.entries, layout, setting)
        stale = {*earlier.entries, *_dependents(links, before, units)}
    links |= {path: _link(path, entries[path], layout, units) for path in stale}
    supply = next(iter(units.values())).language.supply(setting.manifests, entries.keys())
    judgment = _judge(setting, supply, entries, units, links)
    return Realm(setting, entries, layout, supply, units, links, judgment)


def update_realm(realm: Realm, changes: Mapping[str, Entry]) -> Realm:
    """For files that the realm already has. The result equals that of `build_realm`."""
    changes = {path: entry for path, entry in changes.items() if entry != realm.entries[path]}
    if not changes:
        return realm
    entries = {**realm.entries, **changes}
    if not _same_layout(changes, realm.entries):
        del entries[DECLARATIONS]
        return build_realm(entries, realm.setting)

    fresh = _units(changes, realm.layout, realm.setting)
    units = {**realm.units, **fresh}
    stale = {*changes, *_dependents(realm.links, fresh, realm.units)}
    relinked = {path: _link(path, entries[path], realm.layout, units) for path in stale}
    links = {**realm.links, **relinked}
    stable = all(
        path in units
        and realm.judgment.stability.holds_after(
            (realm.units[path], realm.links[path]), (units[path], links[path])
        )
        for path in stale
    )
    if stable:
        judgment = _with_undefined(realm.judgment, relinked, units)
    else:
        judgment = _judge(realm.setting, realm.supply, entries, units, links)
    return replace(realm, entries=entries, units=units, links=links, judgment=judgment)


def _with_undefined(
    judgment: Judgment, relinked: Mapping[str, Links], units: Mapping[str, Unit]
) -> Judgment:
    """These change with each letter of a new name, and bear on no other verdict."""
    changed = {}
    for path, links in relinked.items():
        old = judgment.verdicts.get(path, FileVerdicts())
        names = () if is_opaque(units[path]) else judgment.undefined.of(units[path], links, units)
        if names != old.undefined:
            changed[path] = dataclasses.replace(old, undefined=names)
    if not changed:
        return judgment
    verdicts = {**judgment.verdicts, **changed}
    for path in [path for path, found in changed.items() if found == FileVerdicts()]:
        del verdicts[path]
    return judgment._replace(verdicts=verdicts)


def _dependents(
    links: Mapping[str, Links], some: Mapping[str, Unit], others: Mapping[str, Unit]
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
    return entry.outline.has(Trait.EDITS_IMPORT_PATH), entry.outline.hinted(Hint.SHAPES_LAYOUT)


def _layout(entries: Mapping[str, Entry], setting: Setting) -> Layout:
    shapes = {path: _shape(entry) for path, entry in entries.items() if entry.language}
    language = next(entry.language for entry in entries.values() if entry.language)
    survey = Survey(
        setting.folder_name,
        frozenset(shapes),
        {
            path: text
            for path, text in setting.manifests.items()
            if language.is_manifest(path) or entries[path].outline.has(Trait.SETS_COMPILER_OPTIONS)
        },
        any(edits_path for edits_path, _ in shapes.values()),
        setting.settings,
        {path: declared for path, (_, declared) in shapes.items() if declared},
    )
    return language.layout(survey)


def _units(entries: Mapping[str, Entry], layout: Layout, setting: Setting) -> dict[str, Unit]:
    conventions = Conventions(setting.settings.conventions)
    return {
        path: Unit(path, layout.refined(path, outline), zone, language, layout, conventions)
        for path, (outline, zone, language) in entries.items()
        if language
    }


def _link(path: str, entry: Entry, layout: Layout, units: Mapping[str, Unit]) -> Links:
    if path in units:
        return link_source(units[path], units)
    return link_companion(path, entry.outline, layout, units)


def _judge(
    setting: Setting,
    supply: Supply,
    entries: Mapping[str, Entry],
    units: Mapping[str, Unit],
    links: Mapping[str, Links],
) -> Judgment:
    quiet = {
        path
        for path, entry in entries.items()
        if entry.zone in QUIET_ZONES or entry.outline.words is not None
    }
    liveness = Liveness(Whole(units, links, quiet), setting.settings)
    dead_code = DeadCode(liveness)
    verdicts = judge(liveness, dead_code)
    imports = {path: import_edges(unit, links[path], units) for path, unit in units.items()}
    for path, cycle in find_cycles(imports).items():
        verdicts[path].cycle = cycle
    outlines = {path: entry.outline for path, entry in entries.items()}
    faults = Faults(liveness, supply, outlines, setting.settings)
    faults.add_to(verdicts)
    stability = Stability(liveness, dead_code.files, faults.watched)
    return Judgment(dict(verdicts), liveness, dead_code, stability, faults.undefined)
