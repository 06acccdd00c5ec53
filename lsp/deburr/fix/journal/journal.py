"""A write-ahead journal: every write of a run is recorded first, so that it can be reverted.

A step's record is `pending.json` until the checks pass, then `0001.json` and so on, and
`0001.undone` after an undo. If a later edit prevents a rollback, the step is kept as untested, so
that an undo can try again.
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
    """The caller must hold the run lock."""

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
        """The texts before and after each kept step, oldest first."""
        for record in self.kept_steps:
            yield {write.path: write.texts(self.folder) for write in self._writes(record)}

    def last_changes(self) -> dict[str, Texts]:
        writes = self._writes(self.kept_steps[-1])
        return {write.path: write.texts(self.folder) for write in writes}

    def _writes(self, record: Path) -> tuple[FileWrite, ...]:
        return load_step(self.folder, record).writes

    def write(self, changes: Mapping[str, Texts], *, untested: bool) -> None:
        """Creates, changes and deletes files as a pending step.

        Follow it with `keep` or `roll_back`.
        """
        if self._pending.exists():
            raise RefusedError("an earlier fix has not been rolled back yet")
        self.folder.create_in(self._root)
        writes = tuple(self._record(path, *texts) for path, texts in changes.items())
        step = JournalStep(writes=writes, untested=untested, head=checked_out(self._root))
        save_step(self.folder, self._pending, step)
        for done, (path, texts) in enumerate(changes.items()):
            try:
                change_file(self._root, path, texts)
            except RefusedError:
                # The remaining files were not written, so a rollback must not touch them.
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
        """Adds the formatter's changes to the pending step."""
        step = load_step(self.folder, self._pending)
        save_step(
            self.folder, self._pending, replace(step, writes=tuple(map(self._amended, step.writes)))
        )

    def _amended(self, write: FileWrite) -> FileWrite:
        new = write.texts(self.folder)[1]
        now = read_if_there(file_at(self._root, write.path))
        # A change beyond formatting may be the user's save, which a rollback must keep.
        if new is None or now is None or not differs_in_layout_only(new, now):
            return write
        return replace(write, new=self.folder.save_blob(now))

    def keep(self) -> None:
        """Makes the pending step permanent.

        Refuses if a save or a checkout has reverted part of it.
        """
        step = load_step(self.folder, self._pending)
        switched = step.head != checked_out(self._root)
        for write in step.writes:
            now = reversal_of(self._root, self.folder, write)
            if switched and self._is_of_other_branch(now):
                raise RefusedError("the branch was switched while the fix was being checked")
            if write.old != write.new and now.wanted == now.current and not now.has_conflict:
                raise RefusedError(f"{write.path} was saved over while its fix was being checked")
        self._commit_pending()

    def _commit_pending(self) -> None:
        last = max((int(record.stem) for record in step_files(self.folder)), default=0)
        self._pending.rename(self.folder.path / f"{last + 1:04}.json")

    def roll_back(self, *, warn: bool = True) -> list[str]:
        """Reverts the pending step.

        Returns a description of each file that could not be fully reverted.
        """
        if not self._pending.exists():
            return []
        step = load_step(self.folder, self._pending)
        stuck = []
        failed = []
        for write in reversed(step.writes):
            try:
                if not self._revert(write, step.head):
                    stuck.append(write)
            except OSError as error:
                failed.append(self._named(write, f"{error.strerror}; "))
        left = sorted([*failed, *map(self._named, stuck)])
        if left and warn:
            # Warn now: the run may die before it reports its result.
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
        """Returns whether the write was fully reverted. Tries twice, in case a save interferes."""
        clean_up(self._root, write.path)
        for _ in range(2):
            reversal = reversal_of(self._root, self.folder, write)
            if head and head != checked_out(self._root) and self._is_of_other_branch(reversal):
                return reversal.wanted == reversal.current and not reversal.has_conflict
            with suppress(RefusedError):
                reversal.apply(self._root)
                return not reversal.has_conflict
        return False

    def _is_of_other_branch(self, reversal: Reversal) -> bool:
        """After a checkout: whether the file is the other branch's, without our edit."""
        if reversal.write.new is None:
            return reversal.write.path not in list_repository(self._root).tracked
        return reversal.has_conflict or reversal.current != reversal.write.texts(self.folder)[1]

    def recover(self) -> None:
        """Rolls back the step, or finishes the undo, that a crashed process left behind."""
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
                self._say("finished an interrupted undo", "in place", stuck)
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
        """Undoes all but the first `down_to` steps. Returns the restored files and the others."""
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
    """Rolls back the unverified edits of crashed runs. The caller must hold the run lock."""
    for journal in journals(root):
        journal.recover()
