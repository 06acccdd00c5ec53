"""What is stored of each run: enough to list it, to watch it, and to go on with it."""

from msgspec import Struct, field

from deburr.core.settings import Settings
from deburr.fix.attempts import Attempts
from deburr.goal.goal import Goal, Result


class LoopState(Struct):
    """The loop's memory between two turns."""

    turns: int = 0
    idle_turns: int = 0
    # How many steps stand in the journal, and how many diffs are stored.
    steps: int = 0
    diffs: int = 0
    untested: int = 0
    uncommitted: int = 0
    # Lines of live code at the start, so that padding earns nothing.
    size: int | None = None
    attempts: Attempts = field(default_factory=Attempts)
    # The ids of the findings in scope that the run has seen open, and the states of the code.
    seen: set[str] = set()
    states: set[str] = set()
    files: set[str] = set()
    detectors: set[str] = set()
    # Why the last edit for a command, the judge or a hook was refused, and what they asked for.
    hint: str = ""
    demands: list[str] = []


class RunRecord(Struct, kw_only=True):
    goal: Goal
    # The config in force at the start stays in force.
    settings: Settings
    started: str
    # The commit that a worktree starts from.
    base: str = ""
    loop_state: LoopState = field(default_factory=LoopState, name="tally")
    result: Result | None = None


class RunMetrics(Struct, kw_only=True):
    """It is saved in mid-turn too: what a crash cuts short was still paid for."""

    turn: int = 0
    seconds: float = 0
    tokens: int = 0
    dollars: float | None = 0
    resolved: int = 0
    remaining: int = 0
    reason: str = ""
