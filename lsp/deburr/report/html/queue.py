"""The queue's filters and table, and the data that the page's script fills it from."""

import json
from collections.abc import Iterable, Sequence

from deburr.core.finding import Finding, Status
from deburr.ledger.ranking import by_concern, clusters, is_probable_bug
from deburr.report.explanation import narrative_of
from deburr.report.html.markup import Markup, tag
from deburr.report.status import why_only_strict
from deburr.workspace.excerpts import Excerpts
from deburr.workspace.report import Report

# Beyond these the page would grow too large to pass around.
_MAX_EXCERPTS, _MAX_RELATED = 5000, 6
_COLUMNS = {
    "position": "Queue",
    "tier": "Tier",
    "detector": "Detector",
    "file": "Place",
    "message": "Finding",
    "debt": "Debt",
}


def queue(report: Report) -> list[Markup]:
    owed = [f for f in report.findings if f.shown and f.status is not Status.RESOLVED]
    ranked = by_concern(clusters(owed), report.removable_lines)
    findings = [f for cluster in ranked for f in sorted(cluster.findings, key=lambda f: -f.debt)]
    headings = (tag("th", tag("button", text), data_key=key) for key, text in _COLUMNS.items())
    table = tag("table", tag("thead", tag("tr", headings)), tag("tbody"))
    return [
        _filters(findings),
        tag("noscript", "The queue needs JavaScript."),
        tag("div.card.scroller", table),
        tag("button", "Show more", id="more"),
        tag("script", _data(report, findings), type="application/json", id="data"),
    ]


def _choice(name: str, values: Iterable[object], usual: str = "") -> Markup:
    options = [
        tag("option", value, **{"selected": ""} if value == usual else {})
        for value in sorted(set(map(str, values)) | {usual} - {""})
    ]
    return tag(
        "select", tag("option", f"any {name}", value=""), options, name=name, aria_label=name
    )


def _filters(findings: Sequence[Finding]) -> Markup:
    fields = [
        Markup('<input type="search" name="text" placeholder="Search" aria-label="search">'),
        Markup(
            '<input type="search" name="path" placeholder="Path starts with" aria-label="path">'
        ),
        tag("label", Markup('<input type="checkbox" name="bug" value="true">'), " probable bugs"),
        _choice("detector", (finding.detector for finding in findings)),
        _choice("tier", (finding.tier for finding in findings)),
        _choice("language", (finding.language for finding in findings)),
        _choice("status", (finding.status for finding in findings), Status.OPEN),
    ]
    return tag("form", fields, tag("small", id="count", aria_live="polite"), id="filters")


def _note(report: Report, finding: Finding) -> str:
    entry = report.ledger.entries[finding.id]
    item = report.ledger.plan.item(finding.id)
    status = item.status if finding.actionable else why_only_strict(entry)
    reason = entry.decision.reason if entry.decision else item.reason
    figures = f"Impact {finding.impact:.2f}, confidence {finding.confidence:g}"
    return f"{figures}; {status} ({reason})." if reason else f"{figures}; {status}."


def _data(report: Report, findings: Sequence[Finding]) -> Markup:
    excerpts = Excerpts(report.snapshot)
    positions = {finding.id: at for at, finding in enumerate(report.actionable, 1)}
    # Many findings have the same narrative.
    texts: dict[str, int] = {}
    copied = ("id", "tier", "detector", "language", "status", "file", "line", "message", "debt")
    rows = []
    for rank, finding in enumerate(findings):
        narrative = narrative_of(finding)
        related = finding.related[:_MAX_RELATED]
        row = {key: getattr(finding, key) for key in copied}
        row |= {
            "rank": rank,
            "position": positions.get(finding.id),
            "bug": is_probable_bug(finding),
            "note": _note(report, finding),
            "why": texts.setdefault(narrative.why, len(texts)),
            "how": texts.setdefault(narrative.how, len(texts)),
            "related": [f"{place.file}:{place.line} {place.message}" for place in related],
            "code": excerpts.of(finding) if rank < _MAX_EXCERPTS else [],
        }
        rows.append(row)
    data = json.dumps({"rows": rows, "texts": list(texts)}, separators=(",", ":"))
    # No string in it may end the script element.
    return Markup(data.replace("<", "\\u003c"))
