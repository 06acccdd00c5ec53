"""Counts the failed attempts to fix each finding."""

from collections.abc import Iterable

from msgspec import Struct

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.model.errors import DeclinedError, TooLongError, UnavailableError

ATTEMPTS = 3


class TransientError(RefusedError):
    """A refusal with a temporary cause, such as a read-only file. The fix itself may be fine."""


class NoVerdictError(TransientError):
    """The judge failed. Paying the fixer again would not help."""


class _AttemptRecord(Struct):
    count: int
    reason: str
    # Whether later runs should skip the finding too.
    lasting: bool


class Attempts(Struct):
    """Attempts are counted for a finding's current code, so editing the code resets them."""

    tried: dict[str, _AttemptRecord] = {}

    def refuse(self, finding: Finding, refusal: RefusedError, *, lasting: bool) -> None:
        # Retrying any of these would give the same result.
        hopeless = TooLongError | DeclinedError | NoVerdictError
        final = finding.fix is Fix.MECHANICAL or isinstance(refusal, hopeless)
        count = ATTEMPTS if final else self.count(finding) + 1
        lasting &= not isinstance(refusal, TransientError | UnavailableError)
        self.tried[_key(finding)] = _AttemptRecord(count, str(refusal), lasting)

    def _of(self, finding: Finding) -> _AttemptRecord:
        return self.tried.get(_key(finding)) or _AttemptRecord(0, "", lasting=False)

    def count(self, finding: Finding) -> int:
        return self._of(finding).count

    def last_refusal(self, finding: Finding) -> str:
        return self._of(finding).reason

    def spent(self, finding: Finding) -> bool:
        return self.count(finding) >= ATTEMPTS

    def blocked(self, findings: Iterable[Finding]) -> dict[str, str]:
        """By finding id, the last refusal of each finding that the plan should mark as blocked."""
        spent = filter(self.spent, findings) if self.tried else ()
        return {f.id: self.last_refusal(f) for f in spent if self._of(f).lasting}

    def give_up(self) -> None:
        """Marks the attempted findings as exhausted, so that the next run skips them."""
        for one in self.tried.values():
            one.count = ATTEMPTS if one.lasting else one.count

    def reset_exhausted(self) -> None:
        """Forgets exhausted findings when a finished run resumes.

        The plan keeps the permanent blocks.
        """
        self.tried = {key: one for key, one in self.tried.items() if one.count < ATTEMPTS}


def _key(finding: Finding) -> str:
    return "\0".join(finding.key)
