"""Changes to the plan. A target is a finding's id or a cluster's name."""

from collections.abc import Callable
from dataclasses import replace

from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Status
from deburr.core.linters import is_linted
from deburr.core.wording import counted
from deburr.fix.journal.journal import recover
from deburr.ledger.ledger import read_ledger, write_ledger
from deburr.ledger.plan import Plan, Progress
from deburr.ledger.ranking import Cluster, by_concern, clusters
from deburr.system.locks import BUSY, LOCK_WAIT_SECONDS, run_lock
from deburr.tracking import scan as scanning
from deburr.tracking.scan import finding_with_id, scan
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report, make_report


class UnfinishedError(DeburrError):
    """A finding that was marked as done is not fixed."""


def targeted(report: Report, target: str) -> list[Finding]:
    """In queue order, and whatever their status."""
    if ":" not in target:
        return [finding_with_id(report, target)]
    name = target.rstrip("/")
    if members := [f for f in report.findings if f.cluster == name and f.shown]:
        return members
    raise DeburrError(f"no cluster is named {target}; `deburr plan` lists them")


def _open(report: Report, target: str) -> list[Finding]:
    findings = targeted(report, target)
    if queued := [finding for finding in findings if finding.actionable]:
        return queued
    raise DeburrError(f"{target} is not in the queue: it is {_status_text(findings[0])}")


def _status_text(finding: Finding) -> str:
    return finding.status if finding.shown else "hidden because of its low confidence"


def _replan(disk: Disk, change: Callable[[Report], Plan]) -> Report:
    root = disk.root
    scan(disk)
    with run_lock(root, LOCK_WAIT_SECONDS) as locked:
        if not locked:
            raise DeburrError(BUSY)
        recover(root)
        report = make_report(root, disk.refresh(), read_ledger(root))
        plan = change(report).updated(report.ledger.findings, {})
        ledger = replace(report.ledger, plan=plan)
        write_ledger(root, ledger)
    return Report(report.snapshot, ledger, plan.ordered(report.findings), report.seen)


def reorder(disk: Disk, target: str, position: int | None = 1) -> Report:
    """`position` counts the clusters of the queue from 1. None leaves it to the ranking again."""

    def change(report: Report) -> Plan:
        plan = report.ledger.plan
        if position is None:
            return plan.unplaced({finding.id for finding in targeted(report, target)})
        ids = dict.fromkeys(finding.id for finding in _open(report, target))
        own = {finding.cluster for finding in report.actionable if finding.id in ids}
        others = [c for c in clusters(report.actionable) if c.name not in own]
        ahead = [f.id for cluster in others[: max(position - 1, 0)] for f in cluster.findings]
        # A cluster's position is that of its first member, so no other member may stay ahead.
        rest = {f.id for f in report.actionable if f.cluster in own and position > 1}
        return plan.unplaced(rest).led_by([*ahead, *ids])

    return _replan(disk, change)


def _mark(disk: Disk, target: str, status: Progress, reason: str = "") -> Report:
    return _replan(disk, lambda r: r.ledger.plan.marked(_open(r, target), status, reason))


def start(disk: Disk, target: str) -> Report:
    return _mark(disk, target, Progress.IN_PROGRESS)


def block(disk: Disk, target: str, reason: str) -> Report:
    """Blocks the target until its code changes."""
    if not reason.strip():
        raise DeburrError("a blocked item needs a reason")
    return _mark(disk, target, Progress.BLOCKED, reason.encode(errors="replace").decode())


def unblock(disk: Disk, target: str) -> Report:
    return _mark(disk, target, Progress.TODO)


def reopen(disk: Disk, finding_id: str) -> Finding:
    """Puts a declined, blocked or started finding back among those to do."""
    finding = scanning.reopen(disk, finding_id)
    if finding.status is not Status.OPEN:
        raise DeburrError(f"{finding_id} can't be reopened: it is {_status_text(finding)}")
    if read_ledger(disk.root).plan.item(finding.id).status is not Progress.TODO:
        unblock(disk, finding.id)
    return finding


def upcoming(report: Report, wanted: Callable[[Finding], bool]) -> list[Cluster]:
    """What the user has placed, then probable bugs, then the rest. What is blocked is left out."""
    blocked, places = report.ledger.plan.blocked, report.ledger.plan.places
    queue = clusters(f for f in report.actionable if f.id not in blocked and wanted(f))
    placed = [cluster for cluster in queue if cluster.findings[0].id in places]
    rest = queue[len(placed) :]
    bugs = by_concern((one for one in rest if one.has_bug), report.removable_lines)
    return [*placed, *bugs, *(one for one in rest if not one.has_bug)]


def finish(disk: Disk, target: str) -> Report:
    """Rescans, and raises `UnfinishedError` unless the target is fixed."""
    report = scan(disk)
    findings = targeted(report, target)
    if any(map(is_linted, findings)):
        findings = targeted(report := scan(disk, lint=True), target)
    # What was declined in a cluster is not part of its work.
    settled = (Status.RESOLVED, Status.WONTFIX) if ":" in target else (Status.RESOLVED,)
    left = [finding for finding in findings if finding.status not in settled]
    if not left:
        return report
    first = left[0]
    entry = report.ledger.entries.get(left[0].id)
    state = "is still there"
    if entry and first.status is Status.STALE:
        state = f"can't be confirmed as fixed, since {entry.why_stale}"
    more = f" (and {counted(len(left) - 1, 'other')})" if len(left) > 1 else ""
    raise UnfinishedError(f"not done: {first.file}:{first.line} ({first.message}) {state}{more}")
