"""Decides which of the places in a condition each kind of finding is meant for.

A place that is named once is never dropped: a kind with no place of its own takes a neighbour's.
"""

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


@dataclass
class Place:
    sentence: int
    paths: tuple[str, ...]
    side: Side


@dataclass
class Kind:
    sentence: int
    unwanted: list[Unwanted]


Part = Place | Kind


def scoped(parts: Sequence[Part], exists: Callable[[str], bool]) -> tuple[Unwanted, ...]:
    parts = _with_lists_joined(parts)
    return tuple(
        replace(unwanted, paths=_paths_for(part, parts[:index], parts[index + 1 :], exists))
        for index, part in enumerate(parts)
        if isinstance(part, Kind)
        for unwanted in part.unwanted
    )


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
    kind: Kind, before: Sequence[Part], after: Sequence[Part], exists: Callable[[str], bool]
) -> tuple[str, ...]:
    earlier = [part for part in reversed(before) if isinstance(part, Place)]
    later = [part for part in after if isinstance(part, Place)]
    headings = [p for p in earlier if p.side is Side.FIRST and p.sentence == kind.sentence][:1]
    if after and isinstance(own := after[0], Place) and own.side is Side.LAST:
        folders = [folder for heading in headings for folder in heading.paths]
        return tuple(path for name in own.paths for path in below(folders, name, exists) or [name])
    closing = [p for p in later if p.side is Side.LAST and p.sentence == kind.sentence]
    return next((place.paths for place in [*headings, *closing, *earlier, *later]), ())


def below(folders: Sequence[str], name: str, exists: Callable[[str], bool]) -> list[str]:
    """What the name stands for if it counts from one of these folders."""
    return [path for folder in folders if exists(path := f"{folder.rstrip('/')}/{name}")]
