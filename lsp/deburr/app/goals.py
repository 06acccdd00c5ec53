"""Runs a goal, and takes one back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from deburr.app.scanning import open_disk, scan
from deburr.fixing.checks import Checks
from deburr.fixing.journal import journals, recover
from deburr.fixing.suggestions import suggested_check
from deburr.goal.goal import AnyEvent, Goal, Outcome, Result
from deburr.goal.loop import Loop, Means
from deburr.goal.tree import DryTree, SavedTree
from deburr.model.client import HOW_TO_SET_UP, Model
from deburr.schema.errors import DeburrError
from deburr.schema.stop import Stop
from deburr.workspace.config import check_detector_names, read_settings
from deburr.workspace.locks import BUSY, WRITER_PATIENCE_SECONDS, run_lock
from deburr.workspace.trust import is_trusted
from deburr.workspace.unsaved import unsaved_files


def untrusted_checks(root: Path) -> tuple[str, ...]:
    checks = read_settings(root).checks
    return () if is_trusted(root, checks) else checks


def untrusted_reason(root: Path, checks: tuple[str, ...]) -> str:
    if is_trusted(root, checks):
        return ""
    listed = ", ".join(f"`{command}`" for command in checks)
    return f"the configured checks are not trusted ({listed}); run `deburr trust`"


def run_goal(root: Path, goal: Goal, stop: Stop, emit: Callable[[AnyEvent], None]) -> Result:
    """The config in force at the start stays in force."""
    check_detector_names(goal.detectors)
    disk = open_disk(root)
    settings = disk.snapshot.settings
    checks = Checks(root, goal.checks or settings.checks, settings.check_minutes)
    model, why_no_model = _model_for(root, goal, checks)

    def run(tree: SavedTree | DryTree) -> Result:
        tested = bool(checks.commands) and not goal.dry_run
        unsaved = partial(unsaved_files, root)
        return Loop(goal, Means(tree, model, why_no_model, tested, unsaved, stop, emit)).run()

    def blocked(reason: str) -> Result:
        remaining = sum(map(goal.covers, scan(disk).findings))
        return Result(Outcome.BLOCKED, reason, remaining=remaining)

    if goal.dry_run:
        return run(DryTree(disk))
    if not goal.checks and (reason := untrusted_reason(root, settings.checks)):
        return blocked(reason)
    with run_lock(root, WRITER_PATIENCE_SECONDS) as locked:
        if not locked:
            return blocked(BUSY)
        recover(root)
        result = run(SavedTree(disk, checks, emit))
    disk.save_cache()
    return result


def _model_for(root: Path, goal: Goal, checks: Checks) -> tuple[Model | None, str]:
    """The model, or why there is none."""
    model = Model.configured(goal.max_tokens)
    if goal.no_model:
        return None, "it was turned off"
    if model is None:
        return None, HOW_TO_SET_UP
    if checks.commands or goal.allow_untested:
        return model, ""
    example = f' such as --check "{command}"' if (command := suggested_check(root)) else ""
    return None, f"its edits need a check{example}, or --allow-untested"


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
