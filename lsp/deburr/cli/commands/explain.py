"""`deburr explain`."""

import sys
from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.terminal import is_terminal
from deburr.rules.explain import by_tier, catalogue, explanation
from deburr.workspace.config import check_detector_names

DESCRIPTION = """\
Describes what a detector finds, why it matters and how to fix it. Without a
name, it lists the detectors.
"""
EXAMPLES = """\
deburr explain
deburr explain dead-code
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="a detector")
    add("--all", action="store_true", help="print the description of every detector")


def run(arguments: Namespace) -> int:
    if arguments.name:
        check_detector_names([arguments.name])
        _show(f"# {arguments.name}\n\n{explanation(arguments.name)}")
    elif arguments.all:
        _show(catalogue())
    else:
        for detector in by_tier():
            print(f"T{detector.tier} {detector.name:20} {detector.finds}")
    return ExitStatus.OK


def _show(markdown: str) -> None:
    if not is_terminal(sys.stdout):
        print(markdown, end="")
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(markdown))
