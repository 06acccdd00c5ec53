"""What is new or worse between two states of one ledger."""

import math
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.ledger.state import State


class DebtIncrease(NamedTuple):
    finding: Finding
    # The finding's strict debt.
    before: float
    after: float
    # Why a person accepts it, if `decisions.json` says so.
    reason: str = ""

    @property
    def is_new(self) -> bool:
        return not self.before

    @property
    def amount(self) -> float:
        return self.after - self.before


def strict_debt(state: State) -> float:
    return round(math.fsum(entry.strict_debt for entry in state.entries), 3)


def debt_increases(earlier: State, now: State) -> list[DebtIncrease]:
    """The largest first. `now` must descend from `earlier`, so that they share their ids."""
    owed = {entry.finding.id: round(entry.strict_debt, 3) for entry in earlier.entries}
    found = [
        DebtIncrease(entry.finding, before, after, entry.decision.reason if entry.decision else "")
        for entry in now.entries
        if (after := round(entry.strict_debt, 3)) > (before := owed.get(entry.finding.id, 0))
    ]
    return sorted(found, key=lambda r: (-r.amount, r.finding.file, r.finding.line, r.finding.id))
