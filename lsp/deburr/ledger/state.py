"""`state.json`: every finding that a scan has shown."""

from collections.abc import Mapping

from msgspec import Struct, field
from msgspec.structs import replace

from deburr.core.finding import Finding, Status
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.ledger.decisions import Cause, Decision
from deburr.ledger.moves import moved_to
from deburr.system.records import Stored


class Entry(Struct, frozen=True, omit_defaults=True):
    finding: Finding
    # The key, in `State.configs`, of the config in force when a scan last saw it.
    config: str = ""
    # Its tier times its zone's weight: the current value, and the highest so far.
    weight: float = 1
    full_weight: float = 1
    # The name of the `Cause` for which it is stale.
    cause: str = ""
    decision: Decision | None = None
    # Rises with each scan that resolves something, so that the oldest can be forgotten.
    resolved_in: int = 0

    @property
    def owed(self) -> bool:
        return self.finding.status is not Status.RESOLVED

    @property
    def why_stale(self) -> str:
        return Cause.__members__.get(self.cause, "it can't be confirmed")

    @property
    def at_full_weight(self) -> Finding:
        """The finding at its highest weight: lowering a tier does not cut strict debt."""
        if self.full_weight <= self.weight:
            return self.finding
        return replace(self.finding, impact=self.finding.impact * self.full_weight / self.weight)

    @property
    def strict_debt(self) -> float:
        return self.at_full_weight.debt if self.owed else 0


class FileTrace(Struct, frozen=True, array_like=True, gc=False):
    """A file that has entries, as it was last seen."""

    zone: Zone
    sketch: str


class State(Stored):
    entries: tuple[Entry, ...] = ()
    configs: dict[str, Settings] = field(default_factory=dict)
    # The CRC-32 of each file. Code can only have moved into a file whose checksum has changed.
    checksums: dict[str, int] = field(default_factory=dict)
    traces: dict[str, FileTrace] = field(default_factory=dict)

    def after_moves(self, moves: Mapping[str, str]) -> "State":
        if not moves:
            return self
        entries = (
            replace(entry, finding=moved_to(entry.finding, moves[entry.finding.file]))
            if entry.finding.file in moves
            else entry
            for entry in self.entries
        )
        traces = {moves.get(path, path): trace for path, trace in self.traces.items()}
        return replace(self, entries=tuple(entries), traces=traces)
