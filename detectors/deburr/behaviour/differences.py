"""Compares the traces that the two versions leave under the same choices."""

from typing import NamedTuple

from deburr.behaviour.trace import OPTIONAL_AWAIT, Event, Trace
from deburr.behaviour.values import Term, Value


class Difference(NamedTuple):
    old: Trace
    new: Trace
    old_event: Event
    new_event: Event


def first_difference(old: Trace, new: Trace) -> Difference | None:
    """If a trace was cut, only its start is compared."""
    if old.shortened != new.shortened:
        return None
    old_at = new_at = 0
    while old_at < len(old.events) and new_at < len(new.events):
        was, now = old.events[old_at], new.events[new_at]
        if was == now or (was.value is now.value and {was.kind, now.kind} == _AWAITS):
            old_at, new_at = old_at + 1, new_at + 1
        elif was.kind == OPTIONAL_AWAIT:
            old_at += 1
        elif now.kind == OPTIONAL_AWAIT:
            new_at += 1
        else:
            return Difference(old, new, was, now)
    return None


_AWAITS = {"await", OPTIONAL_AWAIT}


def counts(difference: Difference) -> bool:
    """If the old code hit a fault, the input may be one that never occurs.

    It then matters only whether the new code lets a fault out that the old code handled.
    """
    old, new = difference.old, difference.new
    return not old.faults or bool(new.crash and not old.crash and not old.cut)


def differing_parts(old: Value, new: Value) -> tuple[Value, Value]:
    """The smallest parts of two frozen values that hold their first difference."""
    while isinstance(old, Term) and isinstance(new, Term) and old.kind == new.kind:
        pairs = [
            pair for pair in zip(old.arguments, new.arguments, strict=False) if pair[0] != pair[1]
        ]
        if old.kind not in _CONTAINERS or not pairs:
            break
        is_named = old.kind in ("call", "entry", "element")
        if is_named and old.arguments[0] != new.arguments[0]:
            break
        if old.kind == "call" and len(old.arguments) != len(new.arguments):
            break
        if not all(isinstance(part, Term) and part.kind in _CONTAINERS for part in pairs[0]):
            break
        old, new = pairs[0]
    return old, new


_CONTAINERS = frozenset({"call", "entry", "element", "children", "dict", "list", "tuple"})
