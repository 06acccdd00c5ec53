"""Compares the saved files with a git ref, without using the stored ledger."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from deburr.core.finding import Finding, Status
from deburr.core.linters import is_linted
from deburr.core.source import split_words
from deburr.ledger.changes import DebtIncrease, debt_increases, strict_debt
from deburr.ledger.configs import config_key, loosened
from deburr.ledger.decisions import Cause, Decisions, ScopeChange
from deburr.ledger.ledger import Ledger
from deburr.ledger.ranking import is_probable_bug
from deburr.ledger.rules import rule_of
from deburr.ledger.state import Entry, State
from deburr.linters.records import Lint
from deburr.workspace.baseline import Baseline, read_baseline
from deburr.workspace.report import Report, make_report
from deburr.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class GateReport:
    commit: str
    # Strict debt at the ref and now, both under the ref's config.
    before: float
    after: float
    rises: list[DebtIncrease]
    accepted: list[DebtIncrease]
    # The findings that have since been declined, and those that have gone stale.
    suppressions: list[Entry]
    stale: list[Entry]
    loosened: list[str]
    scope: list[ScopeChange]
    # The changed files that could not be analysed, with the reasons.
    unread: dict[str, str]

    @property
    def rise(self) -> float:
        excused = math.fsum(rise.amount for rise in self.accepted)
        return round(self.after - self.before - excused, 3)

    @property
    def new_bugs(self) -> list[DebtIncrease]:
        """Removing debt elsewhere does not make up for these."""
        new = (rise for rise in self.rises if rise.is_new and rise.finding.status is Status.OPEN)
        return [rise for rise in new if is_probable_bug(rise.finding)]

    @property
    def passed(self) -> bool:
        # Debts are rounded, so a rise counts only if some finding got worse.
        return (self.rise <= 0 or not self.rises) and not self.new_bugs


def _states(root: Path, now: Snapshot, base: Baseline, decided: Decisions) -> tuple[State, State]:
    """The ledger at the ref and now.

    Accepted scope changes are ignored: they can't offset new debt.
    """
    then = Ledger(decisions=Decisions(wontfix=base.decisions.wontfix))
    old = make_report(root, base.applied_to(now), then)
    earlier = old.ledger.state
    new = make_report(root, now, Ledger(earlier, decisions=Decisions(wontfix=decided.wontfix)))
    entries = tuple(_remeasured(entry, old, new) for entry in earlier.entries)
    return replace(earlier, entries=entries), new.ledger.state


def _remeasured(entry: Entry, old: Report, new: Report) -> Entry:
    """Ignores a change in impact that comes only from reformatting."""
    later = new.ledger.entries.get(entry.finding.id, entry)
    then, now = entry.finding, later.finding
    if then.impact == now.impact or (entry.weight, then.count) != (later.weight, now.count):
        return entry
    if rule_of(then.detector).whole_file:
        same = _words(old.snapshot, then) == _words(new.snapshot, now)
    else:
        # With no sketch, the fingerprint is of a name alone.
        same = bool(then.marks.sketch) and then.fingerprint == now.fingerprint
        same &= len(then.related) == len(now.related)
    return replace(entry, finding=replace(then, impact=now.impact)) if same else entry


def _words(snapshot: Snapshot, finding: Finding) -> int:
    """The number of words in the finding's files."""
    paths = {finding.file, *(place.file for place in finding.related)} & snapshot.sources.keys()
    return sum(len(split_words(snapshot.sources[path].data)) for path in paths)


class _Today:
    """The current scan, whose ids are those that `deburr wontfix` accepts."""

    def __init__(self, report: Report) -> None:
        present = (f for f in report.findings if f.status is not Status.RESOLVED and f.shown)
        self._by_place = {(f.subject, f.line, f.column): f for f in present}
        self._hidden = {e.finding.id for e in report.ledger.state.entries if _out_of_sight(e)}

    def same_as(self, finding: Finding) -> Finding | None:
        return self._by_place.get((finding.subject, finding.line, finding.column))

    def shows(self, finding: Finding) -> bool:
        same = self.same_as(finding)
        return same is not None and same.id not in self._hidden

    def named(self, finding: Finding) -> Finding:
        return replace(finding, id=(self.same_as(finding) or finding).id)


