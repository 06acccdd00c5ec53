"""The list of commands, and the parser. Each command's own arguments are in `commands/`."""

import argparse
import sys
import textwrap
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from deburr.core.errors import DeburrError

# By group: each command's name and summary. `accept-scope` is in `commands/accept_scope.py`.
GROUPS = {
    "Find": {
        "scan": "list the findings and the score",
        "next": "show what to fix next",
        "show": "show one finding or cluster in full",
        "explain": "describe a detector, or list them all",
        "why": "explain why some code counts as used or dead",
        "map": "show the projects, entry points and zones",
        "review": "have the model review the code",
    },
    "Fix": {
        "fix": "fix one finding or cluster, and verify the fix",
        "goal": "fix, verify and rescan until a condition holds",
        "decide": "answer questions about the unsafe fixes, in groups",
        "remove": "delete a dead file or feature, after asking",
        "verify": "run the gates and checks on your own changes",
        "runs": "list past runs and their diffs",
        "undo": "revert the edits of a run",
    },
    "Track": {
        "status": "show the scores and their trend",
        "plan": "list or reorder the queue of findings",
        "report": "write an HTML report",
        "wontfix": "decline a finding",
        "reopen": "withdraw a wontfix, or unblock a finding",
        "accept-scope": "stop counting findings that a config change has hidden",
    },
    "Automate": {
        "gate": "fail if the debt has risen since a git ref",
        "mcp": "let your coding agent write the fixes, over MCP",
        "hook": "report new findings to Claude Code as it works",
        "loop": "repeat a goal at intervals",
        "schedule": "print a nightly goal for GitHub Actions or cron",
    },
    "Set up": {
        "trust": "allow the workspace's configured commands to run",
        "doctor": "show the setup, and test the model",
        "server": "run the language server",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]

_EXAMPLES = """\
deburr scan                       # see what is wrong
deburr goal --no-model --dry-run  # preview the mechanical fixes
deburr goal --check "pytest -q"   # fix what your tests allow
deburr undo                       # revert that
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DeburrError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"deburr {version('deburr')}")
        parser.exit()


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    words = sys.argv[1:] if argv is None else argv
    parser = _new_parser(
        "deburr",
        "Finds dead, duplicated and tangled code, and removes it with verified fixes.",
        _overview(),
    )
    parser.usage = "deburr [-h] [-C DIR] [--version] COMMAND ..."
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.add_argument(
        "command", nargs="?", choices=COMMANDS, help=argparse.SUPPRESS, metavar="COMMAND"
    )
    # Parsing in two steps imports only the chosen command, which keeps start-up fast.
    end = _end_of_command(words)
    general = parser.parse_args(words[:end], argparse.Namespace(folder=Path()))
    if general.command is None:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    return command_parser(general.command).parse_args(words[end:], general)


def _end_of_command(words: Sequence[str]) -> int:
    """The index after the command's name."""
    for index, word in enumerate(words):
        is_folder = index > 0 and words[index - 1] == "-C"
        if not word.startswith("-") and not is_folder:
            return index + 1
    return len(words)


def command_module(name: str) -> ModuleType:
    return import_module(f"deburr.cli.commands.{name.replace('-', '_')}")


def command_parser(name: str) -> argparse.ArgumentParser:
    module = command_module(name)
    parser = _new_parser(f"deburr {name}", module.DESCRIPTION, _examples(module.EXAMPLES))
    module.add_arguments(parser)
    parser.set_defaults(function=module.run)
    return parser


def _new_parser(program: str, description: str, epilog: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=program,
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("-C", dest="folder", type=Path, metavar="DIR", help="work in DIR")
    return parser


def _overview() -> str:
    sections = []
    for title, commands in GROUPS.items():
        rows = "".join(f"  {name:<14}{summary}\n" for name, summary in commands.items())
        sections.append(f"{title}:\n{rows}")
    sections.append(_examples(_EXAMPLES))
    sections.append("`deburr COMMAND --help` describes a command.")
    return "\n".join(sections)


def _examples(lines: str) -> str:
    return f"examples:\n{textwrap.indent(lines, '  ')}"
