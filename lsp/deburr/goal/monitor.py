"""Enforces a run's time limit, notices a cancel from another process, and saves the metrics."""

import threading
import time

from msgspec.structs import replace

from deburr.core.stop import Stop
from deburr.goal.event_text import first_line
from deburr.goal.goal import (
    AnyEvent,
    Checking,
    Emit,
    Judged,
    Notice,
    Refused,
    RolledBack,
    TurnStarted,
    Understood,
)
from deburr.goal.records import RunMetrics
from deburr.goal.store import GoalStore
from deburr.model.client import Model
from deburr.system.stopping import CancelledError, OutOfTimeError
from deburr.workspace.redaction import redacted

_SAVE_SECONDS = 1


class RunMonitor:
    """Serves as a run's `Stop` and `Emit`, from any thread. A dry run has no folder."""

    def __init__(self, stop: Stop, emit: Emit, folder: GoalStore | None, minutes: float) -> None:
        self._stop = stop
        self._emit = emit
        self._folder = folder
        self.metrics = folder.metrics() if folder else RunMetrics()
        self.minutes = minutes
        self.model: Model | None = None
        self._began = time.monotonic() - self.metrics.seconds
        self._lock = threading.RLock()

    def tokens(self) -> int:
        return self.model.tokens if self.model else self.metrics.tokens

    def check(self) -> None:
        self._stop.check()
        if self._folder and self._folder.is_cancelled:
            raise CancelledError
        seconds = time.monotonic() - self._began
        if seconds >= self.minutes * 60:
            raise OutOfTimeError
        if seconds >= self.metrics.seconds + _SAVE_SECONDS or self.tokens() != self.metrics.tokens:
            self.save()

    def emit(self, event: AnyEvent) -> None:
        event = _without_secrets(event)
        with self._lock:
            match event:
                case TurnStarted():
                    self.metrics.turn, self.metrics.remaining = event.turn, event.remaining
                    self.save()
                case Refused() | RolledBack() | Judged():
                    self.metrics.reason = first_line(event.reason)
                    self.save()
            self._emit(event)

    def save(self) -> None:
        with self._lock:
            self.metrics.seconds = round(time.monotonic() - self._began, 3)
            if self.model:
                self.metrics.tokens, self.metrics.dollars = self.model.tokens, self.model.cost
            if self._folder:
                self._folder.save_metrics(self.metrics)


def _without_secrets(event: AnyEvent) -> AnyEvent:
    """Masks secrets: a command may contain one, and a gate's reason may quote the code."""
    match event:
        case Checking():
            return Checking(tuple(map(redacted, event.commands)))
        case Understood():
            return replace(event, lines=tuple(map(redacted, event.lines)))
        case Notice():
            return Notice(redacted(event.text))
        case Refused() | RolledBack() | Judged():
            return replace(event, reason=redacted(event.reason))
    return event
