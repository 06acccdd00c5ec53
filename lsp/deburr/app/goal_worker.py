"""A goal in a process of its own, where it takes no time from the editor's diagnostics.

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
from deburr.fixing.stopping import Stopper
from deburr.goal.goal import AnyEvent, Goal, Outcome, Result
from deburr.schema.errors import DeburrError


def command_for(root: Path, goal: Goal) -> list[str]:
    # -P keeps the current folder, and so the project's modules, off the import path.
    return [sys.executable, "-P", "-m", __name__, str(root), msgspec.json.encode(goal).decode()]


def _work(root: Path, goal: Goal) -> None:
    stop = Stopper(goal.max_minutes * 60)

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
        emit(run_goal(root, goal, stop, emit))
    except (DeburrError, OSError) as error:
        emit(Result(Outcome.BLOCKED, str(error)))


if __name__ == "__main__":
    logging.basicConfig(format="deburr: %(message)s")
    _work(Path(sys.argv[1]), msgspec.json.decode(sys.argv[2], type=Goal))
