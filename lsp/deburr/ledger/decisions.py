"""`decisions.json`: what people declined, and what they took out of scope. It is committed."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.finding import Finding
from deburr.system.records import Stored


class Cause(StrEnum):
    """Why a finding is stale."""

    UNREADABLE = "its file can't be parsed"
    OUTSIDE = "its file has left the workspace"
    ZONE = "its file is excluded, or in a zone that its detector skips"
    DISABLED = "its detector is off"
    CRASHED = "its detector crashed"
    LINTER = "its linter has not checked the file, or the finding was suppressed"
    CONFIG = "the config was loosened"
    MOVED = "code that was moved to a lower-weight zone uses it"
    MENTIONED = "only a file that gets no findings mentions it"
    DOUBTED = "it is still detected, but with low confidence"
    PRAGMA = "a comment for another tool silences it"
    EDITED = "the reviewed code has changed"
    COVERED = "the finding on its dead file covers it"


class Decision(Struct, frozen=True, order=True, omit_defaults=True):
    """A `wontfix`. It describes its finding, since a fresh clone does not have the ledger's ids."""

    path: str
    detector: str
    symbol: str
    fingerprint: str
    reason: str
    # The finding's marks, and its position among the findings with the same symbol and function.
    scope: str = ""
    context: str = ""
    sketch: str = ""
    nth: int = 1
    of: int = 1

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.detector, self.path, self.symbol

    @staticmethod
    def about(finding: Finding, findings: Iterable[Finding], reason: str) -> "Decision":
        marks = finding.marks
        peers = [
            f for f in findings if (f.subject, f.marks.scope) == (finding.subject, marks.scope)
        ]
        before = sum((f.line, f.column) < (finding.line, finding.column) for f in peers)
        return Decision(
            *(finding.file, finding.detector, finding.symbol, finding.fingerprint, reason),
            *(marks.scope, marks.context, marks.sketch, before + 1, max(len(peers), 1)),
        )


class Dropped(Struct, frozen=True, order=True):
    path: str
    detector: str
    symbol: str
    fingerprint: str
    # The name of a `Cause`. If the finding goes stale for another cause, it counts again.
    cause: str


class ScopeChange(Struct, frozen=True):
    who: str
    when: str
    reason: str
    # The strict debt that was dropped, and the hash of the accepted config.
    debt: float
    config: str
    dropped: tuple[Dropped, ...] = ()


class Answer(Struct, frozen=True):
    """To one of `deburr decide`'s questions. It is a record, and allows nothing in a later run."""

    id: str
    question: str
    allowed: bool
    who: str
    when: str
    files: tuple[str, ...]


class Decisions(Stored):
    wontfix: tuple[Decision, ...] = ()
    scope: tuple[ScopeChange, ...] = ()
    answers: tuple[Answer, ...] = ()

    def revised(self, changes: Mapping[Decision, Decision | None], *new: Decision) -> "Decisions":
        """None withdraws a decision."""
        kept = filter(None, (changes.get(old, old) for old in self.wontfix))
        return replace(self, wontfix=tuple(sorted({*kept, *new})))

    def dropped(self) -> set[tuple[str, str, str, str]]:
        return {
            (found.detector, found.path, found.symbol, found.cause)
            for change in self.scope
            for found in change.dropped
        }
