"""Compare-and-swap for files: a save that happens during the write is never lost.

Comparing and then renaming would lose a save between the two steps. So the file is atomically
exchanged with a spare file, and compared afterwards. The spare's name contains the hashes of the
old and the new text. A spare with any other content is the user's save, which even a later process
can recognise and restore.
"""

import ctypes
import logging
import os
import secrets
from functools import cache
from pathlib import Path

from deburr.core.source import content_hash
from deburr.system.storage import TEMPORARY, move_over, read_if_there, replace_file

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_log = logging.getLogger(__name__)


def swap(file: Path, expected: bytes | None, new: bytes | None, mode: int | None = None) -> bool:
    """Returns False, and leaves the file alone, if its content is not `expected`.

    None means no file.
    """
    if read_if_there(file) != expected:
        return False
    spare = file.with_name(f"{_prefix(file)}-{_tag(expected)}-{_tag(new)}.swap")
    try:
        if new is None:
            file.rename(spare)
        else:
            replace_file(spare, new, mode, like=file)
            if expected is None:
                return _move_to_free_name(spare, file)
            if not _exchange(spare, file):
                # Without atomic exchange, the best that we can do is to check once more.
                if read_if_there(file) != expected:
                    return False
                move_over(spare, file)
                return True
        return read_if_there(spare) == expected
    except FileNotFoundError:
        return False
    finally:
        _resolve_spare(file, spare)


def clear_spares(file: Path) -> None:
    """Clears up after a process that died while it swapped this file."""
    for spare in file.parent.glob(f"{_prefix(file)}-*.swap"):
        _resolve_spare(file, spare)
    for temporary in file.parent.glob(TEMPORARY):
        temporary.unlink()


def _prefix(file: Path) -> str:
    return f".deburr-{_tag(os.fsencode(file.name))}"


def _tag(data: bytes | None) -> str:
    return "none" if data is None else content_hash(data)[:16]


def _resolve_spare(file: Path, spare: Path) -> None:
    def is_ours(path: Path) -> bool:
        return _tag(read_if_there(path)) in spare.stem.split("-")[2:]

    if not spare.exists():
        return
    if not is_ours(spare):
        if _move_to_free_name(spare, file):
            return
        if is_ours(file):
            _exchange(spare, file)
    if is_ours(spare):
        spare.unlink()
        return
    copy = spare.rename(file.with_name(f"{file.name}.saved-{secrets.token_hex(4)}"))
    # The second save may be based on our text, which was briefly in place.
    message = "saved twice while it was being replaced, and left unverified: %s; one save is %s"
    _log.warning(message, file, copy.name)


def _move_to_free_name(source: Path, target: Path) -> bool:
    try:
        os.link(source, target)
    except FileExistsError:
        return False
    except PermissionError:
        # The file system has no hard links.
        if os.path.lexists(target):
            return False
        source.rename(target)
    source.unlink(missing_ok=True)
    return True


def _exchange(spare: Path, file: Path) -> bool:
    # With this argument order, a file watcher sees a change. With the other, it sees a deletion.
    library = _c_library()
    one = os.fsencode(file)
    other = os.fsencode(spare)
    if hasattr(library, "renameat2"):
        return not library.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _RENAME_EXCHANGE)
    return hasattr(library, "renamex_np") and not library.renamex_np(one, other, _RENAME_EXCHANGE)


@cache
def _c_library() -> object:
    return ctypes.CDLL(None) if os.name == "posix" else None
