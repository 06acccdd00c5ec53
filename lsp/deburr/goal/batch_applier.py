"""The goal loop's fix driver: it writes each batch to disk, and verifies it there."""

from collections.abc import Iterable, Sequence

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.fix.attempts import TransientError
from deburr.fix.driver import FixDriver
from deburr.fix.gates import pass_gates
from deburr.fix.missing_imports import import_proposal
from deburr.fix.proposals import OutdatedError, Proposal
from deburr.goal.cluster_edits import Stage, draft_stages, mechanical_stages
from deburr.goal.context import RunContext
from deburr.goal.edits import changes_of, state_of
from deburr.goal.goal import EndedError, Outcome, Refused
from deburr.goal.hooks import HookInput
from deburr.goal.scan_state import ScanState
from deburr.goal.tree import CheckError, ExtraChecks
from deburr.goal.turn_recorder import TurnRecorder
from deburr.linters.runner import lint_failure
from deburr.model.work import Task
from deburr.workspace.snapshot import Snapshot


class BatchApplier(FixDriver):
    def __init__(self, context: RunContext, scan: ScanState, recorder: TurnRecorder) -> None:
        super().__init__(scan.protected)
        self._context = context
        self._scan = scan
        self._recorder = recorder
        # The ids of the findings whose fix was refused and could not be rolled back.
        self.unverified: set[str] = set()

    @property
    def snapshot(self) -> Snapshot:
        return self._scan.snapshot

    def still_to_fix(self, findings: Sequence[Finding]) -> list[Finding]:
        obstacle = self._scan.obstacle()
        return [finding for finding in self._scan.find_again(findings) if not obstacle(finding)]

    def should_continue(self) -> bool:
        self._context.monitor.check()
        return not self._scan.holds and not self._context.tree.unverified

    def apply(self, proposal: Proposal, drafts: Sequence[Proposal] = ()) -> None:
        self._write(proposal, draft_stages(drafts) if drafts else mechanical_stages(proposal))

    def refused(self, findings: Sequence[Finding], refusal: RefusedError, *, final: bool) -> None:
        self._context.monitor.emit(Refused(tuple(finding.id for finding in findings), str(refusal)))
        state_before = self._scan.state
        self._scan.rescan()
        may_succeed_now = isinstance(refusal, TransientError) and self._scan.state != state_before
        if final and not may_succeed_now:
            self._blame(findings, refusal)

    def add_imports(self, findings: Sequence[Finding]) -> None:
        drafts = []
        for finding in findings:
            proposal = import_proposal(self.snapshot, finding)
            try:
                pass_gates(proposal, self.protected)
                drafts.append(proposal)
            except RefusedError as refusal:
                self.refused([finding], refusal, final=True)
        self.apply_drafts(drafts)

    def apply_task(self, task: Task, proposal: Proposal) -> None:
        """Raises `RefusedError` if the edit is not kept."""
        try:
            self._write(proposal, [Stage((), {}, proposal)], task)
        except RefusedError:
            self._scan.rescan()
            raise

    def _blame(self, findings: Sequence[Finding], refusal: RefusedError) -> None:
        context = self._context
        by_check = isinstance(refusal, CheckError)
        if isinstance(refusal, OutdatedError):
            return
        # First check without the fix: an outage or the user's own edit must not block a finding.
        control = by_check and not context.tree.unverified
        if control and (failure := context.tree.failure(context.monitor, afresh=True)):
            raise EndedError(Outcome.NO_PROGRESS, f"a check now fails without any fix: {failure}")
        for finding in findings:
            # Otherwise its question would be asked again.
            is_approved = finding.id in context.goal.approved
            lasting = by_check or is_approved or finding.fix is Fix.MODEL
            context.loop_state.attempts.refuse(finding, refusal, lasting=lasting)

    def _write(self, proposal: Proposal, stages: Iterable[Stage], task: Task | None = None) -> None:
        context = self._context
        self._check_scope(proposal, task)
        try:
            changes = context.tree.apply(
                proposal, context.monitor, self._extra_checks(proposal, task)
            )
        finally:
            if context.tree.unverified:
                self.unverified.update(finding.id for finding in proposal.targets)
        self._recorder.kept(proposal, changes, stages, task.words if task else "")
        self._scan.rescan()

    def _check_scope(self, proposal: Proposal, task: Task | None) -> None:
        """The user may have started typing while the fix was made."""
        context = self._context
        unsaved = self._context.unsaved()
        obstacle = self._scan.obstacle() if unsaved else lambda _: ""
        if reason := next(filter(None, map(obstacle, self._scan.find_again(proposal.targets))), ""):
            raise TransientError(reason)
        for path in proposal.touched:
            if path in unsaved:
                raise TransientError(f"{path} has unsaved changes")
            if not (context.goal.reaches if task else context.goal.covers_file)(path):
                raise TransientError(f"scope: {path} is outside the goal's scope")
        context.check_verified(proposal)

    def _extra_checks(self, proposal: Proposal, task: Task | None) -> ExtraChecks:
        """Linters and command hooks run before the checks.

        Model hooks cost tokens, so they run after.
        """
        context = self._context
        detectors = {finding.detector for finding in proposal.targets}
        hooks = context.hooks.of("post-edit")
        before = context.targets.results(self._scan.state)

        def run_hooks(written: Snapshot, *, models: bool) -> None:
            if chosen := [hook for hook in hooks if hook.asks_model is models]:
                context.hooks.enforce(
                    chosen, HookInput(changes_of(proposal), detectors, lambda: written)
                )

        def first(written: Snapshot) -> None:
            targets = proposal.targets
            if failure := lint_failure(
                context.root, proposal.before, written, targets, context.monitor
            ):
                raise RefusedError(failure)
            run_hooks(written, models=False)
            if before:
                context.targets.enforce(before, state_of(written), must_shrink=task is not None)

        return ExtraChecks(first, lambda written: run_hooks(written, models=True))
