"""Quick fixes and "Fix cluster": gated changes for the editor to apply. Nothing is written."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix, Status
from deburr.core.source import Source
from deburr.core.stop import Stop
from deburr.editor.view import View
from deburr.fix.attempts import Attempts
from deburr.fix.driver import FixDriver, draft_fix, find_again_in, with_retries
from deburr.fix.fixer import Fixer, requests_for
from deburr.fix.gates.behaviour import why_unverified
from deburr.fix.gates.scope import protected_globs
from deburr.fix.obstacles import Obstacles
from deburr.fix.proposals import Proposal
from deburr.goal.goal import Goal
from deburr.ledger.rules import rule_of
from deburr.model.client import HOW_TO_SET_UP, Model
from deburr.model.errors import ModelBlockedError, OutOfTokensError, UnavailableError
from deburr.system.stopping import OutOfTimeError, Stopper
from deburr.workspace.snapshot import Snapshot


@dataclass
class FixResult:
    before: Snapshot
    after: Snapshot
    texts: dict[str, Source] = field(default_factory=dict)
    fixed: int = 0
    # First what only the user can mend, such as a spent credit.
    refusals: list[str] = field(default_factory=list)
    # Why each of the fixes that deburr could not verify needs a test.
    doubts: list[str] = field(default_factory=list)


def cluster_members(view: View, cluster: str) -> list[Finding]:
    """The findings that "Fix cluster" fixes. Those that need human judgment are left out."""
    return [one for one in view.cluster(cluster) if fixer_in_editor(one) is not Fix.MANUAL]


def fixer_in_editor(finding: Finding) -> Fix:
    """Who fixes it in "Fix cluster", which only edits source."""
    return Fix.MANUAL if rule_of(finding.detector).fixed_on_disk else finding.unattended_fix


def quick_fix(
    view: View,
    findings: Sequence[Finding],
    stop: Stop,
    report: Callable[[str], None],
    root: Path | None = None,
) -> FixResult:
    driver = _BufferDriver(view, stop)
    declined = [finding for finding in view.everything() if finding.status is Status.WONTFIX]
    obstacles = Obstacles(view.snapshot, driver.protected, declined)
    ready = []
    for finding in findings:
        if reason := obstacles.of(finding):
            driver.refuse(finding, reason)
        else:
            ready.append(finding)
    driver.fix_mechanically([finding for finding in ready if finding.fix is Fix.MECHANICAL])
    if for_model := [finding for finding in ready if finding.fix is Fix.MODEL]:
        driver.fix_with_model(for_model, root, report)
    return driver.result


class _BufferDriver(FixDriver):
    """Applies fixes to a snapshot in memory."""

    def __init__(self, view: View, stop: Stop) -> None:
        super().__init__(protected_globs(view.snapshot))
        self.result = FixResult(view.snapshot, view.snapshot)
        self._stop = stop

    def refuse(self, finding: Finding, reason: str) -> None:
        self.result.refusals.append(f"`{finding.symbol}`: {reason}")

    @property
    def snapshot(self) -> Snapshot:
        return self.result.after

    def still_to_fix(self, findings: Sequence[Finding]) -> list[Finding]:
        if self.snapshot is self.result.before:
            return list(findings)
        return find_again_in(self.snapshot, findings)

    def should_continue(self) -> bool:
        self._stop.check()
        return True

    def apply(self, proposal: Proposal, drafts: Sequence[Proposal] = ()) -> None:
        if proposal.deleted or proposal.lockfiles:
            raise RefusedError("its fix removes a file or a dependency, which only a goal does")
        self.result.after = proposal.after
        self.result.texts.update(proposal.texts)
        self.result.fixed += len(proposal.targets)
        self.result.doubts += filter(None, [why_unverified(proposal)])

    def refused(self, findings: Sequence[Finding], refusal: RefusedError, *, final: bool) -> None:
        if final:
            self.refuse(findings[0], str(refusal))

    def fix_with_model(
        self, findings: Sequence[Finding], root: Path | None, report: Callable[[str], None]
    ) -> None:
        model = Model.configured(Goal().max_tokens)
        requests = requests_for(self.result.after, self.still_to_fix(findings))
        try:
            for number, request in enumerate(requests, 1):
                if model is None:
                    raise ModelBlockedError(f"no model is set up; {HOW_TO_SET_UP}")
                heading = f"`{request[0].symbol}`, {number} of {len(requests)}"
                if current := self.still_to_fix(request):
                    self._request_fix(Fixer(model, root), current, heading, report)
        except ModelBlockedError as error:
            self.result.refusals.insert(0, str(error))
        except OutOfTokensError:
            self.result.refusals.insert(0, "the token budget ran out")
        except OutOfTimeError:
            self.result.refusals.insert(0, "the model took too long")

    def _request_fix(
        self, fixer: Fixer, findings: list[Finding], heading: str, report: Callable[[str], None]
    ) -> None:
        attempts = Attempts()
        stop = Stopper(Goal().max_minutes * 60, within=self._stop)

        def report_judging(proposal: Proposal) -> None:
            report(f"{heading}: a second model judges the fix")

        def attempt(last_refusal: str) -> Proposal:
            failed = attempts.count(findings[0])
            report(f"{heading}, attempt {failed + 1}" if failed else heading)
            return draft_fix(
                fixer, self.snapshot, findings, last_refusal, self.protected, stop, report_judging
            )

        with suppress(UnavailableError):
            if draft := with_retries(attempt, findings, attempts):
                self.apply_drafts([draft])
                return
        self.refuse(findings[0], attempts.last_refusal(findings[0]))
