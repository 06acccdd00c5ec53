"""What the grammars of several commands share."""

import argparse
import math
from collections.abc import Callable
from typing import Protocol


class AddCommand(Protocol):
    def __call__(self, name: str, summary: str, run: str) -> argparse.ArgumentParser:
        """`run` is "module:function". The function takes the arguments and gives the status."""


def number(kind: type[float], low: float, high: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise argparse.ArgumentTypeError(f"must be {limits}, not {text}")
        return kind(text)

    return number


def command_line(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the command is empty")
    return text


def add_check_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--check",
        dest="checks",
        action="append",
        type=command_line,
        metavar="CMD",
        help="keep a fix only if CMD passes; replaces the configured checks",
    )
