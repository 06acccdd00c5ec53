"""What is stored for each run, so that it can be listed, watched and resumed."""

from msgspec import Struct, field

from deburr.core.settings import Settings
from deburr.core.verdict import Verifier
from deburr.fix.attempts import Attempts
from deburr.goal.goal import Goal, Result


class FixRecord(Struct, frozen=True, array_like=True):
    """A kept fix, with enough to find its lines again."""

    id: str
    detector: str
    file: str
    symbol: str
    # The function around it, and a hash of its first line.
    scope: str
    line_hash: str
    # For the review: the finding, what verified its fix, and why a deletion was safe or in doubt.
    line: int = 1
    message: str = ""
    verified_by: tuple[Verifier, ...] = ()
    reason: str = ""
    # The other files that it deleted, as for a dead feature.
    also_removed: tuple[str, ...] = ()


class LoopState(Struct):
    """The state that the loop carries from turn to turn."""

    turns: int = 0
    idle_turns: int = 0
    # The number of kept steps in the journal, and of stored diffs.
    steps: int = 0
    # A part was dropped, or later edits kept an undo from finishing.
    partly_undone: bool = False
    diffs: int = 0
    # The number of fixes that nothing verified, and that each verifier did.
    untested: int = 0
    verified: dict[Verifier, int] = {}
    fixes: list[FixRecord] = []
    lines_removed: int = 0
    lines_added: int = 0
    removed_files: set[str] = set()
    score_before: float | None = None
    # Each hash with its subject.
    commits: list[tuple[str, str]] = []
    uncommitted: int = 0
    # Lines of live code at the start. It is fixed, so that adding code can't raise the score.
    size: int | None = None
    attempts: Attempts = field(default_factory=Attempts)
    # The ids of the findings in scope seen so far, and the hashes of the code after each turn.
    seen: set[str] = set()
    states: set[str] = set()
    files: set[str] = set()
    detectors: set[str] = set()
    # The last refusal of a task's edit, and the recent objections of the judge or a stop hook.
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
    """Also saved during a turn, so that tokens spent before a crash still count."""

    turn: int = 0
    seconds: float = 0
    tokens: int = 0
    dollars: float | None = 0
    resolved: int = 0
    remaining: int = 0
    reason: str = ""
