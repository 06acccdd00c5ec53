"""Replaces a file only if it holds what it is thought to, even when it is saved at that moment.

To compare and then rename would lose a save that falls between the two. So the file trades places
with a spare in one step, and is compared afterwards. The spare's name has the hashes of both texts:
a spare that holds any other is someone's save, which even a later process can tell and put back.
"""

import ctypes
import logging
import os
import secrets
from functools import cache
from pathlib import Path

from deburr.core.source import content_hash
from deburr.system.storage import TEMPORARY, read_if_there, replace_file

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_log = logging.getLogger(__name__)


def swap(file: Path, expected: bytes | None, new: bytes | None, mode: int | None = None) -> bool:
    """None stands for no file. Returns False, and leaves the file, if it is not as expected."""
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
                # Where the system can't trade files, a last look has to do.
                if read_if_there(file) != expected:
                    return False
                spare.replace(file)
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
    # The second save may have been made from our text, in the moment that it stood there.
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
    # In this order a watcher sees the file go and come back. In the other it takes it for deleted.
    library, one, other = _c_library(), os.fsencode(file), os.fsencode(spare)
    if hasattr(library, "renameat2"):
        return not library.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _RENAME_EXCHANGE)
    return hasattr(library, "renamex_np") and not library.renamex_np(one, other, _RENAME_EXCHANGE)


@cache
def _c_library() -> object:
    return ctypes.CDLL(None) if os.name == "posix" else None
