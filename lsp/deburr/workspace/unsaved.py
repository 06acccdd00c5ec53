"""Each server publishes its unsaved files and their words, so that goals leave them alone."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from deburr.core.source import Source
from deburr.system.records import DamagedError, Encrypted, RecordFile, Stored
from deburr.system.storage import user_folder


class _Listing(Stored):
    # By absolute path, since an editor and a command line may differ on the workspace's root.
    files: dict[str, frozenset[str]]


class UnsavedListing:
    """Valid only while its lock is held, so the listing of a crashed server is ignored."""

    def __init__(self) -> None:
        self._file = user_folder("unsaved") / f"{secrets.token_hex(8)}.json"
        self._lock = FileLock(self._file.with_suffix(".lock"), thread_local=False)
        self._lock.acquire()
        self._listed: dict[str, frozenset[str]] = {}

    def publish(self, files: Mapping[Path, Source]) -> None:
        listed = {str(path): source.words for path, source in files.items()}
        if listed != self._listed:
            RecordFile(self._file, _Listing, Encrypted()).write(_Listing(files=listed))
            self._listed = listed

    def close(self) -> None:
        self._lock.release()
        _discard(self._file)


def unsaved_files(root: Path) -> dict[str, frozenset[str]]:
    """The words of each unsaved file under this root, in any editor."""
    found: dict[str, frozenset[str]] = {}
    for file in user_folder("unsaved").glob("*.json"):
        for name, words in _live_listing(file).items():
            if Path(name).is_relative_to(root):
                path = Path(name).relative_to(root).as_posix()
                found[path] = words.union(found.get(path, ()))
    return found


def _live_listing(file: Path) -> dict[str, frozenset[str]]:
    try:
        with FileLock(file.with_suffix(".lock"), timeout=0):
            _discard(file)
    except Timeout:
        with suppress(DamagedError):
            listing = RecordFile(file, _Listing, Encrypted()).read()
            return listing.files if listing else {}
    return {}


def _discard(file: Path) -> None:
    # Windows refuses while another process has one open. The next reader discards it then.
    for path in (file, file.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()
