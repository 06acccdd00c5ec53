"""Computes tables from other tables, and after an edit computes only what read a changed entry.

The idea is that of salsa, in rust-analyzer. A run takes its steps in the same order each time, and
each step makes one `Table`. A table notes which keys a step reads from it. The next run reuses a
step's result unless one of those has changed, and a result that comes out equal changes nothing
further.

So a step may read only tables, its arguments, and what never changes. Its result must be plain
data that does not depend on the order of a table's keys.
"""

from collections import Counter
from collections.abc import (
    Callable,
    Collection,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Set,
    ValuesView,
)
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar, overload

Value = TypeVar("Value")
Item = TypeVar("Item")
Value_co = TypeVar("Value_co", covariant=True)

# A table's keys or its values, and one key. With None, all of them.
_Read = tuple[str, object]


class _ReadLog:
    """The reads of the step that is running."""

    def __init__(self) -> None:
        self.reads: set[_Read] = set()


class Table(Mapping[str, Value_co], Generic[Value_co]):
    """An immutable mapping. Many serve only as a set of keys."""

    def __init__(
        self,
        name: str,
        data: Mapping[str, Value_co],
        before: Mapping[str, Value_co],
        changed: Collection[str],
        log: _ReadLog,
    ) -> None:
        # For code that follows the changes itself. Reads of these are not noted.
        self.data, self.before, self.changed = data, before, changed
        self._keys, self._values, self._log = f"keys of {name}", name, log

    def __contains__(self, key: object) -> bool:
        self._log.reads.add((self._keys, key))
        return key in self.data

    def __getitem__(self, key: str) -> Value_co:
        self._log.reads.add((self._values, key))
        return self.data[key]

    @overload
    def get(self, key: str, /) -> Value_co | None: ...
    @overload
    def get(self, key: str, /, default: Item) -> Value_co | Item: ...
    def get(self, key: str, /, default: object = None) -> object:
        self._log.reads.add((self._values, key))
        return self.data.get(key, default)

    def has_any(self, keys: Iterable[str]) -> bool:
        return any(map(self.__contains__, keys))

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self.keys())

    def keys(self) -> KeysView[str]:
        self._log.reads.add((self._keys, None))
        return self.data.keys()

    def values(self) -> ValuesView[Value_co]:
        self._log.reads.add((self._values, None))
        return self.data.values()

    def items(self) -> ItemsView[str, Value_co]:
        self._log.reads.add((self._values, None))
        return self.data.items()

    def outdated_reads(self) -> Iterator[_Read]:
        """The reads that had another result in the previous run."""
        for key in self.changed:
            yield from ((self._values, key), (self._values, None))
            if (key in self.data) != (key in self.before):
                yield from ((self._keys, key), (self._keys, None))


# A table of which only the keys matter.
Keys = Table[object]


class _Result(NamedTuple):
    data: Mapping[str, Any]
    # For each key, what its computation read.
    reads: Mapping[str, set[_Read]] = {}
    # At least all of those. Most edits change none, and then no key has to be examined.
    all_reads: Set[_Read] = frozenset()


