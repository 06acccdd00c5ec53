"""The workspace at one moment, with its findings. A change makes a new one that shares the rest.

Unsaved buffers and proposed fixes are both just changes, so the editor, the gates and the command
line run the same scan.
"""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from deburr.clones.clone_index import CloneIndex
from deburr.clones.index import Bonds
from deburr.core.facts import FileFacts, FileFlag
from deburr.core.finding import Finding
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.core.zone import Zone
from deburr.graph.confidence import Confidence, FileAnalysis
from deburr.graph.graph import Graph, Linked, build_graph, update_graph
from deburr.graph.language_graph import Entry, Setting
from deburr.graph.links import Links
from deburr.languages.registry import language_of
from deburr.languages.zones import zone_by_path
from deburr.ledger.normalize import Site, normalize
from deburr.linters.findings import lint_findings
from deburr.linters.records import Lint
from deburr.rules.detector import Code, FileData
from deburr.rules.registry import DETECTORS
from deburr.safety.corpus import Corpus, Repository
from deburr.safety.rules import Safety
from deburr.workspace.assessment import Assessor
from deburr.workspace.detection import CachedDetection, Detection, grounds_of
from deburr.workspace.discovery import is_manifest
from deburr.workspace.extraction import Content
from deburr.workspace.resolved_config import ResolvedConfig

_NO_VERDICTS = FileAnalysis()
_NO_FACTS = FileFacts()
_log = logging.getLogger(__name__)


class PreviousScan(NamedTuple):
    """What an earlier process worked out under the same config."""

    # Each file that has come, gone or changed since, as it was then.
    changed: Mapping[str, Content | None] = {}
    links: Mapping[str, Mapping[str, Links]] = {}
    detections: Mapping[str, CachedDetection] = {}
    bonds: Bonds = Bonds()

    @property
    def is_outdated(self) -> bool:
        return bool(self.changed) or not self.detections


