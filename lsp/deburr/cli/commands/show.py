"""`deburr show`."""

from argparse import ArgumentParser, Namespace

from deburr.cli.details import print_cluster
from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option
from deburr.cli.scanning import scanned
from deburr.core.finding import Status
from deburr.ledger.ranking import Cluster
from deburr.tracking import plan as planning

DESCRIPTION = """\
Shows one finding or cluster with its code, and explains how its impact, debt
and place in the queue were calculated. `--format prompt` prints it as a task
for a coding agent.
"""
EXAMPLES = """\
deburr show 49f1
deburr show dead-code:src/shop
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="ID|CLUSTER", help="a finding's id or a cluster's name")
    add_format_option(parser, "prompt")


def run(arguments: Namespace) -> int:
    _, report = scanned(arguments)
    findings = planning.targeted(report, arguments.target)
    findings = [f for f in findings if f.status is not Status.RESOLVED] or findings
    print_cluster(report, Cluster(findings[0].cluster, findings), arguments.format, in_full=True)
    return ExitStatus.OK