def _out_of_sight(entry: Entry) -> bool:
    return entry.cause not in ("", Cause.COVERED.name)


def new_or_worse(root: Path, report: Report, ref: str) -> list[Finding]:
    """The findings that are new or worse since the ref. Both sides use the current config."""
    snapshot = report.snapshot
    today = _Today(report)
    states = _states(root, snapshot, read_baseline(root, ref, snapshot), report.ledger.decisions)
    ids = {today.named(rise.finding).id for rise in debt_increases(*states)}
    return [finding for finding in report.findings if finding.id in ids]


def gate(root: Path, report: Report, ref: str, *, tracked_only: bool = False) -> GateReport:
    """Both sides use the ref's config, so that a change can't pass by loosening it."""
    decisions = report.ledger.decisions
    today = _Today(report)
    # Linters can't be run on the ref, so their findings are compared by their lines instead.
    now = report.snapshot.with_lint(Lint())
    if tracked_only:
        now = now.changed(dict.fromkeys(now.contents.keys() - now.committed))
    base = read_baseline(root, ref, now)
    if config_key(base.settings) != config_key(now.settings):
        fresh = Snapshot.empty(root.name, base.settings).with_committed(now.committed)
        fresh = fresh.with_surroundings(now.surroundings)
        now = fresh.changed(now.contents)
    earlier, later = _states(root, now, base, decisions)

    scope = [change for change in decisions.scope if change not in base.decisions.scope]
    config = config_key(report.snapshot.settings)
    excuse = next((change.reason for change in scope if change.config == config), "")
    risen = [
        rise._replace(
            finding=today.named(rise.finding),
            reason=rise.reason or ("" if today.shows(rise.finding) else excuse),
        )
        for rise in debt_increases(earlier, later)
    ]
    declined = {e.finding.id for e in earlier.entries if e.finding.status is Status.WONTFIX}
    suppressions = (
        entry
        for entry in later.entries
        if entry.finding.status is Status.WONTFIX and entry.finding.id not in declined
    )
    changed = set(base.differing)
    lint_before, lint_after, new_lint = _lint_debt(report, now, base)
    risen += new_lint
    return GateReport(
        commit=base.commit,
        before=round(strict_debt(earlier) + lint_before, 3),
        after=round(strict_debt(later) + lint_after, 3),
        rises=[rise for rise in risen if not rise.reason],
        accepted=[rise for rise in risen if rise.reason],
        suppressions=_in_file_order(suppressions, today),
        stale=_in_file_order(filter(_out_of_sight, later.entries), today),
        loosened=loosened(base.settings, report.snapshot.settings),
        scope=scope,
        unread={path: reason for path, reason in report.skipped.items() if path in changed},
    )


def _lint_debt(
    report: Report, now: Snapshot, base: Baseline
) -> tuple[float, float, list[DebtIncrease]]:
    """The linters' debt without and with their findings on new lines, and those findings."""
    linted = [one for one in report.actionable if is_linted(one) and one.file in now.contents]
    new = [DebtIncrease(one, 0, one.debt) for one in linted if _is_on_new_line(one, now, base)]
    debt = math.fsum(one.debt for one in linted)
    return debt - math.fsum(rise.after for rise in new), debt, new


def _is_on_new_line(finding: Finding, now: Snapshot, base: Baseline) -> bool:
    """A line that only moved, even to another file, is not new."""
    if finding.file not in base.changes:
        return False
    source = now.sources[finding.file]
    line = source.line(finding.line - 1).strip()
    earlier = (content.source.data for content in base.changes.values() if content)
    count_then = sum(_count_lines(text, line) for text in earlier)
    current = (now.sources[path].data for path in base.changes if path in now.sources)
    return sum(_count_lines(text, line) for text in current) > count_then


def _count_lines(text: bytes, line: bytes) -> int:
    return sum(one.strip() == line for one in text.splitlines()) if line in text else 0


def _in_file_order(entries: Iterable[Entry], today: _Today) -> list[Entry]:
    named = (replace(entry, finding=today.named(entry.finding)) for entry in entries)
    return sorted(named, key=lambda entry: (entry.finding.file, entry.finding.line))
