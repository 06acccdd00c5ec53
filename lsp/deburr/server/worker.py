"""Runs a job in a process of its own, which ends when this one does."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import msgspec

from deburr.goal.goal import Outcome, Result
from deburr.goal.worker import Job, WorkerEvent, command_for
from deburr.system.process import stream_lines

_EVENTS: msgspec.json.Decoder[WorkerEvent] = msgspec.json.Decoder(WorkerEvent)


async def work(
    root: Path, job: Job, cancelled: asyncio.Event, on_event: Callable[[WorkerEvent], None]
) -> Result:
    """Closing the worker's input cancels it, and it rolls back before it answers."""
    result = Result(Outcome.BLOCKED, "the run's process died; see the server's log")

    def on_line(line: bytes) -> None:
        nonlocal result
        event = _EVENTS.decode(line)
        if isinstance(event, Result):
            result = event
        on_event(event)

    await stream_lines(command_for(root, job), msgspec.json.encode(job) + b"\n", cancelled, on_line)
    return result
