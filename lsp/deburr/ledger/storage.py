"""Files that are replaced atomically, and JSON records that carry a format version."""

import logging
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from deburr.schema.errors import DeburrError

FORMAT = 1

_GITIGNORE = b"*\n!.gitignore\n!decisions.json\n!loop.md\n"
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


def replace_file(path: Path, data: bytes, mode: int | None = None) -> None:
    """After a crash the file is wholly old or wholly new. One that exists keeps mode and owner."""
    temporary = path.with_name(f".deburr-{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
            with suppress(PermissionError, AttributeError):
                os.chown(temporary, path.stat().st_uid, path.stat().st_gid)
        elif mode is not None:
            temporary.chmod(mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def save(path: Path, record: Stored) -> None:
    data = msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
    if not path.is_file() or path.read_bytes() != data:
        replace_file(path, data)


def load(path: Path, kind: type[Record]) -> Record | None:
    """Raises `msgspec.DecodeError` if the file is damaged."""
    if not path.is_file():
        return None
    data = path.read_bytes()
    if msgspec.json.decode(data, type=Stored).format > FORMAT:
        raise DeburrError(f"{path} was written by a newer deburr; upgrade to use it")
    return msgspec.json.decode(data, type=kind)


def load_or_set_aside(path: Path, kind: type[Record]) -> Record:
    """For a record that a scan can make anew."""
    try:
        return load(path, kind) or kind()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        aside = path.with_name(f"{path.name}.damaged-{secrets.token_hex(4)}")
        path.rename(aside)
        _log.warning("%s is damaged (%s); it was set aside as %s", path.name, error, aside.name)
        return kind()
