"""How alike two bodies are, and whether that is worth a finding."""

from functools import lru_cache
from typing import NamedTuple

from deburr.syntax.prints import Body

RUN = 4

# In different runs of tokens, so that a list of like lines counts once.
_LEAST_EXACT, _LEAST_NEAR, _LEAST_PART = 30, 45, 100
_NEAR = 0.7


class Likeness(NamedTuple):
    # The share of their code that both have, and how much that is, in runs of tokens.
    share: float
    runs: int

    @property
    def whole(self) -> bool:
        """They are copies, and do not just have a part in common."""
        return self.share >= _NEAR


@lru_cache(maxsize=1024)
def runs_of(shape: bytes) -> frozenset[int]:
    views = (memoryview(shape)[at : len(shape) - (len(shape) - at) % RUN] for at in range(RUN))
    return frozenset().union(*(view.cast("I") for view in views))


def likeness_to_itself(body: Body) -> Likeness | None:
    runs = len(runs_of(body.shape))
    return Likeness(1, runs) if runs >= _LEAST_EXACT else None


def likeness(one: Body, other: Body) -> Likeness | None:
    ours, theirs = runs_of(one.shape), runs_of(other.shape)
    shared = len(ours & theirs)
    if shared < _LEAST_EXACT:
        return None
    found = Likeness(2 * shared / (len(ours) + len(theirs)), shared)
    return found if shared >= (_LEAST_NEAR if found.whole else _LEAST_PART) else None
