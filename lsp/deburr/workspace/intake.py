"""One look at the disk: which files there are, and the bytes of those that have changed."""

from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, msgpack

from deburr.core.facts import FileFacts
from deburr.core.source import content_hash
from deburr.workspace.cache import Cache, CacheFiles
from deburr.workspace.discovery import Stamp, as_text, discover
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.listing import Listing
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


def cache_key(path: str, raw: bytes, *, linked: bool) -> str:
    return content_hash(f"{path}\0{linked}\0".encode() + raw)


def take_in(
    root: Path, listing: Listing, old_stamps: Mapping[str, Stamp], old_keys: Mapping[str, str]
) -> Intake:
    found = discover(root, listing)
    stamps = {as_text(name): stamp for name, stamp in found.items()}
    intake = Intake(stamps, {path: key for path, key in old_keys.items() if path in stamps})
    keys, too_much = intake.keys, past_the_total(stamps)
    for name in [name for name, stamp in found.items() if stamp != old_stamps.get(name)]:
        path = as_text(name)
        raw = too_much.get(path) or read(root, name, stamps[path])
        if isinstance(raw, Content):
            intake.stand_ins[path], keys[path] = raw, ""
        elif raw is None:
            keys.pop(path, None)
        elif (key := cache_key(path, raw, linked=stamps[path].linked)) != keys.get(path):
            intake.texts[path], keys[path] = raw, key
    return intake


class FirstLook(NamedTuple):
    intake: Intake
    cache: Cache
    # Waits for the facts of those texts that another process has extracted, by path.
    extracted: Callable[[], dict[str, FileFacts]] = dict


@contextmanager
def first_look(root: Path, listing: Listing, files: CacheFiles | None) -> Iterator[FirstLook]:
    """Another core reads the disk, and extracts a small change, while this one decodes."""
    if not (files and can_work_aside() and len(cached := files.likely_keys()) >= _MANY_FILES):
        yield FirstLook(take_in(root, listing, {}, {}), files.read() if files else Cache())
        return
    with meanwhile(_answers(root, listing, cached)) as answers:

        def extracted() -> dict[str, FileFacts]:
            packed = next(answers, None)
            return msgpack.decode(packed, type=dict[str, FileFacts]) if packed else {}

        cache = files.read()
        intake = next((msgpack.decode(packed, type=Intake) for packed in answers), None)
        yield FirstLook(intake or take_in(root, listing, {}, {}), cache, extracted)


def _answers(root: Path, listing: Listing, cached: Set[str]) -> Iterator[bytes]:
    intake = take_in(root, listing, {}, {})
    yield msgpack.encode(intake)
    unknown = {path: raw for path, raw in intake.texts.items() if intake.keys[path] not in cached}
    if sum(map(len, unknown.values())) <= _MOST_BYTES_ASIDE:
        decoded = ((path, *decode(path, raw)) for path, raw in unknown.items())
        yield msgpack.encode({p: facts_of(p, text) for p, text, problem in decoded if not problem})
