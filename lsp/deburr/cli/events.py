"""Prints what happens in a run."""

import json
import sys

import msgspec

from deburr.cli.text import plain_lines
from deburr.goal.goal import AnyEvent, Emit, Kept, Notice, Result, TurnStarted, Understood
from deburr.goal.telling import next_steps, tell


def event_printer(output_format: str, *, show_diffs: bool) -> Emit:
    def show(event: AnyEvent) -> None:
        if output_format == "text":
            if text := _event_text(event, show_diffs=show_diffs):
                print(plain_lines(text))
        elif output_format == "stream-json" or isinstance(event, Result):
            print(json.dumps(msgspec.to_builtins(event)))
        elif isinstance(event, Understood | Notice):
            print(plain_lines(tell(event)), file=sys.stderr)

    return show


def _event_text(event: AnyEvent, *, show_diffs: bool) -> str:
    match event:
        case Kept() if show_diffs:
            return event.diff
        case Result():
            return "\n".join([tell(event), *next_steps(event)])
        case Understood() | TurnStarted() | Notice():
            return tell(event)
    return (text := tell(event)) and f"  {text}"
