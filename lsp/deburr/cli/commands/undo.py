"""`deburr undo`."""

import sys
from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.runs import confirmed
from deburr.cli.terminal import printable
from deburr.goal.history import last_undoable
from deburr.goal.undo import undo
from deburr.workspace.config import find_root

DESCRIPTION = """\
Reverts the edits of one run of `goal`, `fix` or `remove`. Your own later edits
are kept. If they conflict with the undo, it names those files and exits 1.
"""
EXAMPLES = """\
deburr undo
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", nargs="?", metavar="RUN", help="default: the latest run that is not undone"
    )


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    run_id = arguments.run
    if run_id is None and (found := last_undoable(root)) and not found.is_last:
        run_id = found.run.id
        message = f"The last run left nothing to undo. Before it came {found.run.describe()}."
        print(printable(message), file=sys.stderr)
        # Only ask on a terminal: a script may undo several runs in a row.
        if sys.stdin and sys.stdin.isatty() and not confirmed("Undo that run?"):
            return ExitStatus.FAILED
    undone = undo(root, run_id)
    print(printable(undone.describe()), file=sys.stderr if undone.stuck else sys.stdout)
    return ExitStatus.FAILED if undone.stuck else ExitStatus.OK
