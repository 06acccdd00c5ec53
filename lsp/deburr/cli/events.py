"""Prints what happens in a run."""

import json
from collections.abc import Callable

import msgspec

from deburr.cli.text import plain_lines
from deburr.goal.goal import AnyEvent, Checking, Kept, Refused, Result, TurnStarted
from deburr.schema.wording import counted


def event_printer(output_format: str, *, show_diffs: bool) -> Callable[[AnyEvent], None]:
    def show(event: AnyEvent) -> None:
        if output_format == "text":
            if text := _event_text(event, show_diffs=show_diffs):
                print(plain_lines(text))
        elif output_format == "stream-json" or isinstance(event, Result):
            print(json.dumps(msgspec.to_builtins(event)))

    return show


def _event_text(event: AnyEvent, *, show_diffs: bool) -> str:
    match event:
        case TurnStarted():
            return f"turn {event.turn}: {counted(event.remaining, 'finding')} left"
        case Checking():
            return f"  checking: {' && '.join(event.commands)}"
        case Kept() if show_diffs:
            return event.diff
        case Kept():
            fixed = (
                f"{counted(len(event.findings), 'finding')} in {counted(len(event.files), 'file')}"
            )
            return f"  fixed {fixed}{' (untested)' * event.untested}"
        case Refused():
            return f"  refused {len(event.findings)}: {event.reason.splitlines()[0]}"
        case Result():
            undo = "\n`deburr undo` takes the edits back." if event.run else ""
            return f"{event.outcome} · {event.reason}{undo}"
    return ""
