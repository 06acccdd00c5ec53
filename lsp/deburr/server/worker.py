"""Runs a job in a process of its own, which ends when this one does."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import msgspec

from deburr.goal.goal import Outcome, Result
from deburr.goal.worker import Job, WorkerEvent, command_for

_EVENTS: msgspec.json.Decoder[WorkerEvent] = msgspec.json.Decoder(WorkerEvent)
# An event may hold the diff of a whole workspace.
_LONGEST_EVENT = 2**30


async def work(
    root: Path, job: Job, cancelled: asyncio.Event, on_event: Callable[[WorkerEvent], None]
) -> Result:
    """Closing the worker's input cancels it, and it rolls back before it answers."""
    result = Result(Outcome.BLOCKED, "the run's process died; see the server's log")
    worker = await asyncio.create_subprocess_exec(
        *command_for(root, job),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_LONGEST_EVENT,
        start_new_session=True,
    )
    assert worker.stdin is not None and worker.stdout is not None
    worker.stdin.write(msgspec.json.encode(job) + b"\n")
    watcher, end_input = asyncio.create_task(cancelled.wait()), worker.stdin.close
    watcher.add_done_callback(lambda _: end_input())
    try:
        async for line in worker.stdout:
            event = _EVENTS.decode(line)
            result = event if isinstance(event, Result) else result
            on_event(event)
        await worker.wait()
    finally:
        end_input()
        watcher.cancel()
    return result
