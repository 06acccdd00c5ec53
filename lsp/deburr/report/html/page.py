"""The report: one self-contained HTML page, whose security policy forbids network access."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Literal

from deburr.core.finding import Status
from deburr.core.wording import counted
from deburr.ledger.ranking import is_probable_bug
from deburr.report.html import charts
from deburr.report.html.markup import Markup, prose, tag
from deburr.report.html.queue import queue
from deburr.report.html.runs import runs
from deburr.report.html.treemap import treemap
from deburr.report.status import StatusReport, TopCluster, status_report
from deburr.rules.import_cycle import IMPORT_CYCLE
from deburr.workspace.report import Report

_TOP_CLUSTERS, _MAX_CYCLES = 3, 24
_BUGS_TILE = {"id": "bugs", "title": "List only these"}
_COLOURS = {"bug": "probable bug", "t1": "T1", "t2": "T2", "t3": "T3", "t4": "T4"}

Theme = Literal["light", "dark"]


def report_page(root: Path, report: Report, theme: Theme | None = None) -> str:
    """Without a theme, the page follows the editor that shows it, or else the system."""
    found = status_report(root, report)
    series = {name: name for name in ("lenient", "strict")}
    sections = {
        "debt": (["Where the debt is", _legend(_COLOURS)], [treemap(report.ledger.state.entries)]),
        "trend": (["Trend", _legend(series)], _trend(found)),
        "cycles": (["Import cycles"], [_cycles(report)]),
        "queue": (["Queue"], queue(report)),
        "runs": (["Goal runs"], list(runs(root, report.snapshot))),
    }
    header = tag(
        "header",
        tag("h1", root.name, tag("small", " deburr report")),
        (tag("a", name.capitalize(), href=f"#{name}") for name in sections),
        tag("button", "Light or dark", id="theme"),
    )
    main = tag(
        "main",
        _tiles(report, found),
        tag("div.cards.leads", _leads(found)),
        (tag("section", tag("h2", title), body, id=key) for key, (title, body) in sections.items()),
    )
    return _document(f"{root.name}: deburr report", [header, main], theme)


def _document(title: str, body: list[Markup], theme: Theme | None) -> str:
    parts = files("deburr.report.html")
    style, script = ((parts / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}"
    head = Markup(
        '<meta charset="utf-8"><meta name="generator" content="deburr">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    )
    page = tag(
        "html",
        tag("head", head, tag("title", title), tag("style", Markup(style))),
        tag(f"body.{theme}" if theme else "body", body, tag("script", Markup(script))),
        lang="en",
    )
    return f"<!doctype html>\n{page}\n"


def _allowed(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _legend(labels: dict[str, str]) -> Markup:
    return tag("span.legend", (tag(f"span.badge.{kind}", text) for kind, text in labels.items()))


def _tiles(report: Report, found: StatusReport) -> Markup:
    bugs = sum(is_probable_bug(finding) for finding in report.actionable)
    removable = sum(map(report.removable_lines, report.queue))
    bugs_label = "probable bug" if bugs == 1 else "probable bugs"
    tiles = [
        ("strong", f"{found.score.lenient:g}", f"score; strict {found.score.strict:g}"),
        ("strong", f"{found.debt.lenient:,.1f}", f"debt; strict {found.debt.strict:,.1f}"),
        ("strong", f"{found.open:,}", f"open, in {counted(found.live_lines, 'live line')}"),
        ("strong.alarm" if bugs else "strong", f"{bugs:,}", bugs_label),
        ("strong", f"{removable:,}", "lines in removable files"),
    ]
    cards = (
        tag(
            "div.card",
            tag(kind, figure),
            tag("small", text),
            **_BUGS_TILE if "alarm" in kind else {},
        )
        for kind, figure, text in tiles
    )
    return tag("div.cards.tiles", cards)


def _leads(found: StatusReport) -> Iterator[Markup]:
    def item(top: TopCluster) -> Markup:
        jump = tag("button.jump.place", top.place, data_finding=top.id)
        more = f" and {top.findings - 1:,} more" if top.findings > 1 else ""
        return tag("li", jump, prose(top.message), tag("small", more))

    for heading, group in groupby(found.leads, lambda top: top.concern):
        yield tag("div.card", tag("h3", heading), tag("ul", map(item, list(group)[:_TOP_CLUSTERS])))


def _trend(found: StatusReport) -> list[Markup]:
    cards = [
        charts.trend(found.trend, "Score", lambda totals: totals.score),
        charts.trend(found.trend, "Debt", lambda totals: totals.debt),
    ] if found.trend else [tag("p.empty", "No score has been recorded yet.")]  # fmt: skip
    lists = {
        "Counted only in the strict score": [
            f"{part.strict - part.lenient:.1f} in {counted(part.findings, 'finding')}, {part.name}"
            for part in found.gap
        ],
        "Taken out of scope": [
            f"{change.debt:.1f} on {change.when[:10]} by {change.who}: {change.reason}"
            for change in found.accepted
        ],
    }
    notes = (
        tag("div.card", tag("h3", title), tag("ul", (tag("li", line) for line in lines)))
        for title, lines in lists.items()
        if lines
    )
    return [tag("div.cards", cards), tag("div.cards", notes)]


def _cycles(report: Report) -> Markup:
    found = [f for f in report.findings if f.detector == IMPORT_CYCLE.name and f.shown]
    found = [finding for finding in found if finding.status in (Status.OPEN, Status.WONTFIX)]
    if not found:
        return tag("p.empty", "There is none.")
    largest = sorted(found, key=lambda finding: -finding.count)[:_MAX_CYCLES]
    rest = []
    if len(found) > len(largest):
        rest.append(tag("p.empty", f"The queue lists all {len(found)}."))
    return tag("div.cards.rings", map(charts.cycle, largest), rest)
