"""Shares work out among processes, which end when this one does."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from deburr.schema.errors import DeburrError

_Item = TypeVar("_Item")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def shared_out(
    work: Callable[[_Item], bytes], items: Iterable[_Item], workers: int
) -> Iterator[Iterator[bytes]]:
    """Gives the results in order, as they come."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # A fork need not import anything anew. But that of a threaded process can hang.
    forks = sys.platform == "linux" and threading.active_count() == 1
    # Making the pool may already start a process, its resource tracker.
    with _safe_import_path():
        pool = ProcessPoolExecutor(workers, get_context("fork" if forks else "spawn"), _start)
        results = pool.map(work, items)
    try:
        yield results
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
