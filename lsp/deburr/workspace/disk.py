"""Keeps a snapshot in step with the saved files."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from deburr.core.facts import DynamicUse, FileFacts, FileFlag
from deburr.core.settings import Settings
from deburr.core.source import Source, content_hash
from deburr.languages.registry import language_of
from deburr.workspace.cache import Cache, read_cache, write_cache
from deburr.workspace.discovery import Stamp, as_text, committed_paths, discover, is_manifest
from deburr.workspace.environments import known_packages
from deburr.workspace.extraction import Content, decode, opaque
from deburr.workspace.listing import Listing, list_repository
from deburr.workspace.processes import detect_all, extract_all
from deburr.workspace.reading import LARGEST_READ, past_the_total, read
from deburr.workspace.repository import repository_of
from deburr.workspace.snapshot import Snapshot, Surroundings

_NO_TEXT = Source(b"")
# A file that changed this recently may change again without a new timestamp.
_RACY_NS = 2_000_000_000


class _DiskState(Struct):
    """The files that exist, and the contents of those that are new or changed."""

    stamps: dict[str, Stamp]
    # Each file's cache key, or "" if it has a placeholder.
    keys: dict[str, str]
    # For files that are too large or can't be read.
    placeholders: dict[str, Content] = {}
    texts: dict[str, bytes] = {}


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
        # By cache key: the facts that an adopted snapshot has for files still to be read.
        self._expected_facts: dict[str, FileFacts] = {}

    def refresh(self) -> Snapshot:
        """Reads what has changed since the last call."""
        racy_after = time.time_ns() - _RACY_NS
        self.listing = list_repository(self.root)
        if self.snapshot.contents:
            state = _read_changes(self.root, self.listing, self._stamps, self._keys)
            self._update(state)
        else:
            state = _read_changes(self.root, self.listing, {}, {})
            self._load(state)
        repository = repository_of(self.root, self.listing, self.snapshot, self._origin)
        self.snapshot = self.snapshot.with_repository(repository)
        self._keys, self._expected_facts = state.keys, {}
        self._stamps = _reliable_stamps(state, racy_after)
        return self.snapshot

    def adopt(self, snapshot: Snapshot, written: Iterable[str]) -> None:
        """Takes a snapshot that already includes these writes. The next refresh verifies them."""
        old, new = self.snapshot.contents, snapshot.contents
        for path in {*written, *(path for path in old if old[path] is not new.get(path))}:
            self._stamps.pop(path, None)
            self._keys.pop(path, None)
            if (content := new.get(path)) and language_of(path) and not content.facts.problem:
                key = _cache_key(path, content.source.encoded(), linked=content.linked)
                self._expected_facts[key] = content.facts
        self.snapshot = snapshot

    def save_cache(self) -> None:
        if self._use_cache:
            write_cache(self.root, Cache.of(self.snapshot, self._keys))

    def _load(self, state: _DiskState) -> None:
        cache = read_cache(self.root) if self._use_cache else Cache()
        cached_facts = {file.key: file.facts for file in cache.files.values()}
        contents = _extract(state, cached_facts | self._expected_facts)
        previous = cache.previous_scan(self.snapshot, contents, state.keys)
        committed = committed_paths(self.listing.tracked)
        empty = self.snapshot.with_surroundings(self._surroundings(state))
        self.snapshot = empty.filled(contents, committed, previous, detect_all)
        if self._use_cache and contents and previous.is_worth_replacing(contents):
            write_cache(self.root, Cache.of(self.snapshot, state.keys))

    def _update(self, state: _DiskState) -> None:
        contents = _extract(state, self._expected_facts)
        deleted = dict.fromkeys(self.snapshot.contents.keys() - state.keys)
        committed = committed_paths(self.listing.tracked)
        self.snapshot = self.snapshot.changed(deleted | contents).with_committed(committed)
        self.snapshot = self.snapshot.with_surroundings(self._surroundings(state))

    def _surroundings(self, state: _DiskState) -> Surroundings:
        # A sparse checkout lacks files that the project has.
        files = frozenset((*self.listing.files, *self.listing.absent)).difference(state.keys)
        return Surroundings(
            files, known_packages(self._origin or self.root, self.root, self.listing)
        )


def _cache_key(path: str, raw: bytes, *, linked: bool) -> str:
    return content_hash(f"{path}\0{linked}\0".encode() + raw)


def _read_changes(
    root: Path, listing: Listing, old_stamps: Mapping[str, Stamp], old_keys: Mapping[str, str]
) -> _DiskState:
    found = discover(root, listing)
    stamps = {as_text(name): stamp for name, stamp in found.items()}
    keys = {path: key for path, key in old_keys.items() if path in stamps}
    state, over_limit = _DiskState(stamps, keys), past_the_total(stamps)
    for name, stamp in found.items():
        if stamp == old_stamps.get(name):
            continue
        path = as_text(name)
        raw = over_limit.get(path) or read(root, name, stamps[path])
        if isinstance(raw, Content):
            state.placeholders[path], keys[path] = raw, ""
        elif raw is None:
            keys.pop(path, None)
        elif (key := _cache_key(path, raw, linked=stamps[path].linked)) != keys.get(path):
            state.texts[path], keys[path] = raw, key
    return state


def _extract(state: _DiskState, facts_by_key: Mapping[str, FileFacts]) -> dict[str, Content]:
    """The contents of the changed files. Only those whose facts are not known are parsed."""
    sources: dict[str, Source] = {}
    facts: dict[str, FileFacts] = {}
    for path, raw in state.texts.items():
        sources[path], problem = decode(path, raw)
        if known := facts_by_key.get(state.keys[path]):
            facts[path] = known
        elif problem:
            facts[path] = opaque(sources[path], problem)
    facts |= extract_all({path: source for path, source in sources.items() if path not in facts})
    contents = dict(state.placeholders)
    for path, source in sources.items():
        text = source if _needs_text(path, facts[path]) else _NO_TEXT
        contents[path] = Content(text, facts[path], state.stamps[path].linked)
    return contents


def _needs_text(path: str, facts: FileFacts) -> bool:
    """Of other files only the facts stay in memory."""
    gets_findings = language_of(path) or DynamicUse.LAUNCHED in facts.outline.hints
    may_be_included = facts.outline.has(FileFlag.MAY_BE_INCLUDED)
    return bool(gets_findings) or is_manifest(path) or may_be_included


def _reliable_stamps(state: _DiskState, racy_after_ns: int) -> dict[str, Stamp]:
    """A file that is left out is read again: a recent one, or an unreadable one that is small."""
    stamps = state.stamps
    finished = (path for path, key in state.keys.items() if key or stamps[path].size > LARGEST_READ)
    return {path: stamps[path] for path in finished if stamps[path].changed_ns < racy_after_ns}
