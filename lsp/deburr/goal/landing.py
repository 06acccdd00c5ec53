"""The goal loop's fix driver: it writes each batch to disk, and verifies it there."""

from collections.abc import Iterable, Sequence

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.fix.attempts import PassingError
from deburr.fix.driver import FixDriver
from deburr.fix.proposals import OutdatedError, Proposal
from deburr.goal.edits import changes_of, state_of
from deburr.goal.goal import EndedError, Outcome, Refused
from deburr.goal.hooks import Occasion
from deburr.goal.keeping import Keeper
from deburr.goal.means import Means
from deburr.goal.pieces import Stage, draft_stages, mechanical_stages
from deburr.goal.survey import Survey
from deburr.goal.tree import CheckError, Inspection
from deburr.linters.running import lint_failure
from deburr.model.work import Task
from deburr.workspace.snapshot import Snapshot


class Landing(FixDriver):
    def __init__(self, means: Means, survey: Survey, keeper: Keeper) -> None:
        super().__init__(survey.protected)
        self._means, self._survey, self._keeper = means, survey, keeper
        # The ids of the findings whose fix was not kept, and could not be taken back either.
        self.unverified: set[str] = set()

    @property
    def snapshot(self) -> Snapshot:
        return self._survey.snapshot

    def still_to_fix(self, findings: Sequence[Finding]) -> list[Finding]:
        obstacle = self._survey.obstacle()
        return [finding for finding in self._survey.as_now(findings) if not obstacle(finding)]

    def should_continue(self) -> bool:
        self._means.watch.check()
        return not self._survey.holds and not self._means.tree.unverified

    def apply(self, proposal: Proposal, drafts: Sequence[Proposal] = ()) -> None:
        self._write(proposal, draft_stages(drafts) if drafts else mechanical_stages(proposal))

    def refused(self, findings: Sequence[Finding], refusal: RefusedError, *, final: bool) -> None:
        self._means.watch.emit(Refused(tuple(finding.id for finding in findings), str(refusal)))
        state_before = self._survey.state
        self._survey.rescan()
        may_succeed_now = isinstance(refusal, PassingError) and self._survey.state != state_before
        if final and not may_succeed_now:
            self._blame(findings, refusal)

    def apply_task(self, task: Task, proposal: Proposal) -> None:
        """Raises its refusal."""
        try:
            self._write(proposal, [((), {})], task)
        except RefusedError:
            self._survey.rescan()
            raise

    def _blame(self, findings: Sequence[Finding], refusal: RefusedError) -> None:
        means, by_check = self._means, isinstance(refusal, CheckError)
        if isinstance(refusal, OutdatedError):
            return
        # A service that went down, or the user's own edit, must not get a finding blocked.
        control = by_check and not means.tree.unverified
        if control and (failure := means.tree.failure(means.watch, afresh=True)):
            raise EndedError(Outcome.NO_PROGRESS, f"a check now fails by itself: {failure}")
        for finding in findings:
            lasting = by_check or finding.fix is Fix.MODEL
            means.tally.attempts.refuse(finding, refusal, lasting=lasting)

    def _write(self, proposal: Proposal, stages: Iterable[Stage], task: Task | None = None) -> None:
        means = self._means
        self._check_reach(proposal, task)
        try:
            changes = means.tree.apply(proposal, means.watch, self._inspection(proposal, task))
        finally:
            if means.tree.unverified:
                self.unverified.update(finding.id for finding in proposal.targets)
        self._keeper.kept(proposal, changes, stages, task.words if task else "")
        self._survey.rescan()

    def _check_reach(self, proposal: Proposal, task: Task | None) -> None:
        """The user may have started typing while the fix was made."""
        means, unsaved = self._means, self._means.unsaved()
        obstacle = self._survey.obstacle() if unsaved else lambda _: ""
        if reason := next(filter(None, map(obstacle, self._survey.as_now(proposal.targets))), ""):
            raise PassingError(reason)
        for path in proposal.texts:
            if path in unsaved:
                raise PassingError(f"{path} has unsaved changes")
            if not (means.goal.reaches if task else means.goal.covers_file)(path):
                raise PassingError(f"scope: {path} is outside the goal's scope")
            if not proposal.only_deletes and not means.model_may_edit(path):
                raise PassingError(f"scope: no check covers {path}")

    def _inspection(self, proposal: Proposal, task: Task | None) -> Inspection:
        """What is free comes before the checks, and what costs tokens after them."""
        means, detectors = self._means, {finding.detector for finding in proposal.targets}
        hooks, before = means.hooks.of("post-edit"), means.targets.results(self._survey.state)

        def hold_to_hooks(written: Snapshot, *, models: bool) -> None:
            if chosen := [hook for hook in hooks if hook.asks_model is models]:
                means.hooks.hold(chosen, Occasion(changes_of(proposal), detectors, lambda: written))

        def first(written: Snapshot) -> None:
            targets = proposal.targets
            if failure := lint_failure(means.root, proposal.before, written, targets, means.watch):
                raise RefusedError(failure)
            hold_to_hooks(written, models=False)
            if before:
                means.targets.hold(before, state_of(written), must_shrink=task is not None)

        return Inspection(first, lambda written: hold_to_hooks(written, models=True))
