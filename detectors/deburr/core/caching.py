"""Caching for methods."""

from collections.abc import Callable
from functools import cache
from typing import ParamSpec, TypeVar, cast
from weakref import WeakMethod

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def cache_method(method: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """`functools.cache`, for a bound method whose own object keeps the result.

    `cache` alone would make a cycle. The garbage collector seldom runs here, so a server would
    hold on to many outdated snapshots.
    """
    reference = WeakMethod(method)

    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        bound = reference()
        assert bound, "a cached method has outlived its object"
        return bound(*args, **kwargs)

    return cast("Callable[Parameters, Result]", cache(call))
