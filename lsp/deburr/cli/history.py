"""`deburr runs`, and `deburr goal --status` and `--cancel`."""

import json
from argparse import Namespace
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from deburr.cli.text import abridged, plain, plain_lines
from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.goal.history import CRASHED, RUNNING, Run, cancel_runs, past_runs, run_diff
from deburr.goal.telling import first_line
from deburr.workspace.config import find_root

_CANCEL_SECONDS = 30


def runs(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    listed = [run for run in past_runs(root) if arguments.run in (None, run.id)]
    if arguments.run and not listed:
        raise DeburrError(f"there is no run {arguments.run} in this workspace")
    if arguments.format == "json":
        shown = [msgspec.to_builtins(run) | {"diff": run_diff(root, run.id)} for run in listed]
        print(json.dumps(shown))
        return 0
    for run in listed:
        print(_described(run), end="\n\n")
        if (arguments.run or arguments.diff) and (diff := run_diff(root, run.id)):
            print(plain_lines(diff), end="\n\n")
    if not listed:
        print("no runs yet")
    elif not (arguments.run or arguments.diff):
        print("`deburr runs RUN` shows a run's diff, and `--diff` all of them.")
    return 0


def status(root: Path, output_format: str) -> int:
    """Each live run, or else the last."""
    known = [run for run in past_runs(root) if run.state != "done"]
    shown = [run for run in known if run.state == RUNNING] or known[:1]
    if output_format == "text":
        print("\n\n".join(map(_described, shown)) or "no goal has run in this workspace")
    else:
        print("\n".join(json.dumps(msgspec.to_builtins(run)) for run in shown) or "null")
    return 0


def cancel(root: Path, output_format: str) -> int:
    asked = cancel_runs(root, _CANCEL_SECONDS)
    if output_format != "text":
        print(json.dumps({"cancelled": asked}))
    elif asked:
        print("\n\n".join(_described(run) for run in past_runs(root) if run.id in asked))
    else:
        print("no goal is running")
    return 0


def _described(run: Run) -> str:
    started = datetime.fromisoformat(run.started).astimezone()
    spent = counted(run.turns, "turn"), str(timedelta(seconds=round(run.seconds)))
    undone = " (undone)" * bool(run.files and not run.undoable and not run.branch)
    rows = {
        "condition": " ".join(run.condition.split()),
        "spent": " · ".join([*spent, counted(run.tokens, "token")]) * (run.state != "done"),
        "last reason": first_line(run.reason),
        "files": abridged(run.files) + undone,
        "branch": run.branch,
        "next": f"`deburr goal --resume {run.id}` goes on with it" * (run.state == CRASHED),
    }
    heading = f"{run.id} · {run.state} · started {started:%Y-%m-%d %H:%M}"
    lines = [heading, *(f"  {name}: {text}" for name, text in rows.items() if text)]
    return "\n".join(map(plain, lines))
