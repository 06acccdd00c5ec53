"""The facts about outside values that one run assumes.

A run has a table of choices, which both versions of the code share. By default an outside value is
a truthy object with two items, which equals nothing else and never raises. A choice can make it a
constant, empty, or the same as another value. Each test of a value also *offers* the choices that
would change its outcome, and the search tries those.
"""

from collections.abc import Hashable, Mapping
from enum import Enum
from typing import NamedTuple

from deburr.behaviour.values import UNDEFINED, Term, Value, is_number, is_term

# A term, or a question about one such as `("length", term)`.
Choices = Mapping[Hashable, Value]
Offer = tuple[int, Hashable, Hashable, Value]

# By nesting. They shrink, so that a walk over a tree ends.
_USUAL_LENGTHS = (2, 2, 1, 1, 0)
_LONGEST_REPEATED = 32
_LARGE_NUMBER = 1e12


class Trait(Enum):
    LARGE = "larger than any other value"


class Typed(NamedTuple):
    """An instance of this class. For an error, None is a class that no handler names."""

    of_class: Value


class Repeated(int):
    """The length of a sequence whose items, after the first, are all the same."""


class Sampled:
    """A constant that a choice gave. It remembers the choice, so that tests can offer others."""

    key: Hashable


class _SampledInt(int, Sampled):
    pass


class _SampledFloat(float, Sampled):
    pass


class _SampledStr(str, Sampled):
    pass


_SAMPLED_TYPES = {int: _SampledInt, Repeated: _SampledInt, float: _SampledFloat, str: _SampledStr}


def _sampled(value: Value, key: Hashable) -> Value:
    if kind := _SAMPLED_TYPES.get(type(value)):
        value = kind(value)
        value.key = key
    return value


def _plain(value: Value) -> Value:
    return type(value).__mro__[1](value) if isinstance(value, Sampled) else value


def key_of(value: Value) -> Hashable | None:
    """The choice that decides this value, if there is one."""
    if isinstance(value, Term):
        return value
    return value.key if isinstance(value, Sampled) else None


def is_plausible(choices: Choices) -> bool:
    """An object whose fields the code reads is not an empty string, a zero or an empty list."""
    return not any(
        isinstance(key, tuple)
        and key[0] in ("empty", "length")
        and key[1].has_fields
        and not key[1].has_items
        for key in choices
    )


