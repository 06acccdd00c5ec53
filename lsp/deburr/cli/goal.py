"""`deburr goal` and `deburr undo`."""

import sys
from argparse import Namespace
from pathlib import Path

from msgspec import convert
from msgspec.structs import fields

from deburr.app import goals
from deburr.cli.events import event_printer
from deburr.cli.runs import exit_status, stop_on_signals
from deburr.cli.text import plain
from deburr.fixing.stopping import Stopper
from deburr.goal.goal import Goal
from deburr.schema.errors import DeburrError
from deburr.workspace.config import find_root


def goal(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    arguments.paths = _scope(root, arguments.folder, arguments.paths or ["."])
    given = {field.encode_name: getattr(arguments, field.name) for field in fields(Goal)}
    goal = convert({name: value for name, value in given.items() if value is not None}, Goal)
    stop = stop_on_signals(Stopper(goal.max_minutes * 60))
    show = event_printer(arguments.format, show_diffs=goal.dry_run)
    result = goals.run_goal(root, goal, stop, show)
    show(result)
    return exit_status(result)


def _scope(root: Path, folder: Path, given: list[str]) -> list[str]:
    paths = [(folder / name).resolve() for name in given]
    for name, path in zip(given, paths, strict=True):
        if not path.exists():
            raise DeburrError(f"--path {name}: there is no such file or folder")
        if not path.is_relative_to(root):
            raise DeburrError(f"--path {name}: it is outside the workspace {root}")
    return [] if root in paths else [path.relative_to(root).as_posix() for path in paths]


def undo(arguments: Namespace) -> int:
    undone = goals.undo(find_root(arguments.folder), arguments.run)
    print(plain(undone.describe()), file=sys.stderr if undone.stuck else sys.stdout)
    return 1 if undone.stuck else 0
