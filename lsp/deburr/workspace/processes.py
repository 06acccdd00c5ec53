"""Shares work out among processes, which end when this one does."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, Protocol, TypeVar

from deburr.core.errors import DeburrError

_Item = TypeVar("_Item")
_SIZE_BYTES = 8


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    """A fork need not import anything anew. But that of a threaded process can hang."""
    return sys.platform == "linux" and threading.active_count() == 1


def can_work_aside() -> bool:
    return cores() > 1 and _can_fork()


@contextmanager
def meanwhile(answers: Iterator[bytes]) -> Iterator[Iterator[bytes]]:
    """Another process runs through the answers. If it fails, they end early.

    Only where `can_work_aside`. A pool would not do: its threads can't hand out work while this
    one is in a long C call.
    """
    readable, writable = os.pipe()
    if (child := os.fork()) == 0:
        os.close(readable)
        _send(answers, writable)
    os.close(writable)
    try:
        with open(readable, "rb") as pipe:
            yield _received(pipe)
    finally:
        # Where SIGCHLD is ignored, the system has reaped it.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _send(answers: Iterator[bytes], writable: int) -> NoReturn:
    """A thread waits for each answer to be read, while the next is worked out."""

    def write(answer: bytes) -> None:
        with suppress(BrokenPipeError), open(writable, "wb", closefd=False) as pipe:
            pipe.writelines([len(answer).to_bytes(_SIZE_BYTES), answer])

    writing = None
    try:
        for answer in answers:
            if writing:
                writing.join()
            writing = threading.Thread(target=write, args=[answer])
            writing.start()
        if writing:
            writing.join()
    finally:
        os._exit(0)


def _received(pipe: BinaryIO) -> Iterator[bytes]:
    while size := int.from_bytes(pipe.read(_SIZE_BYTES)):
        if len(answer := pipe.read(size)) == size:
            yield answer


class ShareOut(Protocol):
    def __call__(self, work: Callable[[_Item], bytes], items: Iterable[_Item]) -> Iterator[bytes]:
        """Starts the work at once, and gives the results in order, as they come."""


@contextmanager
def pool_of(workers: int) -> Iterator[ShareOut]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # Making the pool may already start a process, its resource tracker.
    with _safe_import_path():
        pool = ProcessPoolExecutor(workers, get_context("fork" if _can_fork() else "spawn"), _start)

    def share_out(work: Callable[[_Item], bytes], items: Iterable[_Item]) -> Iterator[bytes]:
        with _safe_import_path():
            return pool.map(work, items)

    try:
        yield share_out
    except BrokenExecutor as error:
        raise DeburrError("a process that was parsing files died") from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start() -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    # Ctrl+C reaches the whole group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """A spawned Python imports from the current folder first, where the scanned code is."""
    previous = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if previous is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = previous
