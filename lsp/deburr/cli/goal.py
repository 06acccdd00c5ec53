"""`deburr goal` and `deburr undo`."""

import sys
from argparse import Namespace
from pathlib import Path

import msgspec
from msgspec.structs import fields

from deburr.cli.events import event_printer
from deburr.cli.history import cancel, status
from deburr.cli.runs import confirmed, exit_status, stop_on_signals
from deburr.cli.text import plain
from deburr.core.errors import DeburrError
from deburr.fix.stopping import Stopper
from deburr.goal import start as goals
from deburr.goal.goal import Goal, Outcome
from deburr.goal.history import last_undoable
from deburr.workspace.config import find_root


def goal(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    if arguments.words and not "".join(arguments.words).strip():
        raise DeburrError("the condition is empty")
    arguments.condition = " ".join(arguments.words)
    goal = goal_from(arguments, root)
    if arguments.status or arguments.cancel:
        if goal.explicit:
            raise DeburrError("--status and --cancel take no condition, and no option but --format")
        return (status if arguments.status else cancel)(root, arguments.format)
    show = event_printer(arguments.format, show_diffs=goal.dry_run)
    result = goals.run_goal(root, goal, stop_on_signals(Stopper()), show)
    show(result)
    if result.outcome is Outcome.BOUND and arguments.format == "text" and not goal.dry_run:
        print("`deburr goal --resume` with a higher bound goes on from here.")
    return exit_status(result)


def goal_from(arguments: Namespace, root: Path) -> Goal:
    values = ((field, getattr(arguments, field.name, None)) for field in fields(Goal))
    typed = [(field, value) for field, value in values if value or type(value) in (int, float)]
    given = {field.encode_name: value for field, value in typed}
    given["paths"] = _scope(root, arguments.folder, arguments.paths or ["."])
    given["explicit"] = [field.name for field, _ in typed]
    goal = msgspec.convert(given, Goal)
    try:
        msgspec.json.encode(goal)
    except UnicodeEncodeError as error:
        raise DeburrError("an argument is not valid UTF-8") from error
    return goal


def _scope(root: Path, folder: Path, given: list[str]) -> list[str]:
    paths = [(folder / name).resolve() for name in given]
    for name, path in zip(given, paths, strict=True):
        if not path.exists():
            raise DeburrError(f"--path {name}: there is no such file or folder")
        if not path.is_relative_to(root):
            raise DeburrError(f"--path {name}: it is outside the workspace {root}")
    return [] if root in paths else [path.relative_to(root).as_posix() for path in paths]


def undo(arguments: Namespace) -> int:
    root, run = find_root(arguments.folder), arguments.run
    if run is None and (found := last_undoable(root)) and not found.is_last:
        run = found.run.id
        said = f"The last run left nothing to undo. Before it came {found.run.describe()}."
        print(plain(said), file=sys.stderr)
        # A script may undo one run after another.
        if sys.stdin and sys.stdin.isatty() and not confirmed("Undo that run?"):
            return 1
    undone = goals.undo(root, run)
    print(plain(undone.describe()), file=sys.stderr if undone.stuck else sys.stdout)
    return 1 if undone.stuck else 0