class Steps:
    """One run. Each method takes a step, whose name must be unique."""

    def __init__(self, previous: "Steps | None" = None) -> None:
        self._previous: Mapping[str, _Result] = previous._results if previous else {}
        self._results: dict[str, _Result] = {}
        self._outdated: set[_Read] = set()
        self._log = _ReadLog()

    def input(self, name: str, data: Mapping[str, Value]) -> Table[Value]:
        return self.update(name, data, self.before(name).keys() - data.keys())

    def once(self, name: str, compute: Callable[[], Mapping[str, Value]]) -> Table[Value]:
        """A table that is computed as a whole."""
        old = self._previous.get(name)
        if old and self._outdated.isdisjoint(old.all_reads):
            return self._store(name, old, ())
        reads = self._log.reads = set()
        data = compute()
        self._log.reads = set()
        return self._update(
            name, _Result(data, all_reads=reads), self.before(name).keys() - data.keys()
        )

    def for_each(
        self, name: str, keys: Keys, compute: Callable[[str], Value | None]
    ) -> Table[Value]:
        """A value for each key, which is taken to depend on its entry.

        A falsy value, such as None, False or an empty set, is left out of the table.
        """
        old = self._previous.get(name, _Result({}))
        is_current = self._outdated.isdisjoint
        stale = set(keys.changed)
        if not is_current(old.all_reads):
            stale.update(key for key, some in old.reads.items() if not is_current(some))
        if not stale:
            return self._store(name, old, ())
        values, new_reads, log = {}, {}, self._log
        log.reads = set()
        for key in filter(keys.data.__contains__, stale):
            if value := compute(key):
                values[key] = value
            if log.reads:
                new_reads[key], log.reads = log.reads, set()
        reads, all_reads = old.reads, old.all_reads
        if new_reads != {key: reads[key] for key in stale if key in reads}:
            reads = {key: some for key, some in reads.items() if key not in stale} | new_reads
            if not all(some <= all_reads for some in new_reads.values()):
                all_reads = set[_Read]().union(*reads.values())
        return self._update(name, _Result(values, reads, all_reads), stale.difference(values))

    def union(self, name: str, parts: Table[Iterable[str]]) -> Table[int]:
        """For each string in any of the values, how many of them have it."""
        return self.union_of(name, parts, iter)

    def union_of(
        self, name: str, parts: Table[Value], select: Callable[[Value], Iterable[str]]
    ) -> Table[int]:
        removed, added = _old_and_new(parts)
        counts = Counter(chain.from_iterable(map(select, added)))
        if not (old := self.before(name)):
            return self.update(name, counts)
        counts.subtract(chain.from_iterable(map(select, removed)))
        totals = {key: old.get(key, 0) + count for key, count in counts.items() if count}
        kept = {key: total for key, total in totals.items() if total}
        return self.update(name, kept, totals.keys() - kept.keys())

    def merge(
        self, name: str, parts: Table[Value], select: Callable[[Value], Mapping[str, Item]]
    ) -> Table[Item]:
        """The mappings that are selected from the values, as one. They must share no key."""
        removed, added = _old_and_new(parts)
        merged: dict[str, Item] = {}
        for part in added:
            merged.update(select(part))
        gone = (key for part in removed for key in select(part) if key not in merged)
        return self.update(name, merged, gone)

    def group(
        self, name: str, parts: Table[Value], select: Callable[[Value], Mapping[str, set[str]]]
    ) -> Table[set[str]]:
        """As `merge`, for sets. They may share a key, but then no member."""
        removed, added = _old_and_new(parts)
        old = self.before(name)
        groups: dict[str, set[str]] = {}
        for part in removed:
            for key, members in select(part).items():
                groups[key] = groups.get(key, old[key]) - members
        for part in added:
            for key, members in select(part).items():
                others = groups[key] if key in groups else old.get(key)
                groups[key] = others | members if others else members
        kept = {key: members for key, members in groups.items() if members}
        return self.update(name, kept, groups.keys() - kept.keys())

    def difference(self, name: str, keys: Keys, others: Keys) -> Keys:
        if not self._previous:
            return self.update(name, dict.fromkeys(keys.data.keys() - others.data.keys(), True))
        changed = {*keys.changed, *others.changed}
        kept = {key: True for key in changed if key in keys.data and key not in others.data}
        return self.update(name, kept, changed.difference(kept))

    def either(self, name: str, keys: Keys, others: Keys) -> Keys:
        if not self._previous:
            return self.update(
                name, dict.fromkeys(keys.data, True) | dict.fromkeys(others.data, True)
            )
        changed = {*keys.changed, *others.changed}
        kept = {key: True for key in changed if key in keys.data or key in others.data}
        return self.update(name, kept, changed.difference(kept))

    def before(self, name: str) -> Mapping[str, Any]:
        """The step's table in the previous run."""
        return self._previous[name].data if self._previous else {}

    def update(
        self, name: str, values: Mapping[str, Value], removed: Iterable[str] = ()
    ) -> Table[Value]:
        """For a step that follows its inputs' changes itself: its old table, with these edits."""
        return self._update(name, _Result(values), removed)

    def _update(self, name: str, fresh: _Result, removed: Iterable[str]) -> Table[Any]:
        old, values = self.before(name), fresh.data
        if not old:
            return self._store(name, fresh, values.keys())
        new = {k: v for k, v in values.items() if (was := old.get(k)) is not v and was != v}
        gone = [key for key in removed if key in old]
        if not (new or gone):
            return self._store(name, fresh._replace(data=old), ())
        # This copies as one block, which `{**old}` does not once a key has been deleted.
        data = dict.copy(old) if isinstance(old, dict) else dict(old)
        data.update(new)
        for key in gone:
            del data[key]
        return self._store(name, fresh._replace(data=data), [*new, *gone])

    def _store(self, name: str, result: _Result, changed: Collection[str]) -> Table[Any]:
        assert name not in self._results, f"two steps are named {name}"
        self._results[name] = result
        table = Table(name, result.data, self.before(name), changed, self._log)
        if self._previous:
            self._outdated.update(table.outdated_reads())
        return table


def _old_and_new(table: Table[Value]) -> tuple[list[Value], list[Value]]:
    """The values of the changed keys."""
    if not table.before:
        return [], list(table.data.values())
    old = [table.before[key] for key in table.changed if key in table.before]
    return old, [table.data[key] for key in table.changed if key in table.data]
