"""A goal or a removal in a process of its own, where it takes no time from the diagnostics.

It prints one event a line. When its standard input closes it cancels, so an editor that dies
leaves nothing running and nothing unverified.
"""

import logging
import os
import sys
import threading
from pathlib import Path

import msgspec

from deburr.app.goals import run_goal
from deburr.app.removing import Order, run_removal
from deburr.fixing.stopping import Stopper
from deburr.goal.goal import AnyEvent, Goal, Outcome, Result
from deburr.schema.errors import DeburrError

Job = Goal | Order
_JOBS: dict[str, type[Job]] = {"Goal": Goal, "Order": Order}


def command_for(root: Path, job: Job) -> list[str]:
    """The job follows as the first line of its input: a list of files may be too long for here."""
    # -P keeps the current folder, and so the project's modules, off the import path.
    return [sys.executable, "-P", "-m", __name__, str(root), type(job).__name__]


def _work(root: Path, job: Job) -> None:
    stop = Stopper(job.max_minutes * 60) if isinstance(job, Goal) else Stopper()

    def cancel_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.cancel()

    def emit(event: AnyEvent) -> None:
        try:
            sys.stdout.buffer.write(msgspec.json.encode(event) + b"\n")
            sys.stdout.buffer.flush()
        except OSError:
            stop.cancel()

    threading.Thread(target=cancel_at_end_of_input, daemon=True).start()
    try:
        if isinstance(job, Goal):
            emit(run_goal(root, job, stop, emit))
        else:
            emit(run_removal(root, job, stop, emit))
    except (DeburrError, OSError) as error:
        emit(Result(Outcome.BLOCKED, str(error)))


if __name__ == "__main__":
    logging.basicConfig(format="deburr: %(message)s")
    _work(
        Path(sys.argv[1]), msgspec.json.decode(sys.stdin.buffer.readline(), type=_JOBS[sys.argv[2]])
    )
