"""What the last scan worked out. It is disposable, and only the user who wrote it can read it."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

import deburr
from deburr.clones.index import Bonds
from deburr.core.facts import FileFacts
from deburr.core.source import Source
from deburr.graph.links import Links
from deburr.system.encryption import NONCE_BYTES, decrypted, encrypted
from deburr.system.storage import data_folder, read_if_there, replace_file
from deburr.workspace.detection import Recalled
from deburr.workspace.extraction import Content
from deburr.workspace.snapshot import HeadStart, Snapshot

# Past this share of the files, a patch costs too much to read each time.
_LARGEST_PATCH = 0.1
_log = logging.getLogger(__name__)


class CachedFile(Struct, frozen=True, array_like=True):
    # A hash of its path and bytes, or "" for one that was not read.
    key: str
    facts: FileFacts
    linked: bool

    def is_of(self, content: Content, key: str) -> bool:
        if key or self.key or content.source.data:
            return bool(key) and key == self.key
        return (self.facts, self.linked) == (content.facts, content.linked)


class Cache(Struct, frozen=True):
    files: Mapping[str, CachedFile] = {}
    # The rest holds only under this config, in a folder of this name.
    basis: bytes = b""
    # By family and file.
    links: Mapping[str, Mapping[str, Links]] = {}
    detections: Mapping[str, Recalled] = {}
    bonds: Bonds = Bonds()

    @staticmethod
    def of(snapshot: Snapshot, keys: Mapping[str, str]) -> "Cache":
        files = {
            path: CachedFile(keys.get(path, ""), content.facts, content.linked)
            for path, content in snapshot.contents.items()
        }
        links = {family: realm.links for family, realm in snapshot.graph.families.items()}
        return Cache(
            files, _basis(snapshot), links, snapshot.recalled(), snapshot.clone_index.bonds()
        )

    def since(self, base: "Cache") -> "Cache | None":
        """A patch for `base`, unless they differ by too much."""
        if (self.basis, self.files.keys()) != (base.basis, base.files.keys()):
            return None
        files = {path: file for path, file in self.files.items() if file != base.files[path]}
        links = {
            family: {p: file for p, file in some.items() if file is not base.links[family][p]}
            for family, some in self.links.items()
        }
        small = max([len(files), *map(len, links.values())]) <= _LARGEST_PATCH * len(self.files)
        return replace(self, files=files, links=links) if small else None

    def over(self, base: "Cache") -> "Cache":
        links = {family: {**base.links[family], **some} for family, some in self.links.items()}
        return replace(self, files={**base.files, **self.files}, links=links)

    def head_start(
        self, empty: Snapshot, contents: Mapping[str, Content], keys: Mapping[str, str]
    ) -> HeadStart:
        if self.basis != _basis(empty):
            return HeadStart()
        changed: dict[str, Content | None] = dict.fromkeys(contents.keys() - self.files.keys())
        for path, old in self.files.items():
            new = contents.get(path)
            if not (new and old.is_of(new, keys[path])):
                changed[path] = Content(Source(b""), old.facts, old.linked)
        return HeadStart(changed, self.links, self.detections, self.bonds)


def _basis(snapshot: Snapshot) -> bytes:
    return repr((snapshot.graph.setting.folder_name, snapshot.settings)).encode()


def _sources(folder: str) -> Iterator[os.DirEntry[str]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _sources(entry.path)


@cache
def _code_version() -> bytes:
    """Any change to deburr, to a grammar or to Python empties the cache."""
    own = (
        f"{entry.path} {entry.stat().st_mtime_ns} {entry.stat().st_size}"
        for folder in deburr.__path__
        for entry in _sources(folder)
    )
    installed = (
        name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)
    )
    grammars = (name for name in installed if name.startswith("tree_sitter"))
    return "\n".join(sorted([*own, *grammars, sys.version])).encode(errors="replace")


def _encrypted(found: Cache, follows: bytes) -> bytes:
    return encrypted(msgspec.msgpack.encode(found), _code_version() + follows)


class CacheFiles:
    """The whole cache, and a patch that spares writing it again after a small change."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._base, self._base_nonce = Cache(), b""

    def read(self) -> Cache:
        self._base, self._base_nonce = self._read("facts", b"")
        patch, nonce = self._read("patch", self._base_nonce or b"no base")
        return patch.over(self._base) if nonce else self._base

    def likely_keys(self) -> set[str]:
        """Quick, and not authenticated: it only says which files are worth extracting early."""
        try:
            return set((read_if_there(self._root / ".deburr/cache/keys") or b"").decode().split())
        except (OSError, ValueError):
            return set()

    def write(self, found: Cache) -> None:
        try:
            if self._base_nonce and (patch := found.since(self._base)):
                self._write("patch", _encrypted(patch, self._base_nonce))
            else:
                self._write("facts", _encrypted(found, b""))
                (self._root / ".deburr/cache/patch").unlink(missing_ok=True)
            self._write("keys", "\n".join(file.key for file in found.files.values()).encode())
        except OSError as error:
            _log.debug("the cache was not written: %s", error)

    def _read(self, name: str, follows: bytes) -> tuple[Cache, bytes]:
        """With its nonce, which ties a patch to its base."""
        try:
            data = read_if_there(self._root / ".deburr/cache" / name)
            if data and (payload := decrypted(data, _code_version() + follows)):
                return msgspec.msgpack.decode(payload, type=Cache), data[:NONCE_BYTES]
        except OSError as error:
            _log.debug("the cache was not read: %s", error)
        return Cache(), b""

    def _write(self, name: str, data: bytes) -> None:
        # A cache that a power cut has torn can't be decrypted.
        replace_file(data_folder(self._root, "cache") / name, data, durable=False)
