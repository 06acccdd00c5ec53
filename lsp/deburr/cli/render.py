"""Findings, clusters and code as rows for the terminal, and a scan as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from unicodedata import combining, east_asian_width

import msgspec

from deburr.cli.terminal import BAD, BOLD, DIM, PLACE, TIER_STYLES, Row, Segment, printable
from deburr.core.finding import UNATTENDED_CONFIDENCE, Applicability, Finding, Fix, Status
from deburr.core.wording import counted
from deburr.ledger.ranking import Cluster, Concern, by_concern, clusters
from deburr.ledger.rules import rule_of
from deburr.rules.duplicate_code import DUPLICATE_CODE
from deburr.system.shell_syntax import quote
from deburr.workspace.excerpts import Excerpts, Line
from deburr.workspace.report import Report

FIXERS = {Fix.MECHANICAL: "mechanical", Fix.MODEL: "for a model", Fix.MANUAL: "manual"}

_MEMBERS_IN_BRIEF = 4
_TAB = "    "


def finding_json(finding: Finding) -> dict[str, object]:
    fields: dict[str, object] = msgspec.to_builtins(finding)
    del fields["marks"], fields["basis"]
    return fields


def scan_json(report: Report, findings: Sequence[Finding]) -> str:
    document = {
        "findings": list(map(finding_json, findings)),
        "score": report.score._asdict(),
        "debt": report.debt._asdict(),
        "skipped": [{"file": path, "reason": reason} for path, reason in report.skipped.items()],
    }
    return json.dumps(document)


def scan_rows(
    report: Report, findings: Sequence[Finding], limit: int, *, frames: bool
) -> Iterator[Row]:
    """A `limit` caps the clusters in each section, and shortens each cluster."""
    excerpts = Excerpts(report.snapshot)
    ranked = by_concern(clusters(_each_copy_once(findings)), report.removable_lines)
    for concern, group in groupby(ranked, lambda cluster: cluster.concern):
        section = list(group)
        if len(section) < len(ranked):
            style = BAD if concern is Concern.BUGS else BOLD
            yield from ([(concern.heading, f"{style} underline")], "")
        for cluster in section[: limit or None]:
            yield cluster_row(report, cluster)
            yield from _members(cluster, excerpts if frames else None, brief=bool(limit))
            yield ""
        if limit and (rest := section[limit:]):
            more = counted(sum(len(cluster.findings) for cluster in rest), "finding")
            note = f"and {more} in {counted(len(rest), 'more cluster')}; `--limit 0` lists them"
            yield from ([(note, DIM)], "")
    yield from (f"skipped {path}: {reason}" for path, reason in report.skipped.items())


def _each_copy_once(findings: Sequence[Finding]) -> list[Finding]:
    """Every copy has a finding, whose message names the others. The first stands for them all."""
    covered: set[tuple[str, int]] = set()
    repeats: set[str] = set()
    copies = (one for one in findings if one.detector == DUPLICATE_CODE.name)
    for copy in sorted(copies, key=lambda one: (one.file, one.line)):
        if (copy.file, copy.line) in covered:
            repeats.add(copy.id)
        else:
            covered.update((other.file, other.line) for other in copy.related)
    return [finding for finding in findings if finding.id not in repeats]


def _members(cluster: Cluster, excerpts: Excerpts | None, *, brief: bool) -> Iterator[Row]:
    heaviest = sorted(cluster.in_reading_order(), key=lambda finding: -finding.debt)
    listed = heaviest[: _MEMBERS_IN_BRIEF if brief else None]
    for finding in listed:
        yield finding_row(finding)
        if excerpts and finding is heaviest[0] and not rule_of(finding.detector).whole_file:
            yield from frame(excerpts.of(finding, around=1, most=3))
    if more := len(heaviest) - len(listed):
        yield [(f"  and {more:,} more: deburr show {quote(cluster.name)}", DIM)]


def cluster_row(report: Report, cluster: Cluster) -> list[Segment]:
    lines = report.removable_lines(cluster)
    size = str(len(cluster.findings))
    if lines:
        size += f", {counted(lines, 'line')}"
    tier = (f"T{cluster.tier}", TIER_STYLES[cluster.tier])
    return [tier, " ", (cluster.title, BOLD), f" ({size})"]


def finding_row(finding: Finding, *more: str) -> Row:
    notes = [*more, f"impact {finding.impact:.2f}", finding.id]
    if finding.confidence < UNATTENDED_CONFIDENCE:
        notes.insert(-1, f"confidence {finding.confidence:g}")
    is_unsafe = finding.fix is Fix.MECHANICAL and finding.applicability is Applicability.UNSAFE
    if is_unsafe and finding.status is not Status.RESOLVED:
        notes.insert(-1, "unsafe fix")
    if finding.status is not Status.OPEN:
        notes.insert(0, finding.status)
    place = f"{finding.file}:{finding.line}:{finding.column}"
    return ["  ", (place, PLACE), f" {finding.message} ", (f"[{', '.join(notes)}]", DIM)]


def labelled(texts: dict[str, str], indent: str = "") -> Iterator[Row]:
    for label, text in texts.items():
        if text:
            yield [(f"{indent}{label.capitalize()}: ", BOLD), " ".join(text.split())]


def frame(lines: Sequence[Line]) -> Iterator[Row]:
    """Numbered code, with carets under a finding that fits on one line."""
    width = len(str(lines[-1].number)) + 4 if lines else 0
    marked = [line for line in lines if line.end > line.start]
    for line in lines:
        parts = (line.text[: line.start], line.text[line.start : line.end], line.text[line.end :])
        before, inside, after = (printable(part.replace("\t", _TAB)) for part in parts)
        yield [(f"{line.number:>{width}} │ ", DIM), before, (inside, BAD), after]
        if marked == [line]:
            carets = "^" * max(_cells(inside), 1)
            yield [(f"{'':>{width}} │ ", DIM), " " * _cells(before), (carets, BAD)]


def _cells(text: str) -> int:
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def total_rows(report: Report, listed: Sequence[Finding]) -> Iterator[Row]:
    findings = [finding for finding in listed if finding.actionable]
    fixers = Counter(finding.unattended_fix for finding in findings)
    by_fixer = ", ".join(f"{fixers[fix]:,} {text}" for fix, text in FIXERS.items() if fixers[fix])
    if any(rule_of(name).whole_file for name in {finding.detector for finding in findings}):
        yield "`deburr remove ID` removes a dead file, with its feature, after asking."
    yield f"{counted(len(findings), 'finding')}: {by_fixer}" if findings else "No findings."
    yield score_row(report)


def score_row(report: Report) -> Row:
    score, debt = report.score, report.debt
    rest = f" (strict {score.strict:g}), debt {debt.lenient:.1f} (strict {debt.strict:.1f})"
    return [(f"Score {score.lenient:g}", BOLD), rest]
