"""Reads what the repository holds beside the workspace's source, for the safety rules to search.

That is every other text file, the folders above and beside the root, and git-ignored code. None of
it is reported, edited, stored or sent.
"""

import codecs
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from stat import S_ISREG

from deburr.core.source import Source, split_words
from deburr.languages.manifest_edits import LOCKFILE_NAMES
from deburr.languages.non_source import is_own_output
from deburr.languages.registry import language_of
from deburr.safety.corpus import NEVER_SEARCHED, Repository
from deburr.system.git import Git, GitError, top_of
from deburr.system.storage import changed_ns, read_if_there
from deburr.workspace.discovery import MOST_FILES, is_read
from deburr.workspace.listing import Listing, below_ignored, list_repository
from deburr.workspace.reading import LARGEST_SKIMMED
from deburr.workspace.snapshot import Snapshot

# Of a larger file, only the words are kept.
_LARGEST_KEPT = 1_000_000
_MAX_IN_IGNORED_FOLDER = 200_000
_PIECE_BYTES = 1_000_000
# Git takes a file for binary if there is a null byte among this many.
_PROBE_BYTES = 8000
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# When a file last changed, and its size.
_Stamp = tuple[int, int]


@dataclass(frozen=True)
class _Texts(Mapping[str, Source]):
    """Reads the files lazily, since most scans don't need them."""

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


@dataclass(frozen=True)
class _Lockfiles(Mapping[str, bytes]):
    root: Path
    stamps: Mapping[str, _Stamp]

    def __getitem__(self, path: str) -> bytes:
        return read_if_there(self.root / path) or b""

    def __iter__(self) -> Iterator[str]:
        return iter(self.stamps)

    def __len__(self) -> int:
        return len(self.stamps)


@dataclass(frozen=True)
class CommittedBlobs(Mapping[str, str]):
    """Asks git on first use. A later commit is missed, but an earlier one holds a file as well."""

    root: Path
    # Only so that it is read again when files are added.
    tracked: frozenset[str] = frozenset()

    @cached_property
    def _blobs(self) -> dict[str, str]:
        try:
            listed = Git(self.root).text("ls-tree", "-rz", "HEAD") if top_of(self.root) else ""
        except GitError:
            return {}
        rows = (row.partition("\t") for row in listed.split("\0") if row)
        return {path: entry.split()[2] for entry, _, path in rows}

    def __getitem__(self, path: str) -> str:
        return self._blobs[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._blobs)

    def __len__(self) -> int:
        return len(self._blobs)


def repository_of(
    root: Path, listing: Listing, snapshot: Snapshot, origin: Path | None
) -> Repository:
    """For a worktree, the ignored files come from `origin`, since they will use the merged code."""
    stamps: dict[str, _Stamp] = {}
    unread = dict.fromkeys(_may_use_names(listing.absent), "it is not checked out, or not readable")
    ignored, too_large = _ignored_code(root, listing)
    unread |= too_large
    if origin:
        theirs, too_large = _ignored_code(origin, list_repository(origin))
        ignored += (Path(os.path.relpath(origin / path, root)).as_posix() for path in theirs)
        unread |= too_large
    for path in (*listing.files, *ignored):
        if _is_in(snapshot, path) or _is_never_searched(path):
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
            stamps[path] = changed_ns(status), status.st_size
    earlier = snapshot.repository.texts
    known = earlier.known if isinstance(earlier, _Texts) else {}
    return Repository(
        _Texts(root, stamps, known),
        unread,
        listing.submodules,
        CommittedBlobs(root, listing.tracked),
        _Lockfiles(root, dict(_lockfiles(root, listing))),
        snapshot.repository.own_edits,
    )


@lru_cache(maxsize=MOST_FILES)
def _is_never_searched(path: str) -> bool:
    return bool(NEVER_SEARCHED.search(path))


def _lockfiles(root: Path, listing: Listing) -> Iterator[tuple[str, _Stamp]]:
    for path in listing.files:
        if path.rpartition("/")[2] in LOCKFILE_NAMES:
            with suppress(OSError):
                if S_ISREG((status := os.lstat(root / path)).st_mode):
                    yield path, (changed_ns(status), status.st_size)


def _may_use_names(absent: tuple[str, ...]) -> Iterator[str]:
    """Whether an absent file could refer to code. Pictures and other data can't."""
    for path in absent:
        if path.endswith("/") or is_read(path.rpartition("/")[2]):
            yield _printable(path)


def _is_in(snapshot: Snapshot, path: str) -> bool:
    return path in snapshot.graph.modules or bool(
        path in snapshot.sources and snapshot.sources[path].data
    )


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")


def _ignored_code(root: Path, listing: Listing) -> tuple[list[str], dict[str, str]]:
    """Ignored source and config, and each ignored folder that is too large to search, with why."""
    found: list[str] = []
    too_large = {}
    for path in listing.ignored:
        name = path.rpartition("/")[2]
        if not name:
            below = list(islice(below_ignored(root, path), _MAX_IN_IGNORED_FOLDER + 1))
            found += filter(language_of, below)
            if len(below) > _MAX_IN_IGNORED_FOLDER:
                too_large[_printable(path)] = f"it has over {_MAX_IN_IGNORED_FOLDER:,} files"
        elif is_read(name) or name.startswith(".env"):
            found.append(path)
    return found, too_large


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
