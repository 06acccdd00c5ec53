"""What a goal works on: the saved files, or for a dry run a copy of them in memory."""

from collections.abc import Callable, Mapping

from deburr.fixing.checks import Checks
from deburr.fixing.journal import Journal
from deburr.fixing.proposals import Proposal
from deburr.goal.goal import AnyEvent, Checking, Writing
from deburr.ledger.ledger import read_ledger, write_ledger
from deburr.schema.errors import RefusedError
from deburr.schema.stop import Stop
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report, make_report
from deburr.workspace.snapshot import Snapshot


class DryTree:
    """It writes nothing and runs nothing."""

    run: str | None = None

    def __init__(self, disk: Disk) -> None:
        self._root, self._snapshot = disk.root, disk.refresh()
        self._ledger = read_ledger(disk.root)
        self.unverified: list[str] = []

    def scan(self, blocked: Mapping[str, str]) -> Report:
        report = make_report(self._root, self._snapshot, self._ledger)
        self._ledger = report.ledger
        return report

    def failure(self, stop: Stop) -> str:
        return ""

    def apply(self, proposal: Proposal, stop: Stop) -> None:
        self._snapshot = proposal.after


class SavedTree:
    """Its user holds the run lock."""

    def __init__(self, disk: Disk, checks: Checks, emit: Callable[[AnyEvent], None]) -> None:
        self._disk, self._checks, self._emit = disk, checks, emit
        self._journal = Journal(disk.root)
        self._passed: dict[str, str] | None = None
        # Files in which someone's later edit kept a refused fix from being taken back.
        self.unverified: list[str] = []

    @property
    def run(self) -> str | None:
        return self._journal.run if self._journal.standing_steps else None

    def scan(self, blocked: Mapping[str, str]) -> Report:
        root = self._disk.root
        report = make_report(root, self._disk.refresh(), read_ledger(root), blocked)
        write_ledger(root, report.ledger)
        return report

    def failure(self, stop: Stop) -> str:
        """Runs the checks, unless they have passed on just this code."""
        return self._failure(self._disk.snapshot, stop)

    def _failure(self, snapshot: Snapshot, stop: Stop) -> str:
        code = {path: source.digest for path, source in snapshot.sources.items()}
        if not self._checks.commands or code == self._passed:
            return ""
        self._emit(Checking(tuple(self._checks.commands)))
        failure = self._checks.failure(stop)
        if not failure:
            self._passed = code
        return failure

    def apply(self, proposal: Proposal, stop: Stop) -> None:
        """Writes, checks, and keeps. On any error, and on a cancel, the old bytes go back."""
        sources = proposal.before.sources
        pairs = {path: (sources[path], new) for path, new in proposal.texts.items()}
        self._emit(Writing({p: (a.editor_digest, b.editor_digest) for p, (a, b) in pairs.items()}))
        try:
            self._journal.write(
                {
                    **{path: (old.encoded(), new.encoded()) for path, (old, new) in pairs.items()},
                    **{path: (sources[path].encoded(), None) for path in proposal.deleted},
                },
                untested=not proposal.only_deletes and not self._checks.commands,
            )
            if failure := self._failure(proposal.after, stop):
                raise RefusedError(f"check: {failure}")
            self._journal.keep()
        except OSError as error:
            raise RefusedError(f"the fix could not be written: {error}") from error
        finally:
            self.unverified += self._journal.roll_back()
