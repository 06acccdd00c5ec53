"""Ends long work on a cancel or at a deadline."""

import math
import threading
import time

from deburr.core.stop import Stop


class CancelledError(Exception):
    """The user stopped the work."""


class OutOfTimeError(Exception):
    """The work's time ran out."""


class Stopper:
    def __init__(self, seconds: float = math.inf, within: Stop | None = None) -> None:
        self._within = within
        self._deadline = time.monotonic() + seconds
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Safe from any thread, and from a signal handler."""
        self._cancelled.set()

    def check(self) -> None:
        if self._within:
            self._within.check()
        if self._cancelled.is_set():
            raise CancelledError
        if time.monotonic() >= self._deadline:
            raise OutOfTimeError
