"""One token budget for every request of a run, from any thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from deburr.core.stop import Stop
from deburr.model.errors import OutOfTokensError
from deburr.model.settings import Price

CHARACTERS_PER_TOKEN = 3
_SHORTEST_USEFUL_REPLY = 256
_POLL_SECONDS = 0.05
# The price of cache writes and reads, relative to the input price.
_CACHE_WRITE, _CACHE_READ = 1.25, 0.1


class TokenUsage(NamedTuple):
    input: int = 0
    output: int = 0
    cache_write: int = 0
    cache_read: int = 0

    def dollars(self, price: Price) -> float:
        read = self.input + self.cache_write * _CACHE_WRITE + self.cache_read * _CACHE_READ
        return (read * price.input + self.output * price.output) / 1e6


class Budget:
    def __init__(self, limit: int) -> None:
        self.limit, self.tokens = limit, 0
        # None once a model with no known price has been used.
        self.dollars: float | None = 0.0
        self._reserved = 0
        self._changed = threading.Condition()

    @contextmanager
    def room(self, asked: int, longest: int, stop: Stop) -> Iterator[int]:
        """Reserves tokens for a request, and yields the maximum length of its reply."""
        with self._changed:
            # Wait for requests in flight, which seldom use all that they have reserved.
            while self._reserved and self._free - asked < longest:
                stop.check()
                self._changed.wait(_POLL_SECONDS)
            room = min(self._free - asked, longest)
            if room < _SHORTEST_USEFUL_REPLY:
                raise OutOfTokensError
            self._reserved += asked + room
        try:
            yield room
        finally:
            with self._changed:
                self._reserved -= asked + room
                self._changed.notify_all()

    def spend(self, usage: TokenUsage, price: Price | None) -> None:
        with self._changed:
            self.tokens += sum(usage)
            if self.dollars is not None and any(usage):
                self.dollars = self.dollars + usage.dollars(price) if price else None

    @property
    def _free(self) -> int:
        return self.limit - self.tokens - self._reserved
