"""Groups the production functions that are copies of each other. The index is immutable."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from deburr.clones.index import CachedClones, FunctionBody, Index
from deburr.clones.similarity import Similarity, self_similarity
from deburr.core.facts import FileFacts

# A copy lists this many others: those that follow it in the group, wrapping around. So no function
# is listed by all the others, and an edit changes few findings.
_MAX_LISTED = 6


class Copy(NamedTuple):
    """A function that has copies. It holds no text position."""

    function: FunctionBody
    # Compared with the first of `others`, which is the most similar.
    similarity: Similarity
    others: tuple[FunctionBody, ...]
    # The group's first function, and how many functions the group has.
    head: FunctionBody
    size: int


class CloneIndex(Struct, frozen=True):
    by_file: Mapping[str, tuple[Copy, ...]] = {}
    _index: Index = Index()
    _functions: Mapping[str, frozenset[FunctionBody]] = {}

    @staticmethod
    def restored(cached: CachedClones, facts: Mapping[str, FileFacts]) -> "CloneIndex":
        """`facts` must be those from which the cached data was made."""
        functions = {path: _functions_in(path, facts[path]) for path in cached.paths}
        index = Index.restored(chain(*functions.values()), cached)
        by_file = CloneIndex()._regrouped(index, set(index.functions.flat()), ())
        return CloneIndex(by_file, index, functions)

    def cached(self) -> CachedClones:
        return self._index.cached(path for path, found in self._functions.items() if found)

    def changed(self, files: Mapping[str, FileFacts | None]) -> tuple["CloneIndex", set[str]]:
        """None removes a file from the index. Also returns the files whose copies changed."""
        current = {path: _functions_in(path, facts) for path, facts in files.items()}
        removed, added = set[FunctionBody](), set[FunctionBody]()
        for path, functions in current.items():
            before = self._functions.get(path, frozenset())
            removed |= before - functions
            added |= functions - before
        if not removed and not added:
            return self, set()
        index, forms = self._index.changed(removed, added)
        rows = self._regrouped(index, forms, removed)
        by_file = {**self.by_file, **rows} if rows else self.by_file
        return CloneIndex(by_file, index, {**self._functions, **current}), set(rows)

    def _regrouped(
        self, index: Index, forms: set[int], removed: Iterable[FunctionBody]
    ) -> dict[str, tuple[Copy, ...]]:
        """Rebuilds the groups of these forms, and returns the files whose copies differ."""
        groups = list(_groups(index, forms))
        rebuilt = forms.union(*groups)
        paths = {function.path for function in removed}
        if self.by_file:
            paths.update(function.path for form in rebuilt for function in index.functions[form])
        found = {
            path: [c for c in self.by_file.get(path, ()) if c.function.body.form not in rebuilt]
            for path in paths
        }
        for group in groups:
            for copy in _copies_in(index, group):
                found.setdefault(copy.function.path, []).append(copy)
        rows = {path: tuple(sorted(copies)) for path, copies in found.items()}
        return {path: row for path, row in rows.items() if row != self.by_file.get(path, ())}


def _functions_in(path: str, facts: FileFacts | None) -> frozenset[FunctionBody]:
    if facts is None:
        return frozenset()
    pairs = zip(facts.fingerprints.functions, facts.fingerprints.bodies, strict=True)
    return frozenset(FunctionBody(path, at, facts.functions[at].symbol, body) for at, body in pairs)


def _groups(index: Index, forms: Iterable[int]) -> Iterator[list[int]]:
    """The connected components of similar forms that contain these."""
    seen = set()
    for form in forms:
        if form in seen or not (index.similar[form] or len(index.functions[form]) > 1):
            continue
        seen.add(form)
        group = [form]
        for member in group:
            new = [other for other, _ in index.similar[member] if other not in seen]
            seen.update(new)
            group += new
        yield group


def _copies_in(index: Index, group: list[int]) -> Iterator[Copy]:
    members = sorted(function for form in group for function in index.functions[form])
    positions = {function: at for at, function in enumerate(members)}
    for form in group:
        for function, similarity, nearest in _nearest(index, form):
            at = positions[function]
            following = [*members[at + 1 : at + 1 + _MAX_LISTED], *members[: min(at, _MAX_LISTED)]]
            others = (nearest, *(other for other in following if other is not nearest))
            yield Copy(function, similarity, others[:_MAX_LISTED], members[0], len(members))


def _nearest(index: Index, form: int) -> Iterator[tuple[FunctionBody, Similarity, FunctionBody]]:
    """Each function of this form, with the one that is most like it."""
    functions = index.functions[form]
    if len(functions) > 1 and (same := self_similarity(functions[0].body)):
        by_text: dict[int, list[FunctionBody]] = {}
        for function in functions:
            by_text.setdefault(function.body.text, []).append(function)
        nearest = _successors(functions)
        for exact_copies in by_text.values():
            if len(exact_copies) > 1:
                nearest |= _successors(exact_copies)
        yield from ((function, same, other) for function, other in nearest.items())
    elif similar := index.similar[form]:
        best, similarity = max(similar, key=lambda pair: pair[1])
        others = index.functions[best]
        for at, function in enumerate(functions):
            yield function, similarity, others[at % len(others)]


def _successors(functions: Sequence[FunctionBody]) -> dict[FunctionBody, FunctionBody]:
    """Maps each function to the next, and the last to the first."""
    return dict(zip(functions, [*functions[1:], functions[0]], strict=True))
