"""Prepares a run from its record: the working copy, the context, and recovery after a crash."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.hooks import Hook
from deburr.core.settings import Settings
from deburr.core.stop import Stop
from deburr.fix.checks.runner import Checks
from deburr.fix.checks.shell import Shell
from deburr.fix.checks.suggestions import suggested_checks
from deburr.fix.journal.journal import Journal
from deburr.fix.submission import SubmittedEdit
from deburr.goal.context import RunContext
from deburr.goal.git.worktree import environment_for, worktree
from deburr.goal.goal import Emit, Goal, HookStarted, Notice, Result, Understood
from deburr.goal.hooks import Hooks
from deburr.goal.loop import Loop
from deburr.goal.monitor import RunMonitor
from deburr.goal.parsing.terms import describe_goal, parse_with_model
from deburr.goal.records import RunRecord
from deburr.goal.store import GoalStore
from deburr.goal.summary import RUN_ENDING_ERRORS, ending_of
from deburr.goal.tree import DryTree, SavedTree
from deburr.goal.turn_recorder import make_commits
from deburr.goal.until import UntilCommands
from deburr.model.client import HOW_TO_SET_UP, Model
from deburr.system.git import GitRepository
from deburr.workspace.disk import Disk
from deburr.workspace.redaction import redacted
from deburr.workspace.unsaved import unsaved_files

# Large, since failures cut from the output would look new once others are fixed.
_COMPARED_OUTPUT = 20_000_000


class _WorkingCopy(NamedTuple):
    root: Path
    repository: GitRepository | None = None
    environment: dict[str, str] | None = None
    # For a worktree, the user's own workspace.
    origin: Path | None = None


def model_for(goal: Goal) -> Model | None:
    return None if goal.no_model else Model.configured(goal.max_tokens)


def hooks_for(goal: Goal, settings: Settings) -> list[Hook]:
    """A goal for specific findings runs no stop hooks, whose objections would widen it."""
    events = ("post-edit", "turn-end") if goal.findings else ("post-edit", "turn-end", "stop")
    hooks = [hook for hook in settings.hooks if hook.event in events and not goal.dry_run]
    return [hook for hook in hooks if not (hook.asks_model and goal.no_model)]


def run_dry(root: Path, record: RunRecord, stop: Stop, emit: Emit) -> Result:
    return _run_at(
        _WorkingCopy(root), record, None, RunMonitor(stop, emit, None, record.goal.max_minutes)
    )


def run_recorded(
    root: Path,
    record: RunRecord,
    folder: GoalStore,
    stop: Stop,
    emit: Emit,
    edits: Sequence[SubmittedEdit] = (),
) -> Result:
    """For a run in the user's tree, the caller holds the run lock."""
    with _deleted_if_unused(folder), folder.live():
        monitor = RunMonitor(stop, emit, folder, record.goal.max_minutes)
        record.result = None
        folder.save_record(record)
        with _working_copy(root, record, folder, monitor) as copy:
            result = _run_at(copy, record, folder, monitor, edits)
        if record.goal.worktree:
            left = GitRepository(root).text("branch", "--list", folder.branch)
            result = replace(result, run=None, branch=folder.branch if left else None)
        record.result = result
        monitor.save()
        folder.save_record(record)
    return result


@contextmanager
def _deleted_if_unused(folder: GoalStore) -> Iterator[None]:
    """For a run that could not start. Windows deletes the folder only once its lock is free."""
    try:
        yield
    except DeburrError:
        if folder.is_empty and not folder.is_live:
            folder.folder.delete()
        raise


@contextmanager
def _working_copy(
    root: Path, record: RunRecord, folder: GoalStore, monitor: RunMonitor
) -> Iterator[_WorkingCopy]:
    """Yields the working copy, restored to its state after the last recorded turn."""
    goal, loop_state = record.goal, record.loop_state
    folder.forget_after(loop_state)
    if not goal.worktree:
        journal = Journal(root, folder.id)
        if len(journal.kept_steps) > loop_state.steps:
            journal.undo(unsaved_files(root), down_to=loop_state.steps)
        loop_state.steps = len(journal.kept_steps)
        yield _WorkingCopy(root, GitRepository(root) if goal.commit else None)
        return
    origin = GitRepository(root)
    loop_state.steps = 0
    top = folder.path / "tree" / origin.top.name
    if origin.text("status", "--porcelain", "--untracked-files=no"):
        monitor.emit(Notice("the worktree starts from a commit, without your uncommitted changes"))
    if folder.has_waiting_commits:
        with worktree(origin, top, folder.branch, record.base) as inner:
            make_commits(GitRepository(inner), folder, loop_state, monitor.emit)
    with worktree(origin, top, folder.branch, record.base) as inner:
        yield _WorkingCopy(inner, GitRepository(inner), environment_for(origin, top), root)


