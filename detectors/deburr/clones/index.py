"""An inverted index that finds similar bodies by the hashes they share, without comparing all."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from deburr.clones.similarity import Similarity, similarity
from deburr.clones.table import PersistentMap
from deburr.core.fingerprints import Body

# Among the forms that share a key, each is compared with this many on either side of it.
_WINDOW = 4


class FunctionBody(NamedTuple):
    """A function that is long enough to have a fingerprint."""

    path: str
    # In the file's `FileFacts.functions`.
    number: int
    symbol: str
    body: Body


class CachedClones(NamedTuple):
    """The parts of an index that are slow to build, as plain data for the cache."""

    # The files that have indexed functions.
    paths: frozenset[str] = frozenset()
    similar: Mapping[int, tuple[tuple[int, Similarity], ...]] = {}
    buckets: Mapping[int, tuple[int, ...]] = {}


class Index(Struct, frozen=True):
    """It is keyed by `Body.form`, so any number of renamed copies cost as much as one."""

    functions: PersistentMap[FunctionBody] = PersistentMap()
    similar: PersistentMap[tuple[int, Similarity]] = PersistentMap()
    # By key, the forms that have it.
    _buckets: PersistentMap[int] = PersistentMap()

    @staticmethod
    def restored(functions: Iterable[FunctionBody], cached: CachedClones) -> "Index":
        """`cached` must have been made from exactly these functions."""
        rows = Index()._functions_after((), functions)
        return Index(
            PersistentMap(rows), PersistentMap(cached.similar), PersistentMap(cached.buckets)
        )

    def cached(self, paths: Iterable[str]) -> CachedClones:
        return CachedClones(frozenset(paths), self.similar.flat(), self._buckets.flat())

    def changed(
        self, removed: Collection[FunctionBody], inserted: Collection[FunctionBody]
    ) -> tuple["Index", set[int]]:
        """Also returns the forms whose functions or similar forms may have changed."""
        rows = self._functions_after(removed, inserted)
        dropped = {form: self.functions[form][0].body for form, row in rows.items() if not row}
        new = {form: row[0].body for form, row in rows.items() if not self.functions[form]}
        buckets = self._buckets_after(dropped, new)
        after = Index(
            self.functions.with_rows(rows), self.similar, self._buckets.with_rows(buckets)
        )
        comparisons = _Comparisons(after)
        shared = [row for row in buckets.values() if len(row) > 1]
        similar = {form: comparisons.similar(form) for form in new.keys() & set().union(*shared)}
        stale = {
            form
            for row in (*similar.values(), *map(self.similar.__getitem__, dropped))
            for form, _ in row
        }
        if self._buckets:
            stale |= self._displaced(dropped) | after._displaced(new)
        stale -= dropped.keys() | new.keys()
        similar |= {form: comparisons.similar(form) for form in stale} | dict.fromkeys(dropped, ())
        index = Index(after.functions, self.similar.with_rows(similar), after._buckets)
        return index, {*rows, *stale}

    def neighbours(self, form: int, body: Body, min_size: int = 2) -> list[int]:
        """The forms in the window around this one, once for each bucket of at least this size."""
        found: list[int] = []
        for row in self._buckets.rows(_keys(body)):
            if len(row) >= min_size:
                at = bisect_left(row, form)
                found += row[max(at - _WINDOW, 0) : at] + row[at + 1 : at + _WINDOW + 1]
        return found

    def _displaced(self, bodies: Mapping[int, Body]) -> set[int]:
        """In a full bucket, adding or removing a form shifts the windows of its neighbours."""
        return set().union(*(self.neighbours(f, body, _WINDOW + 2) for f, body in bodies.items()))

    def _functions_after(
        self, removed: Collection[FunctionBody], inserted: Iterable[FunctionBody]
    ) -> dict[int, tuple[FunctionBody, ...]]:
        added: dict[int, list[FunctionBody]] = {function.body.form: [] for function in removed}
        for function in inserted:
            added.setdefault(function.body.form, []).append(function)
        for form, row in added.items():
            row += (old for old in self.functions[form] if old not in removed)
        return {form: tuple(sorted(row)) for form, row in added.items()}

    def _buckets_after(
        self, dropped: Mapping[int, Body], new: Mapping[int, Body]
    ) -> dict[int, tuple[int, ...]]:
        """The changed buckets. Most keys belong to one form, and are added in bulk."""
        rows: dict[int, tuple[int, ...]] = {}
        shared: dict[int, list[int]] = {}
        for form in sorted(new):
            keys = _keys(new[form])
            for key in rows.keys() & keys:
                shared.setdefault(key, [*rows[key]]).append(form)
            rows.update(dict.fromkeys(keys, (form,)))
        rows.update(zip(shared, map(tuple, shared.values()), strict=True))
        if not self._buckets:
            return rows
        for key in set(rows).union(*map(_keys, dropped.values())):
            rows[key] = tuple(sorted({*self._buckets[key], *rows.get(key, ())}.difference(dropped)))
        return rows


class _Comparisons:
    """Each pair is compared once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._known: dict[tuple[int, int], Similarity | None] = {}

    def similar(self, form: int) -> tuple[tuple[int, Similarity], ...]:
        functions, found = self._index.functions, []
        body = functions[form][0].body
        candidates = sorted(self._index.neighbours(form, body))
        # One shared key is chance, so a candidate must occur at least twice.
        for other in dict.fromkeys(a for a, b in pairwise(candidates) if a == b):
            pair = (form, other) if form < other else (other, form)
            if pair not in self._known:
                self._known[pair] = similarity(*(functions[one][0].body for one in pair))
            if result := self._known[pair]:
                found.append((other, result if form < other else result.swapped()))
        return tuple(found)


def _keys(body: Body) -> list[int]:
    return memoryview(body.keys).cast("I").tolist()
