"""Lists, shows and cancels a workspace's past and current runs."""

import textwrap
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.wording import counted
from deburr.fix.journal.journal import Journal, journals
from deburr.goal.edits import Changes, joined, shown_diff
from deburr.goal.goal import Goal, Result
from deburr.goal.parsing.terms import end_states
from deburr.goal.records import RunRecord
from deburr.goal.store import GoalStore, goal_stores
from deburr.workspace.redaction import redacted

RUNNING, CRASHED = "running", "crashed"
_POLL_SECONDS = 0.05
_LONGEST_CONDITION = 80


class RunSummary(Struct, frozen=True, kw_only=True):
    id: str
    started: str
    condition: str
    # `RUNNING`, `CRASHED` or the outcome. It is "done" for a change that was not a goal.
    state: str
    # While it runs, the last refusal or verdict.
    reason: str = ""
    turns: int = 0
    seconds: float = 0
    tokens: int = 0
    # A fix may resolve several findings.
    fixes: int = 0
    resolved: int = 0
    remaining: int = 0
    files: tuple[str, ...] = ()
    branch: str | None = None
    undoable: bool = False
    undone: bool = False
    partly_undone: bool = False

    def describe(self) -> str:
        started = datetime.fromisoformat(self.started).astimezone()
        condition = textwrap.shorten(self.condition, _LONGEST_CONDITION, placeholder="…")
        files = counted(len(self.files), "file")
        return f"the run of {started:%Y-%m-%d %H:%M} ({condition}; {files})"


class Undoable(NamedTuple):
    run: RunSummary
    # No run came after it, not even one that changed nothing or is undone.
    is_last: bool


def last_undoable(root: Path) -> Undoable | None:
    runs = past_runs(root)
    return next((Undoable(run, run is runs[0]) for run in runs if run.undoable), None)


def past_runs(root: Path) -> list[RunSummary]:
    """Newest first."""
    runs = {
        folder.id: _recorded(root, folder, record)
        for folder in goal_stores(root)
        if (record := folder.record())
    }
    for journal in journals(root):
        if journal.run not in runs and journal.kept_steps:
            runs[journal.run] = _journalled(journal)
    return [runs[run] for run in sorted(runs, reverse=True)]


def _recorded(root: Path, folder: GoalStore, record: RunRecord) -> RunSummary:
    metrics = folder.metrics()
    result = record.result
    counts = result or metrics
    undoable = bool(Journal(root, folder.id).kept_steps)
    return RunSummary(
        id=folder.id,
        started=record.started,
        condition=redacted(_condition(record.goal)),
        state=result.outcome.value if result else RUNNING if folder.is_live else CRASHED,
        reason=counts.reason,
        turns=result.turns if result else metrics.turn,
        seconds=metrics.seconds,
        tokens=counts.tokens,
        fixes=len(record.loop_state.fixes),
        resolved=counts.resolved,
        remaining=counts.remaining,
        files=tuple(sorted(record.loop_state.files)),
        branch=result.branch if result else folder.branch if record.goal.worktree else None,
        undoable=undoable,
        undone=bool(record.loop_state.files) and not (undoable or record.goal.worktree),
        partly_undone=undoable and record.loop_state.partly_undone,
    )


def _condition(goal: Goal) -> str:
    return goal.condition or " and ".join(end for end, _ in end_states(goal))


def _journalled(journal: Journal) -> RunSummary:
    """A run that has a journal and no goal record, such as a file removal."""
    started = datetime.strptime(journal.run[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    return RunSummary(
        id=journal.run,
        started=started.isoformat(),
        condition="one change",
        state="done",
        files=tuple(sorted(_changes(journal))),
        undoable=True,
    )


def _changes(journal: Journal) -> Changes:
    with suppress(DeburrError, RefusedError):
        return joined(journal.changes())
    return {}


def record_of(root: Path, run: str) -> RunRecord | None:
    return next((folder.record() for folder in goal_stores(root) if folder.id == run), None)


def run_with_result(root: Path, result: Result) -> str | None:
    """The latest run, if this is its result. One that wrote nothing is not named by its result."""
    stores = goal_stores(root)
    record = stores[-1].record() if stores else None
    return stores[-1].id if record and record.result == result else None


def run_changes(root: Path, run: str) -> Changes:
    """Each file's bytes before and after the run, for the steps that are not undone."""
    return next((_changes(journal) for journal in journals(root) if journal.run == run), {})


def run_diff(root: Path, run: str) -> str:
    """The diff of the run's kept steps.

    If it is undone or on a branch, the diffs that it recorded.
    """
    if changes := run_changes(root, run):
        return shown_diff(changes)
    folders = (folder for folder in goal_stores(root) if folder.id == run)
    return redacted("".join(kept.diff for folder in folders for kept in folder.diffs()))


def cancel_runs(root: Path, wait_seconds: float = 0) -> list[str]:
    """Asks every running goal to stop, and waits up to `patience` seconds. Returns their ids."""
    live = [folder for folder in goal_stores(root) if folder.is_live]
    for folder in live:
        folder.cancel()
    deadline = time.monotonic() + wait_seconds
    while time.monotonic() < deadline and any(folder.is_live for folder in live):
        time.sleep(_POLL_SECONDS)
    return [folder.id for folder in live]
