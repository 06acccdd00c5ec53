"""How alike two bodies are, and whether that is worth a finding."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import ne
from typing import NamedTuple

from deburr.clones.alignment import Block, blocks_of, runs_of
from deburr.core.fingerprints import FIRST_KEYWORD, FIRST_NAME, Body
from deburr.languages.common.tokens import TAG_ENDS

# Minimum sizes. They count distinct token runs, so a list of similar lines counts once.
_MIN_SAME, _MIN_NEAR, _MIN_PART = 24, 30, 60
# A constructor that only stores its arguments is hardly a copy of another.
_MIN_WITHOUT_LOGIC = 45
_NEAR = 0.8
# Short bodies that differ in a member name are as often opposites as copies.
_MIN_WITH_SWAPS, _SWAP_COST = 45, 4
# A literal that differs counts as this many tokens that do: it would have to be passed in.
_LITERAL_COST = 3
_TAG_COST = 6
_MAX_GAP = 10
_REPEATS_OF_A_TABLE = 4
_KEYWORD = re.compile(rb"[\x%02x-\x%02x]" % (FIRST_KEYWORD, FIRST_NAME - 1))


class Similarity(NamedTuple):
    # The share of their code that both have, and how many tokens that is.
    share: float
    tokens: int
    # If they share only a part: its token range in each body.
    parts: tuple[tuple[int, int], ...] = ()

    def swapped(self) -> "Similarity":
        return self._replace(parts=self.parts[::-1])


def self_similarity(body: Body) -> Similarity | None:
    """For two functions with this form. None if it is too trivial to report."""
    minimum = _MIN_SAME if _KEYWORD.search(body.shape) else _MIN_WITHOUT_LOGIC
    runs = _runs_with_values(body) if _is_table(body) else runs_of(body.shape)
    weight = min(len(runs), len(body.shape) - _markup(body.shape))
    return Similarity(1, body.size) if weight >= minimum else None


def _is_table(body: Body) -> bool:
    """Whether its lines all have the same shape, so that only the values tell it apart."""
    return len(runs_of(body.shape)) * _REPEATS_OF_A_TABLE < len(body.shape)


def _runs_with_values(body: Body) -> frozenset[int]:
    valued = int.from_bytes(body.shape) ^ int.from_bytes(body.values)
    return runs_of(valued.to_bytes(len(body.shape)))


def _markup(shape: bytes) -> int:
    """A penalty for markup tags: two pages that use the same components look alike."""
    return _TAG_COST * sum(map(shape.count, TAG_ENDS))


def similarity(one: Body, other: Body) -> Similarity | None:
    ours, theirs = runs_of(one.shape), runs_of(other.shape)
    if _is_table(one):
        ours, theirs = _runs_with_values(one), _runs_with_values(other)
    shared = len(ours & theirs)
    if shared < _MIN_NEAR or (shared < _MIN_PART and 4 * shared < len(ours) + len(theirs)):
        return None
    blocks = list(blocks_of(one.shape, other.shape))
    tokens = min(_score(blocks, one, other), len(other.shape))
    # Inner functions that a shape leaves out count as different, unless they are all alike.
    sizes = (
        len(one.shape) + len(other.shape) if one.outline == other.outline else one.size + other.size
    )
    if 2 * tokens >= _NEAR * sizes:
        swaps = _swaps(blocks, one.shape, other.shape)
        plain = not swaps and _KEYWORD.search(one.shape)
        weight = tokens - swaps * _SWAP_COST - _markup(one.shape)
        if weight >= (_MIN_NEAR if plain else _MIN_WITH_SWAPS):
            return Similarity(2 * tokens / sizes, tokens)
    own = [
        Block(ours, theirs, min(length, one.own - ours, other.own - theirs))
        for ours, theirs, length in blocks
        if ours < one.own and theirs < other.own
    ]
    return max(_parts(own, one, other), default=None)


def _score(blocks: list[Block], one: Body, other: Body) -> int:
    return sum(
        length
        - _LITERAL_COST
        * sum(map(ne, one.values[ours : ours + length], other.values[theirs : theirs + length]))
        for ours, theirs, length in blocks
    )


def _swaps(blocks: list[Block], ours: bytes, theirs: bytes) -> int:
    """The number of gaps in which each body has a different name."""
    ends = [Block(0, 0, 0), *blocks, Block(len(ours), len(theirs), 0)]
    swaps = 0
    for before, after in pairwise(ends):
        our_gap = ours[before.ours + before.length : after.ours]
        their_gap = theirs[before.theirs + before.length : after.theirs]
        if max(our_gap, default=0) >= FIRST_NAME and max(their_gap, default=0) >= FIRST_NAME:
            swaps += 1
    return swaps


def _parts(blocks: list[Block], one: Body, other: Body) -> Iterator[Similarity]:
    for stretch in _stretches(blocks):
        first, last = stretch[0], stretch[-1]
        ours, theirs = (
            (first.ours, last.ours + last.length),
            (first.theirs, last.theirs + last.length),
        )
        if ours[1] - ours[0] < _MIN_PART:
            continue
        shared = runs_of(one.shape[slice(*ours)]) & runs_of(other.shape[slice(*theirs)])
        tokens = _score(stretch, one, other)
        weight = min(len(shared), tokens - _markup(one.shape[slice(*ours)]))
        if weight >= _MIN_PART and tokens >= _NEAR * (ours[1] - ours[0]):
            yield Similarity(2 * tokens / (one.size + other.size), tokens, (ours, theirs))


def _stretches(blocks: list[Block]) -> Iterator[list[Block]]:
    """Blocks that follow each other closely in both bodies."""
    stretch: list[Block] = []
    for block in blocks:
        if stretch:
            ours, theirs, length = stretch[-1]
            gaps = block.ours - ours - length, block.theirs - theirs - length
            if min(gaps) < 0 or max(gaps) > _MAX_GAP:
                yield stretch
                stretch = []
        stretch.append(block)
    if stretch:
        yield stretch
