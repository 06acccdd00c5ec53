"""Every write of a run, recorded before it is made, so that it can be taken back.

A run's folder holds file contents by hash, and one record for each step: `pending.json` until the
checks have passed, then `0001.json` and so on, and `0001.undone` once it is undone. What a later
edit keeps from being rolled back stands as an untested step, for an undo to try again.
"""

import logging
import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from deburr.fixing.hunks import take_back
from deburr.fixing.restoring import delete, modes_of, recreate
from deburr.ledger.storage import Stored, data_folder, load, replace_file, save
from deburr.schema.errors import DeburrError, RefusedError
from deburr.syntax.source import content_hash
from deburr.workspace.user_state import user_folder

_PENDING = "pending.json"
_log = logging.getLogger(__name__)


class _DamagedError(DeburrError):
    """A step's record can't be read."""


class Write(Struct, frozen=True):
    path: str
    old: str
    # None deletes the file, which can be made anew with these modes.
    new: str | None
    modes: tuple[int, ...] = ()


class Step(Stored):
    writes: tuple[Write, ...]
    # A model's edit that no check has run on, or any edit that could not be rolled back.
    untested: bool = False


class Journal:
    """Its user holds the run lock."""

    def __init__(self, root: Path, run: str = "") -> None:
        self.run = run or f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(6)}"
        self._root = root
        self._folder = root / ".deburr/runs" / self.run

    @property
    def standing_steps(self) -> list[Path]:
        steps = (file for file in self._folder.glob("*.json") if file.stem.isdecimal())
        return sorted(steps, key=lambda file: int(file.stem))

    def write(self, changes: Mapping[str, tuple[bytes, bytes | None]], *, untested: bool) -> None:
        """Gives each file its new bytes, or with None deletes it. Then `keep` or `roll_back`."""
        data_folder(self._root, "runs", self.run)
        (user_folder("runs") / self.run).touch()
        writes = tuple(self._record(path, *pair) for path, pair in changes.items())
        save(self._folder / _PENDING, Step(writes=writes, untested=untested))
        for done, (path, (old, new)) in enumerate(changes.items()):
            try:
                self._write(path, old, new)
            except (OSError, RefusedError):
                # What the other files hold now is none of this run's doing.
                save(self._folder / _PENDING, Step(writes=writes[:done], untested=untested))
                raise

    def _write(self, path: str, old: bytes, new: bytes | None) -> None:
        file = self._file(path)
        if not file.stat().st_mode & 0o222:
            raise RefusedError(f"{path} is read-only")
        if file.read_bytes() != old:
            raise RefusedError(f"{path} changed while its fix was being made")
        if new is None:
            delete(self._root, file)
        else:
            replace_file(file, new)

    def keep(self) -> None:
        (self._folder / _PENDING).rename(self._folder / f"{len(self.standing_steps) + 1:04}.json")

    def roll_back(self) -> list[str]:
        """Takes back the pending step. Names each file where a later edit is in the way."""
        pending = self._folder / _PENDING
        if not pending.exists():
            return []
        restored = self._restorations(pending)
        self._restore(restored)
        stuck = tuple(write for write, data in restored.items() if data is None)
        if stuck:
            save(pending, Step(writes=stuck, untested=True))
            self.keep()
        else:
            pending.unlink()
        folder = self._folder.relative_to(self._root).as_posix()
        return [f"{write.path} (its earlier text is {folder}/{write.old})" for write in stuck]

    def recover(self) -> None:
        """Rolls back the step that was pending when the run died, if any, and says so."""
        pending = self._folder / _PENDING
        if not pending.exists():
            return
        try:
            stuck = self.roll_back()
        except _DamagedError as error:
            pending.rename(pending.with_suffix(".damaged"))
            _log.warning("%s; it was set aside, and an unverified edit may be left", error)
        else:
            left = f"; edited since, and left unverified: {', '.join(stuck)}" if stuck else ""
            _log.warning("rolled back an unverified edit of the run %s%s", self.run, left)

    def undo(self, unsaved: Mapping[str, object]) -> tuple[list[str], list[str]]:
        """Returns the files that it restored, and those that stopped it.

        A step is undone whole or not at all: an import must not come back without its function.
        """
        files: set[str] = set()
        for step in reversed(self.standing_steps):
            restored = self._restorations(step)
            stuck = [w.path for w, data in restored.items() if data is None or w.path in unsaved]
            if stuck:
                return sorted(files), stuck
            self._restore(restored)
            step.rename(step.with_suffix(".undone"))
            files.update(write.path for write in restored)
        return sorted(files), []

    def _record(self, path: str, old: bytes, new: bytes | None) -> Write:
        if new is None:
            return Write(path, self._store(old), None, modes_of(self._root, self._file(path)))
        return Write(path, self._store(old), self._store(new))

    def _store(self, data: bytes) -> str:
        name = content_hash(data)
        if not (self._folder / name).exists():
            replace_file(self._folder / name, data)
        return name

    def _file(self, path: str) -> Path:
        file = self._root / path
        if file.resolve() != file or not file.is_relative_to(self._root):
            raise RefusedError(f"scope: {path} leads through a symbolic link")
        return file

    def _restorations(self, record: Path) -> dict[Write, bytes | None]:
        try:
            step = load(record, Step)
        except msgspec.DecodeError as error:
            raise _DamagedError(f"the journal {record} is damaged: {error}") from error
        return {write: self._restoration(write) for write in (step.writes if step else ())}

    def _restoration(self, write: Write) -> bytes | None:
        try:
            old, file = self._stored(write.old), self._file(write.path)
            if write.new is not None:
                return take_back(old, self._stored(write.new), file.read_bytes())
            with suppress(FileNotFoundError):
                return old if file.read_bytes() == old else None
        except (OSError, RefusedError):
            return None
        return old

    def _stored(self, name: str) -> bytes:
        data = (self._folder / name).read_bytes()
        if content_hash(data) != name:
            raise RefusedError(f"the journal's copy {name} is damaged")
        return data

    def _restore(self, restored: Mapping[Write, bytes | None]) -> None:
        for write, data in restored.items():
            if data is None:
                continue
            file = self._file(write.path)
            if write.new is None and not file.exists():
                recreate(self._root, file, data, write.modes)
            elif data != file.read_bytes():
                replace_file(file, data)


def journals(root: Path) -> list[Journal]:
    """Oldest first. A journal that came with the repository has no mark in the user's folder."""
    runs = sorted(folder.name for folder in (root / ".deburr/runs").glob("*"))
    return [Journal(root, run) for run in runs if (user_folder("runs") / run).exists()]


def recover(root: Path) -> None:
    """Takes back what a run that died had written and not verified. Needs the run lock."""
    for journal in journals(root):
        journal.recover()
