"""Options that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial

UNTESTED_HELP = "keep the model's edits even if nothing can verify them"
REF_HELP = "a git ref; `main...` means the commit where this branch left main"


def bounded_number(kind: type[float], low: float, high: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise ArgumentTypeError(f"must be {limits}, not {text}")
        return kind(text)

    return number


def shell_command(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("the command is empty")
    return text


def add_check_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--check",
        dest="checks",
        action="append",
        type=shell_command,
        metavar="CMD",
        help="CMD must pass after the change; replaces the configured checks (repeatable)",
    )


def add_format_option(parser: ArgumentParser, *other_formats: str) -> None:
    choices = ["text", "json", *other_formats]
    parser.add_argument("--format", choices=choices, default="text", help="default: text")


def add_limit_option(parser: ArgumentParser, items: str) -> None:
    summary = f"show at most N {items} as text; 0 shows all, the default when piped"
    parser.add_argument("--limit", type=bounded_number(int, 0), metavar="N", help=summary)


def add_filter_options(parser: ArgumentParser) -> None:
    add = partial(parser.add_argument, action="append")
    add("--path", dest="paths", metavar="P", help="only this file or folder (repeatable)")
    add("--detector", dest="detectors", metavar="D", help="only this detector (repeatable)")
