"""The command line's grammar."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from deburr.cli.grammar import fixes, goals, hosts, ledger, reasons
from deburr.core.errors import DeburrError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DeburrError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"deburr {version('deburr')}")
        parser.exit()


def grammar() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The parser, and that of each command."""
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

    def command(name: str, summary: str, run: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=summary, description=summary, parents=[folder], allow_abbrev=False
        )
        added.set_defaults(function=run)
        return added

    for group in (ledger, reasons, fixes, goals, hosts):
        group.add_commands(command)
    return parser, commands.choices


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser, commands = grammar()
    arguments = parser.parse_args(argv)
    if arguments.command is None:
        parser.error(f"name a command: {', '.join(commands)}")
    arguments.folder = getattr(arguments, "folder", Path())
    return arguments
