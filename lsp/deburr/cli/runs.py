"""What the commands that edit files share: signals, event output and exit statuses."""

import json
import signal
import sys
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.terminal import abridged, is_terminal, printable, printable_lines
from deburr.core.wording import counted
from deburr.goal.event_text import describe_event, first_line, result_lines
from deburr.goal.goal import (
    AnyEvent,
    Emit,
    Estimated,
    Goal,
    Kept,
    Notice,
    Outcome,
    Result,
    TurnStarted,
    Understood,
)
from deburr.goal.history import CRASHED, RunSummary
from deburr.goal.start import run_goal
from deburr.system.stopping import Stopper

_STOPPING_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_EXIT_STATUS = {
    Outcome.MET: ExitStatus.OK,
    Outcome.BLOCKED: ExitStatus.BLOCKED,
    Outcome.CANCELLED: ExitStatus.INTERRUPTED,
}


def stop_on_signals(stop: Stopper) -> Stopper:
    for number in _STOPPING_SIGNALS:
        signal.signal(number, lambda *_: stop.cancel())
    return stop


def run_interruptibly(root: Path, goal: Goal, show: Emit) -> Result:
    """Shows the result too. Afterwards, a signal ends the process as usual."""
    handlers = {number: signal.getsignal(number) for number in _STOPPING_SIGNALS}
    try:
        result = run_goal(root, goal, stop_on_signals(Stopper()), show)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    show(result)
    return result


def exit_status(result: Result) -> int:
    return _EXIT_STATUS.get(result.outcome, ExitStatus.FAILED)


def confirmed(question: str) -> bool:
    print(f"{question} [y/N] ", end="", flush=True)
    answer = sys.stdin.buffer.readline() if sys.stdin else b""
    if not (answer and is_terminal(sys.stdin)):
        print()
    return answer.strip().lower() in (b"y", b"yes")


def event_printer(output_format: str, *, show_diffs: bool) -> Emit:
    def show(event: AnyEvent) -> None:
        if output_format == "text":
            if text := _event_text(event, show_diffs=show_diffs):
                print(printable_lines(text))
        elif output_format == "stream-json" or isinstance(event, Result):
            print(json.dumps(msgspec.to_builtins(event)))
        elif isinstance(event, Understood | Notice | Estimated):
            print(printable_lines(describe_event(event)), file=sys.stderr)

    return show


def _event_text(event: AnyEvent, *, show_diffs: bool) -> str:
    match event:
        case Kept() if show_diffs:
            return f"{event.diff}  {describe_event(event)}"
        case Result():
            return "\n".join(result_lines(event))
        case Understood() | TurnStarted() | Notice() | Estimated():
            return describe_event(event)
    return (text := describe_event(event)) and f"  {text}"


def describe_run(run: RunSummary) -> str:
    started = datetime.fromisoformat(run.started).astimezone()
    spent = counted(run.turns, "turn"), str(timedelta(seconds=round(run.seconds)))
    is_undone = run.files and not run.undoable and not run.branch
    rows = {
        "condition": " ".join(run.condition.split()),
        "spent": " · ".join([*spent, counted(run.tokens, "token")]) if run.state != "done" else "",
        "last reason": first_line(run.reason),
        "files": abridged(run.files) + (" (undone)" if is_undone else ""),
        "branch": run.branch,
        "next": f"`deburr goal --resume {run.id}` continues it" if run.state == CRASHED else "",
    }
    state = "finished" if run.state == Outcome.NO_PROGRESS and run.files else run.state
    heading = f"{run.id} · {state} · started {started:%Y-%m-%d %H:%M}"
    lines = [heading, *(f"  {name}: {text}" for name, text in rows.items() if text)]
    return "\n".join(map(printable, lines))


def gate_line(name: str, reasons: tuple[str, ...]) -> str:
    margin = "\n" + " " * 23
    message = f"refused: {margin.join(reasons)}" if reasons else "passed"
    return f"  {name:<12}{message}"
