"""What the command line prints."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence

import msgspec

from deburr.detectors.registry import DETECTORS
from deburr.goal.goal import AnyEvent, Checking, Kept, Refused, Result, TurnStarted
from deburr.schema.finding import FEATURE_CLUSTER, UNATTENDED_CONFIDENCE, Finding, Fix, Status
from deburr.schema.wording import counted
from deburr.workspace.report import Report

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONGEST_LISTING = 8
_FIXERS = {Fix.MECHANICAL: "mechanical", Fix.MODEL: "for a model", Fix.MANUAL: "for a person"}


def plain(text: str) -> str:
    """One line in which no file name or code can send the terminal a command."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)


def abridged(items: Sequence[str], separator: str = ", ") -> str:
    more = len(items) - _LONGEST_LISTING
    return separator.join(items[:_LONGEST_LISTING]) + f" and {more:,} more" * (more > 0)


def _plain_lines(text: str) -> str:
    return "\n".join(map(plain, text.rstrip("\n").split("\n")))


def scan_json(report: Report, findings: Sequence[Finding]) -> str:
    document = {
        "findings": msgspec.to_builtins(findings),
        "score": report.score._asdict(),
        "debt": report.debt._asdict(),
        "skipped": [{"file": path, "reason": reason} for path, reason in report.skipped.items()],
    }
    return json.dumps(document)


def scan_text(report: Report, findings: Sequence[Finding]) -> str:
    clusters: dict[str, list[Finding]] = {}
    for finding in findings:
        clusters.setdefault(finding.cluster, []).append(finding)
    lines = []
    for name, members in clusters.items():
        lines.append(f"T{members[0].tier} {_cluster_title(name)} ({len(members)})")
        members.sort(key=lambda finding: (finding.file, finding.line, finding.column))
        lines += [*map(_finding_line, members), ""]
    lines += [f"skipped {path}: {reason}" for path, reason in report.skipped.items()]
    return "\n".join(map(plain, [*lines, *_totals(report)]))


def _cluster_title(name: str) -> str:
    detector, _, folder = name.partition(":")
    return name if detector == FEATURE_CLUSTER else f"{detector} in {folder}/"


def _finding_line(finding: Finding) -> str:
    notes = [f"impact {finding.impact:.2f}", finding.id]
    if finding.confidence < UNATTENDED_CONFIDENCE:
        notes.insert(1, f"confidence {finding.confidence:g}")
    if finding.status is not Status.OPEN:
        notes.insert(0, finding.status)
    return (
        f"  {finding.file}:{finding.line}:{finding.column} {finding.message} [{', '.join(notes)}]"
    )


def _totals(report: Report) -> list[str]:
    findings, score, debt = report.actionable, report.score, report.debt
    fixers = Counter(finding.unattended_fix for finding in findings)
    by_fixer = ", ".join(f"{fixers[fix]:,} {text}" for fix, text in _FIXERS.items() if fixers[fix])
    removable = any(DETECTORS[finding.detector].whole_file for finding in findings)
    return [
        *["`deburr remove ID` removes a dead file, with its feature, after asking."] * removable,
        f"{counted(len(findings), 'finding')}: {by_fixer}" if findings else "No findings.",
        f"Score {score.lenient:g} (strict {score.strict:g}), "
        f"debt {debt.lenient:.1f} (strict {debt.strict:.1f})",
    ]


def event_printer(output_format: str, *, show_diffs: bool) -> Callable[[AnyEvent], None]:
    def show(event: AnyEvent) -> None:
        if output_format == "text":
            if text := _event_text(event, show_diffs=show_diffs):
                print(_plain_lines(text))
        elif output_format == "stream-json" or isinstance(event, Result):
            print(json.dumps(msgspec.to_builtins(event)))

    return show


def _event_text(event: AnyEvent, *, show_diffs: bool) -> str:
    match event:
        case TurnStarted():
            return f"turn {event.turn}: {counted(event.remaining, 'finding')} left"
        case Checking():
            return f"  checking: {' && '.join(event.commands)}"
        case Kept() if show_diffs:
            return event.diff
        case Kept():
            fixed = (
                f"{counted(len(event.findings), 'finding')} in {counted(len(event.files), 'file')}"
            )
            return f"  fixed {fixed}{' (untested)' * event.untested}"
        case Refused():
            return f"  refused {len(event.findings)}: {event.reason.splitlines()[0]}"
        case Result():
            undo = "\n`deburr undo` takes the edits back." if event.run else ""
            return f"{event.outcome} · {event.reason}{undo}"
    return ""
