"""Counts the failed attempts to fix each finding."""

from collections.abc import Iterable

from msgspec import Struct

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.model.errors import TooLongError, UnavailableError

ATTEMPTS = 3


class TransientError(RefusedError):
    """A refusal that is due to the moment, such as a read-only file, and not to the code."""


class _AttemptRecord(Struct):
    count: int
    reason: str
    # Whether later runs should leave the finding alone as well.
    lasting: bool


class Attempts(Struct):
    """They count against the code as it is: a function that has changed starts afresh."""

    tried: dict[str, _AttemptRecord] = {}

    def refuse(self, finding: Finding, refusal: RefusedError, *, lasting: bool) -> None:
        # Neither a mechanical fix nor a request that is too long would come out any different.
        final = finding.fix is Fix.MECHANICAL or isinstance(refusal, TooLongError)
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
        """By id, for the plan."""
        spent = filter(self.spent, findings) if self.tried else ()
        return {f.id: self.last_refusal(f) for f in spent if self._of(f).lasting}

    def give_up(self) -> None:
        """For a run that gets nowhere. The next one would stall at the same findings."""
        for one in self.tried.values():
            one.count = ATTEMPTS if one.lasting else one.count

    def forgive(self) -> None:
        """For a run that goes on after its end. The plan knows what is blocked for good."""
        self.tried = {key: one for key, one in self.tried.items() if one.count < ATTEMPTS}


def _key(finding: Finding) -> str:
    return "\0".join(finding.key)
