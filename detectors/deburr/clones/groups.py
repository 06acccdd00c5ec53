"""Gathers the functions that are copies of each other into groups."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from msgspec import Struct

from deburr.clones.file_clones import Copy
from deburr.clones.index import Bonds, Holder, Index
from deburr.clones.likeness import Likeness, likeness_to_itself
from deburr.core.facts import FileFacts

# A copy names this many others. They follow it round the group, so that none is named by all.
_MOST_NAMED = 6


class Copies(Struct, frozen=True):
    by_file: Mapping[str, tuple[Copy, ...]] = {}
    _index: Index = Index()
    _holders: Mapping[str, frozenset[Holder]] = {}

    @staticmethod
    def of(bonds: Bonds, facts: Mapping[str, FileFacts]) -> "Copies":
        """`facts` are those from which the bonds were made."""
        holders = {path: _holders_in(path, facts[path]) for path in bonds.paths}
        index = Index.of(chain(*holders.values()), bonds)
        return Copies(Copies()._regrouped(index, set(index.holders.flat()), ()), index, holders)

    def bonds(self) -> Bonds:
        return self._index.bonds(path for path, holders in self._holders.items() if holders)

    def changed(self, files: Mapping[str, FileFacts | None]) -> tuple["Copies", set[str]]:
        """None is a file that has gone, or does not count. Also gives the files that it affects."""
        now = {path: _holders_in(path, facts) for path, facts in files.items()}
        gone, come = set[Holder](), set[Holder]()
        for path, holders in now.items():
            before = self._holders.get(path, frozenset())
            gone |= before - holders
            come |= holders - before
        if not gone and not come:
            return self, set()
        index, forms = self._index.changed(gone, come)
        rows = self._regrouped(index, forms, gone)
        by_file = {**self.by_file, **rows} if rows else self.by_file
        return Copies(by_file, index, {**self._holders, **now}), set(rows)

    def _regrouped(
        self, index: Index, forms: set[int], gone: Iterable[Holder]
    ) -> dict[str, tuple[Copy, ...]]:
        """The files whose copies differ, once the groups of these forms are made anew."""
        groups = list(_groups(index, forms))
        redone = forms.union(*groups)
        found: dict[str, list[Copy]] = {holder.path: [] for holder in gone}
        for form in redone if self.by_file else ():
            found |= {holder.path: [] for holder in index.holders[form]}
        for path, copies in found.items():
            copies += [c for c in self.by_file.get(path, ()) if c.holder.body.form not in redone]
        for group in groups:
            for copy in _copies_in(index, group):
                found.setdefault(copy.holder.path, []).append(copy)
        rows = {path: tuple(sorted(copies)) for path, copies in found.items()}
        return {path: row for path, row in rows.items() if row != self.by_file.get(path, ())}


def _holders_in(path: str, facts: FileFacts | None) -> frozenset[Holder]:
    if facts is None:
        return frozenset()
    pairs = zip(facts.fingerprints.functions, facts.fingerprints.bodies, strict=True)
    return frozenset(Holder(path, at, facts.functions[at].symbol, body) for at, body in pairs)


def _groups(index: Index, forms: Iterable[int]) -> Iterator[list[int]]:
    seen = set()
    for form in forms:
        if form in seen or not (index.partners[form] or len(index.holders[form]) > 1):
            continue
        seen.add(form)
        group = [form]
        for member in group:
            fresh = [other for other, _ in index.partners[member] if other not in seen]
            seen.update(fresh)
            group += fresh
        yield group


def _copies_in(index: Index, group: list[int]) -> Iterator[Copy]:
    ring = sorted(holder for form in group for holder in index.holders[form])
    places = {holder: at for at, holder in enumerate(ring)}
    for form in group:
        for holder, likeness, nearest in _nearest(index, form):
            at = places[holder]
            following = [*ring[at + 1 : at + 1 + _MOST_NAMED], *ring[: min(at, _MOST_NAMED)]]
            others = (nearest, *(other for other in following if other is not nearest))
            yield Copy(holder, likeness, others[:_MOST_NAMED], ring[0], len(ring))


def _nearest(index: Index, form: int) -> Iterator[tuple[Holder, Likeness, Holder]]:
    holders = index.holders[form]
    if len(holders) > 1 and (same := likeness_to_itself(holders[0].body)):
        by_text: dict[int, list[Holder]] = {}
        for holder in holders:
            by_text.setdefault(holder.body.text, []).append(holder)
        nearest = dict(_with_next(holders))
        for exact in by_text.values():
            nearest.update(_with_next(exact) if len(exact) > 1 else ())
        yield from ((holder, same, other) for holder, other in nearest.items())
    elif partners := index.partners[form]:
        best, likeness = max(partners, key=lambda partner: partner[1])
        others = index.holders[best]
        for at, holder in enumerate(holders):
            yield holder, likeness, others[at % len(others)]


def _with_next(holders: list[Holder] | tuple[Holder, ...]) -> Iterable[tuple[Holder, Holder]]:
    return zip(holders, [*holders[1:], holders[0]], strict=True)
