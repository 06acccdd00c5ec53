"""Writes a batch of fixes and verifies it once. A refused batch is halved, down to the guilty."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from msgspec import structs

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.fix.gates import pass_gates
from deburr.fix.proposals import OutdatedError, Proposal, combined, propose_mechanically, rebased
from deburr.goal.backlog import PassingError
from deburr.goal.edits import changes_of, state_of
from deburr.goal.goal import EndedError, Outcome, Refused
from deburr.goal.hooks import Occasion
from deburr.goal.keeping import Keeper
from deburr.goal.means import Means
from deburr.goal.pieces import Stage, mechanical_stages
from deburr.goal.survey import Survey
from deburr.goal.tree import CheckError, Inspection
from deburr.linters.running import lint_failure
from deburr.model.faults import UnavailableError
from deburr.model.work import Task
from deburr.workspace.snapshot import Snapshot

Item = TypeVar("Item")


class Landing:
    def __init__(self, means: Means, survey: Survey, keeper: Keeper) -> None:
        self._means, self._survey, self._keeper = means, survey, keeper
        # The ids of the findings whose fix was not kept, and could not be taken back either.
        self.unverified: set[str] = set()

    def mechanical(self, findings: Sequence[Finding]) -> None:
        obstacle = self._survey.obstacle()
        batch = [finding for finding in self._survey.as_now(findings) if not obstacle(finding)]

        def land() -> None:
            proposal = propose_mechanically(self._survey.snapshot, batch)
            pass_gates(proposal, self._survey.protected)
            self._write(proposal, mechanical_stages(proposal))

        self._halving(batch, batch, land, self.mechanical)

    def drafts(self, drafts: Sequence[Proposal]) -> None:
        """Each has passed the gates and the judge, on top of those of its cluster before it."""

        def land() -> None:
            row = _in_a_row(self._survey.snapshot, drafts)
            proposal = combined(row)
            if proposal is not drafts[0]:
                self._gate_again(proposal)
            stages = ((d.targets, {p: text.encoded() for p, text in d.texts.items()}) for d in row)
            self._write(proposal, stages)

        targets = [finding for draft in drafts for finding in draft.targets]
        self._halving(drafts, targets, land, self.drafts)

    def task(self, task: Task, proposal: Proposal) -> None:
        """Raises its refusal."""
        try:
            self._write(proposal, [((), {})], task)
        except RefusedError:
            self._survey.rescan()
            raise

    def _gate_again(self, proposal: Proposal) -> None:
        try:
            pass_gates(proposal, self._survey.protected)
        except RefusedError as refusal:
            raise OutdatedError(f"with the other fixes: {refusal}") from refusal

    def _halving(
        self,
        items: Sequence[Item],
        targets: Sequence[Finding],
        land: Callable[[], None],
        again: Callable[[Sequence[Item]], None],
    ) -> None:
        means, state = self._means, self._survey.state
        means.watch.check()
        if not items or self._survey.holds or means.tree.unverified:
            return
        try:
            land()
        except RefusedError as refusal:
            means.watch.emit(Refused(tuple(finding.id for finding in targets), str(refusal)))
            self._survey.rescan()
            if len(items) > 1 and not isinstance(refusal, UnavailableError):
                again(items[: len(items) // 2])
                again(items[len(items) // 2 :])
            elif not isinstance(refusal, PassingError) or state == self._survey.state:
                self._blame(targets, refusal)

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


def _in_a_row(snapshot: Snapshot, drafts: Sequence[Proposal]) -> list[Proposal]:
    """Each on top of the one before it, and still under the ids that the ledger knows."""
    row: list[Proposal] = []
    for draft in drafts:
        moved = rebased(draft, row[-1].after if row else snapshot)
        if moved is not draft:
            pairs = zip(moved.targets, draft.targets, strict=True)
            moved = replace(moved, targets=tuple(structs.replace(a, id=b.id) for a, b in pairs))
        row.append(moved)
    return row
