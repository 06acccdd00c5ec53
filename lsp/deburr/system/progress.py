"""Reports the progress of long work to whoever started it."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

# Called with the name of the work, the steps done and the total.
WATCHER: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)


def watched(name: str, items: Iterable[_Item], total: int) -> Iterator[_Item]:
    watcher = WATCHER.get()
    for done, item in enumerate(items):
        if watcher:
            watcher(name, done, total)
        yield item
    if watcher:
        watcher(name, total, total)
