"""Prints a scan."""

import json
from collections import Counter
from collections.abc import Sequence

import msgspec

from deburr.cli.text import plain
from deburr.detectors.registry import DETECTORS
from deburr.schema.finding import FEATURE_CLUSTER, UNATTENDED_CONFIDENCE, Finding, Fix, Status
from deburr.schema.wording import counted
from deburr.workspace.report import Report

_FIXERS = {Fix.MECHANICAL: "mechanical", Fix.MODEL: "for a model", Fix.MANUAL: "for a person"}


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
