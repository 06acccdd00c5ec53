"""Merges a snapshot of the saved files with the ledger into one report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import replace

from deburr.core.finding import Applicability, Finding, Status
from deburr.core.zone import UNREPORTED_ZONES
from deburr.languages.registry import manifest_problems
from deburr.ledger.changes import strict_debt
from deburr.ledger.configs import config_key
from deburr.ledger.decisions import Decision
from deburr.ledger.history import StoredPair, Totals
from deburr.ledger.identity import IsDefined, identify
from deburr.ledger.ledger import Ledger
from deburr.ledger.match_decisions import find_declined
from deburr.ledger.merge import ScanResult, merge, without_oldest
from deburr.ledger.ranking import Cluster, by_concern, clusters
from deburr.ledger.rules import REVIEW, rule_of
from deburr.ledger.score import LenientStrict, debt_of, score_of
from deburr.ledger.state import State
from deburr.workspace.entry_points import unmatched_entry_points
from deburr.workspace.excerpts import Excerpts
from deburr.workspace.recheck import Recheck
from deburr.workspace.renames import RenameTracker
from deburr.workspace.snapshot import Snapshot

_GONE = "the scan no longer reports it, so there is no fix to apply"
_UNMATCHED_ENTRY_POINT = "it is listed in `entry-points`, but names nothing in the workspace"


@dataclass(frozen=True)
class Report:
    snapshot: Snapshot
    ledger: Ledger
    # In queue order: all that the scan saw, hidden or not, and all that the ledger remembers.
    findings: list[Finding]
    # The ids of those that the scan saw.
    seen: frozenset[str] = frozenset()

    def assessed(self) -> "Report":
        """With each fix's applicability. That searches the whole repository."""
        assess = self.snapshot.assessor.assessed
        findings = [
            assess(one) if one.id in self.seen else _without_fix(one) for one in self.findings
        ]
        return Report(self.snapshot, self.ledger, findings, self.seen)

    @property
    def actionable(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.actionable]

    @cached_property
    def queue(self) -> list[Cluster]:
        return clusters(self.actionable)

    @property
    def by_concern(self) -> list[Cluster]:
        return by_concern(self.queue, self.removable_lines)

    def removable_lines(self, cluster: Cluster) -> int:
        """The lines of code in the files that a cluster reports as a whole."""
        whole = [f for f in cluster.findings if rule_of(f.detector).whole_file]
        paths = {f.file for f in whole} | {place.file for f in whole for place in f.related}
        facts = self.snapshot.facts
        return sum(facts[path].code_lines for path in paths if path in facts)

    @cached_property
    def debt(self) -> LenientStrict:
        return LenientStrict(debt_of(self.findings).lenient, strict_debt(self.ledger.state))

    @property
    def score(self) -> LenientStrict:
        totals = self.ledger.totals
        return score_of(self.debt, totals.live_lines if totals else self.snapshot.live_lines())

    @property
    def skipped(self) -> dict[str, str]:
        snapshot = self.snapshot
        files = {
            path: facts.problem
            for path, facts in sorted(snapshot.facts.items())
            if facts.problem
            and (snapshot.zone(path) not in UNREPORTED_ZONES or not facts.outline.words)
        }
        linters = {name: f"the linter {why}" for name, why in snapshot.lint.problems.items()}
        files |= manifest_problems(snapshot.graph.inputs.manifests)
        return (
            files
            | dict.fromkeys(unmatched_entry_points(snapshot), _UNMATCHED_ENTRY_POINT)
            | linters
        )


def _without_fix(past: Finding) -> Finding:
    return replace(past, applicability=Applicability.UNSAFE, applicability_reason=_GONE)


def make_report(
    root: Path,
    snapshot: Snapshot,
    ledger: Ledger,
    blocked: Mapping[str, str] = MappingProxyType({}),
) -> Report:
    """Writes nothing: the caller stores the report's ledger if it holds the run lock."""
    return unassessed_report(root, snapshot, ledger, blocked).assessed()


