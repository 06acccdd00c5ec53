"""Calculates the debt and the score."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from deburr.core.finding import Finding, Status

# The debt per thousand lines at which the score is 50.
_HALFWAY_DENSITY = 25
# A smaller project counts as this size, so that one finding can't decide its score.
_SMALLEST_SIZE = 1000


class LenientStrict(NamedTuple):
    lenient: float
    strict: float


def debt_of(findings: Iterable[Finding]) -> LenientStrict:
    owed = [f for f in findings if f.shown and f.status is not Status.RESOLVED]
    lenient = math.fsum(finding.debt for finding in owed if finding.status is Status.OPEN)
    return LenientStrict(round(lenient, 3), round(math.fsum(finding.debt for finding in owed), 3))


def score_of(debt: LenientStrict, live_lines: int) -> LenientStrict:
    thousands = max(live_lines, _SMALLEST_SIZE) / 1000
    # Rounded down, so that 100 means no debt at all.
    return LenientStrict(
        *(math.floor(1000 / (1 + owed / thousands / _HALFWAY_DENSITY)) / 10 for owed in debt)
    )
