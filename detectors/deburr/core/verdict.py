"""Whether a change keeps behaviour."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    """From the best to the worst."""

    SAME = "same"
    UNKNOWN = "unknown"
    DIFFERS = "differs"


class FunctionVerdict(Struct, frozen=True):
    file: str
    symbol: str
    verdict: Verdict
    # For `differs`, an input and what each version does with it. For `unknown`, the reason.
    example: str


def overall(verdicts: Iterable[FunctionVerdict]) -> Verdict:
    return max((one.verdict for one in verdicts), key=list(Verdict).index, default=Verdict.SAME)
