"""A scan of the saved files, and decisions about what it finds."""

import getpass
import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Status
from deburr.ledger.configs import config_key
from deburr.ledger.decisions import Cause, Decision, Dropped, ScopeChange
from deburr.ledger.ledger import change_decisions, read_ledger, write_ledger
from deburr.linters.runner import run_linters, stored_lint
from deburr.system.locks import run_lock
from deburr.workspace.config import read_settings
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report, unassessed_report

SHORTEST_ID = 4
_log = logging.getLogger(__name__)


def open_disk(root: Path, *, use_cache: bool = True) -> Disk:
    return Disk(root, read_settings(root), use_cache=use_cache)


def scan(disk: Disk, *, lint: bool = False) -> Report:
    """Scans, and updates the ledger unless a run is writing edits that it may still roll back.

    With `lint`, the trusted linters run. Otherwise their stored results are used.
    """
    return unassessed_scan(disk, lint=lint).assessed()


def unassessed_scan(disk: Disk, *, lint: bool = False) -> Report:
    """As `scan`, for a caller that need not know which fixes are safe."""
    root = disk.root
    runs = _settled_runs(disk.root)
    # The slow part comes before the lock, which would keep a goal from starting.
    disk.refresh()
    disk.snapshot = disk.snapshot.with_lint(
        (run_linters if lint else stored_lint)(root, disk.snapshot)
    )
    try:
        with run_lock(root) as locked:
            if locked:
                if runs is None or runs != _runs(root):
                    _recovered_runs(root)
                    disk.refresh()
                stored = read_ledger(root)
                report = unassessed_report(root, disk.snapshot, stored)
                write_ledger(root, report.ledger, stored)
                return report
    except OSError as error:
        _log.warning("the ledger was not updated: %s", error)
    return unassessed_report(root, disk.snapshot, read_ledger(root))


def _runs(root: Path) -> set[Path]:
    return set((root / ".deburr/runs").glob("*"))


def _recovered_runs(root: Path) -> set[Path]:
    if _runs(root):
        from deburr.fix.journal.journal import recover

        recover(root)
    return _runs(root)


def _settled_runs(root: Path) -> set[Path] | None:
    """The run folders after crash recovery, or None if a run is writing.

    If no run is added during the scan, the files need not be read a second time.
    """
    with suppress(OSError), run_lock(root) as locked:
        if locked:
            return _recovered_runs(root)
    return None


def finding_with_id(report: Report, given: str) -> Finding:
    """Also accepts an id's prefix, or the id that a fresh clone would give the finding."""
    found = [f for f in report.findings if len(given) >= SHORTEST_ID and f.id.startswith(given)]
    if len(found) > 1:
        raise DeburrError(f"{len(found)} ids start with {given}; give more of it")
    places = {(f.subject, f.line, f.column) for f in report.snapshot.findings if f.id == given}
    present = (f for f in report.findings if f.status is not Status.RESOLVED)
    found = found or [f for f in present if (f.subject, f.line, f.column) in places]
    if not found:
        raise DeburrError(f"no finding has the id {given}; `deburr scan` lists them")
    return found[0]


def stated_reason(reason: str) -> str:
    if not reason.strip():
        raise DeburrError("a decision needs a reason")
    return reason.strip().encode(errors="replace").decode()


def decline(disk: Disk, finding_id: str, reason: str) -> Finding:
    return decline_all(disk, [finding_id], reason)[0]


def decline_all(disk: Disk, ids: Sequence[str], reason: str) -> list[Finding]:
    reason, report = stated_reason(reason), scan(disk)
    findings = [finding_with_id(report, one) for one in ids]
    for given, finding in zip(ids, findings, strict=True):
        if finding.status is Status.RESOLVED:
            raise DeburrError(f"{given} is resolved, so there is nothing to decline")
    present = [f for f in report.findings if f.status is not Status.RESOLVED]
    new = [Decision.about(finding, present, reason) for finding in findings]
    replaced = dict.fromkeys(old for one in findings for old in _decisions_about(report, one))
    change_decisions(disk.root, lambda decisions: decisions.revised(replaced, *new))
    scan(disk)
    return findings


def _decisions_about(report: Report, finding: Finding) -> list[Decision]:
    """A hidden finding has no entry to remember its decision."""
    if bound := report.ledger.bound.get(finding.id):
        return [bound]
    others = set(report.ledger.bound.values())
    return [
        decision
        for decision in report.ledger.decisions.wontfix
        if decision.subject == finding.subject
        and decision.scope in ("", finding.marks.scope)
        and decision not in others
    ]


def reopen(disk: Disk, finding_id: str) -> Finding:
    """Withdraws the decision about a finding."""
    report = scan(disk)
    finding = finding_with_id(report, finding_id)
    if withdrawn := dict.fromkeys(_decisions_about(report, finding)):
        change_decisions(disk.root, lambda decisions: decisions.revised(withdrawn))
        return finding_with_id(scan(disk), finding.id)
    if finding.status is Status.WONTFIX:
        place = f"{finding.file}:{finding.line}"
        raise DeburrError(f"an ignore comment declines {finding.id}; remove it from {place}")
    return finding


def user_name() -> str:
    # A container's user may have no name.
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"


def accept_scope(disk: Disk, reason: str) -> ScopeChange | None:
    """Drops the stale findings, and accepts today's config. None if both were done before."""
    reason, report = stated_reason(reason), scan(disk)
    stale = [e for e in report.ledger.state.entries if e.cause not in ("", Cause.COVERED.name)]
    config = config_key(report.snapshot.settings)
    if not stale and any(old.config == config for old in report.ledger.decisions.scope[-1:]):
        return None
    dropped = []
    for entry in stale:
        found = entry.finding
        dropped.append(
            Dropped(found.file, found.detector, found.symbol, found.fingerprint, entry.cause)
        )
    debt = round(math.fsum(entry.strict_debt for entry in stale), 3)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    change = ScopeChange(user_name(), now, reason, debt, config, tuple(sorted(dropped)))
    change_decisions(disk.root, lambda old: replace(old, scope=(*old.scope, change)))
    scan(disk)
    return change
