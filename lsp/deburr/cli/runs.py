"""What the commands that write have in common."""

import signal
import sys

from deburr.fix.stopping import Stopper
from deburr.goal.goal import Outcome, Result

_EXIT_STATUS = {Outcome.MET: 0, Outcome.BLOCKED: 3, Outcome.CANCELLED: 130}


def stop_on_signals(stop: Stopper) -> Stopper:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: stop.cancel())
    return stop


def exit_status(result: Result) -> int:
    return _EXIT_STATUS.get(result.outcome, 1)


def confirmed(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    answer = sys.stdin.buffer.readline() if sys.stdin else b""
    if not (answer and sys.stdin.isatty()):
        print()
    return answer.strip().lower() in (b"y", b"yes")
