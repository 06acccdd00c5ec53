"""`deburr remove`: lists dead files, asks, and removes them."""

import sys
from argparse import Namespace
from pathlib import Path

from deburr.cli.events import event_printer
from deburr.cli.places import workspace_path
from deburr.cli.runs import confirmed, exit_status, stop_on_signals
from deburr.cli.text import plain
from deburr.core.errors import RefusedError
from deburr.core.wording import counted
from deburr.editor.live import View
from deburr.fix.file_removal import FileRemoval
from deburr.fix.stopping import Stopper
from deburr.goal import remove as removing
from deburr.tracking import scan as scanning
from deburr.workspace.config import find_root


def remove(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    report = scanning.scan(scanning.open_disk(root))
    target = workspace_path(root, arguments.folder, arguments.target) or arguments.target
    try:
        removal = removing.plan(root, View(report.snapshot, report.ledger), target)
    except RefusedError as refusal:
        print(plain(f"deburr: nothing can be removed: {refusal}"), file=sys.stderr)
        return 1
    print("\n".join(map(plain, _listing(removal))))
    if arguments.dry_run:
        print(f"would remove {removing.summary(removal)}")
        return 0
    if not arguments.yes and not confirmed(f"Remove {removing.summary(removal)}?"):
        print("nothing was removed; answer y, or pass --yes")
        return 1
    return _run(root, removing.Order(target, removal.digests, tuple(arguments.checks or ())))


def _listing(removal: FileRemoval) -> list[str]:
    tests = set(removal.tests)
    listed = [
        f"  {path} ({counted(lines, 'line')}{', test' * (path in tests)})"
        for path, lines in removal.lines.items()
    ]
    return listed + [f"  stays: {reason}" for reason in removal.staying.values()]


def _run(root: Path, order: removing.Order) -> int:
    show = event_printer("text", show_diffs=False)
    result = removing.run_removal(root, order, stop_on_signals(Stopper()), show)
    show(result)
    return exit_status(result)
