"""Runs the rounds of some tasks, one at a time, as they fall due."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from deburr.core.stop import Stop
from deburr.goal.goal import AnyEvent, Emit, Event, Outcome, Result, TurnStarted
from deburr.goal.schedule.pacing import NextRound, TaskEnd, after_round, after_skip
from deburr.goal.schedule.tasks import ScheduledTask, TaskStore
from deburr.goal.schedule.timing import shown_time
from deburr.system.stopping import CancelledError

_POLL_SECONDS = 0.25
_CANCELLED = TaskEnd(Outcome.CANCELLED, "it was cancelled")


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch."""

    def wait(self, until: float, interrupted: Callable[[], bool]) -> None:
        """Returns at that time, or as soon as `interrupted` holds."""


class WallClock:
    """Uses the wall clock, which keeps running while a laptop sleeps."""

    def now(self) -> float:
        return time.time()

    def wait(self, until: float, interrupted: Callable[[], bool]) -> None:
        while not interrupted() and (left := until - time.time()) > 0:
            time.sleep(min(left, _POLL_SECONDS))


class Scheduled(Event, tag="scheduled"):
    task: str
    # Local time.
    due: str
    reason: str


class RoundEnded(Event, tag="round"):
    task: str
    round: int
    result: Result


class TaskEnded(Event, tag="ended"):
    task: str
    reason: str


LoopEvent = AnyEvent | Scheduled | RoundEnded | TaskEnded


class NotNowError(Exception):
    """A round can't start, for a reason that is probably temporary."""


@dataclass(frozen=True)
class _TaskStop:
    stop: Stop
    is_wanted: Callable[[], bool]

    def check(self) -> None:
        self.stop.check()
        if not self.is_wanted():
            raise CancelledError


@dataclass
class Scheduler:
    tasks: TaskStore
    clock: Clock
    run_round: Callable[[ScheduledTask, Stop, Emit], Result]
    stop: Stop
    emit: Callable[[LoopEvent], None]

    def __post_init__(self) -> None:
        self._waiting: dict[str, ScheduledTask] = {}
        self._total = Result(Outcome.CANCELLED, "")

    def run(self, tasks: list[ScheduledTask]) -> Result:
        """Its result adds up the rounds, and has the outcome of the task that ended last."""
        self._waiting = {task.id: task for task in tasks}
        try:
            for task in tasks:
                self.emit(Scheduled(task.id, shown_time(task.due), task.timing.text))
            while self._waiting:
                self._advance(min(self._waiting.values(), key=lambda task: task.due))
        except CancelledError:
            reason = "stopped; `deburr loop --resume` continues"
            return replace(self._total, outcome=Outcome.CANCELLED, reason=reason)
        finally:
            for task in tasks:
                self.tasks.pause(task.id)
        return self._total

    def _advance(self, task: ScheduledTask) -> None:
        self.clock.wait(task.due, lambda: bool(self._cancelled()))
        if cancelled := self._cancelled():
            self._follow(cancelled[0], _CANCELLED)
            return
        try:
            self._follow(task, self._round(task))
        except NotNowError as cause:
            self._follow(task, after_skip(task, self.clock.now(), f"postponed: {cause}"))

    def _cancelled(self) -> list[ScheduledTask]:
        self.stop.check()
        return [task for task in self._waiting.values() if not self.tasks.has(task.id)]

    def _round(self, task: ScheduledTask) -> NextRound | TaskEnd:
        started = self.clock.now()
        spent = task.tokens

        def emit(event: AnyEvent) -> None:
            # Save the tokens now, so that they count even if the round is killed.
            if isinstance(event, TurnStarted):
                self.tasks.update(replace(task, tokens=spent + event.tokens))
            self.emit(event)

        result = self.run_round(task, _TaskStop(self.stop, lambda: self.tasks.has(task.id)), emit)
        number = task.rounds + 1
        task.tokens = spent + result.tokens
        if result.outcome is Outcome.BLOCKED:
            task.blocked += 1
        else:
            task.rounds, task.blocked = number, 0
        self.tasks.update(task)
        self._add_up(result)
        self.emit(RoundEnded(task.id, number, result))
        if task in self._cancelled():
            return _CANCELLED
        return after_round(task, result, started, self.clock.now())

    def _add_up(self, result: Result) -> None:
        total = self._total
        self._total = replace(
            result,
            turns=total.turns + result.turns,
            resolved=total.resolved + result.resolved,
            tokens=total.tokens + result.tokens,
            run=result.run or total.run,
        )

    def _follow(self, task: ScheduledTask, following: NextRound | TaskEnd) -> None:
        if isinstance(following, NextRound):
            task.due, task.pause_minutes = following.due, following.pause_minutes
            self.tasks.update(task)
            self.emit(Scheduled(task.id, shown_time(task.due), following.reason))
            return
        del self._waiting[task.id]
        # A blocked task is only paused, so that the user can fix the cause and resume it.
        end = self.tasks.pause if following.outcome is Outcome.BLOCKED else self.tasks.remove
        end(task.id)
        last = self._total.reason.partition("\n")[0]
        after = f" (last round: {last})" if last and last not in following.reason else ""
        reason = last if self._waiting else following.reason + after
        self._total = replace(self._total, outcome=following.outcome, reason=reason)
        self.emit(TaskEnded(task.id, following.reason))
