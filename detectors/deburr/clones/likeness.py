"""How alike two bodies are, and whether that is worth a finding."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import ne
from typing import NamedTuple

from deburr.clones.alignment import Block, blocks_of, runs_of
from deburr.core.fingerprints import FIRST_KEYWORD, FIRST_NAME, Body
from deburr.languages.tokens import TAG_ENDS

# In different runs of tokens, so that a list of like lines counts once.
_LEAST_SAME, _LEAST_NEAR, _LEAST_PART = 24, 30, 60
# A constructor that only stores its arguments is hardly a copy of another.
_LEAST_WITHOUT_LOGIC = 45
_NEAR = 0.8
# Short bodies that do the same with other members are as often opposites as copies.
_LEAST_WITH_SWAPS, _COST_OF_A_SWAP = 45, 4
# A literal that differs counts as this many tokens that do: it would have to be passed in.
_COST_OF_A_VALUE = 3
_COST_OF_A_TAG = 6
_WIDEST_GAP = 10
_REPEATS_OF_A_TABLE = 4
_KEYWORD = re.compile(rb"[\x%02x-\x%02x]" % (FIRST_KEYWORD, FIRST_NAME - 1))


class Likeness(NamedTuple):
    # The share of their code that both have, and how many tokens that is.
    share: float
    tokens: int
    # Where they have only a part in common: its first token and its end, in each.
    parts: tuple[tuple[int, int], ...] = ()

    def turned(self) -> "Likeness":
        return self._replace(parts=self.parts[::-1])


def likeness_to_itself(body: Body) -> Likeness | None:
    least = _LEAST_SAME if _KEYWORD.search(body.shape) else _LEAST_WITHOUT_LOGIC
    runs = _valued_runs(body) if _is_table(body) else runs_of(body.shape)
    substance = min(len(runs), len(body.shape) - _markup(body.shape))
    return Likeness(1, body.size) if substance >= least else None


def _is_table(body: Body) -> bool:
    """Its lines are all alike, and so it is told by its values."""
    return len(runs_of(body.shape)) * _REPEATS_OF_A_TABLE < len(body.shape)


def _valued_runs(body: Body) -> frozenset[int]:
    valued = int.from_bytes(body.shape) ^ int.from_bytes(body.values)
    return runs_of(valued.to_bytes(len(body.shape)))


def _markup(shape: bytes) -> int:
    """The tokens that go to tags. Two pages that use the same components are much alike."""
    return _COST_OF_A_TAG * sum(map(shape.count, TAG_ENDS))


def likeness(one: Body, other: Body) -> Likeness | None:
    ours, theirs = runs_of(one.shape), runs_of(other.shape)
    if _is_table(one):
        ours, theirs = _valued_runs(one), _valued_runs(other)
    shared = len(ours & theirs)
    if shared < _LEAST_NEAR or (shared < _LEAST_PART and 4 * shared < len(ours) + len(theirs)):
        return None
    blocks = list(blocks_of(one.shape, other.shape))
    tokens = min(_worth(blocks, one, other), len(other.shape))
    # Inner functions that a shape leaves out count as different, unless they are all alike.
    sizes = (
        len(one.shape) + len(other.shape) if one.outline == other.outline else one.size + other.size
    )
    if 2 * tokens >= _NEAR * sizes:
        swaps = _swaps(blocks, one.shape, other.shape)
        plain = not swaps and _KEYWORD.search(one.shape)
        substance = tokens - swaps * _COST_OF_A_SWAP - _markup(one.shape)
        if substance >= (_LEAST_NEAR if plain else _LEAST_WITH_SWAPS):
            return Likeness(2 * tokens / sizes, tokens)
    own = [
        Block(ours, theirs, min(length, one.own - ours, other.own - theirs))
        for ours, theirs, length in blocks
        if ours < one.own and theirs < other.own
    ]
    return max(_parts(own, one, other), default=None)


def _worth(blocks: list[Block], one: Body, other: Body) -> int:
    return sum(
        length
        - _COST_OF_A_VALUE
        * sum(map(ne, one.values[ours : ours + length], other.values[theirs : theirs + length]))
        for ours, theirs, length in blocks
    )


def _swaps(blocks: list[Block], ours: bytes, theirs: bytes) -> int:
    """The places at which one has some name, and the other has another."""
    ends = [Block(0, 0, 0), *blocks, Block(len(ours), len(theirs), 0)]
    return sum(
        min(max(gap, default=0) for gap in gaps) >= FIRST_NAME
        for before, after in pairwise(ends)
        for gaps in [
            (
                ours[before.ours + before.length : after.ours],
                theirs[before.theirs + before.length : after.theirs],
            )
        ]
    )


def _parts(blocks: list[Block], one: Body, other: Body) -> Iterator[Likeness]:
    for stretch in _stretches(blocks):
        first, last = stretch[0], stretch[-1]
        ours, theirs = (
            (first.ours, last.ours + last.length),
            (first.theirs, last.theirs + last.length),
        )
        if ours[1] - ours[0] < _LEAST_PART:
            continue
        shared = runs_of(one.shape[slice(*ours)]) & runs_of(other.shape[slice(*theirs)])
        tokens = _worth(stretch, one, other)
        substance = min(len(shared), tokens - _markup(one.shape[slice(*ours)]))
        if substance >= _LEAST_PART and tokens >= _NEAR * (ours[1] - ours[0]):
            yield Likeness(2 * tokens / (one.size + other.size), tokens, (ours, theirs))


def _stretches(blocks: list[Block]) -> Iterator[list[Block]]:
    """Blocks that follow each other closely in both bodies."""
    stretch: list[Block] = []
    for block in blocks:
        if stretch:
            ours, theirs, length = stretch[-1]
            gaps = block.ours - ours - length, block.theirs - theirs - length
            if min(gaps) < 0 or max(gaps) > _WIDEST_GAP:
                yield stretch
                stretch = []
        stretch.append(block)
    if stretch:
        yield stretch
