"""The workspace as it is saved."""

import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from deburr.languages.registry import language_of
from deburr.schema.settings import Settings
from deburr.syntax.facts import FileFacts, Hint
from deburr.syntax.source import Source
from deburr.workspace.cache import Cache, CacheFiles
from deburr.workspace.discovery import Stamp, is_manifest
from deburr.workspace.extraction import Content, decode, facts_of_many, opaque
from deburr.workspace.intake import Intake, cache_key, take_in, take_in_with_cache
from deburr.workspace.reading import LARGEST_READ
from deburr.workspace.snapshot import Snapshot
from deburr.workspace.tracked import tracked_paths

_NO_TEXT = Source(b"")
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
        # Facts that an adopted snapshot has for files that are still to be read.
        self._foreseen: dict[str, FileFacts] = {}

    def refresh(self) -> Snapshot:
        """Reads what has changed since the last call."""
        settled = time.time_ns() - _UNSETTLED_NS
        first, cache_files = not self.snapshot.contents, CacheFiles(self.root)
        if first and self._use_cache:
            intake, cache = take_in_with_cache(self.root, cache_files)
        else:
            intake, cache = take_in(self.root, self._stamps, self._keys), Cache()
        contents, keys = self._contents(intake, cache), intake.keys
        committed = tracked_paths(self.root)
        if first:
            start = cache.head_start(self.snapshot, contents, keys)
            self.snapshot = self.snapshot.filled(contents, committed, start)
            if self._use_cache and contents and start.is_behind:
                cache_files.write(Cache.of(self.snapshot, keys))
        else:
            gone = dict.fromkeys(self.snapshot.contents.keys() - keys)
            self.snapshot = self.snapshot.changed(gone | contents).with_committed(committed)
        self._keys, self._foreseen = keys, {}
        self._stamps = _dependable(intake.stamps, keys, settled)
        return self.snapshot

    def _contents(self, intake: Intake, cache: Cache) -> dict[str, Content]:
        """Of the files that have come or changed."""
        by_key = {file.key: file.facts for file in cache.files.values()}
        by_key |= self._foreseen | intake.facts
        known = {path: by_key[key] for path in intake.texts if (key := intake.keys[path]) in by_key}
        contents = dict(intake.stand_ins)
        for path, source, facts in _extracted(intake.texts, known):
            kept = source if _keeps_text(path, facts) else _NO_TEXT
            contents[path] = Content(kept, facts, intake.stamps[path].linked)
        return contents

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
    gets_findings = language_of(path) or Hint.LAUNCHED in facts.outline.hints
    return bool(gets_findings) or is_manifest(path)


def _extracted(
    texts: Mapping[str, bytes], known: Mapping[str, FileFacts]
) -> Iterator[tuple[str, Source, FileFacts]]:
    unknown = []
    for path, raw in texts.items():
        if facts := known.get(path):
            yield path, decode(path, raw)[0] if _keeps_text(path, facts) else _NO_TEXT, facts
            continue
        source, problem = decode(path, raw)
        if problem:
            yield path, source, opaque(source, problem)
        else:
            unknown.append((path, source))
    for (path, source), facts in zip(unknown, facts_of_many(unknown), strict=True):
        yield path, source, facts
