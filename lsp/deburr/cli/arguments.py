"""The command line's grammar."""

import argparse
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from deburr.schema.errors import DeburrError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DeburrError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"deburr {version('deburr')}")
        parser.exit()


def _number(kind: type[float], low: float, high: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise argparse.ArgumentTypeError(f"must be {limits}, not {text}")
        return kind(text)

    return number


def _command_line(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the command is empty")
    return text


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    folder = _Parser(add_help=False)
    folder.add_argument(
        "-C", dest="folder", type=Path, default=argparse.SUPPRESS, metavar="DIR", help="work in DIR"
    )
    parser = _Parser(
        prog="deburr",
        description="Finds dead code and tangles, and removes them with verified fixes.",
        parents=[folder],
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, parents=[folder], allow_abbrev=False
        )

    scan = command("scan", "list the findings and the score")
    scan.add_argument("--format", choices=["text", "json"], default="text")
    scan.add_argument("--all", action="store_true", help="add doubtful, declined and past findings")
    scan.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    why = command("why", "say why a piece of code is alive, in doubt or dead")
    why.add_argument("target", metavar="FILE:LINE|FILE|SYMBOL|FILE:SYMBOL")
    why.add_argument("--format", choices=["text", "json"], default="text")
    overview = command("map", "list the projects, entry points, zones and blind spots")
    overview.add_argument("--format", choices=["text", "json"], default="text")
    overview.add_argument("--write-config", action="store_true", help="write a first deburr.toml")
    _add_goal_options(command("goal", "fix, verify and rescan until the code is clean"))
    remove = command("remove", "remove a dead feature, file or script, after asking")
    remove.add_argument("target", metavar="ID|CLUSTER|FILE")
    remove.add_argument("--yes", action="store_true", help="do not ask")
    remove.add_argument("--dry-run", action="store_true", help="list the files; remove none")
    _add_check_option(remove)
    undo = command("undo", "take back the edits of a goal or a removal")
    undo.add_argument("run", nargs="?", metavar="RUN", help="by default the latest that stands")
    wontfix = command("wontfix", "decline a finding")
    wontfix.add_argument("id", metavar="ID")
    wontfix.add_argument("--reason", required=True, metavar="TEXT")
    command("trust", "allow the checks in this workspace's config to run")
    server = command("server", "speak the Language Server Protocol on standard input and output")
    server.add_argument("--stdio", action="store_true", help="accepted, for clients that pass it")

    arguments = parser.parse_args(argv)
    if arguments.command is None:
        parser.error(f"name a command: {', '.join(commands.choices)}")
    arguments.folder = getattr(arguments, "folder", Path())
    return arguments


def _add_check_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--check",
        dest="checks",
        action="append",
        type=_command_line,
        metavar="CMD",
        help="keep a fix only if CMD passes; replaces the configured checks",
    )


def _add_goal_options(goal: argparse.ArgumentParser) -> None:
    """An option that is not given is None, and `Goal` has its default."""
    add = goal.add_argument
    add("--path", dest="paths", action="append", metavar="P", help="only this file or folder")
    add("--detector", dest="detectors", action="append", metavar="D", help="only this detector")
    add("--max-tier", type=_number(int, 1, 4), metavar="N", help="only tiers up to N")
    add("--min-score", type=_number(float, 0, 100), metavar="N", help="stop at this strict score")
    _add_check_option(goal)
    add("--protect", action="append", metavar="GLOB", help="never edit these files")
    add("--max-turns", type=_number(int, 0), metavar="N", help="default: 50")
    add("--max-minutes", type=_number(float, 0), metavar="X", help="default: 30")
    add("--max-tokens", type=_number(int, 0), metavar="N", help="default: 1,000,000")
    add("--no-model", action="store_true", help="make mechanical fixes only")
    add("--allow-untested", action="store_true", help="let the model work with no check")
    add("--dry-run", action="store_true", help="show the diff; write and run nothing")
    add("--format", choices=["text", "json", "stream-json"], default="text")
