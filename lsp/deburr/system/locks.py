"""The working tree's run lock. The system frees it when its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from deburr.system.storage import data_folder

# A scan holds the lock for a moment. A writer waits that out, but not another run.
WRITER_PATIENCE_SECONDS = 5
BUSY = "another deburr run is writing to this workspace; wait for it or cancel it"


@contextmanager
def run_lock(root: Path, patience: float = 0) -> Iterator[bool]:
    """Yields whether the lock was had."""
    lock = FileLock(data_folder(root) / "run.lock")
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
