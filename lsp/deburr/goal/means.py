"""What a run has to work with."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from deburr.fix.checks import Checks
from deburr.goal.folders import GoalStore
from deburr.goal.goal import Goal
from deburr.goal.hooks import Hooks
from deburr.goal.records import Record, Tally
from deburr.goal.tree import DryTree, SavedTree
from deburr.goal.until import Targets
from deburr.goal.watch import Watch
from deburr.model.client import Model
from deburr.system.git import GitRepository


@dataclass(frozen=True)
class Means:
    root: Path
    record: Record
    # A dry run has none.
    folder: GoalStore | None
    watch: Watch
    tree: SavedTree | DryTree
    checks: Checks
    targets: Targets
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
    def tally(self) -> Tally:
        return self.record.tally

    def model_may_edit(self, path: str) -> bool:
        has_check = bool(self.goal.until or self.checks.selected([path]))
        return self.model is not None and (self.goal.allow_untested or has_check)
