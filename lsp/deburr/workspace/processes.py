"""Extracts or detects many files in a process pool, whose workers end when this process does."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from types import GenericAlias
from typing import TypeVar

from msgspec import msgpack

from deburr.core.errors import DeburrError
from deburr.core.facts import FileFacts
from deburr.core.source import Source
from deburr.languages.registry import language_of
from deburr.system.progress import watched
from deburr.workspace.detection import Detection
from deburr.workspace.extraction import facts_of
from deburr.workspace.snapshot import Snapshot

# Starting a worker costs about as much as extracting this many bytes.
_BYTES_PER_WORKER = 400_000
_MAX_WORKERS = 8
_BYTES_PER_BATCH = 60_000
# The fixed cost of one file, as a number of bytes.
_FILE_OVERHEAD = 500
_FILES_PER_BATCH = 30

_Texts = dict[str, bytes]
Batch = TypeVar("Batch")
Result = TypeVar("Result")

# Set in a worker only.
_inherited: Snapshot | None = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def extract_all(sources: Mapping[str, Source]) -> dict[str, FileFacts]:
    """The facts of each file. A pool is used only when there is enough code to pay for it."""
    sizes = {path: len(text.data) if language_of(path) else 0 for path, text in sources.items()}
    workers = _workers_for(sizes.values())
    if workers < 2:
        paths = watched("Parsing", sources, len(sources))
        return {path: facts_of(path, sources[path]) for path in paths}
    batches = _batches(sources, sizes)
    facts = watched("Parsing", _in_pool(_extract_batch, batches, FileFacts, workers), len(sources))
    return dict(zip(chain(*batches), facts, strict=True))


def _batches(sources: Mapping[str, Source], sizes: Mapping[str, int]) -> list[_Texts]:
    """The largest files come first, so that the workers finish at about the same time."""
    batches: list[_Texts] = []
    room = 0
    for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if room <= 0:
            batches.append({})
            room = _BYTES_PER_BATCH
        batches[-1][path] = sources[path].data
        room -= sizes[path] + _FILE_OVERHEAD
    return batches


def _extract_batch(batch: _Texts) -> bytes:
    return msgpack.encode([facts_of(path, Source(data)) for path, data in batch.items()])


def detect_all(snapshot: Snapshot, paths: Sequence[str]) -> Iterable[Detection]:
    """A snapshot is too large to send, so only forked workers, which inherit it, can help."""
    workers = _workers_for(len(snapshot.sources[p].data) for p in paths if language_of(p))
    if workers < 2 or not _can_fork():
        return map(snapshot.detect, paths)
    starts = range(0, len(paths), _FILES_PER_BATCH)
    batches = [paths[start : start + _FILES_PER_BATCH] for start in starts]
    return _in_pool(_detect_batch, batches, Detection, workers, snapshot)


def _detect_batch(paths: Sequence[str]) -> bytes:
    assert _inherited is not None
    return msgpack.encode([_inherited.detect(path) for path in paths])


def _workers_for(sizes: Iterable[int]) -> int:
    return min(cores(), sum(sizes) // _BYTES_PER_WORKER, _MAX_WORKERS)


def _can_fork() -> bool:
    """Forking a process that has threads can hang."""
    return sys.platform == "linux" and threading.active_count() == 1


def _in_pool(
    work: Callable[[Batch], bytes],
    batches: list[Batch],
    kind: type[Result],
    workers: int,
    snapshot: Snapshot | None = None,
) -> Iterator[Result]:
    """`work` returns a list in MessagePack, which is several times faster than pickle."""
    # These are slow to import, and a scan from the cache does not need them.
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked worker need not import deburr again.
    context = get_context("fork" if _can_fork() else "spawn")
    with _safe_import_path():
        pool = ProcessPoolExecutor(workers, context, _start_worker, (snapshot,))
    try:
        with _safe_import_path():
            results = pool.map(work, batches)
        for encoded in results:
            yield from msgpack.decode(encoded, type=GenericAlias(list, kind))
    except BrokenExecutor as error:
        raise DeburrError("a process that was parsing files died") from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(snapshot: Snapshot | None) -> None:
    global _inherited
    _inherited = snapshot
    # A worker makes many short-lived objects and few cycles, so collect seldom.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    # Ctrl+C reaches the whole process group, and the parent handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """Keeps a spawned Python from importing from the current folder, where the scanned code is."""
    previous = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if previous is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = previous
