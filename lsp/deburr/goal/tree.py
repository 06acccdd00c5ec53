"""What a goal works on: the saved files, or for a dry run a copy of them in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import NamedTuple

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding
from deburr.core.stop import Stop
from deburr.core.zone import Zone
from deburr.fix.attempts import TransientError
from deburr.fix.checks.runner import CheckBaseline, Checks
from deburr.fix.journal.journal import Journal
from deburr.fix.proposals import Proposal
from deburr.fix.verification import verifiers_of, why_test_did_not_run
from deburr.goal.edits import Changes, changes_of, state_of
from deburr.goal.goal import Checking, Emit, Notice, Writing
from deburr.languages.registry import language_of
from deburr.ledger.ledger import read_decisions, read_ledger, write_ledger
from deburr.ledger.plan import Progress
from deburr.linters.runner import stored_lint
from deburr.system.storage import read_if_there
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report, make_report
from deburr.workspace.snapshot import Snapshot


class CheckError(RefusedError):
    """One of the project's checks refused the edit."""


class ExtraChecks(NamedTuple):
    """Callbacks that can refuse a written edit: `first` before the checks, `last` after them."""

    first: Callable[[Snapshot], None] = lambda written: None
    last: Callable[[Snapshot], None] = lambda written: None


_CHECKS_ALONE = ExtraChecks()


def _refreshed(disk: Disk) -> Snapshot:
    snapshot = disk.refresh()
    if snapshot.settings.linters:
        disk.snapshot = snapshot.with_lint(stored_lint(disk.root, snapshot))
    return disk.snapshot


class DryTree:
    """It writes nothing and runs nothing."""

    run: str | None = None
    steps = 0
    baseline: CheckBaseline | None = None

    def __init__(self, disk: Disk) -> None:
        self._root = disk.root
        self._snapshot = _refreshed(disk)
        self._ledger = read_ledger(disk.root)
        self.unverified: list[str] = []

    def scan(self, blocked: Mapping[str, str], *, store: bool = True) -> Report:
        report = make_report(self._root, self._snapshot, self._ledger)
        self._ledger = report.ledger
        return report

    def failure(self, stop: Stop, *, afresh: bool = False) -> str:
        return ""

    def apply(self, proposal: Proposal, stop: Stop, more: ExtraChecks = _CHECKS_ALONE) -> Changes:
        self._snapshot = proposal.after
        return changes_of(proposal)

    def working_on(self, findings: Iterable[Finding]) -> AbstractContextManager[None]:
        return nullcontext()


