"""Undoes a past run."""

from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.fix.journal.journal import journals, recover
from deburr.system.locks import BUSY, LOCK_WAIT_SECONDS, run_lock
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.unsaved import unsaved_files


class Undone(NamedTuple):
    run: str | None
    restored: list[str]
    # Files with conflicting later or unsaved edits. The steps that touch them are not undone.
    stuck: list[str]

    def describe(self) -> str:
        if self.run is None:
            return "nothing to undo"
        done = f"restored {counted(len(self.restored), 'file')}"
        if not self.stuck:
            return f"undid the run {self.run}: {done}"
        return (
            f"{done}; the rest of the run {self.run} was not undone, "
            f"because of later or unsaved edits in {', '.join(self.stuck)}"
        )


def undo(root: Path, run: str | None = None) -> Undone:
    disk = open_disk(root)
    with run_lock(root, LOCK_WAIT_SECONDS) as locked:
        if not locked:
            raise DeburrError(BUSY)
        recover(root)
        known = [journal for journal in journals(root) if run in (None, journal.run)]
        if run is not None and not known:
            raise DeburrError(f"there is no run {run} in this workspace")
        standing = [journal for journal in known if journal.kept_steps]
        if not standing:
            return Undone(None, [], [])
        undone = Undone(standing[-1].run, *standing[-1].undo(unsaved_files(root)))
    scan(disk)
    return undone