@dataclass(frozen=True, eq=False)
class Snapshot:
    resolved_config: ResolvedConfig
    graph: Graph
    contents: Mapping[str, Content] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)
    facts: Mapping[str, FileFacts] = field(default_factory=dict)
    detections: Mapping[str, Detection] = field(default_factory=dict)
    clone_index: CloneIndex = field(default_factory=CloneIndex)
    # What git tracks, and what the user's linters last said.
    committed: frozenset[str] = frozenset()
    lint: Lint = field(default_factory=Lint)
    repository: Repository = field(default_factory=Repository)

    @staticmethod
    def empty(folder_name: str, settings: Settings) -> "Snapshot":
        graph = build_graph({}, Setting(folder_name, {}, settings))
        return Snapshot(ResolvedConfig(settings), graph)

    @property
    def settings(self) -> Settings:
        return self.resolved_config.settings

    @cached_property
    def findings(self) -> list[Finding]:
        return [f for path in sorted(self.detections) for f in self.detections[path].findings]

    @property
    def code(self) -> Code:
        return Code(self.sources, self.facts, self.graph)

    @cached_property
    def safety(self) -> Safety:
        modules, links, manifests = (
            self.graph.modules,
            self.graph.links,
            self.graph.setting.manifests,
        )
        return Safety(Corpus(self.sources, self.facts, modules, links, manifests, self.repository))

    def assessed(self, findings: Iterable[Finding]) -> list[Finding]:
        """With their applicability. It depends on every file, so a keystroke does not ask."""
        return list(map(self._assessor.assessed, findings))

    @cached_property
    def _assessor(self) -> Assessor:
        return Assessor(self.code, self.safety)

    def zone(self, path: str) -> Zone:
        entry = self.graph.entries.get(path)
        return entry.zone if entry else self.resolved_config.zone(path) or zone_by_path(path)

    def findings_in(self, path: str) -> tuple[Finding, ...]:
        return self.detections[path].findings if path in self.detections else ()

    def live_lines(self) -> int:
        """Lines of production code, less those that are reported as dead.

        A file that only the config calls production adds none: it would dilute the debt.
        """
        paths = self.detections.keys() & self.graph.modules.keys()
        if self.resolved_config.sets_zones:
            paths = {p for p in paths if _usual_zone(p, self.facts[p]) is Zone.PRODUCTION}
        return sum(map(self._live_lines, paths))

    def _live_lines(self, path: str) -> int:
        facts, verdicts = self.facts[path], self.graph.verdicts.get(path, _NO_VERDICTS)
        orphan = verdicts.orphan and verdicts.orphan.standing is Confidence.HELD
        if orphan or self.zone(path) is not Zone.PRODUCTION:
            return 0
        dead = {s for s, v in verdicts.definitions.items() if v.caution.standing <= Confidence.HELD}
        places = zip(facts.outline.definitions, facts.definition_places, strict=True)
        gone = b"\n".join(
            self.sources[path].data[slice(*place.whole)]
            for definition, place in places
            if definition.symbol in dead
        )
        return facts.code_lines - self.graph.modules[path].language.count_lines(gone)

    def changed(self, changes: Mapping[str, Content | None]) -> "Snapshot":
        """None removes a file."""
        changes = {path: new for path, new in changes.items() if new != self.contents.get(path)}
        if not changes:
            return self
        contents, sources, facts = dict(self.contents), dict(self.sources), dict(self.facts)
        for path, content in changes.items():
            if content is None:
                del contents[path], sources[path], facts[path]
            else:
                contents[path], sources[path], facts[path] = content, content.source, content.facts
        graph = self._graph_after(changes, contents)
        clone_index, tied = self.clone_index.changed(
            {p: self.facts.get(p) for p in changes}, facts, graph
        )
        snapshot = replace(
            self,
            graph=graph,
            contents=contents,
            sources=sources,
            facts=facts,
            clone_index=clone_index,
        )
        if any((path in contents) != (path in self.contents) for path in changes):
            snapshot, piled = snapshot._swept()
            tied |= piled
        return snapshot._detected(self._affected(changes, graph) | tied)

    def filled(
        self,
        contents: Mapping[str, Content],
        committed: frozenset[str],
        start: PreviousScan,
    ) -> "Snapshot":
        """An empty snapshot with these files: as `changed` would make it, only sooner."""
        sources = {path: content.source for path, content in contents.items()}
        facts = {path: content.facts for path, content in contents.items()}
        entries = {path: self._entry(path, contents[path]) for path in sorted(contents)}
        graph = build_graph(entries, self._setting(contents, entries), self._linked(start, entries))
        before = {path: old.facts for path, old in start.changed.items() if old}
        clone_index = CloneIndex.of(facts, graph, start.bonds, before)
        snapshot = Snapshot(
            self.resolved_config,
            graph,
            contents,
            sources,
            facts,
            {},
            clone_index,
            committed,
            self.lint,
        )
        snapshot, piled = snapshot._swept()
        paths, changed = {*contents, *graph.verdicts, *piled}, start.changed.keys()
        kept = {
            path: recalled.detection
            for path, recalled in start.detections.items()
            if path in paths and path not in changed
            if recalled.holds(snapshot._grounds(path), changed)
        }
        return replace(snapshot, detections=kept)._detected(paths - kept.keys())

    def cacheable_detections(self) -> dict[str, CachedDetection]:
        """The detections that a later process can tell to be still true."""
        return {
            path: CachedDetection(grounds, found)
            for path, found in self.detections.items()
            if not (found.crashed or self.lint.said_of(path))
            if (grounds := self._grounds(path)) is not None
        }

    def _grounds(self, path: str) -> bytes | None:
        return grounds_of(self.graph.verdicts.get(path), self.clone_index.clones(path))

    def _linked(self, start: PreviousScan, entries: Mapping[str, Entry]) -> Linked | None:
        before = {path: self._entry(path, old) for path, old in start.changed.items() if old}
        same_files = len(before) == len(start.changed) and before.keys() <= entries.keys()
        # Any JSON file may be one that a compiler's config extends.
        resets = any(is_manifest(path) or path.endswith(".json") for path in before)
        usable = start.links and same_files and not resets
        return Linked(before, start.links) if usable else None

    def with_committed(self, paths: frozenset[str]) -> "Snapshot":
        if paths is self.committed or paths == self.committed:
            return self
        snapshot, piled = replace(self, committed=paths)._swept()
        return snapshot._detected(piled)

    def with_repository(self, repository: Repository) -> "Snapshot":
        return self if repository == self.repository else replace(self, repository=repository)

    def with_lint(self, lint: Lint) -> "Snapshot":
        if lint == self.lint:
            return self
        paths = lint.paths() | self.lint.paths()
        differing = (path for path in paths if lint.said_of(path) != self.lint.said_of(path))
        return replace(self, lint=lint)._detected(differing)

    def _swept(self) -> tuple["Snapshot", set[str]]:
        clone_index, piled = self.clone_index.swept(self.contents, self.committed, self.zone)
        return replace(self, clone_index=clone_index), piled

    def _detected(self, paths: Iterable[str]) -> "Snapshot":
        """With these files detected anew. One that is no source code needs a cause."""
        detections, graph = dict(self.detections), self.graph
        for path in paths:
            detections.pop(path, None)
            judged = (
                path in graph.modules
                or path in graph.verdicts
                or self.clone_index.clones(path).piles
            )
            # A linter may speak of a file of a kind that the snapshot does not list.
            linted = self.lint.said_of(path) and (path in self.contents or not language_of(path))
            if judged or linted:
                detections[path] = self.detect(path)
        return replace(self, detections=detections)

    def under(self, settings: Settings) -> "Snapshot":
        """The same files under another config, with nothing detected yet."""
        other = replace(self, resolved_config=ResolvedConfig(settings), detections={})
        entries = {path: other._entry(path, self.contents[path]) for path in sorted(self.contents)}
        setting = self.graph.setting._replace(settings=other.resolved_config.for_graph(entries))
        same = setting == self.graph.setting
        graph = update_graph(self.graph, entries) if same else build_graph(entries, setting)
        clone_index = CloneIndex.of(self.facts, graph, self.clone_index.bonds(), {})
        return replace(other, graph=graph, clone_index=clone_index)._swept()[0]

    def _graph_after(
        self, changes: Mapping[str, Content | None], contents: Mapping[str, Content]
    ) -> Graph:
        entries = {
            path: self._entry(path, content)
            for path, content in changes.items()
            if content is not None
        }
        same_files = len(entries) == len(changes) and len(contents) == len(self.contents)
        versions = [(p, c) for p in changes for c in (changes[p], self.contents.get(p)) if c]
        if same_files and not any(_is_setting(*version) for version in versions):
            return update_graph(self.graph, entries)
        entries = {path: entries.get(path) or self.graph.entries[path] for path in sorted(contents)}
        return build_graph(entries, self._setting(contents, entries))

    def _setting(self, contents: Mapping[str, Content], paths: Collection[str]) -> Setting:
        manifests = {p: c.source.data.decode() for p, c in contents.items() if _is_setting(p, c)}
        return Setting(
            self.graph.setting.folder_name, manifests, self.resolved_config.for_graph(paths)
        )

    def _entry(self, path: str, content: Content) -> Entry:
        chosen = Zone.EXCLUDED if content.linked else self.resolved_config.zone(path)
        zone = chosen or _usual_zone(path, content.facts)
        return Entry(content.facts.outline, zone, language_of(path))

    def _affected(self, changes: Iterable[str], graph: Graph) -> set[str]:
        changed, old, new = set(changes), self.graph.verdicts, graph.verdicts
        judged = old.keys() | new.keys()
        return changed.union(
            (path for path in judged if old is not new and old.get(path) != new.get(path)),
            (
                path
                for path, found in self.detections.items()
                if not changed.isdisjoint(found.related)
            ),
        )

    def detect(self, path: str) -> Detection:
        """The detect and normalize phases for one file."""
        facts, zone = self.facts.get(path, _NO_FACTS), self.zone(path)
        settings, verdicts = (
            self.resolved_config.for_file(path),
            self.graph.verdicts.get(path, _NO_VERDICTS),
        )
        sources = self.sources if path in self.sources else {path: Source(b"")}
        site = Site(path, zone, facts, sources, settings.tiers)
        clones = self.clone_index.clones(path)
        data = FileData(path, facts, verdicts, self.facts, sources[path], clones=clones, zone=zone)
        if data.verdicts.is_data:
            return Detection()
        findings: list[Finding] = []
        crashed = set()
        for detector in DETECTORS.values():
            if facts.problem or zone not in detector.zones or detector.name in settings.disable:
                continue
            try:
                if raws := detector.detect(data, settings):
                    findings += normalize(detector, raws, site)
            except Exception:
                _log.exception("the detector %s crashed on %s", detector.name, path)
                crashed.add(detector.name)
        findings += lint_findings(self.lint, site, settings, tuple(findings))
        related = frozenset(place.file for finding in findings for place in finding.related)
        return Detection(tuple(findings), frozenset(crashed), related)


def _usual_zone(path: str, facts: FileFacts) -> Zone:
    return Zone.GENERATED if facts.outline.has(FileFlag.GENERATED) else zone_by_path(path)


def _is_setting(path: str, content: Content) -> bool:
    return is_manifest(path) or content.facts.outline.has(FileFlag.SETS_COMPILER_OPTIONS)
