"""One look at the disk: which files there are, and the bytes of those that have changed."""

from collections.abc import Mapping, Set
from pathlib import Path

import msgspec
from msgspec import Struct

from deburr.syntax.facts import FileFacts
from deburr.syntax.source import content_hash
from deburr.workspace.cache import Cache, CacheFiles
from deburr.workspace.discovery import Stamp, discover
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.processes import can_work_aside, meanwhile
from deburr.workspace.reading import past_the_total, read

# The cache of fewer is decoded before a second process would pay.
_MANY_FILES = 150
# More than this is better shared out among all the cores.
_MOST_BYTES_ASIDE = 400_000


class Intake(Struct):
    stamps: dict[str, Stamp]
    # Each file's cache key, or "" if something stands in for it.
    keys: dict[str, str]
    stand_ins: dict[str, Content] = {}
    texts: dict[str, bytes] = {}
    # By key, of the texts that have been extracted already.
    facts: dict[str, FileFacts] = {}


def cache_key(path: str, raw: bytes, *, linked: bool) -> str:
    return content_hash(f"{path}\0{linked}\0".encode() + raw)


def take_in(root: Path, old_stamps: Mapping[str, Stamp], old_keys: Mapping[str, str]) -> Intake:
    stamps = discover(root)
    intake = Intake(stamps, {path: key for path, key in old_keys.items() if path in stamps})
    keys, too_much = intake.keys, past_the_total(stamps)
    for path in [path for path, stamp in stamps.items() if stamp != old_stamps.get(path)]:
        raw = too_much.get(path) or read(root, path, stamps[path])
        if isinstance(raw, Content):
            intake.stand_ins[path], keys[path] = raw, ""
        elif raw is None:
            keys.pop(path, None)
        elif (key := cache_key(path, raw, linked=stamps[path].linked)) != keys.get(path):
            intake.texts[path], keys[path] = raw, key
    return intake


def take_in_with_cache(root: Path, files: CacheFiles) -> tuple[Intake, Cache]:
    """Another core reads the disk, and extracts a small change, while this one decodes."""
    if not can_work_aside() or len(cached := files.likely_keys()) < _MANY_FILES:
        return take_in(root, {}, {}), files.read()
    with meanwhile(lambda: _packed_intake(root, cached)) as packed:
        cache = files.read()
        return msgspec.msgpack.decode(packed(), type=Intake), cache


def _packed_intake(root: Path, cached: Set[str]) -> bytes:
    intake = take_in(root, {}, {})
    unknown = {path: raw for path, raw in intake.texts.items() if intake.keys[path] not in cached}
    if sum(map(len, unknown.values())) <= _MOST_BYTES_ASIDE:
        for path, raw in unknown.items():
            source, problem = decode(path, raw)
            if not problem:
                intake.facts[intake.keys[path]] = facts_of(path, source)
    return msgspec.msgpack.encode(intake)
