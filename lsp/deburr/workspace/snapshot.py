"""The workspace at one moment, with its findings. It is immutable: a change shares the rest.

Unsaved buffers and proposed fixes are both just changes, so the editor, the gates and the command
line run the same scan.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from deburr.clones.clone_index import CloneIndex
from deburr.clones.index import CachedClones
from deburr.core.facts import FileFacts, FileFlag
from deburr.core.finding import Finding
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.graph.confidence import Confidence, FileAnalysis
from deburr.graph.graph import CachedGraph, Graph, build_graph, rebuild_graph, update_graph
from deburr.graph.language_graph import GraphInputs
from deburr.graph.links import Links
from deburr.graph.merged_graph import FileEntry
from deburr.languages.common.comments import count_code_lines
from deburr.languages.known_packages import KnownPackages
from deburr.languages.manifest_edits import peers_in_lockfiles
from deburr.languages.registry import language_of
from deburr.languages.zones import zone_by_path
from deburr.ledger.normalize import FileContext, normalize
from deburr.linters.findings import lint_findings
from deburr.linters.records import Lint
from deburr.rules.dead_code import DEAD_CODE
from deburr.rules.detector import Code, FileData, Workspace, WorkspaceIndex
from deburr.rules.registry import ANALYSES, DETECTORS, INDEXES
from deburr.safety.corpus import Corpus, OwnEdits, Repository
from deburr.safety.rules import Safety
from deburr.workspace.assessment import Assessor
from deburr.workspace.detection import CachedDetection, Detection, hash_inputs
from deburr.workspace.discovery import is_manifest
from deburr.workspace.extraction import Content, completed
from deburr.workspace.resolved_config import ResolvedConfig

_NO_ANALYSIS = FileAnalysis()
_NO_FACTS = FileFacts()
_EMPTY_INDEXES = tuple(kind() for kind in INDEXES)
# Extracting this share of all the source takes about as long as writing the cache.
_EDITED_SHARE = 0.02
_log = logging.getLogger(__name__)


class PreviousScan(NamedTuple):
    """What an earlier process cached under the same config."""

    # Each file that was changed or deleted since, as it was then. None for a new file.
    changed: Mapping[str, Content | None] = {}
    links: Mapping[str, Mapping[str, Links]] = {}
    detections: Mapping[str, CachedDetection] = {}
    clones: CachedClones = CachedClones()

    def is_worth_replacing(self, contents: Mapping[str, Content]) -> bool:
        """To read a few edited files again is quicker than to write the cache again."""
        edited = [contents[path] for path, old in self.changed.items() if old and path in contents]
        if not self.detections or len(edited) < len(self.changed):
            return True
        if any(map(_may_reconfigure, self.changed)):
            return True
        total = sum(len(content.source.data) for content in contents.values())
        return sum(len(content.source.data) for content in edited) > _EDITED_SHARE * total


class Surroundings(NamedTuple):
    # The files that a scan does not read, such as images.
    files: frozenset[str] = frozenset()
    # What lockfiles and installed environments say of packages.
    packages: tuple[KnownPackages, ...] = ()


_NO_SURROUNDINGS = Surroundings()


@dataclass(frozen=True, eq=False)
class Snapshot:
    resolved_config: ResolvedConfig
    graph: Graph
    contents: Mapping[str, Content] = field(default_factory=dict)
    sources: Mapping[str, Source] = field(default_factory=dict)
    facts: Mapping[str, FileFacts] = field(default_factory=dict)
    detections: Mapping[str, Detection] = field(default_factory=dict)
    clone_index: CloneIndex = field(default_factory=CloneIndex)
    indexes: tuple[WorkspaceIndex[Any], ...] = _EMPTY_INDEXES
    # The paths that git tracks.
    committed: frozenset[str] = frozenset()
    # What the workspace holds besides the files that are read.
    surroundings: Surroundings = _NO_SURROUNDINGS
    # The last results of the user's linters.
    lint: Lint = field(default_factory=Lint)
    repository: Repository = field(default_factory=Repository)

    @staticmethod
    def empty(folder_name: str, settings: Settings) -> "Snapshot":
        graph = build_graph({}, GraphInputs(folder_name, {}, settings, ANALYSES))
        return Snapshot(ResolvedConfig(settings), graph)

    # Queries.

    @property
    def settings(self) -> Settings:
        return self.resolved_config.settings

    @cached_property
    def findings(self) -> list[Finding]:
        return [f for path in sorted(self.detections) for f in self.detections[path].findings]

    def findings_in(self, path: str) -> tuple[Finding, ...]:
        return self.detections[path].findings if path in self.detections else ()

    @property
    def code(self) -> Code:
        return Code(self.sources, self.facts, self.graph)

    @cached_property
    def safety(self) -> Safety:
        graph = self.graph
        corpus = Corpus(
            self.sources,
            self.facts,
            graph.modules,
            graph.links,
            graph.resolver_of,
            graph.inputs.manifests,
            self.repository,
        )
        return Safety(corpus)

    def assessed(self, findings: Iterable[Finding]) -> list[Finding]:
        """Adds each finding's applicability. That reads every file, so a keystroke never asks."""
        return list(map(self.assessor.assessed, findings))

    @cached_property
    def assessor(self) -> Assessor:
        return Assessor(self.code, self.safety)

    def zone(self, path: str) -> Zone:
        if entry := self.graph.entries.get(path):
            return entry.zone
        return self.resolved_config.zone(path) or zone_by_path(path)

    def live_lines(self) -> int:
        """Lines of production code, less those that are reported as dead.

        A file that is production only because the config says so is left out, so that the config
        can't dilute the debt.
        """
        paths = self.detections.keys() & self.graph.modules.keys()
        if self.resolved_config.sets_zones:
            paths = {p for p in paths if _default_zone(p, self.facts[p]) is Zone.PRODUCTION}
        return sum(map(self._live_lines, paths))

    def _live_lines(self, path: str) -> int:
        facts, analysis = self.facts[path], self.graph.file_analyses.get(path, _NO_ANALYSIS)
        is_orphan = analysis.orphan and analysis.orphan.level is Confidence.LIKELY_DEAD
        if is_orphan or self.zone(path) is not Zone.PRODUCTION:
            return 0
        dead = {
            s for s, d in analysis.definitions.items() if d.rating.level <= Confidence.LIKELY_DEAD
        }
        if not dead:
            return facts.code_lines
        places = zip(facts.outline.definitions, facts.definition_places, strict=True)
        dead_text = b"\n".join(
            self.sources[path].data[slice(*place.whole)]
            for definition, place in places
            if definition.symbol in dead
        )
        return facts.code_lines - count_code_lines(self.graph.modules[path].language, dead_text)

    # Changes.

    def changed(self, changes: Mapping[str, Content | None]) -> "Snapshot":
        """None removes a file."""
        changes = {**changes, **self._completed(changes)}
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
        clone_index, new_copies = self.clone_index.changed(_production_facts(changes, facts, graph))
        snapshot = replace(
            self,
            graph=graph,
            contents=contents,
            sources=sources,
            facts=facts,
            clone_index=clone_index,
        )._with_indexes({path: self.facts.get(path) for path in changes})
        changed = {*changes, *self._files_with_new_results(snapshot)}
        referring = (p for p, d in self.detections.items() if not d.related.isdisjoint(changed))
        return snapshot._with_detections({*changed, *referring, *new_copies})

    def with_committed(self, paths: frozenset[str]) -> "Snapshot":
        if paths is self.committed or paths == self.committed:
            return self
        snapshot = replace(self, committed=paths)._with_indexes({})
        return snapshot._with_detections(self._files_with_new_results(snapshot))

    def with_surroundings(self, surroundings: Surroundings) -> "Snapshot":
        if surroundings == self.surroundings:
            return self
        graph = self.graph
        if surroundings.packages != graph.inputs.packages:
            graph = build_graph(
                graph.entries, graph.inputs._replace(packages=surroundings.packages)
            )
        snapshot = replace(self, surroundings=surroundings, graph=graph)._with_indexes({})
        return snapshot._with_detections(self._files_with_new_results(snapshot))

    def with_repository(self, repository: Repository) -> "Snapshot":
        return self if repository == self.repository else replace(self, repository=repository)

    def edited_from(self, before: "Snapshot", paths: Collection[str]) -> "Snapshot":
        """Notes that deburr itself has changed these files."""
        repository = before.repository
        known = [path for path in paths if path in before.graph.modules]
        originals = {
            (path, self.sources[path].digest): repository.original(path, before.sources[path])
            for path in known
            if path in self.sources
        }
        imports = {one.module for path in known for one in before.facts[path].outline.imports}
        for manifest in before.graph.inputs.manifests.keys() & paths:
            imports |= peers_in_lockfiles(manifest, repository.lockfiles)
        earlier = repository.own_edits
        own_edits = OwnEdits({**earlier.originals, **originals}, earlier.imports | imports)
        return replace(self, repository=replace(repository, own_edits=own_edits))

    def with_lint(self, lint: Lint) -> "Snapshot":
        if lint == self.lint:
            return self
        paths = lint.paths() | self.lint.paths()
        differing = (path for path in paths if lint.said_of(path) != self.lint.said_of(path))
        return replace(self, lint=lint)._with_detections(differing)

    def under(self, settings: Settings) -> "Snapshot":
        """The same files under another config, with no detections yet."""
        other = replace(self, resolved_config=ResolvedConfig(settings), detections={})
        if whole := other._completed(self.contents):
            facts = {path: content.facts for path, content in whole.items()}
            other = replace(
                other, contents={**self.contents, **whole}, facts={**self.facts, **facts}
            )
        entries = {path: other._entry(path, other.contents[path]) for path in sorted(self.contents)}
        inputs = self.graph.inputs._replace(settings=other.resolved_config.for_graph(entries))
        if inputs == self.graph.inputs:
            graph = update_graph(self.graph, entries)
        else:
            graph = build_graph(entries, inputs)
        clone_index, _ = self.clone_index.changed(_production_facts(entries, other.facts, graph))
        other = replace(other, graph=graph, clone_index=clone_index, indexes=_EMPTY_INDEXES)
        return other._with_indexes(dict.fromkeys(self.facts))

    def _completed(self, contents: Mapping[str, Content | None]) -> dict[str, Content]:
        """Those with partial facts that the config gives findings, extracted again."""
        return {
            path: completed(path, content)
            for path, content in contents.items()
            if content and content.facts.is_partial
            if self._entry(path, content).zone not in UNREPORTED_ZONES
        }

    def _graph_after(
        self, changes: Mapping[str, Content | None], contents: Mapping[str, Content]
    ) -> Graph:
        entries = {path: self._entry(path, new) for path, new in changes.items() if new is not None}
        same_files = len(entries) == len(changes) and len(contents) == len(self.contents)
        if same_files and not any(
            _configures_graph(path, contents[path]) or _configures_graph(path, self.contents[path])
            for path in changes
        ):
            return update_graph(self.graph, entries)
        entries = {path: entries.get(path) or self.graph.entries[path] for path in sorted(contents)}
        return rebuild_graph(self.graph, entries, self._graph_inputs(contents, entries))

    def _graph_inputs(self, contents: Mapping[str, Content], paths: Collection[str]) -> GraphInputs:
        manifests = {
            path: content.source.data.decode()
            for path, content in contents.items()
            if _configures_graph(path, content)
        }
        settings = self.resolved_config.for_graph(paths)
        return self.graph.inputs._replace(manifests=manifests, settings=settings)

    def _entry(self, path: str, content: Content) -> FileEntry:
        configured = Zone.EXCLUDED if content.linked else self.resolved_config.zone(path)
        zone = configured or _default_zone(path, content.facts)
        return FileEntry(content.facts.outline, zone, language_of(path))

    def _with_indexes(self, before: Mapping[str, FileFacts | None]) -> "Snapshot":
        workspace = Workspace(
            self.facts, self.graph, self.committed, self.zone, self.surroundings.files
        )
        indexes = tuple(index.updated(workspace, before) for index in self.indexes)
        return replace(self, indexes=indexes)

    def _files_with_new_results(self, after: "Snapshot") -> set[str]:
        paths = _differing(self.graph.file_analyses, after.graph.file_analyses)
        for old, new in zip(self.indexes, after.indexes, strict=True):
            paths |= _differing(old.by_file, new.by_file)
        return paths

    # The cache.

    def filled(
        self,
        contents: Mapping[str, Content],
        committed: frozenset[str],
        previous: PreviousScan,
        detect_all: Callable[["Snapshot", Sequence[str]], Iterable[Detection]],
    ) -> "Snapshot":
        """An empty snapshot with these files. It equals `changed`, and reuses the cache."""
        contents = {**contents, **self._completed(contents)}
        sources = {path: content.source for path, content in contents.items()}
        facts = {path: content.facts for path, content in contents.items()}
        entries = {path: self._entry(path, contents[path]) for path in sorted(contents)}
        inputs = self._graph_inputs(contents, entries)
        graph = build_graph(entries, inputs, self._cached_graph(previous, entries))
        snapshot = replace(
            self,
            graph=graph,
            contents=contents,
            sources=sources,
            facts=facts,
            clone_index=_restored_clones(previous, facts, graph),
            indexes=_EMPTY_INDEXES,
            committed=committed,
        )._with_indexes(dict.fromkeys(facts))
        paths, changed = {*contents, *graph.file_analyses}, previous.changed.keys()
        kept = {
            path: cached.detection
            for path, cached in previous.detections.items()
            if path in paths and path not in changed
            if cached.is_valid(snapshot._inputs_hash(path), changed)
        }
        rest = sorted(filter(snapshot._can_have_findings, paths - kept.keys()))
        detected = dict(zip(rest, detect_all(snapshot, rest), strict=True))
        return replace(snapshot, detections=kept | detected)

    def cacheable_detections(self) -> dict[str, CachedDetection]:
        return {
            path: CachedDetection(inputs_hash, found)
            for path, found in self.detections.items()
            if not (found.crashed or self.lint.said_of(path))
            if (inputs_hash := self._inputs_hash(path)) is not None
        }

    def _inputs_hash(self, path: str) -> bytes | None:
        copies = self.clone_index.by_file.get(path, ())
        return hash_inputs(
            self.graph.file_analyses.get(path), copies, self._indexed(path), self._dead_copies(path)
        )

    def _dead_copies(self, path: str) -> tuple[tuple[str, str], ...]:
        if DEAD_CODE.name in self.settings.disable:
            return ()
        analyses, copies = self.graph.file_analyses, self.clone_index.by_file.get(path, ())
        others = ((other.path, other.symbol) for copy in copies for other in copy.others)
        return tuple(one for one in others if analyses.get(one[0], _NO_ANALYSIS).is_dead(one[1]))

    def _cached_graph(
        self, previous: PreviousScan, entries: Mapping[str, FileEntry]
    ) -> CachedGraph | None:
        """The cached links are usable if no file came or went, and no manifest changed."""
        before = {path: self._entry(path, old) for path, old in previous.changed.items() if old}
        same_files = len(before) == len(previous.changed) and before.keys() <= entries.keys()
        if previous.links and same_files and not any(map(_may_reconfigure, before)):
            return CachedGraph(before, previous.links)
        return None

    # Detection.

    def _with_detections(self, paths: Iterable[str]) -> "Snapshot":
        """Detects these files again."""
        detections = dict(self.detections)
        for path in paths:
            detections.pop(path, None)
            if self._can_have_findings(path):
                detections[path] = self.detect(path)
        return replace(self, detections=detections)

    def _can_have_findings(self, path: str) -> bool:
        """A file that is not source code needs a result to report."""
        has_input = path in self.graph.modules or path in self.graph.file_analyses
        # A linter may report on a kind of file that the snapshot does not list.
        linted = self.lint.said_of(path) and (path in self.contents or not language_of(path))
        return bool(has_input or self._indexed(path) or linted)

    def _indexed(self, path: str) -> dict[str, tuple[Any, ...]]:
        return {
            type(index).__name__: index.by_file[path]
            for index in self.indexes
            if index.by_file.get(path)
        }

    def detect(self, path: str) -> Detection:
        """Runs every detector on one file, and normalizes the findings."""
        analysis = self.graph.file_analyses.get(path, _NO_ANALYSIS)
        if analysis.is_test_data:
            return Detection()
        facts, zone = self.facts.get(path, _NO_FACTS), self.zone(path)
        settings = self.resolved_config.for_file(path)
        sources = self.sources if path in self.sources else {path: Source(b"")}
        site = FileContext(path, zone, facts, sources, settings.tiers)
        copies, indexed = self.clone_index.by_file.get(path, ()), self._indexed(path)
        data = FileData(
            path,
            facts,
            analysis,
            self.facts,
            sources[path],
            zone,
            copies,
            indexed,
            self._dead_copies(path),
        )
        findings: list[Finding] = []
        crashed = set()
        for detector in DETECTORS.values():
            is_unreadable = facts.problem and not detector.reads_invalid_files
            if is_unreadable or zone not in detector.zones or detector.name in settings.disable:
                continue
            try:
                if raw_findings := detector.detect(data, settings):
                    findings += normalize(detector, raw_findings, site)
            except Exception:
                _log.exception("the detector %s crashed on %s", detector.name, path)
                crashed.add(detector.name)
        findings += lint_findings(self.lint, site, settings, tuple(findings))
        related = frozenset(place.file for finding in findings for place in finding.related)
        return Detection(tuple(findings), frozenset(crashed), related)


