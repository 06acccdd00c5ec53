"""Undoes a past run, or a part of it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.finding import Finding
from deburr.core.wording import counted
from deburr.fix.journal.journal import Journal, journals, recover
from deburr.goal.edits import joined
from deburr.goal.partial_undo import Part, PartialUndo
from deburr.goal.records import FixRecord
from deburr.goal.store import GoalStore, goal_stores
from deburr.system.locks import BUSY, LOCK_WAIT_SECONDS, run_lock
from deburr.system.run_folder import foreign_runs
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.disk import Disk
from deburr.workspace.unsaved import unsaved_files


class Undone(NamedTuple):
    run: str | None
    restored: list[str]
    # Files with conflicting later or unsaved edits. The steps that touch them are not undone.
    stuck: list[str]
    # How many commits the run made. They stay.
    commits: int = 0
    is_partial: bool = False
    # The findings that the run had fixed, and that are open again.
    reopened: Sequence[Finding] = ()

    def describe(self) -> str:
        if self.run is None:
            return "nothing to undo"
        done = f"restored {counted(len(self.restored), 'file')}"
        if self.stuck:
            text = (
                f"{done}; the rest of the run {self.run} was not undone, "
                f"because of later or unsaved edits in {', '.join(self.stuck)}; "
                "take those back, and undo again"
            )
        elif self.is_partial:
            text = f"undid a part of the run {self.run}, in {', '.join(self.restored)}"
        else:
            text = f"undid the run {self.run}: {done}"
        remain = f"; git still has its {counted(self.commits, 'commit')}, so commit this or reset"
        return text + (remain if self.commits else "")


def undo(root: Path, run: str | None = None, part: Part | None = None) -> Undone:
    """Raises `RefusedError` if there is such a run, and it can't be undone."""
    disk = open_disk(root)
    with run_lock(root, LOCK_WAIT_SECONDS) as locked:
        if not locked:
            raise DeburrError(BUSY)
        recover(root)
        journal = _journal_to_undo(root, run)
        if journal is None:
            return Undone(None, [], [])
        store = next((one for one in goal_stores(root) if one.id == journal.run), None)
        record = store.record() if store else None
        fixes = record.loop_state.fixes if record else []
        if part:
            restored, stuck = _undo_part(disk, journal, part, fixes, store), list[str]()
        else:
            restored, stuck = journal.undo(unsaved_files(root))
        if restored and (part or stuck) and store and (record := store.record()):
            record.loop_state.partly_undone = True
            # The user must still be told which files were restored, and which were not.
            with suppress(OSError):
                store.save_record(record)
    ids = {fix.id for fix in fixes}
    reopened = [one for one in scan(disk).actionable if one.id in ids and one.file in restored]
    commits = len(record.loop_state.commits) if record else 0
    return Undone(journal.run, restored, stuck, commits, bool(part), reopened)


def _journal_to_undo(root: Path, run: str | None) -> Journal | None:
    known = [journal for journal in journals(root) if run in (None, journal.run)]
    if standing := [journal for journal in known if journal.kept_steps]:
        return standing[-1]
    for store in goal_stores(root)[::-1]:
        record = store.record() if run in (None, store.id) else None
        if record and record.result and record.result.branch:
            branch = record.result.branch
            raise RefusedError(f"the run {store.id} changed only the branch {branch}; delete that")
    if foreign := [one for one in foreign_runs(root) if run in (None, one)]:
        raise RefusedError(
            f"the run {foreign[-1]} can't be undone: another user or machine made it, "
            "or its key in the state folder is gone"
        )
    if run is not None and not known:
        raise DeburrError(f"there is no run {run} in this workspace")
    return None


def _undo_part(
    disk: Disk, journal: Journal, part: Part, fixes: Sequence[FixRecord], store: GoalStore | None
) -> list[str]:
    """It is written as one more step of the run, so the rest can still be undone."""
    changes = PartialUndo(disk.root, disk.refresh(), joined(journal.changes()), fixes).changes(part)
    try:
        journal.write(changes, untested=False)
        journal.keep()
    finally:
        journal.roll_back()
    if store and (record := store.record()):
        record.loop_state.steps = len(journal.kept_steps)
        store.save_record(record)
    return sorted(changes)