def unassessed_report(
    root: Path,
    snapshot: Snapshot,
    ledger: Ledger,
    blocked: Mapping[str, str] = MappingProxyType({}),
) -> Report:
    """As `make_report`, with every fix unsafe. The ledger does not depend on what is safe."""
    renames = RenameTracker(root, snapshot, ledger.state)
    ledger = Ledger(renames.state, ledger.plan, ledger.decisions, ledger.reviews)
    known = [finding for finding in ledger.findings if finding.detector != REVIEW]
    found = Excerpts(snapshot).with_secrets_masked(snapshot.findings)
    seen = [*identify(found, known, renames.holds), *_reviewed(snapshot, ledger)]
    declined, outdated = _declined(ledger, seen, renames.holds)
    seen = ledger.with_decisions(seen, declined.__contains__)

    state = _merged(
        snapshot, ledger, renames, ScanResult(seen, declined, config_key(snapshot.settings))
    )
    remembered = {entry.finding.id: entry.finding for entry in state.entries}
    plan = ledger.plan.updated(list(remembered.values()), blocked)
    debt = LenientStrict(debt_of(remembered.values()).lenient, strict_debt(state))
    lines = snapshot.live_lines()
    actionable = sum(finding.actionable for finding in seen)
    totals = Totals(StoredPair(*score_of(debt, lines)), StoredPair(*debt), actionable, lines)
    for finding in seen:
        kept = remembered.get(finding.id)
        if finding.shown or kept is None or kept.status is Status.RESOLVED:
            silenced = finding.status is Status.STALE and not finding.shown
            remembered[finding.id] = replace(finding, status=Status.OPEN) if silenced else finding
    decisions = ledger.decisions.revised(outdated) if outdated else ledger.decisions
    merged = Ledger(state, plan, decisions, ledger.reviews, totals, outdated)
    return Report(
        snapshot, merged, plan.ordered(remembered.values()), frozenset(f.id for f in seen)
    )


def _reviewed(snapshot: Snapshot, ledger: Ledger) -> list[Finding]:
    return [
        finding
        for path in sorted(ledger.notes_by_file)
        if path in snapshot.detections and snapshot.zone(path) not in UNREPORTED_ZONES
        for finding in ledger.reviewed(path, snapshot.sources[path], snapshot.facts[path])
    ]


def _declined(
    ledger: Ledger, seen: Sequence[Finding], holds: IsDefined
) -> tuple[dict[str, Decision], dict[Decision, Decision]]:
    """The decisions by finding id, and updates for those that a fresh clone could not match."""
    as_a_clone = find_declined(ledger.decisions.wontfix, seen, holds)
    agreed = {decision for key, decision in as_a_clone.items() if ledger.bound.get(key) == decision}
    astray = {
        decision: finding
        for finding in seen
        if (decision := ledger.bound.get(finding.id)) and decision not in agreed
    }
    outdated = {old: Decision.about(finding, seen, old.reason) for old, finding in astray.items()}
    others = {key: decision for key, decision in as_a_clone.items() if decision not in outdated}
    return others | {astray[old].id: new for old, new in outdated.items()}, outdated


def _merged(snapshot: Snapshot, ledger: Ledger, renames: RenameTracker, scan: ScanResult) -> State:
    recheck = Recheck(snapshot, renames, ledger.reviews)
    entries = merge(ledger.state.entries, scan, recheck)
    if dropped := ledger.decisions.dropped():
        entries = [e for e in entries if (*e.finding.subject, e.cause) not in dropped]
    entries = without_oldest(entries, set(ledger.plan.places))
    configs = recheck.configs | {scan.config: snapshot.settings}
    needed = {entry.config for entry in entries if entry.owed}
    return State(
        entries=tuple(entries),
        configs={key: configs[key] for key in sorted(needed & configs.keys())},
        checksums=renames.checksums,
        traces=renames.traces(entries),
    )
