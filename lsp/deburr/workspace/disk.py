"""The workspace as it is saved."""

import time
from pathlib import Path

from deburr.languages.companions import is_data
from deburr.languages.registry import language_of
from deburr.schema.settings import Settings
from deburr.syntax.facts import FileFacts
from deburr.syntax.source import Source, content_hash
from deburr.workspace.cache import read_cache, write_cache
from deburr.workspace.discovery import UNLISTED, Stamp, discover, is_manifest
from deburr.workspace.extraction import Content, decode, facts_of_many, opaque, unreadable
from deburr.workspace.snapshot import Snapshot

LARGEST_READ = 20_000_000
_LARGEST_DATA = 300_000
# A file that changed this recently may change again without its stamp showing it.
_UNSETTLED_NS = 2_000_000_000


class Disk:
    def __init__(self, root: Path, settings: Settings, *, use_cache: bool = True) -> None:
        self.root = root
        self.snapshot = Snapshot.empty(root.name, settings)
        self._use_cache = use_cache
        self._stamps: dict[str, Stamp] = {}
        # Each file's cache key, which is a hash of its path and bytes.
        self._keys: dict[str, str] = {}

    def refresh(self) -> Snapshot:
        """Reads what has changed since the last call."""
        settled = time.time_ns() - _UNSETTLED_NS
        stamps = discover(self.root)
        first = not self.snapshot.contents
        cached = read_cache(self.root) if first and self._use_cache else {}
        keys = {path: key for path, key in self._keys.items() if path in stamps}
        changes: dict[str, Content | None] = dict.fromkeys(self.snapshot.contents.keys() - stamps)
        unknown: list[tuple[str, Source]] = []
        for path, stamp in stamps.items():
            if stamp == self._stamps.get(path):
                continue
            raw = self._read(path, stamp)
            key = (
                content_hash(f"{path}\0{stamp.linked}\0".encode() + raw)
                if isinstance(raw, bytes)
                else ""
            )
            if key and key == keys.get(path):
                continue
            keys[path] = key
            if isinstance(raw, str):
                changes[path] = unreadable(raw)
                continue
            source, problem = decode(path, raw)
            if facts := opaque(source, problem) if problem else cached.get(key):
                changes[path] = _content(path, source, facts, stamp)
            else:
                unknown.append((path, source))
        for (path, source), facts in zip(unknown, facts_of_many(unknown), strict=True):
            changes[path] = _content(path, source, facts, stamps[path])

        self.snapshot = self.snapshot.changed(changes)
        self._keys = keys
        self._stamps = {p: s for p, s in stamps.items() if s.changed_ns < settled and keys[p]}
        if first and unknown:
            self.save_cache()
        return self.snapshot

    def save_cache(self) -> None:
        if self._use_cache:
            facts = self.snapshot.facts
            write_cache(self.root, {key: facts[path] for path, key in self._keys.items() if key})

    def _read(self, path: str, stamp: Stamp) -> bytes | str:
        """The bytes, or why there are none."""
        if stamp == UNLISTED:
            return "the folder can't be listed"
        is_code = language_of(path) or not is_data(path)
        if not is_code and not is_manifest(path) and stamp.size > _LARGEST_DATA:
            return b""
        if stamp.size > LARGEST_READ:
            return f"larger than {LARGEST_READ // 1_000_000} MB"
        try:
            return (self.root / path).read_bytes()
        except OSError as error:
            return f"can't be read: {error.strerror}"


def _content(path: str, source: Source, facts: FileFacts, stamp: Stamp) -> Content:
    needed = language_of(path) or is_manifest(path)
    return Content(source if needed else Source(b""), facts, stamp.linked)
