"""`decisions.json`: the findings that a person declined. It is meant to be committed."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from deburr.ledger.storage import Stored
from deburr.schema.finding import Finding, Status


class Decision(Struct, frozen=True, order=True):
    """A fresh clone has no ids, so a decision describes its finding."""

    path: str
    detector: str
    symbol: str
    fingerprint: str
    reason: str


class Decisions(Stored):
    wontfix: tuple[Decision, ...] = ()

    def declining(self, finding: Finding, reason: str) -> "Decisions":
        new = Decision(finding.file, finding.detector, finding.symbol, finding.fingerprint, reason)
        others = [old for old in self.wontfix if replace(old, reason=reason) != new]
        return Decisions(wontfix=tuple(sorted([*others, new])))

    def applied_to(self, findings: Sequence[Finding]) -> list[Finding]:
        """A decision outlasts edits to its code, unless another finding could be meant."""
        exact = {((d.detector, d.path, d.symbol), d.fingerprint) for d in self.wontfix}
        subjects = {subject for subject, _ in exact}
        counts = Counter(finding.subject for finding in findings if finding.subject in subjects)
        return [
            replace(finding, status=Status.WONTFIX)
            if (finding.status is Status.OPEN or finding.shown)
            and (counts[finding.subject] == 1 or (finding.subject, finding.fingerprint) in exact)
            else finding
            for finding in findings
        ]
