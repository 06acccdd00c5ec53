"""The one way to store a record: a typed, atomically replaced file with a choice of encoding.

docs/stored-formats.md describes the files.
"""

import logging
import secrets
from base64 import b64decode, b64encode
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import msgspec
from msgspec import Struct

from deburr.core.errors import DeburrError
from deburr.system.encryption import decrypted, encrypted
from deburr.system.storage import read_if_there, replace_file

FORMAT = 1

_log = logging.getLogger(__name__)

Record = TypeVar("Record")


class Stored(Struct, kw_only=True):
    """The base of records that carry a format version."""

    format: int = FORMAT


class DamagedError(DeburrError):
    """A file does not hold the record that it should."""


class _NewerFormatError(Exception):
    pass


class Encoding(Protocol):
    def encode(self, record: object) -> bytes: ...

    def decode(self, data: bytes, kind: type[Record]) -> Record:
        """Raises `ValueError` if the data is damaged."""


class _Json:
    """Indented JSON of a `Stored` record, for files that people may read or commit."""

    def encode(self, record: object) -> bytes:
        return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"

    def decode(self, data: bytes, kind: type[Record]) -> Record:
        # An editor on Windows may have added a byte order mark.
        data = data.removeprefix(BOM_UTF8)
        if msgspec.json.decode(data, type=Stored).format > FORMAT:
            raise _NewerFormatError
        return msgspec.json.decode(data, type=kind)


@dataclass(frozen=True)
class Encrypted:
    """For records in the user's state folder that may quote the project's text."""

    binary: bool = False

    def encode(self, record: object) -> bytes:
        if self.binary:
            return encrypted(msgspec.msgpack.encode(record))
        return encrypted(msgspec.json.encode(record))

    def decode(self, data: bytes, kind: type[Record]) -> Record:
        # Records from before encryption was added are plain, and the folder is the user's own.
        data = decrypted(data) or data
        if self.binary:
            return msgspec.msgpack.decode(data, type=kind)
        return msgspec.json.decode(data, type=kind)


class _Envelope(Stored):
    # The record, encrypted and in base 64. Before encryption was added, the record itself.
    content: Any
    seal: str


@dataclass(frozen=True)
class Signed:
    """Encrypted and signed, for records inside a repository, where a pull could alter them."""

    sign: Callable[[object], str]

    def encode(self, record: object) -> bytes:
        content = b64encode(Encrypted().encode(record)).decode()
        return JSON.encode(_Envelope(content=content, seal=self.sign(content)))

    def decode(self, data: bytes, kind: type[Record]) -> Record:
        envelope = JSON.decode(data, _Envelope)
        if envelope.seal != self.sign(envelope.content):
            raise ValueError("its signature does not match")
        if not isinstance(envelope.content, str):
            return msgspec.convert(envelope.content, kind)
        return msgspec.json.decode(decrypted(b64decode(envelope.content)) or b"", type=kind)


JSON = _Json()


@dataclass(frozen=True)
class RecordFile(Generic[Record]):
    path: Path
    kind: type[Record]
    encoding: Encoding = JSON

    def write(self, record: Record) -> None:
        """Leaves the file untouched if it already has this content."""
        data = self.encoding.encode(record)
        mode = 0o600 if isinstance(self.encoding, Encrypted) else None
        if self.path.is_symlink() or read_if_there(self.path) != data:
            replace_file(self.path, data, mode)

    def read(self) -> Record | None:
        """None if there is no file. Raises `DamagedError`."""
        if self.path.is_symlink():
            raise DamagedError("it is a symbolic link")
        data = read_if_there(self.path)
        if data is None:
            return None
        try:
            return self.encoding.decode(data, self.kind)
        except _NewerFormatError:
            message = f"{self.path} was written by a newer deburr; upgrade to use it"
            raise DeburrError(message) from None
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise DamagedError(str(error)) from error

    def read_or_set_aside(self) -> Record | None:
        """For a record that can be rebuilt. A damaged file is renamed, with a warning."""
        try:
            return self.read()
        except DamagedError as error:
            name = self.path.name
            aside = self.path.with_name(f"{name}.damaged-{secrets.token_hex(4)}")
            # Another process may have renamed it first.
            with suppress(FileNotFoundError):
                self.path.rename(aside)
                _log.warning("%s is damaged (%s); it was set aside as %s", name, error, aside.name)
            return None
