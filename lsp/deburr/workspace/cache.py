"""The results of the last scan. The cache is disposable, and encrypted with the user's key."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

import deburr
from deburr.clones.index import CachedClones
from deburr.core.facts import FileFacts
from deburr.core.source import Source
from deburr.graph.links import Links
from deburr.system.encryption import decrypted, encrypted
from deburr.system.storage import data_folder, read_if_there, replace_file
from deburr.workspace.detection import CachedDetection
from deburr.workspace.extraction import Content
from deburr.workspace.snapshot import PreviousScan, Snapshot

_FILE_NAME = "facts"
_log = logging.getLogger(__name__)


class CachedFile(Struct, frozen=True, array_like=True):
    # A hash of its path and bytes, or "" if the file was not read.
    key: str
    facts: FileFacts
    linked: bool

    def matches(self, content: Content, key: str) -> bool:
        if key or self.key or content.source.data:
            return bool(key) and key == self.key
        return (self.facts, self.linked) == (content.facts, content.linked)


class Cache(Struct, frozen=True):
    files: Mapping[str, CachedFile] = {}
    # The fields below are valid only for this config and folder name.
    config_key: bytes = b""
    # By language family, then by file.
    links: Mapping[str, Mapping[str, Links]] = {}
    detections: Mapping[str, CachedDetection] = {}
    clones: CachedClones = CachedClones()

    @staticmethod
    def of(snapshot: Snapshot, keys: Mapping[str, str]) -> "Cache":
        files = {
            path: CachedFile(keys.get(path, ""), content.facts, content.linked)
            for path, content in snapshot.contents.items()
        }
        links = {name: family.links for name, family in snapshot.graph.families.items()}
        detections, clones = snapshot.cacheable_detections(), snapshot.clone_index.cached()
        return Cache(files, _config_key(snapshot), links, detections, clones)

    def previous_scan(
        self, empty: Snapshot, contents: Mapping[str, Content], keys: Mapping[str, str]
    ) -> PreviousScan:
        """What a scan of these contents can reuse, under the config of `empty`."""
        if self.config_key != _config_key(empty):
            return PreviousScan()
        changed: dict[str, Content | None] = dict.fromkeys(contents.keys() - self.files.keys())
        for path, old in self.files.items():
            new = contents.get(path)
            if not (new and old.matches(new, keys[path])):
                changed[path] = Content(Source(b""), old.facts, old.linked)
        return PreviousScan(changed, self.links, self.detections, self.clones)


def read_cache(root: Path) -> Cache:
    """An empty cache if the file is missing, damaged, or from another version or user."""
    try:
        data = read_if_there(root / ".deburr/cache" / _FILE_NAME)
        if data and (payload := decrypted(data, _code_version())):
            return msgspec.msgpack.decode(payload, type=Cache)
    except OSError as error:
        _log.debug("the cache was not read: %s", error)
    return Cache()


def write_cache(root: Path, contents: Cache) -> None:
    try:
        data = encrypted(msgspec.msgpack.encode(contents), _code_version())
        # No fsync is needed: a partly written cache fails to decrypt.
        replace_file(data_folder(root, "cache") / _FILE_NAME, data, durable=False)
    except OSError as error:
        _log.debug("the cache was not written: %s", error)


def _config_key(snapshot: Snapshot) -> bytes:
    return repr((snapshot.graph.inputs.folder_name, snapshot.settings)).encode()


@cache
def _code_version() -> bytes:
    """Any change to deburr, to a grammar or to Python invalidates the cache."""
    own = (
        f"{entry.path} {entry.stat().st_mtime_ns} {entry.stat().st_size}"
        for folder in deburr.__path__
        for entry in _python_files(folder)
    )
    installed = (
        name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)
    )
    grammars = (name for name in installed if name.startswith("tree_sitter"))
    return "\n".join(sorted([*own, *grammars, sys.version])).encode(errors="replace")


def _python_files(folder: str) -> Iterator[os.DirEntry[str]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _python_files(entry.path)
