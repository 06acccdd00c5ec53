"""A map from numbers to sorted tuples. A change makes a new one, at a cost that is its own size."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from msgspec import Struct

Item = TypeVar("Item")

_MOST_RECENT = 2000


class Table(Struct, Generic[Item], frozen=True):
    _settled: Mapping[int, tuple[Item, ...]] = {}
    # Laid over the settled rows. An empty one hides the row below it.
    _recent: Mapping[int, tuple[Item, ...]] = {}

    def __getitem__(self, key: int) -> tuple[Item, ...]:
        return self._recent[key] if key in self._recent else self._settled.get(key, ())

    def rows(self, keys: Iterable[int]) -> Iterator[tuple[Item, ...]]:
        """Of keys that it has."""
        return map(self.__getitem__ if self._recent else self._settled.__getitem__, keys)

    def __bool__(self) -> bool:
        return bool(self._settled or self._recent)

    def with_rows(self, rows: Mapping[int, tuple[Item, ...]]) -> "Table[Item]":
        if not self:
            return Table(rows)
        recent = {**self._recent, **rows}
        table = Table(self._settled, recent)
        return table if len(recent) <= _MOST_RECENT else Table(table.flat())

    def flat(self) -> Mapping[int, tuple[Item, ...]]:
        rows = {**self._settled, **self._recent}
        for key in [key for key, row in self._recent.items() if not row]:
            del rows[key]
        return rows
