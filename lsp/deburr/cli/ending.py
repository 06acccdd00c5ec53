"""Spares a command that only scans the time that Python would take to free a workspace."""

import atexit
import gc
from typing import TypeVar

_Value = TypeVar("_Value")


def kept_to_the_end(value: _Value) -> _Value:
    """Only the collector frees a cycle, and it leaves alone what is frozen."""
    gc.disable()
    cycle: list[object] = [value]
    cycle.append(cycle)
    atexit.register(lambda _: gc.freeze(), cycle)
    return value
