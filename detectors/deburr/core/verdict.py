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


class Verifier(StrEnum):
    """What can show that a fix is right. The values are stored."""

    SAFETY_RULES = "safety-rules"
    # The fix is unsafe, and the user chose it.
    DECISION = "decision"
    BEHAVIOUR = "behaviour"
    CHECKS = "checks"


_IN_WORDS = {
    Verifier.SAFETY_RULES: "the safety rules",
    Verifier.DECISION: "your decision",
    Verifier.BEHAVIOUR: "comparing behaviour",
    Verifier.CHECKS: "the checks",
}


def verified_in_words(verifiers: Iterable[Verifier]) -> str:
    listed = " and ".join(_IN_WORDS[one] for one in verifiers)
    return f"verified by {listed}" if listed else "untested"
