"""One function for each command. Each returns its exit status."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from msgspec import convert
from msgspec.structs import fields

from deburr.app import goals, scanning
from deburr.cli import render
from deburr.cli.overview import show_map
from deburr.cli.remove import remove
from deburr.cli.runs import exit_status, stop_on_signals
from deburr.cli.why import why
from deburr.fixing.stopping import Stopper
from deburr.goal.goal import Goal
from deburr.schema.errors import DeburrError
from deburr.workspace import trust
from deburr.workspace.config import find_root, read_settings


def _scan(arguments: Namespace) -> int:
    disk = scanning.open_disk(find_root(arguments.folder), use_cache=not arguments.no_cache)
    report = scanning.scan(disk)
    findings = report.findings if arguments.all else report.actionable
    show = render.scan_json if arguments.format == "json" else render.scan_text
    print(show(report, findings))
    return 0


def _goal(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    arguments.paths = _scope(root, arguments.folder, arguments.paths or ["."])
    given = {field.encode_name: getattr(arguments, field.name) for field in fields(Goal)}
    goal = convert({name: value for name, value in given.items() if value is not None}, Goal)
    stop = stop_on_signals(Stopper(goal.max_minutes * 60))
    show = render.event_printer(arguments.format, show_diffs=goal.dry_run)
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


def _undo(arguments: Namespace) -> int:
    undone = goals.undo(find_root(arguments.folder), arguments.run)
    print(render.plain(undone.describe()), file=sys.stderr if undone.stuck else sys.stdout)
    return 1 if undone.stuck else 0


def _wontfix(arguments: Namespace) -> int:
    disk = scanning.open_disk(find_root(arguments.folder))
    finding = scanning.decline(disk, arguments.id, arguments.reason)
    print(render.plain(f"won't fix: {finding.file}:{finding.line} {finding.message}"))
    return 0


def _trust(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    checks = read_settings(root).checks
    trust.trust(root, checks)
    for command in checks:
        print(f"trusted: {render.plain(command)}")
    if not checks:
        print("nothing to trust: the config has no checks")
    return 0


def _server(arguments: Namespace) -> int:
    # lsprotocol takes most of a second to import.
    from deburr.server.stdio import serve

    serve()


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "scan": _scan,
    "goal": _goal,
    "why": why,
    "map": show_map,
    "remove": remove,
    "undo": _undo,
    "wontfix": _wontfix,
    "trust": _trust,
    "server": _server,
}
