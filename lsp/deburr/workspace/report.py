"""The merge phase: a snapshot of saved files and the ledger, folded into one account."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import replace

from deburr.detectors.registry import DETECTORS
from deburr.ledger.ledger import Ledger
from deburr.ledger.score import Pair, debt_of, score_of
from deburr.ledger.state import Entry, merge
from deburr.schema.finding import Finding, Status
from deburr.schema.zone import QUIET_ZONES
from deburr.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Report:
    snapshot: Snapshot
    ledger: Ledger
    # In queue order: all that the scan saw, hidden or not, and all that the ledger remembers.
    findings: list[Finding]

    @property
    def actionable(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.actionable]

    @property
    def debt(self) -> Pair:
        return debt_of(self.findings)

    @property
    def score(self) -> Pair:
        return score_of(self.debt, self.snapshot.live_lines())

    @property
    def skipped(self) -> dict[str, str]:
        snapshot = self.snapshot
        return {
            path: facts.problem
            for path, facts in sorted(snapshot.facts.items())
            if facts.problem and (snapshot.zone(path) not in QUIET_ZONES or not facts.outline.words)
        }


def make_report(
    root: Path,
    snapshot: Snapshot,
    ledger: Ledger,
    blocked: Mapping[str, str] = MappingProxyType({}),
) -> Report:
    """Writes nothing: the caller stores the report's ledger if it holds the run lock."""
    seen = ledger.label(snapshot.findings, lambda path: (root / path).exists())
    state = merge(
        ledger.state, seen, snapshot.settings.thresholds, partial(_unconfirmed, root, snapshot)
    )
    remembered = {entry.finding.id: entry.finding for entry in state.entries}
    plan = ledger.plan.updated(list(remembered.values()), blocked)
    for finding in seen:
        known = remembered.get(finding.id)
        if finding.shown or known is None or known.status is Status.RESOLVED:
            silenced = finding.status is Status.STALE
            remembered[finding.id] = replace(finding, status=Status.OPEN) if silenced else finding
    return Report(
        snapshot, Ledger(state, plan, ledger.decisions), plan.ordered(remembered.values())
    )


def _unconfirmed(root: Path, snapshot: Snapshot, entry: Entry) -> bool:
    """Whether the scan could have missed the finding although it is still there."""
    finding, settings = entry.finding, snapshot.settings
    path, detector = finding.file, DETECTORS.get(finding.detector)
    if path not in snapshot.detections:
        return (root / path).exists()
    if (
        detector is None
        or detector.name in (*settings.disable, *snapshot.detections[path].crashed)
        or snapshot.zone(path) not in detector.zones
        or snapshot.facts[path].problem
    ):
        return True
    if entry.thresholds == settings.thresholds:
        return False
    as_before = snapshot.detect(path, replace(settings, thresholds=entry.thresholds))
    return any(found.subject == finding.subject and found.shown for found in as_before.findings)
