"""Folds a scan's findings into the entries of the ledger."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from deburr.core.finding import Finding, Status
from deburr.core.zone import Zone
from deburr.ledger.decisions import Cause, Decision
from deburr.ledger.normalize import ZONE_WEIGHTS
from deburr.ledger.state import Entry
from deburr.rules.registry import DETECTORS

_MAX_RESOLVED = 2000


class Rechecker(Protocol):
    def zone(self, path: str) -> Zone: ...

    def unconfirmed(self, entries: Sequence[Entry]) -> dict[str, Entry]:
        """By id, the entries that the scan may have missed, with `cause` set."""


class ScanResult(NamedTuple):
    # They have their stable ids, and include hidden findings, which the ledger does not store.
    findings: Sequence[Finding]
    declined: Mapping[str, Decision]
    config: str


def merge(entries: Iterable[Entry], scan: ScanResult, rechecker: Rechecker) -> list[Entry]:
    known = {entry.finding.id: entry for entry in entries}
    merged = {
        finding.id: _seen(finding, scan, rechecker.zone(finding.file), known.get(finding.id))
        for finding in scan.findings
        if finding.shown
    }
    hidden = {finding.id: finding for finding in scan.findings if not finding.shown}
    missing = [entry for key, entry in known.items() if entry.owed and key not in merged]
    unconfirmed = rechecker.unconfirmed([e for e in missing if e.finding.id not in hidden])
    number = 1 + max((entry.resolved_in for entry in known.values()), default=0)
    for entry in missing:
        old = entry.finding
        if unsure := hidden.get(old.id):
            cause = Cause.MENTIONED if unsure.status is Status.STALE else Cause.DOUBTED
            place = replace(unsure, confidence=old.confidence, impact=old.impact, tier=old.tier)
            merged[old.id] = _as(replace(entry, finding=place, cause=cause.name), Status.STALE)
        elif old.id in unconfirmed:
            merged[old.id] = _as(unconfirmed[old.id], Status.STALE)
        else:
            merged[old.id] = _as(replace(entry, cause="", resolved_in=number), Status.RESOLVED)
    return [entry for _, entry in sorted((known | merged).items())]


def without_oldest(entries: Sequence[Entry], pinned: set[str]) -> list[Entry]:
    """Drops the oldest resolved findings, except those with a decision or a place in the plan."""
    past = [e for e in entries if not (e.owed or e.decision or e.finding.id in pinned)]
    past.sort(key=lambda entry: -entry.resolved_in)
    forgotten = {entry.finding.id for entry in past[_MAX_RESOLVED:]}
    return [entry for entry in entries if entry.finding.id not in forgotten]


def _as(entry: Entry, status: Status) -> Entry:
    return replace(entry, finding=replace(entry.finding, status=status, narrative=None))


def _seen(finding: Finding, scan: ScanResult, zone: Zone, earlier: Entry | None) -> Entry:
    share = ZONE_WEIGHTS.get(zone, 1)
    detector = DETECTORS.get(finding.detector)
    weight = finding.tier * share
    usual = (detector or finding).tier * share
    return Entry(
        replace(finding, narrative=None),
        scan.config,
        weight,
        max(weight, usual, earlier.full_weight if earlier and earlier.owed else 0),
        Cause.COVERED.name if finding.status is Status.STALE else "",
        scan.declined.get(finding.id),
    )
