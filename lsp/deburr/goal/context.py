"""The objects that the parts of a run share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from deburr.fix.checks.runner import Checks
from deburr.goal.goal import Goal
from deburr.goal.hooks import Hooks
from deburr.goal.monitor import RunMonitor
from deburr.goal.records import LoopState, RunRecord
from deburr.goal.store import GoalStore
from deburr.goal.tree import DryTree, SavedTree
from deburr.goal.until import UntilCommands
from deburr.model.client import Model
from deburr.system.git import GitRepository


@dataclass(frozen=True)
class RunContext:
    root: Path
    record: RunRecord
    # A dry run has none.
    folder: GoalStore | None
    monitor: RunMonitor
    tree: SavedTree | DryTree
    checks: Checks
    targets: UntilCommands
    hooks: Hooks
    model: Model | None
    # Why the model can't edit, or can't edit everywhere.
    why_no_model: str
    # The words of each file that has unsaved changes, as they are now.
    unsaved: Callable[[], dict[str, frozenset[str]]]
    # Only with `--commit` or `--worktree`.
    repository: GitRepository | None

    @property
    def goal(self) -> Goal:
        return self.record.goal

    @property
    def loop_state(self) -> LoopState:
        return self.record.loop_state

    def model_may_edit(self, path: str) -> bool:
        has_check = bool(self.goal.until or self.checks.selected([path]))
        return self.model is not None and (self.goal.allow_untested or has_check)
