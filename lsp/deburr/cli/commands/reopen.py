"""`deburr reopen`."""

from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.scanning import opened
from deburr.cli.terminal import show
from deburr.tracking import plan as planning

DESCRIPTION = """\
Withdraws a `wontfix` decision, or unblocks a finding that a goal gave up on.
"""
EXAMPLES = """\
deburr reopen 49f1
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", help="a finding's id, or its first four or more characters"
    )


def run(arguments: Namespace) -> int:
    with opened(arguments) as disk:
        finding = planning.reopen(disk, arguments.id)
    show([f"{finding.status}: {finding.file}:{finding.line} {finding.message}"])
    return ExitStatus.OK
