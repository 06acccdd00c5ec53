"""How deburr reads the workspace: its projects, entry points, zones and blind spots."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from deburr.core.zone import QUIET_ZONES, Zone
from deburr.graph.clues import Clue
from deburr.graph.language_graph import LanguageGraph
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.graph.origins import Cause, Start, root_causes
from deburr.languages.resolver import Origin
from deburr.workspace.report import Report
from deburr.workspace.snapshot import Snapshot


class EntryPoint(Struct, frozen=True):
    file: str
    kind: Start
    reason: str


class Project(Struct, frozen=True):
    folder: str
    languages: list[str]
    # "library", "application" or "unknown".
    kind: str
    reason: str
    files: int
    lines: int
    # Tests and examples are entry points too, and are under the zones.
    entry_points: list[EntryPoint]


class ZoneExtent(Struct, frozen=True):
    files: int
    lines: int
    # The widest folders, each with its slash, that hold no other source; and the files outside.
    paths: list[str]


class UnresolvedImport(Struct, frozen=True, order=True):
    file: str
    line: int
    module: str


class Overview(Struct, frozen=True):
    projects: list[Project]
    zones: dict[Zone, ZoneExtent]
    unresolved_imports: list[UnresolvedImport]
    unparsable: list[dict[str, str]]


def overview(report: Report) -> Overview:
    snapshot = report.snapshot
    families, modules = snapshot.graph.families.values(), snapshot.graph.modules.values()
    projects = [project for realm in families for project in _projects(snapshot, realm)]
    return Overview(
        sorted(projects, key=lambda project: (project.folder, project.languages)),
        _zones(snapshot),
        sorted({found for unit in modules for found in _unresolved(snapshot, unit)}),
        [{"file": path, "reason": reason} for path, reason in report.skipped.items()],
    )


def _projects(snapshot: Snapshot, realm: LanguageGraph) -> Iterator[Project]:
    causes: dict[str, Cause] = {}
    for node, cause in sorted(root_causes(realm).items(), key=lambda item: (item[1].rank, item)):
        if cause.kind not in (Start.TEST, Start.EXAMPLE):
            causes.setdefault(split(node)[0], cause)
    grouped: dict[str, list[Module]] = defaultdict(list)
    for unit in realm.modules.values():
        if unit.zone not in QUIET_ZONES:
            grouped[unit.role.project].append(unit)
    for folder, modules in grouped.items():
        paths = {unit.path for unit in modules}
        yield Project(
            folder or ".",
            sorted({unit.language.name for unit in modules}),
            *_kind(realm, folder, modules),
            len(paths),
            sum(snapshot.facts[path].code_lines for path in paths),
            [EntryPoint(path, *cause) for path, cause in causes.items() if path in paths],
        )


def _kind(realm: LanguageGraph, folder: str, modules: list[Module]) -> tuple[str, str]:
    liveness = realm.judgment.liveness
    clues = liveness.whole.all_clues
    if any(unit.path in liveness.published for unit in modules):
        return "library", "it can be published, so its public names are alive"
    if any(unit.role.shipped for unit in modules):
        return "application", "it can be published too, so a person decides on its public names"
    if folder in clues[Clue.STARTED]:
        return "application", "only what its entry points reach is alive"
    if folder in clues[Clue.TESTED]:
        return "unknown", "only tests start it, so a person decides on its public names"
    return "unknown", "no entry point was recognised, so no public name is called dead"


def _above(path: str) -> list[str]:
    """Its folders, outermost first."""
    return [path[: index + 1] for index, letter in enumerate(path) if letter == "/"]


def _zones(snapshot: Snapshot) -> dict[Zone, ZoneExtent]:
    grouped: dict[Zone, list[str]] = {zone: [] for zone in Zone}
    for path, unit in snapshot.graph.modules.items():
        grouped[unit.zone].append(path)
    folders = [{f for path in paths for f in _above(path)} for paths in grouped.values()]
    zones_in = Counter(folder for some in folders for folder in some)
    return {
        zone: ZoneExtent(
            len(paths),
            sum(snapshot.facts[path].code_lines for path in paths),
            sorted({next((f for f in _above(path) if zones_in[f] == 1), path) for path in paths}),
        )
        for zone, paths in grouped.items()
        if paths
    }


def _unresolved(snapshot: Snapshot, unit: Module) -> Iterator[UnresolvedImport]:
    """Imports that seem meant for the workspace's own code, and find none."""
    links, spans = snapshot.graph.links[unit.path], snapshot.facts[unit.path].import_spans
    for found, target, span in zip(unit.outline.imports, links.targets, spans, strict=True):
        if unit.zone in QUIET_ZONES or found.path or target.origin is Origin.STANDARD:
            continue
        line = snapshot.sources[unit.path].line_of(span.start) + 1
        top = found.module.partition(".")[0]
        own = top.isidentifier() and unit.layout.resolve(unit.path, top).origin is Origin.WORKSPACE
        name = f"{found.module}:{found.member}"
        if not unit.layout.resolve(unit.path, found.module).modules:
            if own or target.origin is not Origin.THIRD_PARTY:
                yield UnresolvedImport(unit.path, line, found.module)
        elif target.meant and name in links.dangling:
            yield UnresolvedImport(unit.path, line, name)
