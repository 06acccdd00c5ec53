"""Starts a goal, or reports what it would need."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError
from deburr.core.stop import Stop
from deburr.fix.checks.runner import Checks
from deburr.fix.checks.suggestions import suggested_checks
from deburr.fix.journal.journal import recover
from deburr.fix.submission import SubmittedEdit
from deburr.goal.goal import Emit, Goal, Notice, Outcome, Result
from deburr.goal.parsing.terms import (
    EXAMPLE,
    parse_condition,
    unmatched_protections,
    with_resolved_protections,
)
from deburr.goal.records import RunRecord
from deburr.goal.resume import find_run, resumed
from deburr.goal.setup import hooks_for, model_for, run_dry, run_recorded
from deburr.goal.store import GoalStore
from deburr.model.client import HOW_TO_SET_UP
from deburr.system.git import GitRepository
from deburr.system.locks import BUSY, LOCK_WAIT_SECONDS, run_lock
from deburr.tracking.scan import open_disk, scan
from deburr.workspace import trust
from deburr.workspace.config import check_detector_names, globs, read_settings


class Requirements(NamedTuple):
    """What a goal would do beyond mechanical fixes."""

    model: bool
    commands: list[str]
    untrusted: list[trust.Runnable]
    # There is no check, so the model would make only the refactorings that deburr can verify.
    untested: bool
    # For a goal that has no check.
    suggested_checks: list[str]


def requirements(root: Path, goal: Goal) -> Requirements:
    """Runs no command and calls no model, so it misses commands that only the model can parse."""
    record = _record_for(root, goal)[0]
    goal, settings = record.goal, record.settings
    runnables = _runnables(record)
    has_model = model_for(goal) is not None
    tested = bool(goal.until or Checks.configured(root, settings, goal.checks).selected())
    untested = has_model and not tested and not goal.allow_untested
    by_model = {hook.prompt for hook in settings.hooks}
    commands = [*goal.checks, *goal.until, *(r.text for r in runnables if r.text not in by_model)]
    return Requirements(
        model=has_model,
        commands=[] if goal.dry_run else commands,
        untrusted=trust.untrusted(root, runnables),
        untested=untested,
        suggested_checks=[] if tested or goal.dry_run else suggested_checks(root),
    )


def run_goal(
    root: Path, goal: Goal, stop: Stop, emit: Emit, edits: Sequence[SubmittedEdit] = ()
) -> Result:
    """Runs the goal within its limits. Config changes during the run have no effect.

    `edits` are an agent's fix of the goal's findings, for a run in the user's own tree.
    """
    record, folder = _record_for(root, goal)
    goal = record.goal

    def blocked(reason: str) -> Result:
        left = () if goal.worktree else scan(open_disk(root)).findings
        return Result(Outcome.BLOCKED, reason, remaining=sum(map(goal.covers, left)))

    if reason := trust.why_untrusted(root, _runnables(record)):
        return blocked(reason)
    if (reason := _needs_model(record)) and model_for(goal) is None:
        return blocked(f"{reason} ({'it was turned off' if goal.no_model else HOW_TO_SET_UP})")
    for glob in unmatched_protections(root, goal):
        emit(Notice(f"--protect {glob} matches nothing in the workspace"))
    if goal.dry_run:
        return run_dry(root, record, stop, emit)
    if goal.worktree:
        record.base = record.base or GitRepository(root).text("rev-parse", "HEAD")
        folder = folder or GoalStore.create(root, worktree=True)
        return run_recorded(root, record, folder, stop, emit)
    if goal.commit:
        GitRepository(root).check_settled()
    with run_lock(root, LOCK_WAIT_SECONDS) as locked:
        if not locked:
            return blocked(BUSY)
        recover(root)
        folder = folder or GoalStore.create(root, worktree=False)
        return run_recorded(root, record, folder, stop, emit, edits)


def _record_for(root: Path, goal: Goal) -> tuple[RunRecord, GoalStore | None]:
    if goal.resume:
        folder = find_run(root, goal.resume)
        return resumed(folder, goal), folder
    if goal.dry_run and (goal.commit or goal.worktree):
        raise DeburrError("a dry run writes nothing, so it takes neither --commit nor --worktree")
    settings = read_settings(root)
    names = [*goal.detectors, *(name for hook in settings.hooks for name in hook.detectors)]
    check_detector_names(name for name in names if name.partition(":")[0] not in settings.linters)
    globs([*goal.protect, *(glob for hook in settings.hooks for glob in hook.paths)])
    goal = parse_condition(root, with_resolved_protections(root, goal), settings.linters)
    started = datetime.now(UTC).isoformat(timespec="seconds")
    return RunRecord(goal=goal, settings=settings, started=started), None


def _runnables(record: RunRecord) -> list[trust.Runnable]:
    """The configured commands and prompts that the goal would run."""
    goal, settings = record.goal, record.settings
    if goal.dry_run:
        return []
    checks = [] if goal.checks else trust.configured(settings, "check")
    hooks = map(trust.of_hook, hooks_for(goal, settings))
    return [*checks, *trust.configured(settings, "formatter", "linter"), *hooks]


def _needs_model(record: RunRecord) -> str:
    """Why the goal needs a model, or ""."""
    goal = record.goal
    if goal.condition and (goal.terms is None or goal.terms.judged):
        return f'use options or simpler words, such as "{EXAMPLE}": this condition needs a model'
    for hook in hooks_for(goal, record.settings):
        if hook.asks_model:
            return f"the {hook.label} needs a model, or --no-model to skip it"
    return ""
