"""`deburr wontfix`."""

from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.scanning import opened
from deburr.cli.terminal import show
from deburr.tracking import scan as scanning

DESCRIPTION = """\
Declines a finding. It leaves the queue, and still counts in the strict score.
The decision is saved in `.deburr/decisions.json`, which you should commit.

The comment `deburr: ignore[dead-code] reason` also declines a finding: on its
own line or, if the comment stands alone, on the next.
"""
EXAMPLES = """\
deburr wontfix 49f1 --reason "called by the billing service"
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help="a finding's id, or its first four or more characters")
    add("--reason", required=True, metavar="TEXT", help="why it will not be fixed")


def run(arguments: Namespace) -> int:
    with opened(arguments) as disk:
        finding = scanning.decline(disk, arguments.id, arguments.reason)
    show([f"won't fix: {finding.file}:{finding.line} {finding.message}"])
    return ExitStatus.OK
