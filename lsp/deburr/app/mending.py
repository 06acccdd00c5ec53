"""Quick fixes and "Fix cluster": gated changes for the editor to apply. Nothing is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deburr.app.live import View
from deburr.fixing.gates import pass_gates, protected_globs
from deburr.fixing.obstacles import Obstacles
from deburr.fixing.proposals import Proposal, propose_by_model, propose_mechanically
from deburr.goal.backlog import ATTEMPTS
from deburr.goal.goal import Goal
from deburr.model.client import HOW_TO_SET_UP, Model, ModelBlockedError, OutOfTokensError
from deburr.schema.errors import RefusedError
from deburr.schema.finding import Finding, Fix, Status
from deburr.schema.stop import Stop
from deburr.syntax.source import Source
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
    view: View, findings: Sequence[Finding], stop: Stop, report: Callable[[str], None]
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
    mending.by_model([finding for finding in ready if finding.fix is Fix.MODEL], report)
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
        keys = {finding.key for finding in findings}
        return [finding for finding in self.result.after.findings if finding.key in keys]

    def _keep(self, proposal: Proposal) -> None:
        pass_gates(proposal, self.protected)
        self.result.after = proposal.after
        self.result.texts.update(proposal.texts)
        self.result.fixed += len(proposal.targets)

    def mechanically(self, findings: Sequence[Finding]) -> None:
        self._stop.check()
        if not (batch := self._as_now(findings)):
            return
        try:
            self._keep(propose_mechanically(self.result.after, batch))
        except RefusedError as refusal:
            if len(batch) == 1:
                self.refuse(batch[0], str(refusal))
            else:
                self.mechanically(batch[: len(batch) // 2])
                self.mechanically(batch[len(batch) // 2 :])

    def by_model(self, findings: Sequence[Finding], report: Callable[[str], None]) -> None:
        model = Model.configured(Goal().max_tokens)
        try:
            for number, finding in enumerate(findings, 1):
                if model is None:
                    raise ModelBlockedError(f"no model is set up; {HOW_TO_SET_UP}")
                report(f"`{finding.symbol}`, {number} of {len(findings)}")
                for current in self._as_now([finding])[:1]:
                    self._attempts(current, model)
        except ModelBlockedError as error:
            self.result.refusals.append(str(error))
        except OutOfTokensError:
            self.result.refusals.append("the token budget ran out")

    def _attempts(self, finding: Finding, model: Model) -> None:
        reason = ""
        for _ in range(ATTEMPTS):
            try:
                self._keep(propose_by_model(self.result.after, finding, model, reason, self._stop))
            except RefusedError as refusal:
                reason = str(refusal)
            else:
                return
        self.refuse(finding, reason)
