"""What a goal asks for, what it reports on the way, and how it ends."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from deburr.schema.finding import Finding


class Goal(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="camel"):
    # Files and folders, relative to the workspace's root. None means all of it.
    paths: tuple[str, ...] = ()
    detectors: tuple[str, ...] = ()
    max_tier: int = 4
    min_score: float | None = None
    # Given by the user. They take the place of the configured ones, and need no trust.
    checks: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    max_turns: int = 50
    max_minutes: float = 30
    max_tokens: int = 1_000_000
    no_model: bool = False
    allow_untested: bool = False
    dry_run: bool = False

    def covers_file(self, path: str) -> bool:
        return not self.paths or any(f"{path}/".startswith(f"{scope}/") for scope in self.paths)

    def covers(self, finding: Finding) -> bool:
        return (
            finding.actionable
            and finding.tier <= self.max_tier
            and finding.detector in (self.detectors or [finding.detector])
            and self.covers_file(finding.file)
        )


class Outcome(StrEnum):
    MET = "met"
    NO_PROGRESS = "no-progress"
    BOUND = "bound"
    IMPOSSIBLE = "impossible"
    BLOCKED = "blocked"
    CANCELLED = "cancelled"


class Ending(NamedTuple):
    outcome: Outcome
    cause: str


class Event(Struct, tag_field="event"):
    """Something that happened in a run. Each is a line of `--format stream-json`."""


class TurnStarted(Event, tag="turn"):
    turn: int
    remaining: int
    tokens: int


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


class Refused(Event, tag="refused"):
    findings: tuple[str, ...]
    reason: str


class Result(Event, tag="result"):
    outcome: Outcome
    reason: str
    turns: int = 0
    resolved: int = 0
    remaining: int = 0
    tokens: int = 0
    # What `deburr undo` takes, if anything was written.
    run: str | None = None


AnyEvent = TurnStarted | Checking | Writing | Kept | Refused | Result
