"""Finds the bodies that are alike, through the keys that they share. Never pair by pair."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from itertools import compress
from operator import eq
from typing import NamedTuple

from msgspec import Struct

from deburr.clones.likeness import Likeness, likeness
from deburr.clones.table import Table
from deburr.core.fingerprints import Body

# Among the forms that share a key, each is compared with this many on either side of it.
_REACH = 4


class Holder(NamedTuple):
    """A function that has a body."""

    path: str
    function: int
    symbol: str
    body: Body


class Bonds(NamedTuple):
    """All of an index that takes long to make, as plain data."""

    # The files that have holders.
    paths: frozenset[str] = frozenset()
    partners: Mapping[int, tuple[tuple[int, Likeness], ...]] = {}
    buckets: Mapping[int, tuple[int, ...]] = {}


class Index(Struct, frozen=True):
    """All is by `Body.form`, so that any number of plain copies cost as much as one."""

    holders: Table[Holder] = Table()
    partners: Table[tuple[int, Likeness]] = Table()
    # By key, the forms that have it.
    _buckets: Table[int] = Table()

    @staticmethod
    def of(holders: Iterable[Holder], bonds: Bonds) -> "Index":
        """`bonds` are those of just these holders."""
        rows = Index()._holders_after((), holders)
        return Index(Table(rows), Table(bonds.partners), Table(bonds.buckets))

    def bonds(self, paths: Iterable[str]) -> Bonds:
        return Bonds(frozenset(paths), self.partners.flat(), self._buckets.flat())

    def changed(
        self, gone: Collection[Holder], come: Collection[Holder]
    ) -> tuple["Index", set[int]]:
        """Also gives the forms whose holders or partners may have changed."""
        rows = self._holders_after(gone, come)
        lost = {form: self.holders[form][0].body for form, row in rows.items() if not row}
        new = {form: row[0].body for form, row in rows.items() if not self.holders[form]}
        buckets = self._buckets_after(lost, new)
        after = Index(self.holders.with_rows(rows), self.partners, self._buckets.with_rows(buckets))
        comparisons = _Comparisons(after)
        shared = [row for row in buckets.values() if len(row) > 1]
        partners = {form: comparisons.partners(form) for form in new.keys() & set().union(*shared)}
        stale = {
            form
            for row in (*partners.values(), *map(self.partners.__getitem__, lost))
            for form, _ in row
        }
        if self._buckets:
            stale |= self._displaced(lost) | after._displaced(new)
        stale -= lost.keys() | new.keys()
        partners |= {form: comparisons.partners(form) for form in stale} | dict.fromkeys(lost, ())
        index = Index(after.holders, self.partners.with_rows(partners), after._buckets)
        return index, {*rows, *stale}

    def neighbours(self, form: int, body: Body, least: int = 2) -> list[int]:
        """The forms in reach of this one, in buckets of at least this size: once for each."""
        found: list[int] = []
        for row in self._buckets.rows(_keys(body)):
            if len(row) >= least:
                at = bisect_left(row, form)
                found += row[max(at - _REACH, 0) : at] + row[at + 1 : at + _REACH + 1]
        return found

    def _displaced(self, bodies: Mapping[int, Body]) -> set[int]:
        """In a full bucket, a form that comes or goes changes who is in reach of whom."""
        return set().union(*(self.neighbours(f, body, _REACH + 2) for f, body in bodies.items()))

    def _holders_after(
        self, gone: Collection[Holder], come: Iterable[Holder]
    ) -> dict[int, tuple[Holder, ...]]:
        added: dict[int, list[Holder]] = {holder.body.form: [] for holder in gone}
        for holder in come:
            added.setdefault(holder.body.form, []).append(holder)
        for form, row in added.items() if self.holders else ():
            row += (old for old in self.holders[form] if old not in gone)
        return {form: tuple(sorted(row)) for form, row in added.items()}

    def _buckets_after(
        self, lost: Mapping[int, Body], new: Mapping[int, Body]
    ) -> dict[int, tuple[int, ...]]:
        """Most keys are of one form only, and are entered with no step of Python's."""
        rows: dict[int, tuple[int, ...]] = {}
        shared: dict[int, list[int]] = {}
        for form in sorted(new):
            keys = _keys(new[form])
            for key in rows.keys() & keys:
                shared.setdefault(key, [*rows[key]]).append(form)
            rows.update(dict.fromkeys(keys, (form,)))
        rows.update(zip(shared, map(tuple, shared.values()), strict=True))
        for key in set(rows).union(*map(_keys, lost.values())) if self._buckets else ():
            rows[key] = tuple(sorted({*self._buckets[key], *rows.get(key, ())}.difference(lost)))
        return rows


class _Comparisons:
    """Each pair is compared once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._known: dict[tuple[int, int], Likeness | None] = {}

    def partners(self, form: int) -> tuple[tuple[int, Likeness], ...]:
        holders, found = self._index.holders, []
        body = holders[form][0].body
        met = sorted(self._index.neighbours(form, body))
        # One key in common is chance.
        for other in dict.fromkeys(compress(met, map(eq, met, met[1:]))):
            pair = (form, other) if form < other else (other, form)
            if pair not in self._known:
                self._known[pair] = likeness(*(holders[one][0].body for one in pair))
            if alike := self._known[pair]:
                found.append((other, alike if form < other else alike.turned()))
        return tuple(found)


def _keys(body: Body) -> list[int]:
    return memoryview(body.keys).cast("I").tolist()
