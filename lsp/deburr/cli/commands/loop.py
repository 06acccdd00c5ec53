"""`deburr loop`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.goal_options import add_goal_options, add_timing_arguments, goal_from, take_timing
from deburr.cli.options import bounded_number
from deburr.cli.runs import event_printer, exit_status, stop_on_signals
from deburr.cli.terminal import printable
from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.goal.event_text import outcome_label
from deburr.goal.schedule import start as looping
from deburr.goal.schedule.scheduler import LoopEvent, RoundEnded, Scheduled, TaskEnded
from deburr.goal.schedule.timing import AT
from deburr.system.stopping import Stopper
from deburr.workspace.config import find_root

DESCRIPTION = """\
Repeats a goal for as long as this process runs, for at most 7 days. Without an
interval it chooses its own pauses. Without a condition it reads
`.deburr/loop.md`, or else makes mechanical fixes only.

It exits like `deburr goal`, with the last outcome. `--max-tokens` covers all
rounds together.
"""
EXAMPLES = """\
deburr loop 15m "no dead code under src/" --check "pytest -q"
deburr loop --at 18:30
deburr loop --list
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_timing_arguments(parser, "an interval such as 15m, and a condition in plain words")
    add_one = parser.add_mutually_exclusive_group().add_argument
    add_one("--cron", metavar="'M H D M W'", help="a cron expression, instead of an interval")
    add_one("--at", metavar="TIME", help="run once: at 15:30, at 2030-01-31T09:00, or 45m from now")
    add_one("--list", action="store_true", help="list this workspace's loops")
    add_one("--cancel", metavar="ID", help="end a loop, whichever process runs it")
    add_one("--resume", dest="resume_tasks", action="store_true", help="continue the paused loops")
    parser.add_argument(
        "--max-rounds", type=bounded_number(int, 1), metavar="N", help="stop after N rounds"
    )
    add_goal_options(parser)


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    if arguments.words and (arguments.list or arguments.cancel or arguments.resume_tasks):
        raise DeburrError("--list, --cancel and --resume take no interval or condition")
    if arguments.list:
        print(_listing(root, as_json=arguments.format != "text"))
        return ExitStatus.OK
    if arguments.cancel:
        looping.cancel_loop(root, arguments.cancel)
        print(f"cancelled the task {arguments.cancel}")
        return ExitStatus.OK
    when = take_timing(arguments, arguments.cron or (arguments.at and AT + arguments.at))
    request = looping.LoopRequest(
        when=when,
        goal=goal_from(arguments, root),
        max_rounds=arguments.max_rounds,
        resume=arguments.resume_tasks,
    )
    show = _printer(arguments.format, show_diffs=request.goal.dry_run)
    result = looping.run_loop(root, request, stop_on_signals(Stopper()), show)
    show(result)
    return exit_status(result)


def _printer(output_format: str, *, show_diffs: bool) -> Callable[[LoopEvent], None]:
    show_goal = event_printer(output_format, show_diffs=show_diffs)

    def show(event: LoopEvent) -> None:
        if not isinstance(event, Scheduled | RoundEnded | TaskEnded):
            show_goal(event)
        elif output_format == "stream-json":
            print(json.dumps(msgspec.to_builtins(event)))
        else:
            stream = sys.stdout if output_format == "text" else sys.stderr
            print(printable(f"task {event.task}: {_text(event)}"), file=stream)

    return show


def _text(event: Scheduled | RoundEnded | TaskEnded) -> str:
    if isinstance(event, Scheduled):
        return f"next round at {event.due}, {event.reason}"
    if isinstance(event, RoundEnded):
        reason = event.result.reason.partition("\n")[0]
        return f"round {event.round} · {outcome_label(event.result)} · {reason}"
    return "ended"


def _listing(root: Path, *, as_json: bool) -> str:
    loops = looping.list_loops(root)
    if as_json:
        return json.dumps(msgspec.to_builtins(loops))
    lines = (
        f"{found.id} · {f'next at {found.due}' if found.running else 'paused'} · {found.when} · "
        f"{counted(found.rounds, 'round')}, {counted(found.tokens, 'token')} · "
        f"{found.condition or 'loop.md, or mechanical fixes'}"
        for found in loops
    )
    return "\n".join(map(printable, lines)) or "no tasks"
