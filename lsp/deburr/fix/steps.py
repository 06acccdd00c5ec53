"""A run's folder: file contents by hash, and one record for each step.

The user's state folder has a secret for each run, which seals its records. So a journal that came
with a repository is not believed, and neither is one that a pull has altered.
"""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.source import content_hash
from deburr.system.storage import Stored, data_folder, load, read_if_there, replace_file, save
from deburr.system.user_state import user_folder

# A file's bytes before and after. None is no file.
Texts = tuple[bytes | None, bytes | None]


class DamagedError(DeburrError):
    """A step's record can't be read."""


class Write(Struct, frozen=True):
    path: str
    # The hashes of the texts. None is no file.
    old: str | None
    new: str | None
    # With these a deleted file is made anew.
    modes: tuple[int, ...] = ()
    # How many folders were made for a new file.
    folders: int = 0


class Step(Stored):
    writes: tuple[Write, ...]
    # A model's edit that no check has run on, or any edit that could not be rolled back.
    untested: bool = False
    # What git had checked out.
    head: str = ""
    # In the record of an undo that is under way: how many steps it is to leave.
    spared: int = 0
    seal: str = ""


def seal(run: str, content: object) -> str:
    """Only this user can make it. A run of an earlier version has an empty mark, and no seals."""
    secret = read_if_there(user_folder("runs") / run)
    return hmac.digest(secret, msgspec.json.encode(content), "sha256").hex() if secret else ""


class RunFolder:
    def __init__(self, root: Path, run: str) -> None:
        self._root, self._run = root, run
        self.path = root / ".deburr/runs" / run
        self._mark = user_folder("runs") / run

    @property
    def is_believed(self) -> bool:
        return self._mark.exists() and self.path.resolve() == self.path

    def make(self) -> None:
        # The copies of files in it may hold secrets.
        data_folder(self._root, "runs", self._run).chmod(0o700)
        if not self._mark.exists():
            replace_file(self._mark, secrets.token_bytes(32), 0o600)

    def numbered(self, suffix: str = ".*") -> list[Path]:
        records = (file for file in self.path.glob(f"[0-9]*{suffix}") if file.suffix)
        return sorted((f for f in records if f.stem.isdecimal()), key=lambda file: int(file.stem))

    def save(self, record: Path, step: Step) -> None:
        save(record, replace(step, seal=self._seal(step)))
        # After a power cut, no source file may be new without its record. Windows opens no folder.
        with suppress(PermissionError):
            folder = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def load(self, record: Path) -> Step:
        try:
            step = load(record, Step)
        except msgspec.DecodeError as error:
            raise DamagedError(f"the journal {record} is damaged: {error}") from error
        if step is None or step.seal != self._seal(step):
            raise DamagedError(f"the journal {record} is not as deburr wrote it")
        return step

    def _seal(self, step: Step) -> str:
        return seal(self._run, [step.writes, step.spared])

    def store(self, data: bytes | None) -> str | None:
        if data is None:
            return None
        name = content_hash(data)
        if not (self.path / name).exists():
            replace_file(self.path / name, data, 0o600)
        return name

    def texts(self, write: Write) -> Texts:
        return self._stored(write.old), self._stored(write.new)

    def _stored(self, name: str | None) -> bytes | None:
        if name is None:
            return None
        file = self.path / name
        data = file.read_bytes() if file.is_file() else None
        if data is None or content_hash(data) != name:
            raise RefusedError(f"the journal's copy {name} is damaged")
        return data
