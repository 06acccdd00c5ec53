"""`deburr goal`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.goal_options import add_goal_options, goal_from
from deburr.cli.questions import ask_all, can_ask
from deburr.cli.runs import describe_run, event_printer, exit_status, run_interruptibly
from deburr.core.errors import DeburrError
from deburr.goal.goal import LATEST_RUN, Emit, Goal, Outcome, Result
from deburr.goal.history import RUNNING, cancel_runs, past_runs
from deburr.goal.resume import find_run
from deburr.workspace.config import find_root

DESCRIPTION = """\
Fixes, verifies and rescans until a condition holds or a limit is reached. The
default condition is that no finding is left under the current folder. `deburr
undo` reverts the edits. On a terminal, it ends with the questions of `deburr
decide`.

The outcome sets the exit status:

- `met`: 0
- `no-progress`, `bound` (a limit was reached), `impossible`: 1
- `blocked`: 3
- `cancelled`: 130

`--format json` prints the result, and `stream-json` prints one event per line.
"""
EXAMPLES = """\
deburr goal --no-model --dry-run  # preview the mechanical fixes
deburr goal --check "pytest -q"   # fix everything that tests allow
deburr goal --until "mypy src"    # work until a command passes
deburr goal "no dead code under src/; stop after 10 turns"
"""


_CANCEL_SECONDS = 30


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="CONDITION", help="in plain words; default: no findings")
    add_goal_options(parser)
    add_one = parser.add_mutually_exclusive_group().add_argument
    add_one("--status", action="store_true", help="show the running goal, or else the last one")
    add_one("--cancel", action="store_true", help="stop the running goal, whoever started it")
    add_one(
        "--resume",
        nargs="?",
        const=LATEST_RUN,
        metavar="RUN",
        help="continue this run, or the latest",
    )


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    if arguments.words and not "".join(arguments.words).strip():
        raise DeburrError("the condition is empty")
    arguments.condition = " ".join(arguments.words)
    goal = goal_from(arguments, root)
    if arguments.status or arguments.cancel:
        if goal.explicit:
            raise DeburrError("--status and --cancel take no condition, and no option but --format")
        if arguments.status:
            return _status(root, arguments.format)
        return _cancel(root, arguments.format)
    show = event_printer(arguments.format, show_diffs=goal.dry_run)
    result = run_interruptibly(root, goal, show)
    if arguments.format == "text" and not goal.dry_run:
        if result.outcome is Outcome.BOUND and result.summary is None:
            print("`deburr goal --resume` with a higher limit continues from here.")
        if result.outcome is Outcome.NO_PROGRESS and can_ask():
            result = _ask_questions(root, show) or result
    return exit_status(result)


def _ask_questions(root: Path, show: Emit) -> Result | None:
    """A yes continues the same run, so that one undo reverts it all."""
    folder = find_run(root, LATEST_RUN)
    record = folder.record()
    if record is None or record.goal.worktree:
        return None

    def apply(ids: tuple[str, ...]) -> Result:
        return run_interruptibly(root, Goal(resume=folder.id, approved=ids), show)

    return ask_all(root, record.goal, apply)


def _status(root: Path, output_format: str) -> int:
    """Shows each running goal, or else the last one."""
    known = [run for run in past_runs(root) if run.state != "done"]
    shown = [run for run in known if run.state == RUNNING] or known[:1]
    if output_format == "text":
        print("\n\n".join(map(describe_run, shown)) or "no goal has run in this workspace")
    else:
        print("\n".join(json.dumps(msgspec.to_builtins(run)) for run in shown) or "null")
    return ExitStatus.OK


def _cancel(root: Path, output_format: str) -> int:
    asked = cancel_runs(root, _CANCEL_SECONDS)
    if output_format != "text":
        print(json.dumps({"cancelled": asked}))
    elif asked:
        print("\n\n".join(describe_run(run) for run in past_runs(root) if run.id in asked))
    else:
        print("no goal is running")
    return ExitStatus.OK
