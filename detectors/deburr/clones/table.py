"""An immutable map from numbers to tuples, where an update does not copy the whole map."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from msgspec import Struct

Item = TypeVar("Item")

_MAX_RECENT = 2000


class PersistentMap(Struct, Generic[Item], frozen=True):
    _base: Mapping[int, tuple[Item, ...]] = {}
    # These override the base rows. An empty row means deleted.
    _recent: Mapping[int, tuple[Item, ...]] = {}

    def __getitem__(self, key: int) -> tuple[Item, ...]:
        return self._recent[key] if key in self._recent else self._base.get(key, ())

    def rows(self, keys: Iterable[int]) -> Iterator[tuple[Item, ...]]:
        """Every key must be present."""
        return map(self.__getitem__ if self._recent else self._base.__getitem__, keys)

    def __bool__(self) -> bool:
        return bool(self._base or self._recent)

    def with_rows(self, rows: Mapping[int, tuple[Item, ...]]) -> "PersistentMap[Item]":
        if not self:
            return PersistentMap(rows)
        recent = {**self._recent, **rows}
        table = PersistentMap(self._base, recent)
        return table if len(recent) <= _MAX_RECENT else PersistentMap(table.flat())

    def flat(self) -> Mapping[int, tuple[Item, ...]]:
        rows = {**self._base, **self._recent}
        for key in [key for key, row in self._recent.items() if not row]:
            del rows[key]
        return rows
