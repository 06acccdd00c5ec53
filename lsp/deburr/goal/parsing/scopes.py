"""Decides which paths in a condition apply to which kinds of finding.

A path is never dropped: a kind without its own path takes that of a neighbouring clause.
"""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import zip_longest

from msgspec.structs import replace

from deburr.model.goal.reader import FindingSpec


class Position(Enum):
    """Where a path appears in its clause."""

    # "in api/ no dead code"
    FIRST = auto()
    # "no dead code in api/"
    LAST = auto()
    # A clause of its own: "in api/", and just "api/".
    ALONE = auto()
    BARE = auto()


@dataclass(frozen=True)
class PathTerm:
    sentence: int
    paths: tuple[str, ...]
    side: Position


@dataclass(frozen=True)
class FindingTerm:
    sentence: int
    unwanted: list[FindingSpec]


Term = PathTerm | FindingTerm
Exists = Callable[[str], bool]


class AmbiguousError(Exception):
    """The words have several interpretations, and none is clearly the narrowest."""


def scoped(layers: Sequence[Sequence[Term]], exists: Exists) -> tuple[FindingSpec, ...]:
    """Each layer narrows those before it."""
    found = [FindingSpec()]
    for parts in layers:
        found = _narrowed(found, _of_layer(parts, exists), exists)
    return tuple(found)


def _of_layer(parts: Sequence[Term], exists: Exists) -> list[FindingSpec]:
    parts = _with_lists_joined(parts)
    places = [part for part in parts if isinstance(part, PathTerm)]
    if len(places) == len(parts):
        return [FindingSpec(tuple(path for place in places for path in place.paths))]
    # "no dead code in src/. In api/.": the last place heads nothing, and would be dropped.
    if len(places) > 1 and parts[-1] is places[-1] and places[-1].side is Position.FIRST:
        raise AmbiguousError
    return [
        replace(unwanted, paths=_paths_for(part, parts[:index], parts[index + 1 :], exists))
        for index, part in enumerate(parts)
        if isinstance(part, FindingTerm)
        for unwanted in part.unwanted
    ]


def _narrowed(
    wide: list[FindingSpec], narrow: list[FindingSpec], exists: Exists
) -> list[FindingSpec]:
    """The intersection. If some words would have no effect, the condition is ambiguous."""
    each_place = [replace(one, paths=(path,)) for one in narrow for path in one.paths]
    for one in (*narrow, *each_place):
        if not any(_common(outer, one, exists) for outer in wide):
            raise AmbiguousError
    rows = [[both for one in narrow if (both := _common(outer, one, exists))] for outer in wide]
    if not all(rows):
        raise AmbiguousError
    return [both for row in rows for both in row]


def _common(outer: FindingSpec, inner: FindingSpec, exists: Exists) -> FindingSpec | None:
    paths = inner.paths or outer.paths
    detectors = inner.detectors or outer.detectors
    if outer.paths and inner.paths:
        paths = tuple(path for name in inner.paths for path in within(outer.paths, name, exists))
        if not paths:
            return None
    if outer.detectors and not (detectors := tuple(d for d in detectors if d in outer.detectors)):
        return None
    return FindingSpec(paths, detectors, min(outer.max_tier, inner.max_tier))


def within(folders: Sequence[str], name: str, exists: Exists) -> list[str]:
    """The paths inside `folders` that the name refers to, from the root or relative to them."""
    inner = [path for path in _below(folders, name, exists) if _is_in(folders, path)]
    if not (_is_in(folders, name) and exists(name)):
        return inner
    if any(posixpath.normpath(path) != posixpath.normpath(name) for path in inner):
        raise AmbiguousError
    return [name]


def _is_in(folders: Sequence[str], name: str) -> bool:
    path = f"{posixpath.normpath(name)}/"
    return any(f == "." or path.startswith(f"{f}/") for f in map(posixpath.normpath, folders))


def _with_lists_joined(parts: Sequence[Term]) -> list[Term]:
    """Merges the clauses of "in a/, b/ and c/" into one term."""
    joined: list[Term] = []
    for part, following in zip_longest(parts, parts[1:]):
        last = joined[-1] if joined else None
        if not isinstance(part, PathTerm):
            joined.append(part)
        elif isinstance(last, PathTerm) and _continues(last, part, following):
            joined[-1] = PathTerm(last.sentence, last.paths + part.paths, last.side)
        else:
            side = Position.LAST if part.side is Position.LAST else Position.FIRST
            joined.append(PathTerm(part.sentence, part.paths, side))
    return joined


def _continues(last: PathTerm, place: PathTerm, following: Term | None) -> bool:
    if last.sentence != place.sentence:
        return False
    opens_a_clause = place.side is Position.ALONE and isinstance(following, FindingTerm)
    return last.side is Position.FIRST or not (place.side is Position.FIRST or opens_a_clause)


def _paths_for(
    kind: FindingTerm, before: Sequence[Term], after: Sequence[Term], exists: Exists
) -> tuple[str, ...]:
    earlier = [part for part in reversed(before) if isinstance(part, PathTerm)]
    later = [part for part in after if isinstance(part, PathTerm)]
    headings = [p for p in earlier if p.side is Position.FIRST and p.sentence == kind.sentence][:1]
    if after and isinstance(own := after[0], PathTerm) and own.side is Position.LAST:
        folders = [folder for heading in headings for folder in heading.paths]
        return tuple(path for name in own.paths for path in _below(folders, name, exists) or [name])
    closing = [p for p in later if p.side is Position.LAST and p.sentence == kind.sentence]
    return next((place.paths for place in [*headings, *closing, *earlier, *later]), ())


def _below(folders: Sequence[str], name: str, exists: Exists) -> list[str]:
    """The existing paths that the name has relative to these folders."""
    return [path for folder in folders if exists(path := f"{folder.rstrip('/')}/{name}")]
