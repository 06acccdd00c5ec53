"""Lets an open document reuse what was worked out for code whose text has not changed."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Result = TypeVar("Result")


class StatementCache(Generic[Result]):
    """A key holds the code's text, and all else that the result depends on.

    Results keep the offsets at which they were made. `get` says how far the code has since moved.
    """

    def __init__(self) -> None:
        self._earlier: dict[Hashable, tuple[Result, int]] = {}
        self._current: dict[Hashable, tuple[Result, int]] = {}
        self._enabled = True

    def start_pass(self, *, has_error: bool = False) -> None:
        """Drops what the last pass did not use. Near an error, equal text may parse otherwise."""
        self._enabled = not has_error
        if self._enabled:
            self._earlier, self._current = self._current, {}

    def get(self, key: Hashable, start: int) -> tuple[Result, int] | None:
        if not self._enabled or key not in self._earlier:
            return None
        result, origin = self._current[key] = self._earlier[key]
        return result, start - origin

    def put(self, key: Hashable, start: int, result: Result) -> None:
        if self._enabled:
            self._current[key] = result, start
