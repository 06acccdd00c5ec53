"""Aligns two token sequences in linear time."""

from collections.abc import Iterator
from functools import lru_cache
from sys import byteorder
from typing import NamedTuple

# A short run can continue a match if it lies close ahead. Anywhere else it takes a long run.
_SHORT_RUN, _LONG_RUN, _CLOSE = 4, 8, 40


class Block(NamedTuple):
    """Tokens that are the same in both, by where they start in each."""

    ours: int
    theirs: int
    length: int


def _runs(shape: bytes, length: int) -> Iterator[memoryview]:
    """Each run of tokens as one number, in as many interleaved rows as a run is long."""
    for at in range(min(length, len(shape))):
        row = memoryview(shape)[at : len(shape) - (len(shape) - at) % length]
        yield row.cast("I") if length == _SHORT_RUN else row.cast("Q")


@lru_cache(maxsize=1024)
def runs_of(shape: bytes) -> frozenset[int]:
    """The distinct short runs of tokens (n-grams). A list of similar lines has few."""
    return frozenset().union(*_runs(shape, _SHORT_RUN))


def blocks_of(ours: bytes, theirs: bytes) -> Iterator[Block]:
    """The matching blocks, in the order of `ours`."""
    starts: dict[int, int] = {}
    for first, row in enumerate(_runs(theirs, _LONG_RUN)):
        starts.update(zip(row, range(first, len(theirs), _LONG_RUN), strict=False))
    at = ahead = 0
    while at + _SHORT_RUN <= len(ours):
        found = theirs.find(ours[at : at + _SHORT_RUN], ahead, ahead + _CLOSE)
        length = _length(ours, theirs, at, found)
        if length < _LONG_RUN:
            far = starts.get(int.from_bytes(ours[at : at + _LONG_RUN], byteorder), -1)
            if (far_length := _length(ours, theirs, at, far)) >= _LONG_RUN:
                found, length = far, far_length
        if length:
            yield Block(at, found, length)
            ahead = found + length
        at += length or 1


def _length(ours: bytes, theirs: bytes, at: int, other: int) -> int:
    if other < 0:
        return 0
    length, most = 0, min(len(ours) - at, len(theirs) - other)
    while length < most and ours[at + length] == theirs[other + length]:
        length += 1
    return length