def _default_zone(path: str, facts: FileFacts) -> Zone:
    if facts.outline.has(FileFlag.COPIED):
        return Zone.VENDORED
    return Zone.GENERATED if facts.outline.has(FileFlag.GENERATED) else zone_by_path(path)


def _may_reconfigure(path: str) -> bool:
    """Any JSON file may be one that a compiler's config extends."""
    return is_manifest(path) or path.endswith(".json")


def _configures_graph(path: str, content: Content) -> bool:
    return is_manifest(path) or content.facts.outline.has(FileFlag.MAY_BE_INCLUDED)


def _production_facts(
    paths: Collection[str], facts: Mapping[str, FileFacts], graph: Graph
) -> dict[str, FileFacts | None]:
    """For the clone index, which compares only production code. Other paths map to None."""
    production = graph.production_files(paths)
    return {path: facts[path] if path in production else None for path in paths}


def _restored_clones(
    previous: PreviousScan, facts: Mapping[str, FileFacts], graph: Graph
) -> CloneIndex:
    old_facts = {path: old.facts for path, old in previous.changed.items() if old}
    restored = CloneIndex.restored(previous.clones, {**facts, **old_facts})
    stale = (graph.production_files(facts) ^ previous.clones.paths).union(old_facts)
    return restored.changed(_production_facts(stale, facts, graph))[0]


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> set[str]:
    if old is new:
        return set()
    return {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}
