"""How deburr reads the workspace: its projects, entry points, zones and blind spots."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.explain import EntryKind, EntryReason, entry_reasons
from deburr.graph.language_graph import LanguageGraph
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.languages.resolver import Origin
from deburr.workspace.report import Report
from deburr.workspace.snapshot import Snapshot


class EntryPoint(Struct, frozen=True):
    file: str
    kind: EntryKind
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
    # The outermost folders that hold only this zone, with a trailing slash, and the other files.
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
    projects = [project for family in families for project in _projects(snapshot, family)]
    return Overview(
        sorted(projects, key=lambda project: (project.folder, project.languages)),
        _zones(snapshot),
        sorted({found for module in modules for found in _unresolved(snapshot, module)}),
        [{"file": path, "reason": reason} for path, reason in report.skipped.items()],
    )


def _projects(snapshot: Snapshot, family: LanguageGraph) -> Iterator[Project]:
    reasons: dict[str, EntryReason] = {}
    for node, reason in sorted(
        entry_reasons(family).items(), key=lambda item: (item[1].rank, item)
    ):
        if reason.kind not in (EntryKind.TEST, EntryKind.EXAMPLE):
            reasons.setdefault(split(node)[0], reason)
    grouped: dict[str, list[Module]] = defaultdict(list)
    for module in family.modules.values():
        if module.zone not in UNREPORTED_ZONES:
            grouped[module.role.project].append(module)
    for folder, modules in grouped.items():
        paths = {module.path for module in modules}
        yield Project(
            folder or ".",
            sorted({module.language.name for module in modules}),
            *_kind(family, folder, modules),
            len(paths),
            sum(snapshot.facts[path].code_lines for path in paths),
            [EntryPoint(path, *reason) for path, reason in reasons.items() if path in paths],
        )


def _kind(family: LanguageGraph, folder: str, modules: list[Module]) -> tuple[str, str]:
    liveness = family.results.liveness
    uses = liveness.uses
    if any(module.path in liveness.graph.published for module in modules):
        return "library", "it can be published, so its public names are alive"
    if any(module.role.shipped for module in modules):
        return (
            "application",
            "it can be published too, so removing a public name needs confirmation",
        )
    if folder in uses[UseKind.HAS_ENTRY_POINT]:
        return "application", "only what its entry points reach is alive"
    if folder in uses[UseKind.HAS_TESTS]:
        return "unknown", "only tests start it, so removing a public name needs confirmation"
    return "unknown", "no entry point was recognised, so no public name is reported as dead"


def _above(path: str) -> list[str]:
    """Its folders, outermost first."""
    return [path[: index + 1] for index, letter in enumerate(path) if letter == "/"]


def _zones(snapshot: Snapshot) -> dict[Zone, ZoneExtent]:
    grouped: dict[Zone, list[str]] = {zone: [] for zone in Zone}
    for path, module in snapshot.graph.modules.items():
        grouped[module.zone].append(path)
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


def _unresolved(snapshot: Snapshot, module: Module) -> Iterator[UnresolvedImport]:
    """Imports that seem to refer to the workspace's own code, and match no file."""
    links, spans = snapshot.graph.links[module.path], snapshot.facts[module.path].import_spans
    resolver = snapshot.graph.resolver_of(module.path)
    for found, target, span in zip(module.outline.imports, links.targets, spans, strict=True):
        if module.zone in UNREPORTED_ZONES or found.path or target.origin is Origin.STANDARD:
            continue
        line = snapshot.sources[module.path].line_of(span.start) + 1
        top = found.module.partition(".")[0]
        own = top.isidentifier() and resolver.resolve(module.path, top).origin is Origin.WORKSPACE
        name = f"{found.module}:{found.member}"
        if not resolver.resolve(module.path, found.module).modules:
            if own or target.origin is not Origin.THIRD_PARTY:
                yield UnresolvedImport(module.path, line, found.module)
        elif target.meant and name in links.dangling:
            yield UnresolvedImport(module.path, line, name)
