"""Starts, lists and cancels scheduled loops."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.stop import Stop
from deburr.goal.consent import read_consent
from deburr.goal.goal import Emit, Goal, Outcome, Result
from deburr.goal.parsing.terms import end_states
from deburr.goal.schedule.pacing import states_a_condition
from deburr.goal.schedule.scheduler import Clock, LoopEvent, NotNowError, Scheduler, WallClock
from deburr.goal.schedule.tasks import ScheduledTask, TaskStore
from deburr.goal.schedule.timing import read_timing, shown_time
from deburr.goal.start import requirements, run_goal
from deburr.system.locks import BUSY
from deburr.workspace import trust
from deburr.workspace.config import read_settings

_WALL_CLOCK = WallClock()


class LoopRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="camel"):
    # "15m", five fields of cron, "at 15:30", or nothing for the loop's own pace.
    when: str = ""
    goal: Goal = field(default_factory=Goal)
    max_rounds: int | None = None
    # Resume the paused tasks instead of creating one.
    resume: bool = False
    follows_consent: bool = False


class ListedLoop(Struct, frozen=True):
    id: str
    when: str
    condition: str
    running: bool
    # Local times.
    due: str
    expires: str
    rounds: int
    tokens: int
    # What it works on, in a few words.
    scope: str


def run_loop(
    root: Path,
    request: LoopRequest,
    stop: Stop,
    emit: Callable[[LoopEvent], None],
    clock: Clock = _WALL_CLOCK,
) -> Result:
    """Returns when its tasks have ended. On a stop they pause, and can be resumed."""
    read_settings(root)
    tasks = TaskStore(root)
    now = clock.now()
    if request.resume:
        if not (mine := tasks.resume(now)):
            raise DeburrError("there is no paused task to resume")
    else:
        timing = read_timing(request.when, now)
        mine = [tasks.add(timing, request.goal, now, request.max_rounds, request.follows_consent)]
    try:
        return Scheduler(tasks, clock, partial(_round, root), stop, emit).run(mine)
    except DeburrError:
        if not request.resume and not mine[0].rounds:
            tasks.remove(mine[0].id)
        raise


def _round(root: Path, task: ScheduledTask, stop: Stop, emit: Emit) -> Result:
    goal = task.goal
    left = max(goal.max_tokens - task.tokens, 0)
    goal = replace(goal, max_tokens=left, explicit=(*goal.explicit, "max_tokens"))
    try:
        if not states_a_condition(task):
            words = trust.read_loop_file(root)
            if words and (reason := trust.why_untrusted(root, [trust.of_loop_file(words)])):
                if task.rounds:
                    raise NotNowError(reason)
                return Result(Outcome.BLOCKED, reason)
            if words:
                goal = replace(goal, condition=words)
            elif not goal.states("no_model"):
                goal = replace(goal, no_model=True)
        if task.follows_consent:
            goal = read_consent(root).applied_to(goal, requirements(root, goal))
        result = run_goal(root, goal, stop, emit)
    except DeburrError as error:
        # Earlier rounds worked, so the config is probably being edited.
        if task.rounds:
            raise NotNowError(error) from error
        raise
    if result.outcome is Outcome.BLOCKED and result.reason.startswith(BUSY):
        raise NotNowError("another run is writing")
    return result


def list_loops(root: Path, clock: Clock = _WALL_CLOCK) -> list[ListedLoop]:
    return [
        ListedLoop(
            task.id,
            task.timing.text,
            task.goal.condition,
            running,
            shown_time(task.due),
            shown_time(task.expires),
            task.rounds,
            task.tokens,
            _scope(root, task),
        )
        for task, running in TaskStore(root).listed(clock.now())
    ]


def _scope(root: Path, task: ScheduledTask) -> str:
    goal = task.goal
    if states_a_condition(task):
        words = goal.condition or " and ".join(end for end, _ in end_states(goal))
    else:
        words = "loop.md" if trust.read_loop_file(root) else ", ".join(goal.detectors)
    tier = f"up to T{goal.max_tier}" if goal.states("max_tier") else ""
    scope = " · ".join(filter(None, [", ".join(goal.paths), words, tier])) or "everything"
    is_withdrawn = task.follows_consent and read_consent(root).model is False
    return f"{scope} · no model" if goal.no_model or is_withdrawn else scope


def cancel_loop(root: Path, task_id: str) -> None:
    """Works from any process. A running round stops, and rolls back its unverified edits."""
    tasks = TaskStore(root)
    if not tasks.has(task_id):
        raise DeburrError(f"there is no task {task_id}; `deburr loop --list` lists them")
    tasks.remove(task_id)
