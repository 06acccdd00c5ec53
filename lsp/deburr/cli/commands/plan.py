"""`deburr plan`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option, add_limit_option, bounded_number
from deburr.cli.render import cluster_row, finding_row
from deburr.cli.scanning import opened
from deburr.cli.terminal import DIM, Row, is_terminal, printable, show
from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.ledger.plan import Plan, Progress
from deburr.ledger.ranking import Cluster
from deburr.tracking import plan as planning
from deburr.tracking import scan as scanning
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report

DESCRIPTION = """\
Lists the queue of open findings, or changes it. The actions are:

- `list`: list the queue (the default)
- `move`: put the target at position N
- `reset`: undo a move
- `start`: mark the target as in progress
- `block`: mark it as blocked, so that goals skip it until its code changes
- `todo`: remove either mark
- `done`: rescan, and exit 1 unless the target is fixed
"""
EXAMPLES = """\
deburr plan
deburr plan move dead-code:src 1
deburr plan block 49f1 --reason "waits for the API change"
"""


_CLUSTERS_ON_A_SCREEN = 30
_MEMBERS = 3


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    actions = ["list", "move", "reset", "start", "done", "block", "todo"]
    add("action", nargs="?", choices=actions, default="list", help="default: list")
    add("target", nargs="?", metavar="ID|CLUSTER", help="a finding's id or a cluster's name")
    add(
        "position",
        nargs="?",
        type=bounded_number(int, 1),
        metavar="N",
        help="for `move`; default: 1",
    )
    add("--reason", metavar="TEXT", help="for `block`")
    add_limit_option(parser, "clusters")
    add_format_option(parser)


def run(arguments: Namespace) -> int:
    if (arguments.target is None) != (arguments.action == "list"):
        needs = "takes no" if arguments.target else "needs an"
        raise DeburrError(f"`plan {arguments.action}` {needs} id or cluster")
    if arguments.position is not None and arguments.action != "move":
        raise DeburrError("only `plan move` takes a position")
    try:
        with opened(arguments) as disk:
            report = _act(disk, arguments)
    except planning.UnfinishedError as refusal:
        print(printable(f"deburr: {refusal}"), file=sys.stderr)
        return ExitStatus.FAILED
    if arguments.format == "json":
        print(_json(report))
    elif arguments.action == "list":
        usual = _CLUSTERS_ON_A_SCREEN if is_terminal(sys.stdout) else 0
        show(_rows(report, usual if arguments.limit is None else arguments.limit))
    else:
        show([_outcome(report, arguments.target)])
    return ExitStatus.OK


def _act(disk: Disk, arguments: Namespace) -> Report:
    target = arguments.target
    match arguments.action:
        case "move":
            return planning.reorder(disk, target, arguments.position or 1)
        case "reset":
            return planning.reorder(disk, target, None)
        case "start":
            return planning.start(disk, target)
        case "block":
            return planning.block(disk, target, arguments.reason or "")
        case "todo":
            return planning.unblock(disk, target)
        case "done":
            return planning.finish(disk, target)
    return scanning.scan(disk)


def _outcome(report: Report, target: str) -> str:
    findings = [finding for finding in planning.targeted(report, target) if finding.actionable]
    if not findings:
        return f"{target} is done; {counted(len(report.actionable), 'finding')} left"
    place = next(n for n, c in enumerate(report.queue, 1) if c.name == findings[0].cluster)
    return f"{target} is {report.ledger.plan.item(findings[0].id).status}, at place {place}"


def _json(report: Report) -> str:
    items = []
    for position, cluster in enumerate(report.queue, 1):
        for finding in cluster.findings:
            item = report.ledger.plan.item(finding.id)
            fields: dict[str, object] = {
                "id": finding.id,
                "cluster": cluster.name,
                "position": position,
            }
            fields |= {"status": item.status, "plan_pos": item.plan_pos, "reason": item.reason}
            for key in ("tier", "impact", "file", "line", "message"):
                fields[key] = getattr(finding, key)
            items.append(fields)
    return json.dumps({"items": items})


def _rows(report: Report, limit: int) -> Iterator[Row]:
    plan, queue = report.ledger.plan, report.queue
    for position, cluster in enumerate(queue[: limit or None], 1):
        placed = " placed by hand" if cluster.findings[0].id in plan.places else ""
        yield [f"{position}. ", *cluster_row(report, cluster), (f" {cluster.name}{placed}", DIM)]
        yield from _member_rows(plan, cluster, brief=bool(limit))
    if limit and len(queue) > limit:
        yield [(f"and {counted(len(queue) - limit, 'more cluster')}; `--limit 0` lists them", DIM)]
    queued = {finding.id for finding in report.actionable}
    counts = Counter(i.status for i in plan.items if i.id in queued or i.status is Progress.DONE)
    yield ", ".join(f"{counts[status]:,} {status}" for status in Progress)


def _member_rows(plan: Plan, cluster: Cluster, *, brief: bool) -> Iterator[Row]:
    for index, finding in enumerate(cluster.findings):
        item = plan.item(finding.id)
        if item.status is not Progress.TODO:
            why = f": {item.reason.splitlines()[0]}" if item.reason.strip() else ""
            yield finding_row(finding, item.status + why)
        elif not brief or index < _MEMBERS:
            yield finding_row(finding)
