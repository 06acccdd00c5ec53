"""Runs a goal or another job in its own process, so that it does not slow the diagnostics.

It prints one event per line. It cancels when its stdin closes, so an editor that dies leaves
nothing running and nothing unverified.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import get_args

import msgspec
from msgspec import Struct

from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal, Outcome, Result
from deburr.goal.remove import RemovalRequest, run_removal
from deburr.goal.save_hooks import run_save_hooks
from deburr.goal.schedule.scheduler import LoopEvent
from deburr.goal.schedule.start import LoopRequest, run_loop
from deburr.goal.start import run_goal
from deburr.system.stopping import CancelledError, Stopper


class SavedFile(Struct, frozen=True):
    """A file that was saved, and whose hooks should run."""

    path: str
    before: bytes | None


Job = Goal | RemovalRequest | LoopRequest | SavedFile
WorkerEvent = LoopEvent
_JOBS: dict[str, type[Job]] = {kind.__name__: kind for kind in get_args(Job)}


def command_for(root: Path, job: Job) -> list[str]:
    """The job is sent as the first line of stdin, since it may be too long for an argument."""
    # -P keeps the current folder, and so the project's modules, off the import path.
    return [sys.executable, "-P", "-m", __name__, str(root), type(job).__name__]


def _run(root: Path, job: Job, stop: Stopper, emit: Callable[[WorkerEvent], None]) -> Result:
    match job:
        case Goal():
            return run_goal(root, job, stop, emit)
        case RemovalRequest():
            return run_removal(root, job, stop, emit)
        case LoopRequest():
            return run_loop(root, job, stop, emit)
        case SavedFile():
            objections = run_save_hooks(root, job.path, stop, job.before)
            return Result(Outcome.BLOCKED if objections else Outcome.MET, "; ".join(objections))


def _work(root: Path, job: Job) -> None:
    stop = Stopper()

    def cancel_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.cancel()

    def emit(event: WorkerEvent) -> None:
        try:
            sys.stdout.buffer.write(msgspec.json.encode(event) + b"\n")
            sys.stdout.buffer.flush()
        except OSError:
            stop.cancel()

    threading.Thread(target=cancel_at_end_of_input, daemon=True).start()
    try:
        emit(_run(root, job, stop, emit))
    except CancelledError:
        emit(Result(Outcome.CANCELLED, "cancelled"))
    except (DeburrError, OSError) as error:
        emit(Result(Outcome.BLOCKED, str(error)))


if __name__ == "__main__":
    logging.basicConfig(format="deburr: %(message)s")
    _work(
        Path(sys.argv[1]), msgspec.json.decode(sys.stdin.buffer.readline(), type=_JOBS[sys.argv[2]])
    )
