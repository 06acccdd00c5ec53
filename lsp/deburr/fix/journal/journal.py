"""Every write of a run, recorded before it is made, so that it can be taken back.

A step's record is `pending.json` until the checks have passed, then `0001.json` and so on, and
`0001.undone` once it is undone. What a later edit keeps from being rolled back stands as an
untested step, for an undo to try again.
"""

import logging
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from deburr.core.errors import RefusedError
from deburr.fix.diff import differs_in_layout_only
from deburr.fix.journal.file_changes import (
    change_file,
    clean_up,
    file_at,
    missing_folders,
    modes_of,
)
from deburr.fix.journal.reversal import Reversal, reversal_of
from deburr.fix.journal.steps import FileWrite, JournalStep, Texts, load_step, save_step, step_files
from deburr.fix.journal.undo import Undo
from deburr.system.git import checked_out
from deburr.system.records import DamagedError
from deburr.system.run_folder import RunFolder, new_run_id, workspace_runs
from deburr.system.storage import read_if_there
from deburr.workspace.listing import list_repository
from deburr.workspace.unsaved import unsaved_files

_log = logging.getLogger(__name__)


class Journal:
    """Its user holds the run lock."""

    def __init__(self, root: Path, run: str = "") -> None:
        self.run = run or new_run_id()
        self._root = root
        self.folder = RunFolder.in_workspace(root, self.run)
        self._pending = self.folder.path / "pending.json"
        self._undoing = self.folder.path / "undoing"

    @property
    def kept_steps(self) -> list[Path]:
        return step_files(self.folder, ".json")

    def changes(self) -> Iterator[dict[str, Texts]]:
        """What each step that stands did to its files, oldest first."""
        for record in self.kept_steps:
            yield {write.path: write.texts(self.folder) for write in self._writes(record)}

    def last_changes(self) -> dict[str, Texts]:
        writes = self._writes(self.kept_steps[-1])
        return {write.path: write.texts(self.folder) for write in writes}

    def _writes(self, record: Path) -> tuple[FileWrite, ...]:
        return load_step(self.folder, record).writes

    def write(self, changes: Mapping[str, Texts], *, untested: bool) -> None:
        """Makes, changes and deletes files. Then `keep` or `roll_back`."""
        if self._pending.exists():
            raise RefusedError("an earlier fix has still to be taken back")
        self.folder.create_in(self._root)
        writes = tuple(self._record(path, *texts) for path, texts in changes.items())
        step = JournalStep(writes=writes, untested=untested, head=checked_out(self._root))
        save_step(self.folder, self._pending, step)
        for done, (path, texts) in enumerate(changes.items()):
            try:
                change_file(self._root, path, texts)
            except RefusedError:
                # What the other files hold now is none of this run's doing.
                save_step(self.folder, self._pending, replace(step, writes=writes[:done]))
                raise

    def _record(self, path: str, old: bytes | None, new: bytes | None) -> FileWrite:
        file = file_at(self._root, path)
        modes = modes_of(self._root, file) if new is None else ()
        folders = missing_folders(self._root, file)
        return FileWrite(
            path, self.folder.save_blob(old), self.folder.save_blob(new), modes, folders
        )

    def amend(self) -> None:
        """Takes what a formatter has made of the pending step's files as part of the step."""
        step = load_step(self.folder, self._pending)
        save_step(
            self.folder, self._pending, replace(step, writes=tuple(map(self._amended, step.writes)))
        )

    def _amended(self, write: FileWrite) -> FileWrite:
        new, now = write.texts(self.folder)[1], read_if_there(file_at(self._root, write.path))
        # More than a new layout may be the user's save, which no rollback must take.
        if new is None or now is None or not differs_in_layout_only(new, now):
            return write
        return replace(write, new=self.folder.save_blob(now))

    def keep(self) -> None:
        """Refuses if a save has put a file back: the checks saw the step whole, and it is not."""
        step = load_step(self.folder, self._pending)
        switched = step.head != checked_out(self._root)
        for write in step.writes:
            now = reversal_of(self._root, self.folder, write)
            if switched and self._is_of_other_branch(now):
                raise RefusedError("the branch was switched while the fix was being checked")
            if write.old != write.new and now.wanted == now.current and not now.stuck:
                raise RefusedError(f"{write.path} was saved over while its fix was being checked")
        self._commit_pending()

    def _commit_pending(self) -> None:
        last = max((int(record.stem) for record in step_files(self.folder)), default=0)
        self._pending.rename(self.folder.path / f"{last + 1:04}.json")

    def roll_back(self, *, warn: bool = True) -> list[str]:
        """Takes back the pending step. Names each file in which some of it is left."""
        if not self._pending.exists():
            return []
        step = load_step(self.folder, self._pending)
        stuck, failed = [], []
        for write in reversed(step.writes):
            try:
                if not self._revert(write, step.head):
                    stuck.append(write)
            except OSError as error:
                failed.append(self._named(write, f"{error.strerror}; "))
        left = sorted([*failed, *map(self._named, stuck)])
        if left and warn:
            # At once: the run may not live to give its result, and no later one would know.
            _log.warning("left unverified: %s", ", ".join(left))
        if typed_in := unsaved_files(self._root).keys() & {write.path for write in step.writes}:
            message = "an editor's unsaved changes may still hold the edit that was rolled back: %s"
            _log.warning(message, ", ".join(sorted(typed_in)))
        # After a failure the step stays pending, and the next command tries again.
        with suppress(OSError):
            if stuck and not failed:
                save_step(
                    self.folder, self._pending, JournalStep(writes=tuple(stuck), untested=True)
                )
                self._commit_pending()
            elif not failed:
                self._pending.unlink()
        return left

    def _named(self, write: FileWrite, cause: str = "") -> str:
        copy = f"its earlier text is .deburr/runs/{self.run}/{write.old}"
        return f"{write.path} ({cause}{copy if write.old else 'it is new'})"

    def _revert(self, write: FileWrite, head: str) -> bool:
        """A second try follows a save that falls into the first."""
        clean_up(self._root, write.path)
        for _ in range(2):
            reversal = reversal_of(self._root, self.folder, write)
            if head and head != checked_out(self._root) and self._is_of_other_branch(reversal):
                return reversal.wanted == reversal.current and not reversal.stuck
            with suppress(RefusedError):
                reversal.apply(self._root)
                return not reversal.stuck
        return False

    def _is_of_other_branch(self, reversal: Reversal) -> bool:
        """Git carries an edit over whole or not at all. Anything else is that branch's own text."""
        if reversal.write.new is None:
            return reversal.write.path not in list_repository(self._root).tracked
        return reversal.stuck or reversal.current != reversal.write.texts(self.folder)[1]

    def recover(self) -> None:
        """Rolls back the step, or finishes the undo, that a process died in, and says so."""
        try:
            if self._pending.exists():
                left = self.roll_back(warn=False)
                self._say("rolled back an unverified edit", "unverified", left)
            if self._undoing.exists():
                for record in self.kept_steps:
                    for write in self._writes(record):
                        clean_up(self._root, write.path)
                stuck = self.undo(
                    unsaved_files(self._root), load_step(self.folder, self._undoing).spared
                )[1]
                self._say("finished an interrupted undo", "standing", stuck)
        except DamagedError as error:
            for record in filter(Path.exists, (self._pending, self._undoing)):
                record.rename(record.with_suffix(f".damaged-{secrets.token_hex(4)}"))
            _log.warning("%s; it was set aside, and an unverified edit may be left", error)
        if self._pending.exists():
            raise OSError(f"an unverified edit of the run {self.run} could not be rolled back")

    def _say(self, done: str, how: str, stuck: list[str]) -> None:
        left = f"; left {how}: {', '.join(stuck)}" if stuck else ""
        _log.warning("%s of the run %s%s", done, self.run, left)

    def undo(self, unsaved: Mapping[str, object], down_to: int = 0) -> tuple[list[str], list[str]]:
        """Spares the first `down_to` steps. Returns the files that it restored, and those left."""
        later = [folder for folder in workspace_runs(self._root) if folder.id > self.run]
        undo = Undo(self._root, self.folder, later, unsaved)
        steps = {record: load_step(self.folder, record) for record in self.kept_steps[down_to:]}
        save_step(self.folder, self._undoing, JournalStep(writes=(), spared=down_to))
        undo.run(steps)
        self._undoing.unlink()
        return sorted(undo.restored), sorted(undo.left)


def journals(root: Path) -> list[Journal]:
    """Oldest first, and only those that this user's deburr wrote."""
    return [Journal(root, folder.id) for folder in workspace_runs(root)]


def recover(root: Path) -> None:
    """Takes back what a run that died had written and not verified. Needs the run lock."""
    for journal in journals(root):
        journal.recover()
