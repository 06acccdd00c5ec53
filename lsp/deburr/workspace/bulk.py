"""Extracts many files, on all cores. Their prints can come later: the graph needs none."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from deburr.core.facts import FileFacts
from deburr.core.fingerprints import Fingerprints
from deburr.core.source import Source
from deburr.languages.registry import language_of
from deburr.system.progress import watched
from deburr.workspace.extraction import facts_but_prints, facts_of, with_prints
from deburr.workspace.processes import cores, pool_of

# Starting a worker costs about as much as extracting this many bytes.
_BYTES_PER_WORKER = 400_000
_MOST_WORKERS = 8
_BYTES_PER_BATCH, _BYTES_LIKE_A_FILE = 60_000, 500

_Batch = dict[str, bytes]


class Extracted(NamedTuple):
    # These may lack their prints.
    early: Mapping[str, FileFacts]
    # Waits for the whole facts.
    whole: Callable[[], Mapping[str, FileFacts]]


@contextmanager
def extracting(sources: Mapping[str, Source], *, prints_later: bool) -> Iterator[Extracted]:
    sizes = {path: len(source.data) * bool(language_of(path)) for path, source in sources.items()}
    workers = min(cores(), sum(sizes.values()) // _BYTES_PER_WORKER, _MOST_WORKERS)
    if workers < 2:
        paths = watched("Parsing", sources, len(sources))
        found = {path: facts_of(path, sources[path]) for path in paths}
        yield Extracted(found, lambda: found)
        return
    batches = [{path: sources[path].data for path in some} for some in _batches(sizes)]
    with pool_of(workers) as share_out:
        extract = _early_facts if prints_later else facts_of
        packs: list[bytes] = []

        def arriving() -> Iterator[FileFacts]:
            for packed in share_out(partial(_packed_facts, extract), batches):
                packs.append(packed)
                yield from _unpacked(packed)

        early = dict(zip(chain(*batches), watched("Parsing", arriving(), len(sizes)), strict=True))
        if not prints_later:
            yield Extracted(early, lambda: early)
            return
        # One worker is done with them before the graph is built, and more would take its core.
        fingerprints = share_out(_packed_prints, [list(zip(batches, packs, strict=True))])
        yield Extracted(early, lambda: _completed(early, next(fingerprints), sources))


def _batches(sizes: Mapping[str, int]) -> list[list[str]]:
    """The largest files come first, so that the workers end together."""
    batches: list[list[str]] = []
    room = 0
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if room <= 0:
            batches.append([])
            room = _BYTES_PER_BATCH
        batches[-1].append(path)
        room -= sizes[path] + _BYTES_LIKE_A_FILE
    return batches


def _early_facts(path: str, source: Source) -> FileFacts:
    return (facts_but_prints if _prints_can_wait(path) else facts_of)(path, source)


def _prints_can_wait(path: str) -> bool:
    """With no graph to build, the wait would be all there is."""
    return bool((language := language_of(path)) and language.has_graph)


def _packed_facts(extract: Callable[[str, Source], FileFacts], batch: _Batch) -> bytes:
    return msgpack.encode([extract(path, Source(data)) for path, data in batch.items()])


def _unpacked(packed: bytes) -> list[FileFacts]:
    return msgpack.decode(packed, type=list[FileFacts])


def _packed_prints(batches: list[tuple[_Batch, bytes]]) -> bytes:
    """It leaves out a file whose prints could not be made."""
    fingerprints = {}
    for batch, packed in batches:
        for (path, data), early in zip(batch.items(), _unpacked(packed), strict=True):
            whole = with_prints(path, Source(data), early) if _prints_can_wait(path) else early
            if whole.outline is early.outline:
                fingerprints[path] = whole.fingerprints
    return msgpack.encode(fingerprints)


def _completed(
    early: Mapping[str, FileFacts], packed: bytes, sources: Mapping[str, Source]
) -> dict[str, FileFacts]:
    fingerprints = msgpack.decode(packed, type=dict[str, Fingerprints])
    return {
        path: replace(facts, fingerprints=fingerprints[path])
        if path in fingerprints
        else with_prints(path, sources[path], facts)
        for path, facts in early.items()
    }
