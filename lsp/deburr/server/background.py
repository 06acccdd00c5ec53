"""Background work on the event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import TypeVar

from deburr.core.errors import DeburrError

_log = logging.getLogger(__name__)

Value = TypeVar("Value")


class BackgroundTasks:
    """Keeps its tasks alive, logs their failures, and ends them together."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def start(self, work: Coroutine[object, object, Value]) -> asyncio.Task[Value]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, DeburrError):
            _log.warning("%s", error)
        elif error:
            _log.error("background work failed", exc_info=error)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()


class CoalescingJob:
    """A job that never overlaps itself. All calls during one run share the next run."""

    def __init__(self, job: Callable[[], Awaitable[None]], tasks: BackgroundTasks) -> None:
        self._job, self._tasks = job, tasks
        self._turn = asyncio.Lock()
        self._next: asyncio.Task[object] | None = None

    def wake(self) -> asyncio.Task[object]:
        if self._next is None or self._next.done():
            self._next = self._tasks.start(self._round())
        return self._next

    async def run(self) -> None:
        """Waits for a run that starts after this call."""
        await asyncio.wait([self.wake()])

    async def _round(self) -> None:
        async with self._turn:
            self._next = None
            await self._job()
