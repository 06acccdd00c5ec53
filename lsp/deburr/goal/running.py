"""Sets a run up from its record: its place, its means, and what a crash left to be done."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.hooks import Hook
from deburr.core.settings import Settings
from deburr.core.stop import Stop
from deburr.fix.checks import Checks
from deburr.fix.commands import Shell
from deburr.fix.journal import Journal
from deburr.fix.suggestions import suggested_checks
from deburr.goal.ending import ENDINGS, ending_of
from deburr.goal.folders import GoalStore
from deburr.goal.git.worktree import environment_for, worktree
from deburr.goal.goal import Emit, Goal, HookStarted, Notice, Result, Understood
from deburr.goal.hooks import Hooks
from deburr.goal.keeping import make_commits
from deburr.goal.loop import Loop
from deburr.goal.means import Means
from deburr.goal.records import Record
from deburr.goal.tree import DryTree, SavedTree
from deburr.goal.until import Targets
from deburr.goal.watch import Watch
from deburr.goal.words.terms import described, understood_by_model
from deburr.model.client import HOW_TO_SET_UP, Model
from deburr.system.git import GitRepository
from deburr.workspace.disk import Disk
from deburr.workspace.redaction import redacted
from deburr.workspace.unsaved import unsaved_files

# Failures that a cut had hidden would seem new once others are mended.
_COMPARED_OUTPUT = 20_000_000


class _Place(NamedTuple):
    root: Path
    repository: GitRepository | None = None
    environment: dict[str, str] | None = None
    # For a worktree, the user's own workspace.
    origin: Path | None = None


def model_for(goal: Goal) -> Model | None:
    return None if goal.no_model else Model.configured(goal.max_tokens)


def hooks_for(goal: Goal, settings: Settings) -> list[Hook]:
    """A stop hook's objection would widen a goal that is about some named findings."""
    events = ("post-edit", "turn-end") if goal.findings else ("post-edit", "turn-end", "stop")
    hooks = [hook for hook in settings.hooks if hook.event in events and not goal.dry_run]
    return [hook for hook in hooks if not (hook.asks_model and goal.no_model)]


def run_dry(root: Path, record: Record, stop: Stop, emit: Emit) -> Result:
    return _run_at(_Place(root), record, None, Watch(stop, emit, None, record.goal.max_minutes))


def run_recorded(root: Path, record: Record, folder: GoalStore, stop: Stop, emit: Emit) -> Result:
    """For a run in the user's tree, the caller holds the run lock."""
    with folder.live():
        watch = Watch(stop, emit, folder, record.goal.max_minutes)
        record.result = None
        folder.save_record(record)
        try:
            with _place(root, record, folder, watch) as place:
                result = _run_at(place, record, folder, watch)
        except DeburrError:
            if folder.is_empty:
                folder.folder.delete()
            raise
        if record.goal.worktree:
            left = GitRepository(root).text("branch", "--list", folder.branch)
            result = replace(result, run=None, branch=folder.branch if left else None)
        record.result = result
        watch.save()
        folder.save_record(record)
    return result


@contextmanager
def _place(root: Path, record: Record, folder: GoalStore, watch: Watch) -> Iterator[_Place]:
    """As it was after the last turn that the record tells of."""
    goal, tally = record.goal, record.tally
    folder.forget_after(tally)
    if not goal.worktree:
        journal = Journal(root, folder.id)
        if len(journal.standing_steps) > tally.steps:
            journal.undo(unsaved_files(root), down_to=tally.steps)
        tally.steps = len(journal.standing_steps)
        repository = GitRepository(root) if goal.commit else None
        if repository:
            tally.uncommitted += make_commits(repository, folder, watch.emit)
        yield _Place(root, repository)
        return
    origin, tally.steps = GitRepository(root), 0
    top = folder.path / "tree" / origin.top.name
    if origin.text("status", "--porcelain", "--untracked-files=no"):
        watch.emit(Notice("the worktree starts from a commit, without your uncommitted changes"))
    if folder.has_waiting_commits:
        with worktree(origin, top, folder.branch, record.base) as inner:
            tally.uncommitted += make_commits(GitRepository(inner), folder, watch.emit)
    with worktree(origin, top, folder.branch, record.base) as inner:
        yield _Place(inner, GitRepository(inner), environment_for(origin, top), root)


def _run_at(place: _Place, record: Record, folder: GoalStore | None, watch: Watch) -> Result:
    disk = Disk(place.root, record.settings, origin=place.origin)
    model = model_for(record.goal)
    if model:
        model.budget.tokens, model.budget.dollars = watch.meter.tokens, watch.meter.dollars
        watch.model = model
    try:
        if model and record.goal.condition and record.goal.terms is None:
            record.goal = understood_by_model(place.root, record.goal, disk.refresh(), model, watch)
            watch.minutes, model.budget.limit = record.goal.max_minutes, record.goal.max_tokens
    except ENDINGS as error:
        ending = ending_of(error, record.goal)
        return Result(ending.outcome, ending.cause, tokens=watch.tokens())
    if folder:
        folder.save_record(record)
    means = _means(place, record, folder, watch, disk, model)
    _introduce(means)
    result = Loop(means).run()
    result = replace(result, reason=redacted(result.reason))
    if folder and not record.goal.worktree:
        disk.save_cache()
    return result


def _introduce(means: Means) -> None:
    goal, emit = means.goal, means.watch.emit
    if goal.condition:
        emit(Understood(described(goal, (check.command for check in means.checks.selected()))))
    if goal.dry_run and goal.until:
        if not goal.aims and not (goal.terms and goal.terms.judged):
            raise DeburrError("a dry run runs no command, so it can't work until one passes")
        emit(Notice("a dry run runs no command, so the goal's commands are left out"))
    for hook in means.record.settings.hooks:
        if goal.no_model and hook.asks_model and hook.event != "save":
            emit(Notice(f"the {hook.label} is skipped, since the model is turned off"))


def _means(
    place: _Place,
    record: Record,
    folder: GoalStore | None,
    watch: Watch,
    disk: Disk,
    model: Model | None,
) -> Means:
    root, goal, settings = place.root, record.goal, record.settings
    environment = place.environment or {}
    checks = _checks(root, goal, settings, environment)
    shell = Shell(root, settings.check_minutes * 60, environment, max_bytes=_COMPARED_OUTPUT)

    def announce(status: str) -> None:
        watch.emit(HookStarted(status))

    return Means(
        root=root,
        record=record,
        folder=folder,
        watch=watch,
        tree=SavedTree(disk, checks, watch.emit, folder.id) if folder else DryTree(disk),
        checks=checks,
        targets=Targets(shell, () if goal.dry_run else goal.until, watch, watch.emit),
        hooks=Hooks(root, hooks_for(goal, settings), model, watch, announce, environment),
        model=model,
        why_no_model=_why_no_model(root, goal, model),
        unsaved=partial(unsaved_files, root),
        repository=place.repository,
    )


def _checks(root: Path, goal: Goal, settings: Settings, environment: dict[str, str]) -> Checks:
    """A check that is also the goal may fail at the start."""
    checks = Checks.configured(root, settings, goal.checks)
    others = [command for command in checks.commands if command not in goal.until]
    return dataclasses.replace(checks, commands=others, environment=environment)


def _why_no_model(root: Path, goal: Goal, model: Model | None) -> str:
    if model is None:
        return "it was turned off" if goal.no_model else HOW_TO_SET_UP
    options = " ".join(f'--check "{command}"' for command in suggested_checks(root))
    example = f" such as {options}" if options else ""
    return f"its edits need a check{example}, or --allow-untested"
