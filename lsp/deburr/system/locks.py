"""The working tree's run lock. The system frees it when its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from deburr.system.storage import data_folder

# Long enough to wait for a scan, which holds the lock briefly, but not for another run.
LOCK_WAIT_SECONDS = 5
BUSY = "another deburr run is writing to this workspace; wait for it or cancel it"


@contextmanager
def run_lock(root: Path, wait_seconds: float = 0) -> Iterator[bool]:
    """Yields whether the lock was acquired. It waits up to `wait_seconds`."""
    lock = FileLock(data_folder(root) / "run.lock")
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
