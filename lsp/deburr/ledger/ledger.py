"""The stored ledger as one value."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Status
from deburr.core.source import Source
from deburr.ledger import history
from deburr.ledger.decisions import Decision, Decisions
from deburr.ledger.identity import identify
from deburr.ledger.match_decisions import find_declined
from deburr.ledger.moves import moved_to
from deburr.ledger.normalize import is_ignored
from deburr.ledger.plan import Plan
from deburr.ledger.reviews import ReviewNote, Reviews, current_span, narrative_key
from deburr.ledger.rules import REVIEW
from deburr.ledger.state import Entry, State
from deburr.system.records import DamagedError, RecordFile
from deburr.system.storage import data_folder


@dataclass(frozen=True)
class Ledger:
    state: State = field(default_factory=State)
    plan: Plan = field(default_factory=Plan)
    decisions: Decisions = field(default_factory=Decisions)
    reviews: Reviews = field(default_factory=Reviews)
    # Still to be saved after a merge: the score, and updated decisions for code that has moved.
    totals: history.Totals | None = None
    outdated: Mapping[Decision, Decision] = field(default_factory=dict)

    @cached_property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.state.entries]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.finding.id: entry for entry in self.state.entries}

    @cached_property
    def _by_file(self) -> dict[str, list[Finding]]:
        grouped = defaultdict(list)
        for finding in self.findings:
            if finding.detector != REVIEW:
                grouped[finding.file].append(finding)
        return dict(grouped)

    @cached_property
    def notes_by_file(self) -> dict[str, list[ReviewNote]]:
        """The review's notes by their current path, which the ledger's entries track."""
        grouped = defaultdict(list)
        for note in self.reviews.notes:
            entry = self.entries.get(note.finding.id)
            grouped[(entry or note).finding.file].append(note)
        return dict(grouped)

    @cached_property
    def bound(self) -> dict[str, Decision]:
        """By finding id, the decisions that the last scan matched to a finding."""
        standing = set(self.decisions.wontfix)
        return {
            entry.finding.id: entry.decision
            for entry in self.state.entries
            if entry.decision and entry.decision in standing
        }

    @cached_property
    def _unbound_by_file(self) -> dict[str, list[Decision]]:
        grouped = defaultdict(list)
        for decision in sorted(set(self.decisions.wontfix) - set(self.bound.values())):
            grouped[decision.path].append(decision)
        return dict(grouped)

    def label_file(self, path: str, findings: Sequence[Finding]) -> list[Finding]:
        """One file's findings with their stable ids, decisions and narratives.

        Its cost does not grow with the workspace.
        """
        found = identify(findings, self._by_file.get(path, []), lambda *_: True)
        others = find_declined(self._unbound_by_file.get(path, ()), found, lambda *_: True)
        return self.with_decisions(found, lambda key: key in self.bound or key in others)

    def with_decisions(
        self, found: Iterable[Finding], declined: Callable[[str], bool]
    ) -> list[Finding]:
        findings = [
            replace(f, status=Status.WONTFIX)
            if declined(f.id) and (f.status is Status.OPEN or f.shown)
            else f
            for f in found
        ]
        if not (narratives := self.reviews.narratives):
            return findings
        return [
            replace(f, narrative=narratives.get(narrative_key(f), f.narrative)) for f in findings
        ]

    def reviewed(self, path: str, source: Source, facts: FileFacts) -> list[Finding]:
        """The review's findings whose code is unchanged in this text."""
        findings = []
        if facts.problem:
            return []
        for note in self.notes_by_file.get(path, ()):
            if span := current_span(note, source, facts):
                (line, column), (end_line, end_column) = map(source.locate, span)
                found = replace(moved_to(note.finding, path), line=line, column=column)
                status = Status.WONTFIX if is_ignored(REVIEW, span, facts) else Status.OPEN
                findings.append(
                    replace(found, end_line=end_line, end_column=end_column, status=status)
                )
        return self.with_decisions(findings, self.bound.__contains__)


def read_ledger(root: Path) -> Ledger:
    plan = RecordFile(root / ".deburr/plan.json", Plan).read_or_set_aside() or Plan()
    return Ledger(read_state(root), plan, read_decisions(root), _read_reviews(root))


def read_state(root: Path) -> State:
    return RecordFile(root / ".deburr/state.json", State).read_or_set_aside() or State()


def _read_reviews(root: Path) -> Reviews:
    return RecordFile(root / ".deburr/reviews.json", Reviews).read_or_set_aside() or Reviews()


def read_decisions(root: Path) -> Decisions:
    try:
        return RecordFile(root / ".deburr/decisions.json", Decisions).read() or Decisions()
    except DamagedError as error:
        # Decisions can't be rebuilt by a scan, so the user has to repair the file.
        raise DeburrError(f".deburr/decisions.json is damaged: {error}") from error


def change_decisions(root: Path, change: Callable[[Decisions], Decisions]) -> None:
    """Uses its own lock, so that the user can record a decision while a goal runs."""
    folder = data_folder(root)
    with FileLock(folder / "decisions.lock"):
        RecordFile(folder / "decisions.json", Decisions).write(change(read_decisions(root)))


def change_reviews(root: Path, change: Callable[[Reviews], Reviews]) -> None:
    folder = data_folder(root)
    with FileLock(folder / "reviews.lock"):
        RecordFile(folder / "reviews.json", Reviews).write(change(_read_reviews(root)))


def write_ledger(root: Path, ledger: Ledger, stored: Ledger | None = None) -> None:
    """The caller must hold the run lock.

    Files that are the same as in `stored` are not rewritten.
    """
    folder = data_folder(root)
    if ledger.outdated:
        change_decisions(root, lambda decisions: decisions.revised(ledger.outdated))
    if stored is None or stored.state != ledger.state or not (folder / "state.json").exists():
        RecordFile(folder / "state.json", State).write(ledger.state)
    if stored is None or stored.plan != ledger.plan or not (folder / "plan.json").exists():
        RecordFile(folder / "plan.json", Plan).write(ledger.plan)
    if ledger.totals:
        history.record(folder, ledger.totals)
