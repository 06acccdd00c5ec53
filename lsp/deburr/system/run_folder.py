"""The folder of one run, which holds its journal and its goal's records.

Each run has a signing key in the user's state folder. A run without a key came with the
repository and is ignored. A record that was altered, for example by a pull, fails its signature.
"""

import hmac
import os
import secrets
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from deburr.core.errors import RefusedError
from deburr.core.source import content_hash
from deburr.system.storage import data_folder, read_if_there, replace_file, user_folder


def new_run_id() -> str:
    """Ids sort by starting time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(6)}"


def workspace_runs(root: Path) -> list["RunFolder"]:
    """The runs that this user's deburr has made in the workspace, oldest first."""
    folders = (RunFolder(path) for path in sorted((root / ".deburr/runs").glob("*")))
    return [folder for folder in folders if folder.is_authentic]


def foreign_runs(root: Path) -> list[str]:
    """The ids of the runs that have edits in place, and no key of this user's."""
    folders = (RunFolder(path) for path in sorted((root / ".deburr/runs").glob("*")))
    return [one.id for one in folders if not one.is_authentic and any(one.path.glob("[0-9]*.json"))]


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self._key_file = user_folder("runs") / self.id

    @staticmethod
    def in_workspace(root: Path, run: str) -> "RunFolder":
        return RunFolder(root / ".deburr/runs" / run)

    @property
    def is_authentic(self) -> bool:
        return self._key_file.exists() and self.path.resolve() == self.path

    def create_in(self, root: Path) -> None:
        # Its copies of source files may hold secrets.
        data_folder(root, "runs", self.id).chmod(0o700)
        if not self._key_file.exists():
            replace_file(self._key_file, secrets.token_bytes(32), 0o600)

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._key_file.unlink(missing_ok=True)

    def sign(self, content: object) -> str:
        key = read_if_there(self._key_file) or b""
        return hmac.digest(key, msgspec.json.encode(content), "sha256").hex()

    def sync(self) -> None:
        """Makes the folder's new entries survive a power cut."""
        # Windows can't open a folder.
        with suppress(PermissionError):
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def save_blob(self, data: bytes | None) -> str | None:
        """Stores a file's content under its hash, and returns the hash. None means no file."""
        if data is None:
            return None
        name = content_hash(data)
        if not (self.path / name).exists():
            replace_file(self.path / name, data, 0o600)
        return name

    def read_blob(self, name: str | None) -> bytes | None:
        if name is None:
            return None
        data = read_if_there(self.path / name)
        if data is None or content_hash(data) != name:
            raise RefusedError(f"the journal's copy {name} is damaged")
        return data
