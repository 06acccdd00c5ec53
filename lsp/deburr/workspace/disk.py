"""The workspace as it is saved."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from deburr.core.facts import DynamicUse, FileFacts, FileFlag
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.languages.registry import language_of
from deburr.workspace.bulk import extracting
from deburr.workspace.cache import Cache, CacheFiles
from deburr.workspace.discovery import Stamp, committed_paths, is_manifest
from deburr.workspace.extraction import Content, decode, opaque
from deburr.workspace.intake import Intake, cache_key, first_look, take_in
from deburr.workspace.listing import Listing, list_repository
from deburr.workspace.reading import LARGEST_READ
from deburr.workspace.repository import repository_of
from deburr.workspace.snapshot import Snapshot

_NO_TEXT = Source(b"")
# A file that changed this recently may change again without its stamp showing it.
_UNSETTLED_NS = 2_000_000_000


class Disk:
    def __init__(
        self, root: Path, settings: Settings, *, use_cache: bool = True, origin: Path | None = None
    ) -> None:
        """`origin` is the user's own workspace, if `root` is in a worktree made from it."""
        self.root, self._origin = root, origin
        self.snapshot = Snapshot.empty(root.name, settings)
        # As of the last refresh.
        self.listing = Listing()
        self._use_cache = use_cache
        self._stamps: dict[str, Stamp] = {}
        # Each file's cache key, which is a hash of its path and bytes.
        self._keys: dict[str, str] = {}
        # Facts that an adopted snapshot has for files that are still to be read.
        self._foreseen: dict[str, FileFacts] = {}

    def refresh(self) -> Snapshot:
        """Reads what has changed since the last call."""
        settled = time.time_ns() - _UNSETTLED_NS
        self.listing = list_repository(self.root)
        intake = self._update() if self.snapshot.contents else self._fill()
        repository = repository_of(self.root, self.listing, self.snapshot, self._origin)
        self.snapshot = self.snapshot.with_repository(repository)
        self._keys, self._foreseen = intake.keys, {}
        self._stamps = _dependable(intake.stamps, intake.keys, settled)
        return self.snapshot

    def _fill(self) -> Intake:
        empty, files = self.snapshot, CacheFiles(self.root) if self._use_cache else None
        with first_look(self.root, self.listing, files) as (intake, cache, extracted):
            known, unknown = self._sorted_out(intake, cache)
            for path, facts in extracted().items():
                if path in unknown:
                    known[path] = _content(path, unknown.pop(path), facts, intake)
        with extracting(unknown, prints_later=True) as (early, whole):
            contents = known | _contents(unknown, early, intake)
            start = cache.head_start(empty, contents, intake.keys)
            graph = empty.graph_of(contents, start)
            contents |= _contents(unknown, whole(), intake)
        self.snapshot = empty.filled(contents, graph, committed_paths(self.listing.tracked), start)
        if files and contents and start.is_behind:
            files.write(Cache.of(self.snapshot, intake.keys))
        return intake

    def _update(self) -> Intake:
        intake = take_in(self.root, self.listing, self._stamps, self._keys)
        known, unknown = self._sorted_out(intake, Cache())
        with extracting(unknown, prints_later=False) as (found, _):
            contents = known | _contents(unknown, found, intake)
        gone = dict.fromkeys(self.snapshot.contents.keys() - intake.keys)
        committed = committed_paths(self.listing.tracked)
        self.snapshot = self.snapshot.changed(gone | contents).with_committed(committed)
        return intake

    def _sorted_out(
        self, intake: Intake, cache: Cache
    ) -> tuple[dict[str, Content], dict[str, Source]]:
        """The files that have come or changed: those whose facts are known, and the others."""
        by_key = {file.key: file.facts for file in cache.files.values()} | self._foreseen
        known, unknown = dict(intake.stand_ins), {}
        for path, raw in intake.texts.items():
            facts = by_key.get(intake.keys[path])
            source, problem = decode(path, raw)
            if facts or problem:
                known[path] = _content(path, source, facts or opaque(source, problem), intake)
            else:
                unknown[path] = source
        return known, unknown

    def adopt(self, snapshot: Snapshot, written: Iterable[str]) -> None:
        """Takes a snapshot that foresaw these writes. The next refresh reads them again."""
        known, foreseen = self.snapshot.contents, snapshot.contents
        for path in {*written, *(path for path in known if known[path] is not foreseen.get(path))}:
            self._stamps.pop(path, None)
            self._keys.pop(path, None)
            if (content := foreseen.get(path)) and language_of(path) and not content.facts.problem:
                key = cache_key(path, content.source.encoded(), linked=content.linked)
                self._foreseen[key] = content.facts
        self.snapshot = snapshot

    def save_cache(self) -> None:
        if self._use_cache:
            CacheFiles(self.root).write(Cache.of(self.snapshot, self._keys))


def _dependable(
    stamps: Mapping[str, Stamp], keys: Mapping[str, str], settled_ns: int
) -> dict[str, Stamp]:
    """A file that could not be read is tried again, unless that takes long."""
    known_well = (path for path, key in keys.items() if key or stamps[path].size > LARGEST_READ)
    return {path: stamps[path] for path in known_well if stamps[path].changed_ns < settled_ns}


def _keeps_text(path: str, facts: FileFacts) -> bool:
    gets_findings = language_of(path) or DynamicUse.LAUNCHED in facts.outline.hints
    sets_options = facts.outline.has(FileFlag.SETS_COMPILER_OPTIONS)
    return bool(gets_findings) or is_manifest(path) or sets_options


def _contents(
    sources: Mapping[str, Source], facts: Mapping[str, FileFacts], intake: Intake
) -> dict[str, Content]:
    return {path: _content(path, source, facts[path], intake) for path, source in sources.items()}


def _content(path: str, source: Source, facts: FileFacts, intake: Intake) -> Content:
    kept = source if _keeps_text(path, facts) else _NO_TEXT
    return Content(kept, facts, intake.stamps[path].linked)
