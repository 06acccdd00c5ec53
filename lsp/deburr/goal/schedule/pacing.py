"""Decides after each round when the next one starts, or that the task ends."""

from typing import NamedTuple

from deburr.core.wording import counted
from deburr.goal.goal import Outcome, Result
from deburr.goal.schedule.tasks import ScheduledTask
from deburr.goal.schedule.timing import shown_minutes

_SHORTEST_PAUSE, _USUAL_PAUSE, _LONGEST_PAUSE = 1, 5, 60
_MAX_BLOCKED = 3


class NextRound(NamedTuple):
    due: float
    reason: str
    pause_minutes: int = 0


class TaskEnd(NamedTuple):
    outcome: Outcome
    reason: str


def states_a_condition(task: ScheduledTask) -> bool:
    goal = task.goal
    return bool(goal.condition or goal.until) or goal.min_score is not None


def after_round(
    task: ScheduledTask, result: Result, started: float, now: float
) -> NextRound | TaskEnd:
    """`task` must already include this round."""
    if result.outcome is Outcome.BLOCKED and _needs_the_user(task, result):
        resumable = task.expires > now
        advice = "; then `deburr loop --resume`" if resumable else ""
        return TaskEnd(result.outcome, result.reason + advice)
    return _end(task, result, started) or _next(task, result, now)


def _needs_the_user(task: ScheduledTask, result: Result) -> bool:
    """A task that has run before gets a few retries, since an outage may have blocked it."""
    return not task.rounds or task.blocked >= _MAX_BLOCKED or "unverified" in result.reason


def _end(task: ScheduledTask, result: Result, started: float) -> TaskEnd | None:
    budget, timing = task.goal.max_tokens, task.timing
    out_of_tokens = result.outcome is Outcome.BOUND and "tokens" in result.reason.partition(":")[0]
    if timing.at is not None:
        return TaskEnd(result.outcome, "it was scheduled to run once")
    if not timing.cron and result.outcome is Outcome.MET and states_a_condition(task):
        return TaskEnd(Outcome.MET, "the condition holds, so the work is done")
    if out_of_tokens or task.tokens >= budget > 0:
        return TaskEnd(Outcome.BOUND, f"its budget of {budget:,} tokens is spent")
    if task.rounds == task.max_rounds:
        return TaskEnd(result.outcome, f"it was limited to {counted(task.rounds, 'round')}")
    if started >= task.expires:
        return TaskEnd(result.outcome, "it is 7 days old, and has run for the last time")
    return None


def _next(task: ScheduledTask, result: Result, now: float) -> NextRound:
    timing = task.timing
    # Counted from the round's end, so the times that passed during it are dropped.
    if timing.cron:
        following = NextRound(timing.after(now), timing.text)
    else:
        minutes, reason = _pause(task, result)
        following = NextRound(now + minutes * 60, f"in {shown_minutes(minutes)}: {reason}", minutes)
    return following if following.due <= task.expires else NextRound(task.expires, "the last round")


def after_skip(task: ScheduledTask, now: float, reason: str) -> NextRound | TaskEnd:
    """For a round that could not start. It is retried every minute."""
    if now > task.expires + _LONGEST_PAUSE * 60:
        return TaskEnd(Outcome.BLOCKED, reason)
    return NextRound(now + _SHORTEST_PAUSE * 60, reason, task.pause_minutes)


def _pause(task: ScheduledTask, result: Result) -> tuple[int, str]:
    if result.run and result.outcome is Outcome.BOUND:
        return _SHORTEST_PAUSE, "the round hit a limit while it was making progress"
    if result.run:
        return _USUAL_PAUSE, "the round made fixes, so more may follow"
    minutes = min(max(2 * task.pause_minutes, _USUAL_PAUSE), _LONGEST_PAUSE)
    if result.outcome is Outcome.MET:
        return minutes, "there was nothing to do"
    if result.outcome is Outcome.BLOCKED:
        return minutes, "the round was blocked, perhaps temporarily"
    if result.outcome is Outcome.CANCELLED:
        return minutes, "the round was cancelled"
    return minutes, "nothing more can be fixed until the code changes"
