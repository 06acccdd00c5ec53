"""The data for `deburr status`: the scores, their gap, their trend and the debt by category."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct

from deburr.core.finding import Status
from deburr.ledger.decisions import ScopeChange
from deburr.ledger.history import ScorePoint, StoredPair, read_history
from deburr.ledger.ranking import Concern
from deburr.ledger.state import Entry
from deburr.workspace.report import Report

_MAX_LEADS = 5
# A folder that holds more of the debt than this is split into its own folders.
_LARGEST_SHARE = 0.5


class DebtShare(Struct, frozen=True):
    name: str
    findings: int
    lenient: float
    strict: float


class TopCluster(Struct, frozen=True):
    """A cluster that a reader should see first."""

    concern: str
    cluster: str
    findings: int
    debt: float
    # The first finding's id, place and message.
    id: str
    place: str
    message: str
    removable_lines: int


class StatusReport(Struct, frozen=True):
    score: StoredPair
    debt: StoredPair
    open: int
    live_lines: int
    # The debt that only the strict score counts, by cause.
    gap: list[DebtShare]
    leads: list[TopCluster]
    languages: list[DebtShare]
    tiers: list[DebtShare]
    folders: list[DebtShare]
    detectors: list[DebtShare]
    trend: list[ScorePoint]
    accepted: list[ScopeChange]


def lenient_debt(entry: Entry) -> float:
    return entry.finding.debt if entry.finding.status is Status.OPEN else 0


def _shares(entries: Iterable[Entry], name_of: Callable[[Entry], str]) -> list[DebtShare]:
    groups = defaultdict(list)
    for entry in entries:
        groups[name_of(entry)].append(entry)
    shares = (
        DebtShare(
            name,
            len(group),
            round(math.fsum(map(lenient_debt, group)), 3),
            round(math.fsum(entry.strict_debt for entry in group), 3),
        )
        for name, group in groups.items()
    )
    return sorted(shares, key=lambda share: (-share.strict, share.name))


def why_only_strict(entry: Entry) -> str:
    if entry.finding.status is Status.STALE:
        return f"stale: {entry.why_stale}"
    if entry.finding.status is Status.WONTFIX:
        return f"wontfix: {'declined with a reason' if entry.decision else 'an ignore comment'}"
    return "open, but moved to a lower tier or a lower-weight zone"


def _folders(entries: list[Entry]) -> list[DebtShare]:
    """Top folders, or those inside one that holds most of the debt, such as `src/`."""
    opened = {""}
    total = math.fsum(entry.strict_debt for entry in entries)

    def folder_of(entry: Entry) -> str:
        folder = ""
        for step in entry.finding.file.split("/")[:-1]:
            if folder in opened:
                folder += f"{step}/"
        return folder or "./"

    while (shares := _shares(entries, folder_of)) and shares[0].name not in {*opened, "./"}:
        if shares[0].strict <= total * _LARGEST_SHARE:
            break
        opened.add(shares[0].name)
    return shares


def _leads(report: Report) -> list[TopCluster]:
    ranked = report.by_concern
    leads = []
    for concern in Concern:
        for cluster in [c for c in ranked if c.concern is concern][:_MAX_LEADS]:
            if cluster.has_bug:
                first = max(cluster.findings, key=lambda f: f.debt)
            else:
                first = max(cluster.findings, key=lambda f: (len(f.related), f.debt))
            place = f"{first.file}:{first.line}"
            size = report.removable_lines(cluster)
            about = (cluster.name, len(cluster.findings), round(cluster.debt, 3))
            leads.append(TopCluster(concern.heading, *about, first.id, place, first.message, size))
    return leads


def status_report(root: Path, report: Report) -> StatusReport:
    owed = [entry for entry in report.ledger.state.entries if entry.owed]
    totals = report.ledger.totals
    return StatusReport(
        score=StoredPair(*report.score),
        debt=StoredPair(*report.debt),
        open=len(report.actionable),
        live_lines=totals.live_lines if totals else report.snapshot.live_lines(),
        gap=_shares((e for e in owed if e.strict_debt > lenient_debt(e)), why_only_strict),
        leads=_leads(report),
        languages=_shares(owed, lambda entry: entry.finding.language),
        tiers=sorted(_shares(owed, lambda e: f"T{e.finding.tier}"), key=lambda share: share.name),
        folders=_folders(owed),
        detectors=_shares(owed, lambda entry: entry.finding.detector),
        trend=read_history(root),
        accepted=list(report.ledger.decisions.scope),
    )