class SavedTree:
    """The caller must hold the run lock."""

    def __init__(self, disk: Disk, checks: Checks, emit: Emit, run: str = "") -> None:
        self._disk = disk
        self._checks = checks
        self._emit = emit
        self.journal = Journal(disk.root, run)
        self._ledger = self._stored = read_ledger(disk.root)
        self.baseline: CheckBaseline | None = None
        # The hash of the code on which all the checks last passed.
        self._passed = ""
        # Files in which a later edit prevented the rollback of a refused fix.
        self.unverified: list[str] = []

    @property
    def steps(self) -> int:
        return len(self.journal.kept_steps)

    @property
    def run(self) -> str | None:
        return self.journal.run if self.steps else None

    def scan(self, blocked: Mapping[str, str], *, store: bool = True) -> Report:
        """Reloads only the decisions: nothing else in the ledger changes under the run lock."""
        root = self._disk.root
        ledger = replace(self._ledger, decisions=read_decisions(root))
        report = make_report(root, _refreshed(self._disk), ledger, blocked)
        self._ledger = report.ledger
        if store:
            self._store()
        return report

    def _store(self) -> None:
        write_ledger(self._disk.root, self._ledger, self._stored)
        self._stored = self._ledger

    @contextmanager
    def working_on(self, findings: Iterable[Finding]) -> Iterator[None]:
        """Marks the findings as in progress in the stored plan during the block."""
        before = self._ledger
        self._ledger = replace(before, plan=before.plan.marked(findings, Progress.IN_PROGRESS))
        self._store()
        try:
            yield
        finally:
            self._ledger = before

    def failure(self, stop: Stop, *, afresh: bool = False) -> str:
        """Why the checks fail on the current code, or "". The first call records the baseline."""
        state = state_of(self._disk.snapshot)
        if not self._checks.selected() or (state == self._passed and not afresh):
            return ""
        if self.baseline is None:
            self._emit(Checking(tuple(check.command for check in self._checks.selected())))
            self.baseline = self._checks.baseline(stop)
            failure = self.baseline.problem
        else:
            failure, self.baseline = self._compare(None, stop, tests_may_go=False)
        self._passed = "" if failure else state
        return failure

    def _compare(
        self, touched: Changes | None, stop: Stop, *, tests_may_go: bool
    ) -> tuple[str, CheckBaseline]:
        if selected := self._checks.selected(touched):
            self._emit(Checking(tuple(check.command for check in selected)))
        before = self.baseline or CheckBaseline()
        verdict = self._checks.compare(before, touched, stop, tests_may_go=tests_may_go)
        for check in verdict.flaky:
            self._emit(Notice(f"{check} is flaky: it failed, and passed when it was run again"))
        return verdict.failure, verdict.baseline

    def apply(self, proposal: Proposal, stop: Stop, more: ExtraChecks = _CHECKS_ALONE) -> Changes:
        """Writes the proposal, runs the checks and keeps it. Any error or cancel rolls it back."""
        changes = changes_of(proposal)
        try:
            # A scan does not read backups and logs.
            for path in (path for path in proposal.deleted if not language_of(path)):
                changes[path] = read_if_there(self._disk.root / path), None
            written = self._write(proposal, changes, stop)
            more.first(written)
            removes_tests = Zone.TEST in map(proposal.before.zone, proposal.deleted)
            failure, baseline = self._compare(changes, stop, tests_may_go=removes_tests)
            if failure:
                raise CheckError(f"check: {failure}")
            if self._checks.selected(changes) and (
                reason := why_test_did_not_run(proposal.targets, baseline)
            ):
                raise RefusedError(f"check: {reason}")
            more.last(written)
            self.journal.keep()
        except OSError as error:
            raise TransientError(f"the fix could not be written: {error}") from error
        finally:
            self.unverified += self.journal.roll_back()
        self.baseline = baseline
        if self._checks.selected(changes) == self._checks.selected():
            self._passed = state_of(written)
        if written is proposal.after:
            self._adopt(proposal)
            return changes
        self._disk.snapshot = written.edited_from(proposal.before, proposal.touched)
        return self.journal.last_changes()

    def _write(self, proposal: Proposal, changes: Changes, stop: Stop) -> Snapshot:
        self._announce(proposal, proposal.after)
        untested = not verifiers_of(proposal, checked=self._checks.covers(changes))
        try:
            self.journal.write(changes, untested=untested)
        except RefusedError as refusal:
            raise TransientError(str(refusal)) from refusal
        if not (self._checks.formatter or any(one.formatter for one in self._checks.projects)):
            return proposal.after
        try:
            self._checks.format(list(filter(language_of, proposal.texts)), stop)
        finally:
            self.journal.amend()
        self._announce(proposal, formatted := self._disk.refresh())
        return formatted

    def _adopt(self, proposal: Proposal) -> None:
        """Reuses the snapshot that the gates built, which saves the next scan its graph update."""
        if proposal.before is self._disk.snapshot:
            self._disk.adopt(proposal.after, proposal.touched)

    def _announce(self, proposal: Proposal, after: Snapshot) -> None:
        def digest(snapshot: Snapshot, path: str) -> str:
            return snapshot.sources[path].editor_digest if path in snapshot.sources else ""

        pairs = {p: (digest(proposal.before, p), digest(after, p)) for p in proposal.texts}
        self._emit(Writing(pairs))

    def take_back(
        self, steps: int, then: CheckBaseline | None, unsaved: Mapping[str, object]
    ) -> None:
        """Undoes all but the first `steps`. `then` is the baseline from that time."""
        self.unverified += self.journal.undo(unsaved, down_to=steps)[1]
        self.baseline = then
