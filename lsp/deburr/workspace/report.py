"""The merge phase: a snapshot of saved files and the ledger, folded into one account."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import replace

from deburr.ledger.ledger import Ledger
from deburr.ledger.score import Pair, debt_of, score_of
from deburr.ledger.state import merge
from deburr.schema.finding import Finding, Status
from deburr.schema.zone import QUIET_ZONES
from deburr.workspace.entry_points import idle_entry_points
from deburr.workspace.recheck import Recheck
from deburr.workspace.snapshot import Snapshot

_IDLE = "the config lists it in `entry-points`, and it names nothing in the workspace"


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
        strict = debt_of(entry.at_full_weight for entry in self.ledger.state.entries).strict
        return Pair(debt_of(self.findings).lenient, strict)

    @property
    def score(self) -> Pair:
        return score_of(self.debt, self.snapshot.live_lines())

    @property
    def skipped(self) -> dict[str, str]:
        snapshot = self.snapshot
        files = {
            path: facts.problem
            for path, facts in sorted(snapshot.facts.items())
            if facts.problem and (snapshot.zone(path) not in QUIET_ZONES or not facts.outline.words)
        }
        return files | dict.fromkeys(idle_entry_points(snapshot), _IDLE)


def make_report(
    root: Path,
    snapshot: Snapshot,
    ledger: Ledger,
    blocked: Mapping[str, str] = MappingProxyType({}),
) -> Report:
    """Writes nothing: the caller stores the report's ledger if it holds the run lock."""
    seen = ledger.label(snapshot.findings, lambda path: (root / path).exists())
    recheck = Recheck(root, snapshot, ledger.state.configs)
    state = merge(ledger.state, seen, snapshot.settings, snapshot.zone, recheck.unconfirmed)
    remembered = {entry.finding.id: entry.finding for entry in state.entries}
    plan = ledger.plan.updated(list(remembered.values()), blocked)
    for finding in seen:
        known = remembered.get(finding.id)
        if finding.shown or known is None or known.status is Status.RESOLVED:
            silenced = finding.status is Status.STALE and not finding.shown
            remembered[finding.id] = replace(finding, status=Status.OPEN) if silenced else finding
    return Report(
        snapshot, Ledger(state, plan, ledger.decisions), plan.ordered(remembered.values())
    )
