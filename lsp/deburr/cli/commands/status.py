"""`deburr status`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option
from deburr.cli.render import score_row
from deburr.cli.scanning import scanned
from deburr.cli.terminal import BAD, BOLD, DIM, GOOD, PLACE, Row, show
from deburr.core.wording import counted
from deburr.ledger.history import ScorePoint
from deburr.report.status import DebtShare, StatusReport, TopCluster, status_report

DESCRIPTION = """\
Shows the lenient and the strict score, their trend, and the debt by language,
tier and folder. The lenient score counts open findings. The strict score also
counts declined and stale ones.
"""
EXAMPLES = """\
deburr status
deburr status --format json
"""

_LONGEST_TABLE = 8
_LONGEST_TREND = 40
_BAR_CELLS = 20
_STEPS = "▁▂▃▄▅▆▇█"


def add_arguments(parser: ArgumentParser) -> None:
    add_format_option(parser)


def run(arguments: Namespace) -> int:
    root, report = scanned(arguments)
    found = status_report(root, report)
    if arguments.format == "json":
        print(msgspec.json.encode(found).decode())
    else:
        show([score_row(report), *_rows(found)])
    return ExitStatus.OK


def _rows(found: StatusReport) -> Iterator[Row]:
    yield f"{counted(found.open, 'open finding')} in {counted(found.live_lines, 'live line')}"
    yield from _trend(found.trend)
    yield from _leads(found.leads)
    if found.gap:
        gap = found.debt.strict - found.debt.lenient
        yield from ("", [(f"The gap: {gap:.1f} of debt counts only in the strict score", BOLD)])
        for share in found.gap:
            owed = share.strict - share.lenient
            yield f"  {owed:8.1f}  {counted(share.findings, 'finding')}, {share.name}"
    if found.accepted:
        yield from ("", [("Taken out of scope", BOLD)])
        for change in found.accepted[-_LONGEST_TABLE:]:
            yield f"  {change.debt:8.1f}  {change.when[:10]} by {change.who}: {change.reason}"
    tables = {"language": found.languages, "tier": found.tiers, "folder": found.folders}
    for name, shares in tables.items():
        yield from _table(f"By {name}", shares, found.debt.strict)


def _trend(points: Sequence[ScorePoint]) -> Iterator[Row]:
    if len(points) < 2:
        return
    first, last = points[0].totals, points[-1].totals
    scores = [point.totals.score.strict for point in points[-_LONGEST_TREND:]]
    low = min(scores)
    reach = max(scores) - min(scores) or 1
    line = "".join(_STEPS[round((score - low) / reach * (len(_STEPS) - 1))] for score in scores)
    change = last.debt.strict - first.debt.strict
    yield [
        "Trend ",
        (line, PLACE),
        f" strict score {first.score.strict:g} → {last.score.strict:g}, strict debt ",
        (f"{change:+.1f}", BAD if change > 0 else GOOD),
        f" since {points[0].time.astimezone():%Y-%m-%d %H:%M}",
    ]


def _leads(leads: Sequence[TopCluster]) -> Iterator[Row]:
    for heading, group in groupby(leads, lambda top: top.concern):
        yield from ("", [(heading, BOLD)])
        for top in group:
            more = f"{top.findings - 1:,} more in {top.cluster}, " if top.findings > 1 else ""
            yield ["  ", (top.place, PLACE), f" {top.message} ", (f"[{more}{top.id}]", DIM)]


def _table(title: str, shares: Sequence[DebtShare], total: float) -> Iterator[Row]:
    if not shares:
        return
    shown = list(shares[:_LONGEST_TABLE])
    rest = shares[_LONGEST_TABLE:]
    if rest:
        sums = (sum(s.lenient for s in rest), sum(s.strict for s in rest))
        shown.append(DebtShare(f"{len(rest)} others", sum(s.findings for s in rest), *sums))
    width = max(len(title) - 2, *(len(share.name) for share in shown))
    yield from ("", [(f"{title:<{width + 2}}", BOLD), ("  findings  lenient   strict", DIM)])
    for share in shown:
        bar = "█" * round(_BAR_CELLS * share.strict / (total or 1))
        figures = f"{share.findings:9,} {share.lenient:8.1f} {share.strict:8.1f}"
        yield [f"  {share.name:<{width}} {figures}", (f" {bar}".rstrip(), PLACE)]
