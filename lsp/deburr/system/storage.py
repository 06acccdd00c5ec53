"""The folders in which deburr keeps its data, and atomic writes."""

import os
import secrets
import shutil
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from deburr.core.errors import DeburrError

TEMPORARY = ".deburr-*.tmp"

_GITIGNORE = b"*\n!decisions.json\n!loop.md\n"
_PAUSES_FOR_READERS = (0.01, 0.05, 0.2, 1) if sys.platform == "win32" else ()


def data_folder(root: Path, *parts: str) -> Path:
    """A folder in the workspace's `.deburr/`, made if need be."""
    folder = root
    for part in (".deburr", *parts):
        folder /= part
        if folder.is_symlink():
            raise DeburrError(f"{folder} is a symbolic link; deburr stores nothing through one")
        folder.mkdir(exist_ok=True)
    if not os.path.lexists(root / ".deburr/.gitignore"):
        replace_file(root / ".deburr/.gitignore", _GITIGNORE)
    return folder


def read_if_there(path: Path) -> bytes | None:
    """None for anything but a regular file: a pipe would never end."""
    try:
        return path.read_bytes() if path.is_file() else None
    except FileNotFoundError:
        return None


def changed_ns(status: os.stat_result) -> int:
    """When a file last changed. A copy may keep an old mtime, and on Windows ctime is creation."""
    return max(status.st_mtime_ns, status.st_ctime_ns)


def replace_file(
    path: Path,
    data: bytes,
    mode: int | None = None,
    *,
    like: Path | None = None,
    durable: bool = True,
) -> None:
    """Writes atomically: after a crash the file is entirely old or entirely new.

    It keeps its mode, owner and attributes, or takes those of `like`. Only a new file gets `mode`.
    """
    model = like or path
    status = model.stat() if model.is_file() and not model.is_symlink() else None
    temporary = path.with_name(TEMPORARY.replace("*", secrets.token_hex(4)))
    try:
        # The temporary copy must not be more readable than the file.
        opener = partial(os.open, mode=0o666 if status is None and mode is None else 0o600)
        with open(temporary, "xb", opener=opener) as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if status:
            with suppress(PermissionError, AttributeError):
                os.chown(temporary, status.st_uid, status.st_gid)
            shutil.copystat(model, temporary)
            os.utime(temporary)
        elif mode is not None:
            temporary.chmod(mode)
        move_over(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(model)) from error
    finally:
        temporary.unlink(missing_ok=True)


def move_over(source: Path, target: Path) -> None:
    """Windows refuses while a reader, such as a virus scanner, has either file open."""
    for seconds in _PAUSES_FOR_READERS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)


def link_folder(link: Path, target: Path) -> None:
    if sys.platform == "win32":
        # A symbolic link needs a privilege there, and a junction does not.
        from _winapi import CreateJunction

        CreateJunction(str(target), str(link))
    else:
        link.symlink_to(target)


def user_folder(name: str) -> Path:
    """A folder in the user's state directory, where a repository can't plant files."""
    folder = platformdirs.user_state_path("deburr") / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
