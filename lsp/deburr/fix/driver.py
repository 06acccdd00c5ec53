"""The one fix driver, shared by the editor's quick fixes and the goal loop.

It gates a batch of fixes, bisects a refused batch, retries the model with the reason for a
refusal, and finds a finding again after earlier fixes have moved it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace
from pathspec import GitIgnoreSpec

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.core.stop import Stop
from deburr.fix.attempts import Attempts
from deburr.fix.fixer import Fixer
from deburr.fix.gates import pass_gates
from deburr.fix.proposals import (
    OutdatedError,
    Proposal,
    combined,
    pair_up,
    propose_mechanically,
    rebased,
)
from deburr.model.errors import UnavailableError
from deburr.model.work import Work
from deburr.rules.registry import DETECTORS
from deburr.workspace.snapshot import Snapshot

Item = TypeVar("Item")


class FixDriver(ABC):
    """Applies fixes in batches. A subclass decides what applying means."""

    def __init__(self, protected: GitIgnoreSpec) -> None:
        self.protected = protected

    @property
    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The code with every fix that has been applied so far."""

    @abstractmethod
    def still_to_fix(self, findings: Sequence[Finding]) -> list[Finding]:
        """These findings as they are in `snapshot`, without those that can no longer be fixed."""

    @abstractmethod
    def should_continue(self) -> bool:
        """Called before each batch. It may raise, to cancel."""

    @abstractmethod
    def apply(self, proposal: Proposal, drafts: Sequence[Proposal] = ()) -> None:
        """Keeps a gated proposal, or raises `RefusedError`. `drafts` are its parts, if any."""

    @abstractmethod
    def refused(self, findings: Sequence[Finding], refusal: RefusedError, *, final: bool) -> None:
        """Unless the refusal is `final`, the halves of the batch are tried next."""

    def fix_mechanically(self, findings: Sequence[Finding]) -> None:
        batch = self.still_to_fix(findings)
        if not self.should_continue() or not batch:
            return
        try:
            proposal = propose_mechanically(self.snapshot, batch)
            pass_gates(proposal, self.protected)
            self.apply(proposal)
        except RefusedError as refusal:
            for half in self._bisect(batch, batch, refusal):
                self.fix_mechanically(half)

    def apply_drafts(self, drafts: Sequence[Proposal]) -> None:
        """Applies proposals from `draft_fix` as one batch."""
        if not self.should_continue() or not drafts:
            return
        try:
            stacked = _stacked(self.snapshot, drafts)
            proposal = combined(stacked)
            if proposal is not drafts[0]:
                self._gate_again(proposal)
            self.apply(proposal, stacked)
        except RefusedError as refusal:
            findings = [finding for draft in drafts for finding in draft.targets]
            for half in self._bisect(drafts, findings, refusal):
                self.apply_drafts(half)

    def _bisect(
        self, batch: Sequence[Item], findings: Sequence[Finding], refusal: RefusedError
    ) -> list[Sequence[Item]]:
        """Reports the refusal, and returns the halves to try."""
        final = len(batch) == 1 or isinstance(refusal, UnavailableError)
        self.refused(findings, refusal, final=final)
        middle = len(batch) // 2
        return [] if final else [batch[:middle], batch[middle:]]

    def _gate_again(self, proposal: Proposal) -> None:
        try:
            pass_gates(proposal, self.protected)
        except RefusedError as refusal:
            raise OutdatedError(f"with the other fixes: {refusal}") from refusal


def _stacked(snapshot: Snapshot, drafts: Sequence[Proposal]) -> list[Proposal]:
    """Rebases each draft onto the one before it."""
    stacked: list[Proposal] = []
    for draft in drafts:
        if stacked:
            snapshot = stacked[-1].after
        stacked.append(rebased(draft, snapshot))
    return stacked


def draft_fix(
    fixer: Fixer,
    snapshot: Snapshot,
    work: Work,
    last_refusal: str,
    protected: GitIgnoreSpec,
    stop: Stop,
    before_judge: Callable[[Proposal], None] = lambda proposal: None,
) -> Proposal:
    """One attempt by the model that has passed the gates and the judge. Raises `RefusedError`.

    `before_judge` may refuse it too.
    """
    proposal = fixer.propose(snapshot, work, last_refusal, stop)
    pass_gates(proposal, protected)
    before_judge(proposal)
    fixer.judge(proposal, stop)
    return proposal


def with_retries(
    attempt: Callable[[str], Proposal],
    findings: Sequence[Finding],
    attempts: Attempts,
    on_refusal: Callable[[RefusedError], None] = lambda refusal: None,
) -> Proposal | None:
    """Calls `attempt` with the last refusal until it succeeds or no attempts are left.

    An API outage is raised, since trying again at once would not help.
    """
    while findings and not any(map(attempts.spent, findings)):
        try:
            return attempt(attempts.last_refusal(max(findings, key=attempts.count)))
        except RefusedError as refusal:
            on_refusal(refusal)
            for finding in findings:
                attempts.refuse(finding, refusal, lasting=True)
            if isinstance(refusal, UnavailableError):
                raise
    return None


def find_again(findings: Sequence[Finding], candidates: Iterable[Finding]) -> list[Finding]:
    """Each finding at its place among the newer `candidates`, unless it is gone or now unsafe."""
    pairs = pair_up(findings, candidates)
    return [new for old, new in pairs if new and not new.became_unsafe(old)]


def find_again_in(
    snapshot: Snapshot, findings: Sequence[Finding], *, keep_external: bool = False
) -> list[Finding]:
    """Like `find_again`, for a snapshot that the ledger has not seen. The ledger's ids are kept.

    With `keep_external`, a finding of a linter or a review is kept even if it is not found.
    """
    keys = {finding.key for finding in findings}
    paths = dict.fromkeys(finding.file for finding in findings)
    candidates = [new for path in paths for new in snapshot.findings_in(path) if new.key in keys]
    if any(finding.fix is Fix.MECHANICAL for finding in findings):
        candidates = snapshot.assessed(candidates)
    found = []
    for old, new in pair_up(findings, candidates):
        if new and not new.became_unsafe(old):
            found.append(replace(new, id=old.id, narrative=old.narrative))
        elif keep_external and old.detector not in DETECTORS:
            found.append(old)
    return found
