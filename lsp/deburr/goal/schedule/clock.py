"""The time, behind an interface that tests replace."""

import time
from collections.abc import Callable
from typing import Protocol

_POLL_SECONDS = 0.25


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch."""

    def wait(self, until: float, interrupted: Callable[[], bool]) -> None:
        """Returns at that time, or as soon as `interrupted` holds."""


class WallClock:
    """It goes by the wall clock, which runs on while a laptop sleeps."""

    def now(self) -> float:
        return time.time()

    def wait(self, until: float, interrupted: Callable[[], bool]) -> None:
        while not interrupted() and (left := until - time.time()) > 0:
            time.sleep(min(left, _POLL_SECONDS))
