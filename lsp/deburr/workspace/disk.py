"""The workspace as it is saved."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from deburr.languages.companions import is_data
from deburr.languages.registry import language_of
from deburr.schema.settings import Settings
from deburr.syntax.facts import FileFacts, Hint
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
        texts: dict[str, bytes] = {}
        for path in [path for path, stamp in stamps.items() if stamp != self._stamps.get(path)]:
            raw = self._read(path, stamps[path])
            if isinstance(raw, str):
                changes[path], keys[path] = unreadable(raw), ""
            elif (key := _key(path, stamps[path], raw)) != keys.get(path):
                texts[path], keys[path] = raw, key
        known = {path: cached[keys[path]] for path in texts if keys[path] in cached}
        for path, source, facts in _extracted(texts, known):
            changes[path] = Content(_text_to_keep(path, source, facts), facts, stamps[path].linked)

        self.snapshot = self.snapshot.changed(changes)
        self._keys = keys
        self._stamps = {p: s for p, s in stamps.items() if s.changed_ns < settled and keys[p]}
        if first and len(known) < len(texts):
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


def _text_to_keep(path: str, source: Source, facts: FileFacts) -> Source:
    gets_findings = language_of(path) or Hint.LAUNCHED in facts.outline.hints
    return source if gets_findings or is_manifest(path) else Source(b"")


def _key(path: str, stamp: Stamp, raw: bytes) -> str:
    return content_hash(f"{path}\0{stamp.linked}\0".encode() + raw)


def _extracted(
    texts: Mapping[str, bytes], known: Mapping[str, FileFacts]
) -> Iterator[tuple[str, Source, FileFacts]]:
    unknown = []
    for path, raw in texts.items():
        source, problem = decode(path, raw)
        if facts := opaque(source, problem) if problem else known.get(path):
            yield path, source, facts
        else:
            unknown.append((path, source))
    for (path, source), facts in zip(unknown, facts_of_many(unknown), strict=True):
        yield path, source, facts
