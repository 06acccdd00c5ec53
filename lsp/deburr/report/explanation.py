"""Explains one finding: why it matters, how to fix it, and how its numbers were calculated."""

from deburr.core.finding import (
    SHOWN_CONFIDENCE,
    UNATTENDED_CONFIDENCE,
    Finding,
    Fix,
    Narrative,
    Status,
)
from deburr.ledger.normalize import ZONE_WEIGHTS
from deburr.ledger.plan import Progress
from deburr.ledger.ranking import Cluster
from deburr.ledger.rules import rule_of
from deburr.system.shell_syntax import quote
from deburr.workspace.report import Report

_TIERS = {1: "mechanical", 2: "a local fix", 3: "needs judgment", 4: "structural"}


def narrative_of(finding: Finding) -> Narrative:
    """The review's, or else the detector's text with the evidence at hand."""
    rule = rule_of(finding.detector)
    narrative = finding.narrative or Narrative(rule.why, rule.how)
    if narrative.why == rule.why and finding.basis:
        return Narrative(f"{narrative.why} Here: {finding.basis}.", narrative.how)
    return narrative


def explain_numbers(report: Report, finding: Finding) -> dict[str, str]:
    """For each of the finding's numbers, how it was calculated."""
    entry = report.ledger.entries.get(finding.id)
    debt = f"{finding.debt:.2f} = tier {finding.tier} ({_TIERS[finding.tier]}) times impact"
    if entry and entry.strict_debt > finding.debt:
        debt += f"; strict debt {entry.strict_debt:.2f}, from its earlier tier or zone"
    return {
        "impact": _impact(report, finding),
        "debt": debt,
        "confidence": f"{finding.confidence:g}, {_confidence(finding)}",
        "applicability": f"{finding.applicability}: {finding.applicability_reason}",
        "status": _status(report, finding),
    }


def _impact(report: Report, finding: Finding) -> str:
    entry = report.ledger.entries.get(finding.id)
    if entry and finding.shown:
        share = entry.weight / entry.finding.tier
    else:
        share = ZONE_WEIGHTS.get(report.snapshot.zone(finding.file), 1)
    zone = "production code" if share == 1 else "a test or an example"
    basis = finding.basis or f"the usual severity of {finding.detector}"
    severity = f"severity {finding.impact / share:.2f} ({basis})"
    return f"{finding.impact:.2f} = {severity} times {share:g} for {zone}"


def _confidence(finding: Finding) -> str:
    if finding.confidence < SHOWN_CONFIDENCE:
        return f"under {SHOWN_CONFIDENCE}, so it is hidden and unscored"
    if finding.confidence < UNATTENDED_CONFIDENCE:
        return f"under {UNATTENDED_CONFIDENCE}, so no goal fixes it unattended"
    return "near certain"


def _status(report: Report, finding: Finding) -> str:
    entry = report.ledger.entries.get(finding.id)
    item = report.ledger.plan.item(finding.id)
    if finding.status is Status.STALE and entry:
        return f"stale, since {entry.why_stale}; it counts in strict debt"
    if finding.status is Status.WONTFIX:
        reason = entry.decision.reason if entry and entry.decision else "by an ignore comment"
        return f"wontfix ({reason}); it counts in strict debt"
    if not finding.actionable:
        return finding.status
    place = next(n for n, c in enumerate(report.queue, 1) if c.name == finding.cluster)
    rule = "placed by hand" if item.plan_pos is not None else "by tier, then impact"
    progress = f"blocked ({item.reason})" if item.status is Progress.BLOCKED else item.status
    return f"open, {progress}; its cluster is number {place} in the queue, {rule}"


def command_for(cluster: Cluster) -> str:
    """The command that would fix it with no model, if there is one."""
    if whole := [f for f in cluster.findings if rule_of(f.detector).whole_file]:
        return f"deburr remove {whole[0].id}"
    ready = [f for f in cluster.findings if f.unattended_fix is Fix.MECHANICAL]
    if not ready:
        return ""
    paths = sorted({finding.file for finding in ready})
    folders = sorted({path.rpartition("/")[0] or "." for path in paths})
    scope = [f"--path={quote(path)}" for path in (paths if len(paths) == 1 else folders)]
    return " ".join(["deburr", "goal", "--no-model", f"--detector={ready[0].detector}", *scope])
