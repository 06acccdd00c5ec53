"""`deburr undo`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from deburr.cli.exit_status import ExitStatus
from deburr.cli.runs import confirmed
from deburr.cli.terminal import is_terminal, printable
from deburr.core.errors import DeburrError, RefusedError
from deburr.core.wording import counted
from deburr.goal.history import last_undoable
from deburr.goal.partial_undo import Part
from deburr.goal.undo import Undone, undo
from deburr.tracking.scan import decline_all, open_disk, stated_reason
from deburr.workspace.config import find_root

DESCRIPTION = """\
Reverts the edits of one run of `goal`, `fix`, `decide` or `remove`. Your own
later edits are kept. If they conflict with the undo, or the run can't be
undone, it says so and exits 1. Commits stay.

With `--path` or `--finding` it reverts only those changes, and the others that
they depend on. It then offers to mark their findings as won't fix, so that the
next run leaves them alone.
"""
EXAMPLES = """\
deburr undo
deburr undo --path src/legacy/
deburr undo --finding 49f1 --wontfix "the billing service calls it"
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", nargs="?", metavar="RUN", help="default: the latest run that is not undone")
    select = partial(add, action="append", default=[])
    select("--path", dest="paths", metavar="P", help="only this file or folder (repeatable)")
    select("--finding", dest="findings", metavar="ID", help="only this fix (repeatable)")
    add("--wontfix", metavar="REASON", help="mark the findings that return as won't fix")


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    reason = None if arguments.wontfix is None else stated_reason(arguments.wontfix)
    if arguments.run is None and not _is_confirmed(root):
        return ExitStatus.FAILED
    paths = [_prefix(root, arguments.folder, path) for path in arguments.paths]
    part = Part(paths, arguments.findings) if paths or arguments.findings else None
    try:
        undone = undo(root, arguments.run, part)
    except RefusedError as refusal:
        print(printable(f"deburr: {refusal}"), file=sys.stderr)
        return ExitStatus.FAILED
    print(printable(undone.describe()), file=sys.stderr if undone.stuck else sys.stdout)
    if undone.reopened and (part or reason):
        _offer_wontfix(root, undone, reason)
    return ExitStatus.FAILED if undone.stuck else ExitStatus.OK


def _is_confirmed(root: Path) -> bool:
    found = last_undoable(root)
    if found is None or found.is_last:
        return True
    message = f"The last run left nothing to undo. Before it came {found.run.describe()}."
    print(printable(message), file=sys.stderr)
    # Only ask on a terminal: a script may undo several runs in a row.
    return not is_terminal(sys.stdin) or confirmed("Undo that run?")


def _prefix(root: Path, folder: Path, given: str) -> str:
    """The file need not exist, since the run may have removed it."""
    path = Path(os.path.realpath(folder / given))
    if not path.is_relative_to(root):
        raise DeburrError(f"{given} is outside the workspace {root}")
    return "".join(f"{step}/" for step in path.relative_to(root).parts)


def _offer_wontfix(root: Path, undone: Undone, reason: str | None) -> None:
    findings = counted(len(undone.reopened), "finding")
    if reason is None and is_terminal(sys.stdin) and confirmed(f"Mark {findings} as won't fix?"):
        reason = "its fix was undone"
    if reason is None:
        print(f"The next goal will fix {findings} again. To keep one:")
        print("\n".join(f"  deburr wontfix {one.id} --reason TEXT" for one in undone.reopened))
    else:
        decline_all(open_disk(root), [finding.id for finding in undone.reopened], reason)
        print(f"marked {findings} as won't fix")
