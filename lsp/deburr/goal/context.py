"""The objects that the parts of a run share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from deburr.core.finding import Finding
from deburr.fix.attempts import TransientError
from deburr.fix.checks.runner import Checks
from deburr.fix.gates.behaviour import why_unverified
from deburr.fix.proposals import Proposal
from deburr.fix.verification import can_be_verified, rewrites_test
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

    def has_check(self, path: str) -> bool:
        return bool(self.goal.until or self.checks.selected([path]))

    def may_change_behaviour(self, path: str) -> bool:
        """Whether an edit of this file may be kept although deburr itself can't verify it."""
        return self.goal.allow_untested or self.has_check(path)

    def model_may_fix(self, finding: Finding) -> bool:
        if self.model is None:
            return False
        checked = self.has_check(finding.file) or (self.goal.dry_run and rewrites_test(finding))
        return can_be_verified(finding, checked=checked, allow_untested=self.goal.allow_untested)

    def check_verified(self, proposal: Proposal) -> None:
        """Raises if nothing can verify the edit. A later run, with a check, may try again."""
        unchecked = [path for path in proposal.touched if not self.may_change_behaviour(path)]
        if unchecked and (reason := why_unverified(proposal)):
            raise TransientError(f"behaviour: {reason}; and no check covers {unchecked[0]}")
