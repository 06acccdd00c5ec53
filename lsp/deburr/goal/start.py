"""Runs a goal, says beforehand what it would need, and takes one back."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError
from deburr.core.stop import Stop
from deburr.fix.checks import Checks
from deburr.fix.journal import journals, recover
from deburr.fix.suggestions import suggested_checks
from deburr.goal.folders import GoalStore
from deburr.goal.goal import Emit, Goal, Notice, Outcome, Result
from deburr.goal.records import Record
from deburr.goal.resuming import find_run, resumed
from deburr.goal.running import hooks_for, model_for, run_dry, run_recorded
from deburr.goal.words.terms import (
    EXAMPLE,
    idle_protections,
    understood_literally,
    with_protections_placed,
)
from deburr.model.client import HOW_TO_SET_UP
from deburr.system.git import GitRepository
from deburr.system.locks import BUSY, WRITER_PATIENCE_SECONDS, run_lock
from deburr.tracking.scan import open_disk, scan
from deburr.workspace import trust
from deburr.workspace.config import check_detector_names, globs, read_settings
from deburr.workspace.unsaved import unsaved_files


class Needs(NamedTuple):
    """What a goal would do beyond mechanical fixes."""

    model: bool
    commands: list[str]
    untrusted: list[trust.Runnable]
    # The model would make no edit, for want of a check.
    untested: bool
    suggested_checks: list[str]


def needs(root: Path, goal: Goal) -> Needs:
    """It runs nothing, and calls nothing. Words that need a model may hold further commands."""
    record = _record_for(root, goal)[0]
    goal, settings = record.goal, record.settings
    runnables, has_model = _runnables(record), model_for(goal) is not None
    tested = bool(goal.until or Checks.configured(root, settings, goal.checks).selected())
    untested = has_model and not tested and not goal.allow_untested
    by_model = {hook.prompt for hook in settings.hooks}
    commands = [*goal.checks, *goal.until, *(r.text for r in runnables if r.text not in by_model)]
    return Needs(
        model=has_model and (not untested or bool(_needs_model(record))),
        commands=[] if goal.dry_run else commands,
        untrusted=trust.untrusted(root, runnables),
        untested=untested,
        suggested_checks=suggested_checks(root) if untested else [],
    )


def run_goal(root: Path, goal: Goal, stop: Stop, emit: Emit) -> Result:
    """It keeps to the goal's bounds, time included. The config at the start stays in force."""
    record, folder = _record_for(root, goal)
    goal = record.goal

    def blocked(reason: str) -> Result:
        left = () if goal.worktree else scan(open_disk(root)).findings
        return Result(Outcome.BLOCKED, reason, remaining=sum(map(goal.covers, left)))

    if reason := trust.why_untrusted(root, _runnables(record)):
        return blocked(reason)
    if (reason := _needs_model(record)) and model_for(goal) is None:
        return blocked(f"{reason} ({'it was turned off' if goal.no_model else HOW_TO_SET_UP})")
    for glob in idle_protections(root, goal):
        emit(Notice(f"--protect {glob} matches nothing in the workspace"))
    if goal.dry_run:
        return run_dry(root, record, stop, emit)
    if goal.worktree:
        record.base = record.base or GitRepository(root).text("rev-parse", "HEAD")
        folder = folder or GoalStore.create(root, worktree=True)
        return run_recorded(root, record, folder, stop, emit)
    if goal.commit:
        GitRepository(root).check_settled()
    with run_lock(root, WRITER_PATIENCE_SECONDS) as locked:
        if not locked:
            return blocked(BUSY)
        recover(root)
        folder = folder or GoalStore.create(root, worktree=False)
        return run_recorded(root, record, folder, stop, emit)


def _record_for(root: Path, goal: Goal) -> tuple[Record, GoalStore | None]:
    if goal.resume:
        folder = find_run(root, goal.resume)
        return resumed(folder, goal), folder
    if goal.dry_run and (goal.commit or goal.worktree):
        raise DeburrError("a dry run writes nothing, so it takes neither --commit nor --worktree")
    settings = read_settings(root)
    names = [*goal.detectors, *(name for hook in settings.hooks for name in hook.detectors)]
    check_detector_names(name for name in names if name.partition(":")[0] not in settings.linters)
    globs([*goal.protect, *(glob for hook in settings.hooks for glob in hook.paths)])
    goal = understood_literally(root, with_protections_placed(root, goal), settings.linters)
    started = datetime.now(UTC).isoformat(timespec="seconds")
    return Record(goal=goal, settings=settings, started=started), None


def _runnables(record: Record) -> list[trust.Runnable]:
    """What the goal would run of the config."""
    goal, settings = record.goal, record.settings
    if goal.dry_run:
        return []
    checks = [] if goal.checks else trust.configured(settings, "check")
    hooks = map(trust.of_hook, hooks_for(goal, settings))
    return [*checks, *trust.configured(settings, "formatter", "linter"), *hooks]


def _needs_model(record: Record) -> str:
    """Why the goal can't do without one, or ""."""
    goal = record.goal
    if goal.condition and (goal.terms is None or goal.terms.judged):
        return f'use options or plainer words, such as "{EXAMPLE}": these need a model'
    for hook in hooks_for(goal, record.settings):
        if hook.asks_model:
            return f"the {hook.label} needs a model, or --no-model to skip it"
    return ""


class Undone(NamedTuple):
    run: str | None
    restored: list[str]
    # Files with later or unsaved edits in the way. The steps that touch them still stand.
    stuck: list[str]

    def describe(self) -> str:
        if self.run is None:
            return "nothing to undo"
        done = f"restored {len(self.restored)} file{'s' * (len(self.restored) != 1)}"
        if not self.stuck:
            return f"undid the run {self.run}: {done}"
        return (
            f"{done}; the rest of the run {self.run} stands, because of later or unsaved edits "
            f"in {', '.join(self.stuck)}"
        )


def undo(root: Path, run: str | None = None) -> Undone:
    disk = open_disk(root)
    with run_lock(root, WRITER_PATIENCE_SECONDS) as locked:
        if not locked:
            raise DeburrError(BUSY)
        recover(root)
        known = [journal for journal in journals(root) if run in (None, journal.run)]
        if run is not None and not known:
            raise DeburrError(f"there is no run {run} in this workspace")
        standing = [journal for journal in known if journal.standing_steps]
        if not standing:
            return Undone(None, [], [])
        undone = Undone(standing[-1].run, *standing[-1].undo(unsaved_files(root)))
    scan(disk)
    return undone