class Inputs:
    def __init__(self, choices: Choices, *, empty_is_false: bool) -> None:
        self.choices, self._empty_is_false = choices, empty_is_false
        # The id of the node that is being evaluated.
        self.site = 0
        # Each is a site, the kind of choice, its key and its value. The dict is an ordered set.
        self.offers: dict[Offer, None] = {}
        self.offer_count = 0
        self.outcomes: set[tuple[int, Hashable]] = set()
        # The outside values that have been iterated over, and those found to be true.
        self.iterated: list[Term] = []
        self.found_true: list[Term] = []
        self.repeats_items = any(isinstance(choice, Repeated) for choice in choices.values())

    def offer(self, key: Hashable, choice: Value, kind: Hashable) -> None:
        self.offer_count += 1
        self.offers[self.site, kind, key, choice] = None

    def decided(self, outcome: bool) -> bool:
        self.outcomes.add((self.site, outcome))
        return outcome

    def value(self, term: Term) -> Value:
        choice = self.choices.get(term, term)
        if choice is term:
            return term
        if isinstance(choice, Term):
            term, choice = choice, self.choices.get(choice, choice)
        return term if isinstance(choice, Term | Trait | Typed) else _sampled(choice, term)

    def flag(self, key: Hashable, *, usually: bool = False) -> bool:
        outcome = bool(self.choices.get(key, usually))
        self.offer(key, not outcome, not outcome)
        return self.decided(outcome)

    def is_empty(self, term: Term) -> bool:
        if self._empty_is_false:
            return self.choices.get(("length", term)) == 0
        return ("empty", term) in self.choices

    def truth(self, term: Term) -> bool:
        if (
            term.kind == "error"
            or is_new_object(term)
            or (term.kind == "text" and _has_literal(term))
        ):
            return True
        if self._empty_is_false:
            self.offer(("length", term), 0, "empty")
            self.offer(term, None, None)
        else:
            self.offer(("empty", term), True, "empty")
            self.offer(term, UNDEFINED, None)
        if self.is_empty(term):
            return False
        self.found_true.append(term)
        return True

    def length(self, term: Term) -> int:
        key, term.has_items = ("length", term), True
        for length in (0, 1, 3):
            self.offer(key, length, ("length", length))
        usual = _USUAL_LENGTHS[min(term.nesting, len(_USUAL_LENGTHS) - 1)]
        chosen = 0 if self.is_empty(term) else self.choices.get(key, usual)
        sampled: int = _sampled(chosen, key)
        return sampled

    def position(self, term: Term, index: Value) -> Value:
        is_late = isinstance(index, int) and index > 1
        return 1 if is_late and isinstance(self.choices.get(("length", term)), Repeated) else index

    def offer_more_items(self, count: int) -> None:
        """A local count or list would have to reach this size."""
        for source in self.iterated[-2:] if 2 < count < _LONGEST_REPEATED else ():
            self.offer(("length", source), Repeated(count), "as many")
            self.offer(("length", source), Repeated(count + 1), "more")

    def offer_equal(self, left: Value, right: Value) -> None:
        if _is_fixed(left) > _is_fixed(right):
            left, right = right, left
        key = key_of(left)
        is_length = isinstance(key, tuple)
        if key is None or (is_length and not (isinstance(right, int) and right >= 0)):
            return
        is_literal = key_of(right) is None or getattr(right, "is_global", False)
        self.offer(key, _plain(right), ("equal", right) if is_literal else "equal")

    def order(self, left: Value, right: Value) -> float:
        """Negative, zero or positive. Each operand is a number, a string or a term."""
        self._offer_around(left, right)
        self._offer_around(right, left)
        if type(left) is int and type(right) is int:
            self.offer_more_items(max(left, right))
            # A count that gets nearer to its limit is progress, even if the test still fails.
            self.outcomes.add((self.site, ("distance", max(min(left - right, 8), -8))))
        if isinstance(left, str) and isinstance(right, str):
            return (left > right) - (left < right)
        return self.number(left) - self.number(right)

    def _offer_around(self, value: Value, other: Value) -> None:
        key = key_of(value)
        is_length = isinstance(key, tuple)
        if key is None or (is_length and not is_number(other)):
            return
        if not is_number(other):
            self.offer(key, Trait.LARGE, "large")
            self.offer_equal(value, other)
            return
        if other != other or abs(other) >= _LARGE_NUMBER:
            return
        step = 1 if is_length or other == int(other) else 0.001
        for side in (1, -1, 0):
            near = (int(other) if is_length else other) + side * step
            if near >= 0 or not is_length:
                self.offer(key, near, side)

    def number(self, value: Value) -> float:
        """An outside value is between 2 and 3, so that a loop up to it is short."""
        if is_number(value):
            return float(max(min(value, 1e300), -1e300))
        if not isinstance(value, Term):
            return 2.5
        if self.is_empty(value):
            return 0
        base = _LARGE_NUMBER if self.choices.get(value) is Trait.LARGE else 2
        return base + (value.serial * 0.6180339887 + 0.3) % 1


def is_new_object(term: Term) -> bool:
    call = term.arguments[0] if term.kind == "result" else term
    return is_term(call, "call") and is_term(call.arguments[0], "new")


def _has_literal(text: Term) -> bool:
    return any(isinstance(part, str) for part in text.arguments)


def _is_fixed(value: Value) -> tuple[int, int]:
    """Of two values that are to be equal, the less fixed one takes the other's place."""
    if not isinstance(value, Term):
        return (1, 0) if isinstance(value, Sampled) else (5, 0)
    if value.is_global:
        return (4 if value.name[:1].isupper() else 3), 0
    return (2 if is_term(value, "text") else 0), -value.serial
