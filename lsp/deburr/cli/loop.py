"""`deburr loop`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import msgspec

from deburr.cli.events import event_printer
from deburr.cli.goal import goal_from
from deburr.cli.runs import exit_status, stop_on_signals
from deburr.cli.text import plain
from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.fix.stopping import Stopper
from deburr.goal.schedule import start as looping
from deburr.goal.schedule.scheduler import LoopEvent, RoundEnded, Scheduled, TaskEnded
from deburr.goal.schedule.timing import AT, is_timing
from deburr.workspace.config import find_root


def loop(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    if arguments.words and (arguments.list or arguments.cancel or arguments.resume_tasks):
        raise DeburrError("--list, --cancel and --resume take no interval or condition")
    if arguments.list:
        print(_listing(root, as_json=arguments.format != "text"))
        return 0
    if arguments.cancel:
        looping.cancel_loop(root, arguments.cancel)
        print(f"cancelled the task {arguments.cancel}")
        return 0
    when = take_timing(arguments, arguments.cron or (arguments.at and AT + arguments.at))
    order = looping.LoopOrder(
        when=when,
        goal=goal_from(arguments, root),
        max_rounds=arguments.max_rounds,
        resume=arguments.resume_tasks,
    )
    show = _printer(arguments.format, show_diffs=order.goal.dry_run)
    result = looping.run_loop(root, order, stop_on_signals(Stopper()), show)
    show(result)
    return exit_status(result)


def take_timing(arguments: Namespace, by_option: str | None) -> str:
    """Splits the words into a timing, which it returns, and `arguments.condition`."""
    words: list[str] = arguments.words
    timed = bool(words) and is_timing(words[0])
    if timed and by_option:
        raise DeburrError(f"{words[0]} and {by_option} both say when; give one")
    arguments.condition = " ".join(words[timed:])
    return words[0] if timed else by_option or ""


def _printer(output_format: str, *, show_diffs: bool) -> Callable[[LoopEvent], None]:
    show_goal = event_printer(output_format, show_diffs=show_diffs)

    def show(event: LoopEvent) -> None:
        if not isinstance(event, Scheduled | RoundEnded | TaskEnded):
            show_goal(event)
        elif output_format == "stream-json":
            print(json.dumps(msgspec.to_builtins(event)))
        else:
            stream = sys.stdout if output_format == "text" else sys.stderr
            print(plain(f"task {event.task}: {_text(event)}"), file=stream)

    return show


def _text(event: Scheduled | RoundEnded | TaskEnded) -> str:
    if isinstance(event, Scheduled):
        return f"next round at {event.due}, {event.reason}"
    if isinstance(event, RoundEnded):
        reason = event.result.reason.partition("\n")[0]
        return f"round {event.round} · {event.result.outcome} · {reason}"
    return "ended"


def _listing(root: Path, *, as_json: bool) -> str:
    loops = looping.list_loops(root)
    if as_json:
        return json.dumps(msgspec.to_builtins(loops))
    lines = (
        f"{found.id} · {f'next at {found.due}' if found.running else 'paused'} · {found.when} · "
        f"{counted(found.rounds, 'round')}, {counted(found.tokens, 'token')} · "
        f"{found.condition or 'loop.md, or upkeep'}"
        for found in loops
    )
    return "\n".join(map(plain, lines)) or "no tasks"
