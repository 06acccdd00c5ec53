"""Reads what the repository holds beside the workspace's source, for the safety rules to search.

That is every other text file, the folders above and beside the root, and git-ignored code. None of
it is reported, edited, stored or sent.
"""

import codecs
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from stat import S_ISREG

from deburr.languages.companions import is_own_output
from deburr.languages.registry import language_of
from deburr.languages.zones import zone_by_path
from deburr.safety.corpus import NEVER_SEARCHED, Repository
from deburr.schema.zone import Zone
from deburr.syntax.source import Source, split_words, words_in
from deburr.workspace.discovery import is_read
from deburr.workspace.listing import Listing, without_tools
from deburr.workspace.reading import LARGEST_SKIMMED
from deburr.workspace.snapshot import Snapshot

# Of a larger file, only the words are kept.
_LARGEST_KEPT = 1_000_000
_PIECE_BYTES = 1_000_000
# Git takes a file for binary if there is a null byte among this many.
_PROBE_BYTES = 8000
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# When a file last changed, and its size.
_Stamp = tuple[int, int]


@dataclass(frozen=True)
class _Texts(Mapping[str, Source]):
    """Reads the files when they are first asked for. Most scans have no need to."""

    root: Path
    stamps: Mapping[str, _Stamp]
    # Shared with earlier scans of the workspace.
    known: dict[str, tuple[_Stamp, Source | None]] = field(compare=False)

    @cached_property
    def _texts(self) -> dict[str, Source]:
        for path in self.known.keys() - self.stamps.keys():
            self.known.pop(path, None)
        texts = {}
        for path, stamp in self.stamps.items():
            entry = self.known.get(path)
            if entry is None or entry[0] != stamp:
                entry = self.known[path] = stamp, _read(self.root / path, stamp[1])
            if entry[1]:
                texts[_printable(path)] = entry[1]
        return texts

    def __getitem__(self, path: str) -> Source:
        return self._texts[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)


def repository_of(root: Path, listing: Listing, snapshot: Snapshot) -> Repository:
    stamps: dict[str, _Stamp] = {}
    unread = dict.fromkeys(_may_use_names(listing.absent), "it is not checked out, or not readable")
    for path in (*listing.files, *_ignored_code(root, listing, snapshot)):
        if NEVER_SEARCHED.search(path) or _is_in(snapshot, path):
            continue
        try:
            status = os.stat(f"{root}/{path}")
        except OSError:
            continue
        if not (S_ISREG(status.st_mode) and status.st_size):
            continue
        if not os.access(f"{root}/{path}", os.R_OK):
            unread[_printable(path)] = "it can't be read"
        elif status.st_size > LARGEST_SKIMMED and _read(root / path, _PROBE_BYTES):
            unread[_printable(path)] = f"larger than {LARGEST_SKIMMED // 1_000_000} MB"
        else:
            stamps[path] = max(status.st_mtime_ns, status.st_ctime_ns), status.st_size
    earlier = snapshot.repository.texts
    known = earlier.known if isinstance(earlier, _Texts) else {}
    return Repository(_Texts(root, stamps, known), unread, listing.submodules)


def _may_use_names(absent: tuple[str, ...]) -> Iterator[str]:
    """Pictures and other data that a sparse checkout leaves out name nothing."""
    for path in absent:
        if path.endswith("/") or is_read(path.rpartition("/")[2]):
            yield _printable(path)


def _is_in(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.graph.units or bool(
        path in snapshot.sources and snapshot.sources[path].data
    )


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def _ignored_code(root: Path, listing: Listing, snapshot: Snapshot) -> Iterator[str]:
    """Ignored source and config, and the ignored folders that an import names. No build output."""
    ignored = [
        path for path in listing.ignored if zone_by_path(f"{path}a.js") is not Zone.GENERATED
    ]
    names = ((path, path.rpartition("/")[2]) for path in ignored if not path.endswith("/"))
    yield from (path for path, name in names if is_read(name) or name.startswith(".env"))
    if folders := [path for path in ignored if path.endswith("/")]:
        outlines = (facts.outline for facts in snapshot.facts.values())
        imported = words_in(" ".join({found.module for one in outlines for found in one.imports}))
        for folder in folders:
            if (steps := words_in(folder.split("/")[-2])) and steps <= imported:
                yield from _source_below(root, folder)


def _source_below(root: Path, folder: str) -> list[str]:
    below = (Path(at, name) for at, _, names in os.walk(root / folder) for name in names)
    paths = [folder + file.relative_to(root / folder).as_posix() for file in below]
    return [path for path in without_tools(paths) if language_of(path)]


def _read(file: Path, size: int) -> Source | None:
    """None for a binary file, for one that has gone, and for a report of deburr's own."""
    try:
        with open(file, "rb") as stream:
            data = stream.read(min(size, _LARGEST_KEPT))
            is_wide = data.startswith(_UTF_16)
            if b"\0" in data[:_PROBE_BYTES] and not is_wide:
                return None
            text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
            if is_own_output(text):
                return None
            if size <= _LARGEST_KEPT:
                return Source(text.encode())
            stream.seek(0)
            words: set[bytes] = set()
            while lines := stream.readlines(_PIECE_BYTES):
                found = split_words(b"".join(lines).replace(b"\0", b""))
                words.update(word for word in set(found) if not word[:1].isdigit())
            return Source(b" ".join(sorted(words)).decode(errors="replace").encode())
    except OSError:
        return None
