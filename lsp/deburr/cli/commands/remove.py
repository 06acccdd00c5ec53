"""`deburr remove`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_check_option
from deburr.cli.runs import confirmed, event_printer, exit_status, stop_on_signals
from deburr.cli.scanning import workspace_path
from deburr.cli.terminal import printable
from deburr.core.errors import RefusedError
from deburr.core.wording import counted
from deburr.editor.view import View
from deburr.fix.file_removal import FileRemoval
from deburr.goal import remove as removing
from deburr.system.stopping import Stopper
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.config import find_root

DESCRIPTION = """\
Deletes a dead file or script, or a dead feature together with its tests. It
lists the files and asks first, and restores them if a check fails. `deburr
undo` also restores them.

It exits 0 after a removal or a dry run, 1 if the removal was declined, refused
or rolled back, and 3 if the checks are untrusted or another run is writing.
"""
EXAMPLES = """\
deburr remove src/old_export.py --dry-run
deburr remove src/old_export.py --check "pytest -q"
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="ID|CLUSTER|FILE", help="a dead file, or its finding or cluster")
    add("--yes", action="store_true", help="do not ask")
    add("--dry-run", action="store_true", help="only list the files")
    add("--commit", action="store_true", help="commit the removal")
    add_check_option(parser)


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    report = scan(open_disk(root))
    target = workspace_path(root, arguments.folder, arguments.target) or arguments.target
    try:
        removal = removing.plan(root, View(report.snapshot, report.ledger), target)
    except RefusedError as refusal:
        print(printable(f"deburr: nothing can be removed: {refusal}"), file=sys.stderr)
        return ExitStatus.FAILED
    print("\n".join(map(printable, _listing(removal))))
    if arguments.dry_run:
        print(f"would remove {removing.summary(removal)}")
        return ExitStatus.OK
    if not arguments.yes and not confirmed(f"Remove {removing.summary(removal)}?"):
        print("nothing was removed; answer y, or pass --yes")
        return ExitStatus.FAILED
    checks = tuple(arguments.checks or ())
    return _remove(root, removing.RemovalRequest(target, removal.digests, checks, arguments.commit))


def _listing(removal: FileRemoval) -> list[str]:
    tests = set(removal.tests)
    listed = []
    for path, lines in removal.lines.items():
        kind = ", test" if path in tests else ""
        listed.append(f"  {path} ({counted(lines, 'line')}{kind})")
    return listed + [f"  stays: {reason}" for reason in removal.staying.values()]


def _remove(root: Path, request: removing.RemovalRequest) -> int:
    show = event_printer("text", show_diffs=False)
    result = removing.run_removal(root, request, stop_on_signals(Stopper()), show)
    show(result)
    return exit_status(result)
