"""A goal's options, its events and its outcomes."""

from collections.abc import Callable
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from deburr.core.finding import Finding, FindingFilter, Status
from deburr.core.verdict import Verifier

LATEST_RUN = "latest"


class ParsedCondition(Struct, frozen=True, kw_only=True, rename="camel"):
    """What a condition in words adds to the options."""

    aims: tuple[FindingFilter, ...] = ()
    # Files and folders that are excluded from the goal, and must not change.
    excepted: tuple[str, ...] = ()
    # The part of the condition that the judge model decides, and the files that it reads.
    judged: str = ""
    evidence: tuple[str, ...] = ()
    # Extra instructions for the fixer.
    constraints: tuple[str, ...] = ()


class Goal(FindingFilter, frozen=True, kw_only=True, dict=True):
    condition: str = ""
    # If set, only these finding ids are tried, even if they are blocked or have low confidence.
    findings: tuple[str, ...] = ()
    # The findings whose unsafe fixes a person has allowed.
    approved: tuple[str, ...] = ()
    min_score: float | None = None
    # Checks given as options. They replace the configured ones, and need no trust.
    checks: tuple[str, ...] = ()
    # Commands that may fail at the start, and must pass at the end.
    until: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    max_turns: int = 50
    max_minutes: float = 30
    max_tokens: int = 1_000_000
    no_model: bool = False
    allow_untested: bool = False
    dry_run: bool = False
    commit: bool = False
    worktree: bool = False
    jobs: Annotated[int, Meta(ge=1, le=16)] = 4
    # A run's id, or `LATEST_RUN`.
    resume: str = ""
    # The fields that the user set, even if to their defaults.
    explicit: tuple[str, ...] = ()
    # None until the condition has been parsed.
    terms: ParsedCondition | None = None

    def __post_init__(self) -> None:
        # JSON has no infinity.
        force_setattr(self, "max_minutes", min(self.max_minutes, 1e9))

    def states(self, name: str) -> bool:
        return name in self.explicit or getattr(self, name) != getattr(_DEFAULTS, name)

    @cached_property
    def aims(self) -> tuple[FindingFilter, ...]:
        """The findings to fix. A goal with only a command or a judged condition has none."""
        if self.terms and self.terms.aims:
            return self.terms.aims
        about_findings = self.detectors or self.states("max_tier") or self.min_score is not None
        return (FindingFilter(),) if about_findings or not (self.until or self.terms) else ()

    @property
    def wants_clean(self) -> bool:
        """Whether all selected findings must go. Otherwise, reaching `min_score` is enough."""
        return self.min_score is None or bool(self.terms and self.terms.aims)

    def reaches(self, path: str) -> bool:
        excepted = (
            self.terms and self.terms.excepted and FindingFilter(self.terms.excepted).reaches(path)
        )
        return FindingFilter.reaches(self, path) and not excepted

    def covers_file(self, path: str) -> bool:
        return self.reaches(path) and any(aim.reaches(path) for aim in self.aims)

    def covers(self, finding: Finding) -> bool:
        if self.findings:
            return finding.status is Status.OPEN and finding.id in self.findings
        return (
            finding.actionable
            and FindingFilter.covers(self, finding)
            and any(aim.covers(finding) for aim in self.aims)
        )


_DEFAULTS = Goal()


class Outcome(StrEnum):
    MET = "met"
    NO_PROGRESS = "no-progress"
    BOUND = "bound"
    IMPOSSIBLE = "impossible"
    BLOCKED = "blocked"
    CANCELLED = "cancelled"


class EndedError(Exception):
    """Ends a run from any depth."""

    def __init__(self, outcome: Outcome, cause: str) -> None:
        super().__init__(cause)
        self.outcome, self.cause = outcome, cause


class Event(Struct, tag_field="event"):
    """Something that happened in a run. Each is a line of `--format stream-json`."""


class Understood(Event, tag="understood"):
    """How a condition in words was interpreted."""

    lines: tuple[str, ...]


class TurnStarted(Event, tag="turn"):
    turn: int
    remaining: int
    tokens: int


class Estimated(Event, tag="estimate", kw_only=True):
    """What the model's fixes would take at one attempt each, and the run's limits."""

    findings: int
    requests: int
    tokens: int
    # In dollars, if the prices are known.
    cost: float | None
    minutes: float
    max_tokens: int
    max_minutes: float


class Checking(Event, tag="checking"):
    commands: tuple[str, ...]


class Writing(Event, tag="writing"):
    # For each file, the editor hashes of its text before and after.
    files: dict[str, tuple[str, str]]


class Kept(Event, tag="kept"):
    findings: tuple[str, ...]
    files: tuple[str, ...]
    diff: str
    untested: bool
    # Over all of its fixes.
    verified_by: tuple[Verifier, ...] = ()


class Refused(Event, tag="refused"):
    findings: tuple[str, ...]
    reason: str


class RolledBack(Event, tag="rolled-back"):
    """A turn-end hook has rolled back everything that the turn had kept."""

    files: tuple[str, ...]
    reason: str


class HookStarted(Event, tag="hook"):
    status: str


class Judged(Event, tag="judged"):
    verdict: str
    reason: str


class Committed(Event, tag="committed"):
    commit: str
    subject: str


class Notice(Event, tag="notice"):
    text: str


class Summary(Struct, frozen=True, kw_only=True):
    """What a run has changed, and what is left."""

    # Why it ended.
    cause: str
    lines_removed: int
    lines_added: int
    changed_files: int
    removed_files: tuple[str, ...]
    # By detector, the most first.
    fixes: dict[str, int]
    # The number of fixes for each thing that verified some, and of those that nothing did.
    verified: dict[Verifier, int]
    untested: int
    checks: tuple[str, ...]
    score_before: float
    score_after: float
    commits: int
    left: tuple[str, ...]
    next_command: str
    dry_run: bool = False


class Result(Event, tag="result"):
    outcome: Outcome
    reason: str
    turns: int = 0
    resolved: int = 0
    remaining: int = 0
    tokens: int = 0
    # The id for `deburr undo`, if anything was written.
    run: str | None = None
    # Where a run in a worktree left its commits.
    branch: str | None = None
    # An estimate in dollars, if a model was used and its price is known.
    cost: float | None = None
    # None if nothing was changed.
    summary: Summary | None = None


AnyEvent = (
    Understood
    | TurnStarted
    | Estimated
    | Checking
    | Writing
    | Kept
    | Refused
    | RolledBack
    | HookStarted
    | Judged
    | Committed
    | Notice
    | Result
)
Emit = Callable[[AnyEvent], None]
