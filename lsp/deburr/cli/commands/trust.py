"""`deburr trust`."""

from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.terminal import printable_lines
from deburr.workspace import trust
from deburr.workspace.config import find_root, read_settings

DESCRIPTION = """\
Allows this workspace's configured checks, formatter, linters, hooks and
`.deburr/loop.md` to run. Each is trusted by its exact text, so a changed one
must be trusted again. Commands that you pass as options need no trust.
"""
EXAMPLES = """\
deburr trust --list
deburr trust
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="only show what would be trusted")


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    runnables = trust.everything(root, read_settings(root))
    if not arguments.list:
        trust.grant(root, runnables)
    waiting = trust.untrusted(root, runnables)
    for found in runnables:
        state = "not trusted" if found in waiting else "trusted"
        print(printable_lines(f"{state}: {found.describe()}"))
    if not runnables:
        print("nothing to trust: the config has no checks, formatter, linters or hooks")
    return ExitStatus.OK
