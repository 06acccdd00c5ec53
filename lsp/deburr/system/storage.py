"""Files that are replaced atomically, and JSON records that carry a format version."""

import logging
import os
import secrets
import shutil
from codecs import BOM_UTF8
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from deburr.core.errors import DeburrError

FORMAT = 1
TEMPORARY = ".deburr-*.tmp"

_GITIGNORE = b"*\n!decisions.json\n!loop.md\n"
_log = logging.getLogger(__name__)


class Stored(Struct, kw_only=True):
    format: int = FORMAT


Record = TypeVar("Record", bound=Stored)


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


def replace_file(
    path: Path,
    data: bytes,
    mode: int | None = None,
    *,
    like: Path | None = None,
    durable: bool = True,
) -> None:
    """After a crash the file is wholly old or wholly new.

    It keeps its mode, owner and attributes, or takes those of `like`. Only a new one gets `mode`.
    """
    model = like or path
    status = model.stat() if model.is_file() and not model.is_symlink() else None
    temporary = path.with_name(TEMPORARY.replace("*", secrets.token_hex(4)))
    try:
        # Nobody who could not read the file may read its copy meanwhile.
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
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(model)) from error
    finally:
        temporary.unlink(missing_ok=True)


def save(path: Path, record: Stored) -> None:
    data = msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
    if path.is_symlink() or read_if_there(path) != data:
        replace_file(path, data)


def load(path: Path, kind: type[Record]) -> Record | None:
    """Raises `msgspec.DecodeError` if the file is damaged."""
    if path.is_symlink():
        raise msgspec.DecodeError("it is a symbolic link")
    if (data := read_if_there(path)) is None:
        return None
    # An editor on Windows may have saved it.
    data = data.removeprefix(BOM_UTF8)
    try:
        if msgspec.json.decode(data, type=Stored).format > FORMAT:
            raise DeburrError(f"{path} was written by a newer deburr; upgrade to use it")
        return msgspec.json.decode(data, type=kind)
    except (UnicodeDecodeError, RecursionError) as error:
        raise msgspec.DecodeError(str(error)) from error


def load_or_set_aside(path: Path, kind: type[Record]) -> Record:
    """For a record that a scan can make anew."""
    try:
        return load(path, kind) or kind()
    except msgspec.DecodeError as error:
        set_aside(path, error)
        return kind()


def set_aside(path: Path, error: Exception) -> None:
    aside = path.with_name(f"{path.name}.damaged-{secrets.token_hex(4)}")
    # Another process may have been quicker.
    with suppress(FileNotFoundError):
        path.rename(aside)
        _log.warning("%s is damaged (%s); it was set aside as %s", path.name, error, aside.name)
