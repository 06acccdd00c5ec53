"""`deburr runs`."""

import json
from argparse import ArgumentParser, Namespace

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option
from deburr.cli.runs import describe_run
from deburr.cli.terminal import printable_lines
from deburr.core.errors import DeburrError
from deburr.goal.history import past_runs, record_of, run_diff
from deburr.goal.pull_request import pull_request_text
from deburr.workspace.config import find_root

DESCRIPTION = """\
Lists the past runs of `goal`, `fix`, `decide` and `remove`, newest first.
`--format markdown` prints the text of a pull request for one run, by default
the latest.
"""
EXAMPLES = """\
deburr runs
deburr runs --diff
deburr runs --format markdown
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", nargs="?", metavar="RUN", help="show only this run, with its diff")
    add("--diff", action="store_true", help="show the diff of each run")
    add_format_option(parser, "markdown")


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    listed = [past for past in past_runs(root) if arguments.run in (None, past.id)]
    if arguments.run and not listed:
        raise DeburrError(f"there is no run {arguments.run} in this workspace")
    if arguments.format == "markdown":
        if not listed:
            raise DeburrError("there is no run in this workspace")
        print(printable_lines(pull_request_text(record_of(root, listed[0].id), listed[0].files)))
        return ExitStatus.OK
    if arguments.format == "json":
        shown = [msgspec.to_builtins(past) | {"diff": run_diff(root, past.id)} for past in listed]
        print(json.dumps(shown))
        return ExitStatus.OK
    for past in listed:
        print(describe_run(past), end="\n\n")
        if (arguments.run or arguments.diff) and (diff := run_diff(root, past.id)):
            print(printable_lines(diff), end="\n\n")
    if not listed:
        print("no runs yet")
    elif not (arguments.run or arguments.diff):
        print("`deburr runs RUN` shows a run's diff, and `--diff` all of them.")
    return ExitStatus.OK
