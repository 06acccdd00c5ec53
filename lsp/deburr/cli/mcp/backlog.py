"""Sorts findings by who can fix them: the agent, a goal, or only the user."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path

from deburr.core.finding import Finding, Fix
from deburr.core.wording import counted
from deburr.fix.checks.runner import Checks
from deburr.fix.fixer import requests_for
from deburr.fix.gates import protected_globs
from deburr.fix.obstacles import Obstacles
from deburr.fix.verification import can_be_verified
from deburr.goal.questions import can_be_asked
from deburr.ledger.ranking import Cluster
from deburr.workspace.report import Report
from deburr.workspace.unsaved import unsaved_files


class FixedBy(StrEnum):
    AGENT = "for `propose_fix`"
    GOAL = "for `run_goal`"
    CHECK = "for `propose_fix`, once the user has set up a check"
    DECISION = "for the user, with `deburr decide`"
    USER = "for the user"


class AgentBacklog:
    def __init__(
        self, root: Path, report: Report, checks: Sequence[str], *, allow_untested: bool
    ) -> None:
        self._snapshot = snapshot = report.snapshot
        self._checks = Checks.configured(root, snapshot.settings, checks)
        self._allow_untested = allow_untested
        protected = protected_globs(snapshot)
        self._obstacle = cache(Obstacles(snapshot, protected, (), unsaved=unsaved_files(root)).of)

    def fixer_of(self, finding: Finding) -> FixedBy:
        is_manual = finding.unattended_fix is Fix.MANUAL
        if (is_manual and not can_be_asked(finding)) or self._obstacle(finding):
            return FixedBy.USER
        if is_manual:
            return FixedBy.DECISION
        if finding.fix is Fix.MECHANICAL:
            return FixedBy.GOAL
        checked = self._checks.covers([finding.file])
        is_ready = can_be_verified(finding, checked=checked, allow_untested=self._allow_untested)
        return FixedBy.AGENT if is_ready else FixedBy.CHECK

    def requests(self, queue: Sequence[Cluster]) -> list[list[Finding]]:
        """The agent's findings, in the groups that one fix should cover."""
        own = ([f for f in one.findings if self.fixer_of(f) is FixedBy.AGENT] for one in queue)
        return [request for findings in own for request in requests_for(self._snapshot, findings)]

    def left_to_others(self, queue: Sequence[Cluster]) -> list[str]:
        counts = Counter(self.fixer_of(finding) for one in queue for finding in one.findings)
        del counts[FixedBy.AGENT]
        return [f"Also open: {counted(count, 'finding')} {who}." for who, count in counts.items()]
