"""Quick fixes and "Fix cluster": gated changes for the editor to apply. Nothing is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix, Status
from deburr.core.source import Source
from deburr.core.stop import Stop
from deburr.editor.live import View
from deburr.fix.fixer import Fixer, requests_for
from deburr.fix.gates import pass_gates, protected_globs
from deburr.fix.obstacles import Obstacles
from deburr.fix.proposals import Proposal, propose_mechanically
from deburr.fix.stopping import OutOfTimeError, Stopper
from deburr.goal.backlog import ATTEMPTS
from deburr.goal.goal import Goal
from deburr.model.client import HOW_TO_SET_UP, Model, ModelBlockedError, OutOfTokensError
from deburr.model.faults import TooLongError, UnavailableError
from deburr.workspace.snapshot import Snapshot


@dataclass
class Mended:
    before: Snapshot
    after: Snapshot
    texts: dict[str, Source] = field(default_factory=dict)
    fixed: int = 0
    refusals: list[str] = field(default_factory=list)


def cluster_members(view: View, cluster: str) -> list[Finding]:
    """A finding that needs a person's judgment has its own quick fix, and is not fixed in bulk."""
    return [
        finding for finding in view.cluster(cluster) if finding.unattended_fix is not Fix.MANUAL
    ]


def mend(
    view: View,
    findings: Sequence[Finding],
    stop: Stop,
    report: Callable[[str], None],
    root: Path | None = None,
) -> Mended:
    mending = _Mending(view, stop)
    declined = [finding for finding in view.everything() if finding.status is Status.WONTFIX]
    obstacles = Obstacles(view.snapshot, mending.protected, declined)
    ready = []
    for finding in findings:
        if reason := obstacles.of(finding):
            mending.refuse(finding, reason)
        else:
            ready.append(finding)
    mending.mechanically([finding for finding in ready if finding.fix is Fix.MECHANICAL])
    if for_model := [finding for finding in ready if finding.fix is Fix.MODEL]:
        mending.by_model(for_model, root, report)
    return mending.result


class _Mending:
    def __init__(self, view: View, stop: Stop) -> None:
        self.result = Mended(view.snapshot, view.snapshot)
        self.protected = protected_globs(view.snapshot)
        self._stop = stop

    def refuse(self, finding: Finding, reason: str) -> None:
        self.result.refusals.append(f"`{finding.symbol}`: {reason}")

    def _as_now(self, findings: Sequence[Finding]) -> list[Finding]:
        """Earlier fixes have moved these findings, or taken them along."""
        if self.result.after is self.result.before:
            return list(findings)
        after, earlier = self.result.after, {finding.key: finding for finding in findings}
        moved = after.assessed(finding for finding in after.findings if finding.key in earlier)
        return [finding for finding in moved if not finding.became_unsafe(earlier[finding.key])]

    def _keep(self, proposal: Proposal) -> None:
        self.result.after = proposal.after
        self.result.texts.update(proposal.texts)
        self.result.fixed += len(proposal.targets)

    def mechanically(self, findings: Sequence[Finding]) -> None:
        self._stop.check()
        if not (batch := self._as_now(findings)):
            return
        try:
            proposal = propose_mechanically(self.result.after, batch)
            pass_gates(proposal, self.protected)
        except RefusedError as refusal:
            if len(batch) == 1:
                self.refuse(batch[0], str(refusal))
            else:
                self.mechanically(batch[: len(batch) // 2])
                self.mechanically(batch[len(batch) // 2 :])
        else:
            self._keep(proposal)

    def by_model(
        self, findings: Sequence[Finding], root: Path | None, report: Callable[[str], None]
    ) -> None:
        model = Model.configured(Goal().max_tokens)
        requests = requests_for(self.result.after, self._as_now(findings))
        try:
            for number, request in enumerate(requests, 1):
                if model is None:
                    raise ModelBlockedError(f"no model is set up; {HOW_TO_SET_UP}")
                heading = f"`{request[0].symbol}`, {number} of {len(requests)}"
                if current := self._as_now(request):
                    self._attempts(Fixer(model, root), current, heading, report)
        except ModelBlockedError as error:
            self.result.refusals.append(str(error))
        except OutOfTokensError:
            self.result.refusals.append("the token budget ran out")
        except OutOfTimeError:
            self.result.refusals.append("the model took too long")

    def _attempts(
        self, fixer: Fixer, findings: list[Finding], heading: str, report: Callable[[str], None]
    ) -> None:
        reason, stop = "", Stopper(Goal().max_minutes * 60, within=self._stop)
        for attempt in range(1, ATTEMPTS + 1):
            report(heading + f", attempt {attempt}" * (attempt > 1))
            try:
                proposal = fixer.propose(self.result.after, findings, reason, stop)
                pass_gates(proposal, self.protected)
                report(f"{heading}: a second model judges the fix")
                fixer.judge(proposal, stop)
            except RefusedError as refusal:
                reason = str(refusal)
                if isinstance(refusal, TooLongError | UnavailableError):
                    break
            else:
                self._keep(proposal)
                return
        self.refuse(findings[0], reason)
