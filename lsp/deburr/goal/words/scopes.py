"""Decides which of the places in a condition each kind of finding is meant for.

A place that is named once is never dropped: a kind with no place of its own takes a neighbour's.
"""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import zip_longest

from msgspec.structs import replace

from deburr.model.goal.reader import Unwanted


class Side(Enum):
    """Where a place stands in its clause."""

    # "in api/ no dead code"
    FIRST = auto()
    # "no dead code in api/"
    LAST = auto()
    # A clause of its own: "in api/", and just "api/".
    ALONE = auto()
    BARE = auto()


@dataclass(frozen=True)
class Place:
    sentence: int
    paths: tuple[str, ...]
    side: Side


@dataclass(frozen=True)
class Kind:
    sentence: int
    unwanted: list[Unwanted]


Part = Place | Kind
Exists = Callable[[str], bool]


class UnsureError(Exception):
    """The words can be read in more than one way, and none is plainly the narrower."""


def scoped(layers: Sequence[Sequence[Part]], exists: Exists) -> tuple[Unwanted, ...]:
    """Each layer narrows those before it."""
    found = [Unwanted()]
    for parts in layers:
        found = _narrowed(found, _of_layer(parts, exists), exists)
    return tuple(found)


def _of_layer(parts: Sequence[Part], exists: Exists) -> list[Unwanted]:
    parts = _with_lists_joined(parts)
    places = [part for part in parts if isinstance(part, Place)]
    if len(places) == len(parts):
        return [Unwanted(tuple(path for place in places for path in place.paths))]
    # "no dead code in src/. In api/.": the last place heads nothing, and would be dropped.
    if len(places) > 1 and parts[-1] is places[-1] and places[-1].side is Side.FIRST:
        raise UnsureError
    return [
        replace(unwanted, paths=_paths_for(part, parts[:index], parts[index + 1 :], exists))
        for index, part in enumerate(parts)
        if isinstance(part, Kind)
        for unwanted in part.unwanted
    ]


def _narrowed(wide: list[Unwanted], narrow: list[Unwanted], exists: Exists) -> list[Unwanted]:
    """What both ask for. Words that would be left with no effect must mean something else."""
    each_place = [replace(one, paths=(path,)) for one in narrow for path in one.paths]
    for one in (*narrow, *each_place):
        if not any(_common(outer, one, exists) for outer in wide):
            raise UnsureError
    rows = [[both for one in narrow if (both := _common(outer, one, exists))] for outer in wide]
    if not all(rows):
        raise UnsureError
    return [both for row in rows for both in row]


def _common(outer: Unwanted, inner: Unwanted, exists: Exists) -> Unwanted | None:
    paths, detectors = inner.paths or outer.paths, inner.detectors or outer.detectors
    if outer.paths and inner.paths:
        paths = tuple(path for name in inner.paths for path in within(outer.paths, name, exists))
        if not paths:
            return None
    if outer.detectors and not (detectors := tuple(d for d in detectors if d in outer.detectors)):
        return None
    return Unwanted(paths, detectors, min(outer.max_tier, inner.max_tier))


def within(folders: Sequence[str], name: str, exists: Exists) -> list[str]:
    """The part of these folders that the name stands for, as it is or counted from them."""
    inner = [path for path in _below(folders, name, exists) if _is_in(folders, path)]
    if not (_is_in(folders, name) and exists(name)):
        return inner
    if any(posixpath.normpath(path) != posixpath.normpath(name) for path in inner):
        raise UnsureError
    return [name]


def _is_in(folders: Sequence[str], name: str) -> bool:
    path = f"{posixpath.normpath(name)}/"
    return any(f == "." or path.startswith(f"{f}/") for f in map(posixpath.normpath, folders))


def _with_lists_joined(parts: Sequence[Part]) -> list[Part]:
    """The clauses of "in a/, b/ and c/" become one place, which stands first or last."""
    joined: list[Part] = []
    for part, following in zip_longest(parts, parts[1:]):
        last = joined[-1] if joined else None
        if not isinstance(part, Place):
            joined.append(part)
        elif isinstance(last, Place) and _continues(last, part, following):
            joined[-1] = Place(last.sentence, last.paths + part.paths, last.side)
        else:
            side = Side.LAST if part.side is Side.LAST else Side.FIRST
            joined.append(Place(part.sentence, part.paths, side))
    return joined


def _continues(last: Place, place: Place, following: Part | None) -> bool:
    if last.sentence != place.sentence:
        return False
    opens_a_clause = place.side is Side.ALONE and isinstance(following, Kind)
    return last.side is Side.FIRST or not (place.side is Side.FIRST or opens_a_clause)


def _paths_for(
    kind: Kind, before: Sequence[Part], after: Sequence[Part], exists: Exists
) -> tuple[str, ...]:
    earlier = [part for part in reversed(before) if isinstance(part, Place)]
    later = [part for part in after if isinstance(part, Place)]
    headings = [p for p in earlier if p.side is Side.FIRST and p.sentence == kind.sentence][:1]
    if after and isinstance(own := after[0], Place) and own.side is Side.LAST:
        folders = [folder for heading in headings for folder in heading.paths]
        return tuple(path for name in own.paths for path in _below(folders, name, exists) or [name])
    closing = [p for p in later if p.side is Side.LAST and p.sentence == kind.sentence]
    return next((place.paths for place in [*headings, *closing, *earlier, *later]), ())


def _below(folders: Sequence[str], name: str, exists: Exists) -> list[str]:
    """What the name stands for if it counts from one of these folders."""
    return [path for folder in folders if exists(path := f"{folder.rstrip('/')}/{name}")]
