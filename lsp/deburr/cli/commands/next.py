"""`deburr next`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from deburr.cli.details import print_cluster
from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_filter_options, add_format_option
from deburr.cli.scanning import finding_filter, scanned
from deburr.cli.terminal import printable_lines, show
from deburr.core.finding import Finding
from deburr.core.wording import counted
from deburr.ledger.ranking import Cluster, is_probable_bug
from deburr.tracking import plan as planning
from deburr.workspace.report import Report

DESCRIPTION = """\
Shows the next cluster that is not blocked: its code, why it matters and how to
fix it. A cluster is a group of findings that are fixed together, usually one
detector's findings in one folder. Probable bugs come first, unless you have
ordered the plan.

`--format prompt` prints a short task for a coding agent that can read the
files. `--format brief` prints everything that deburr would send to its own
model.
"""
EXAMPLES = """\
deburr next
deburr next --bugs
deburr next --path src/ --format prompt
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_format_option(parser, "prompt", "brief")
    parser.add_argument("--bugs", action="store_true", help="only probable bugs")
    add_filter_options(parser)


def run(arguments: Namespace) -> int:
    root, report = scanned(arguments)
    queue = planning.upcoming(report, _wanted(root, report, arguments))
    if queue and arguments.format == "brief":
        from deburr.fix.fixer import brief_text

        print(printable_lines(brief_text(root, report.snapshot, queue[0].findings)))
    elif queue:
        print_cluster(report, queue[0], arguments.format, _elsewhere(report, queue))
    elif arguments.format == "json":
        print(json.dumps({"cluster": None, "findings": []}))
    else:
        blocked = sum(finding.id in report.ledger.plan.blocked for finding in report.actionable)
        note = f" `deburr plan` lists {counted(blocked, 'blocked finding')}." if blocked else ""
        show([f"Nothing to do.{note}"])
    return ExitStatus.OK


def _wanted(root: Path, report: Report, arguments: Namespace) -> Callable[[Finding], bool]:
    selected = finding_filter(root, report, arguments)
    return lambda finding: (
        selected.covers(finding) and (not arguments.bugs or is_probable_bug(finding))
    )


def _elsewhere(report: Report, queue: Sequence[Cluster]) -> str:
    bugs = sum(is_probable_bug(f) for cluster in queue[1:] for f in cluster.findings)
    more = f"{counted(len(queue) - 1, 'more cluster')} after this"
    if bugs and not queue[0].has_bug:
        return f"{more}, with {counted(bugs, 'probable bug')}: `deburr next --bugs`"
    return more
