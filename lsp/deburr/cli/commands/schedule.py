"""`deburr schedule`."""

import os
import shlex
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.goal_options import add_goal_options, add_timing_arguments, goal_from, take_timing
from deburr.cli.options import shell_command
from deburr.cli.terminal import printable
from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal
from deburr.goal.schedule import external
from deburr.goal.schedule.timing import read_timing
from deburr.goal.start import requirements
from deburr.system.git import top_of
from deburr.system.storage import user_folder
from deburr.workspace import trust
from deburr.workspace.config import find_root, read_settings

DESCRIPTION = """\
Prints a GitHub Actions workflow or a crontab line that runs a goal, by default
each night at 03:17. It installs nothing. The workflow opens a pull request
with the fixes.
"""
EXAMPLES = """\
deburr schedule github --check "pytest -q" > .github/workflows/deburr.yml
deburr schedule cron --worktree
"""

# Not on the hour, when GitHub drops jobs under load.
_NIGHTLY = "17 3 * * *"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scheduler", choices=["github", "cron"], help="what will run the goal")
    add_timing_arguments(parser, "an interval such as 12h, and a condition in plain words")
    add("--cron", metavar="'M H D M W'", help="a cron expression, instead of an interval")
    add("--source", default="", metavar="SPEC", help="github: what pipx installs deburr from")
    add(
        "--setup",
        action="append",
        default=[],
        type=shell_command,
        metavar="CMD",
        help="github: a command that installs what the checks need (repeatable)",
    )
    add_goal_options(parser)


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    timing = read_timing(take_timing(arguments, arguments.cron) or _NIGHTLY, time.time())
    if not timing.cron:
        raise DeburrError("a schedule repeats; `deburr loop --at` runs a goal once")
    goal = goal_from(arguments, root)
    # Validates the options now, so that the scheduled run does not fail on them.
    untrusted = requirements(root, goal).untrusted
    if arguments.scheduler == "github":
        print(_workflow(root, timing.cron, goal, arguments), end="")
    else:
        if reason := trust.why_untrusted(root, untrusted):
            _note(f"the scheduled goal will be blocked: {reason}")
        command = [str(Path(sys.argv[0]).absolute()), "-C", str(root)]
        log = user_folder("logs") / "cron.log"
        search_path = os.pathsep.join(dict.fromkeys(os.get_exec_path()))
        print(external.crontab(timing.cron, goal, command, search_path, log), end="")
    time_zone = ", in UTC" if arguments.scheduler == "github" else ""
    _note(f"the goal will run {timing.text}{time_zone}")
    return ExitStatus.OK


def _workflow(root: Path, cron: str, goal: Goal, arguments: Namespace) -> str:
    settings = read_settings(root)
    inside = root.relative_to(top_of(root) or root).as_posix()
    command = ["deburr"] if inside == "." else ["deburr", "-C", f"./{inside}"]
    of_projects = (
        f"cd {shlex.quote(f'./{project.folder}')} && {check}"
        for project in settings.project_checks
        for check in project.checks
    )
    checks = goal.checks or (*settings.checks, *of_projects)
    if not checks and not goal.allow_untested:
        _note(
            "with no check, the goal makes only fixes that deburr can verify; give one with --check"
        )
    if not goal.checks and trust.untrusted(root, trust.configured(settings, "check")):
        _note("the checks come from a config that you have not trusted; read them first")
    # Trusting is safe here: anyone who can change the config can change the workflow too.
    needs_trust = trust.configured(settings, "formatter", "linter", "hook")
    trusting = [shlex.join([*command, "trust"])] if needs_trust else []
    goal = replace(goal, checks=checks, commit=True, worktree=False, dry_run=False)
    return external.workflow(cron, goal, command, arguments.source, [*arguments.setup, *trusting])


def _note(text: str) -> None:
    print(f"deburr: {printable(text)}", file=sys.stderr)
