"""Work with the model that runs on a thread of the server, with progress and a cancel."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from deburr.core.stop import Stop
from deburr.fix.stopping import Stopper
from deburr.server.client import Client

Value = TypeVar("Value")


async def with_progress(
    client: Client, title: str, job: Callable[[Stop, Callable[[str], None]], Value]
) -> Value:
    loop, stop = asyncio.get_running_loop(), Stopper()
    try:
        async with client.progress(title, stop.cancel) as report:

            def report_from_thread(message: str) -> None:
                loop.call_soon_threadsafe(report, message)

            return await asyncio.to_thread(job, stop, report_from_thread)
    finally:
        stop.cancel()
