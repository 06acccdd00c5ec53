"""A run's latest scan, and which of its findings can be fixed."""

import time
from collections.abc import Callable, Sequence
from functools import cache

from deburr.core.finding import Finding, Status
from deburr.fix.driver import find_again
from deburr.fix.gates.scope import protected_globs
from deburr.fix.missing_imports import has_known_import
from deburr.fix.obstacles import Obstacles
from deburr.goal.backlog import Backlog, sort_backlog
from deburr.goal.context import RunContext
from deburr.goal.edits import state_of
from deburr.ledger.score import score_of
from deburr.linters.runner import run_linters
from deburr.workspace.redaction import redacted

# The ledger is saved at most this often, since saving it would dominate a short turn.
_STORE_SECONDS = 5


class ScanState:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._goal = context.goal
        self._loop_state = context.loop_state
        self.report = context.tree.scan({})
        self._stored_at = time.monotonic()
        self.protected = protected_globs(self.report.snapshot, self._goal.protect)
        if self._loop_state.size is None:
            self._loop_state.size = self.report.snapshot.live_lines()
        if self._loop_state.score_before is None:
            self._loop_state.score_before = self.report.score.lenient
        self._update()

    def rescan(self, *, store: bool = False) -> None:
        blocked = self._loop_state.attempts.blocked(self.report.actionable)
        store |= time.monotonic() > self._stored_at + _STORE_SECONDS
        reasons = {finding: redacted(reason) for finding, reason in blocked.items()}
        self.report = self._context.tree.scan(reasons, store=store)
        if store:
            self._stored_at = time.monotonic()
        self._update()

    def run_linters(self) -> None:
        if self.snapshot.settings.linters and not self._goal.dry_run and self._goal.aims:
            run_linters(self._context.root, self.snapshot, self._context.monitor, changed_only=True)
            self.rescan()

    @property
    def linter_problem(self) -> str:
        """The failure of a linter that the goal depends on, or ""."""
        asked = [aim.detectors or self._goal.detectors for aim in self._goal.aims]
        for name, problem in self.snapshot.lint.problems.items():
            wanted = any(not some or name in {d.partition(":")[0] for d in some} for some in asked)
            if wanted and not self._goal.dry_run:
                return f"the linter {name} {problem}"
        return ""

    def _update(self) -> None:
        self.snapshot = self.report.snapshot
        self.state = state_of(self.report.snapshot)
        self.wanted = list(filter(self._goal.covers, self.report.findings))
        self._loop_state.seen.update(finding.id for finding in self.wanted)

    @property
    def holds(self) -> bool:
        """Whether the part of the goal that a scan decides is met."""
        if self.wanted and self._goal.wants_clean:
            return False
        least = self._goal.min_score
        return (
            least is None or score_of(self.report.debt, self._loop_state.size or 0).strict >= least
        )

    @property
    def resolved(self) -> set[str]:
        left = {f.id for f in self.report.findings if f.status is not Status.RESOLVED}
        return self._loop_state.seen - left

    def find_again(self, findings: Sequence[Finding]) -> list[Finding]:
        """These findings in the latest scan. Earlier fixes may have moved or removed them."""
        return find_again(findings, self.wanted)

    def backlog(self) -> Backlog:
        chosen = {*self._goal.findings, *self._goal.approved}
        return sort_backlog(self.wanted, self.obstacle(), self._can_be_fixed, chosen)

    def _can_be_fixed(self, finding: Finding) -> bool:
        return self._context.model_may_fix(finding) or self.needs_only_import(finding)

    def needs_only_import(self, finding: Finding) -> bool:
        """That takes no model. It changes behaviour, so it does take a check."""
        may_change = self._context.may_change_behaviour(finding.file)
        return may_change and has_known_import(self.snapshot, finding)

    def obstacle(self) -> Callable[[Finding], str]:
        """Returns a function that says why a finding can't be tried now, or ""."""
        attempts, blocked = self._loop_state.attempts, self.report.ledger.plan.blocked

        def given_up(finding: Finding) -> str:
            if attempts.tried and attempts.spent(finding):
                return attempts.last_refusal(finding)
            if finding.id in blocked and finding.id not in self._goal.findings:
                why = blocked[finding.id].partition("\n")[0]
                return f"{why}; `deburr reopen {finding.id}` lets it be tried again"
            return ""

        staying = [
            finding
            for finding in self.report.findings
            if finding.status is Status.WONTFIX or (finding.actionable and given_up(finding))
        ]
        in_scope = self._goal.covers_file
        unsaved = self._context.unsaved()
        obstacles = Obstacles(self.snapshot, self.protected, staying, in_scope, unsaved)
        return cache(lambda finding: given_up(finding) or obstacles.of(finding))