def _run_at(
    copy: _WorkingCopy,
    record: RunRecord,
    folder: GoalStore | None,
    monitor: RunMonitor,
    edits: Sequence[SubmittedEdit] = (),
) -> Result:
    disk = Disk(copy.root, record.settings, origin=copy.origin)
    model = model_for(record.goal)
    if model:
        model.budget.tokens, model.budget.dollars = monitor.metrics.tokens, monitor.metrics.dollars
        monitor.model = model
    try:
        if model and record.goal.condition and record.goal.terms is None:
            record.goal = parse_with_model(copy.root, record.goal, disk.refresh(), model, monitor)
            monitor.minutes, model.budget.limit = record.goal.max_minutes, record.goal.max_tokens
    except RUN_ENDING_ERRORS as error:
        ending = ending_of(error, record.goal)
        return Result(ending.outcome, ending.cause, tokens=monitor.tokens())
    if folder:
        folder.save_record(record)
    context = _context_for(copy, record, folder, monitor, disk, model)
    _announce_goal(context)
    result = Loop(context).run(edits)
    result = replace(result, reason=redacted(result.reason))
    if folder and not record.goal.worktree:
        disk.save_cache()
    return result


def _announce_goal(context: RunContext) -> None:
    goal, emit = context.goal, context.monitor.emit
    if goal.condition:
        emit(
            Understood(describe_goal(goal, (check.command for check in context.checks.selected())))
        )
    if goal.dry_run and goal.until:
        if not goal.aims and not (goal.terms and goal.terms.judged):
            raise DeburrError("a dry run runs no command, so it can't work until one passes")
        emit(Notice("a dry run runs no command, so the goal's commands are left out"))
    for hook in context.record.settings.hooks:
        if goal.no_model and hook.asks_model and hook.event != "save":
            emit(Notice(f"the {hook.label} is skipped, since the model is turned off"))


def _context_for(
    copy: _WorkingCopy,
    record: RunRecord,
    folder: GoalStore | None,
    monitor: RunMonitor,
    disk: Disk,
    model: Model | None,
) -> RunContext:
    root = copy.root
    goal = record.goal
    settings = record.settings
    environment = copy.environment or {}
    checks = _checks(root, goal, settings, environment)
    shell = Shell(root, settings.check_minutes * 60, environment, max_bytes=_COMPARED_OUTPUT)

    def announce(status: str) -> None:
        monitor.emit(HookStarted(status))

    return RunContext(
        root=root,
        record=record,
        folder=folder,
        monitor=monitor,
        tree=SavedTree(disk, checks, monitor.emit, folder.id) if folder else DryTree(disk),
        checks=checks,
        targets=UntilCommands(shell, () if goal.dry_run else goal.until, monitor, monitor.emit),
        hooks=Hooks(root, hooks_for(goal, settings), model, monitor, announce, environment),
        model=model,
        why_no_model=_why_no_model(root, goal, model),
        unsaved=partial(unsaved_files, root),
        repository=copy.repository,
    )


def _checks(root: Path, goal: Goal, settings: Settings, environment: dict[str, str]) -> Checks:
    """A check that is also an `--until` command is left out, since it may fail at the start."""
    checks = Checks.configured(root, settings, goal.checks)
    others = [command for command in checks.commands if command not in goal.until]
    return dataclasses.replace(checks, commands=others, environment=environment)


def _why_no_model(root: Path, goal: Goal, model: Model | None) -> str:
    if model is None:
        return "it was turned off" if goal.no_model else HOW_TO_SET_UP
    options = " ".join(f'--check "{command}"' for command in suggested_checks(root))
    example = f" such as {options}" if options else ""
    return (
        f"deburr can't verify its edits there, so they need a check{example}, or --allow-untested"
    )
