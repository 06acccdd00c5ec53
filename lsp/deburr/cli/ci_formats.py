"""Findings for other programs: SARIF 2.1.0, and GitHub's workflow annotations."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from deburr.core.finding import Finding, Related, Status
from deburr.ledger.marks import short_hash
from deburr.ledger.ranking import is_probable_bug
from deburr.ledger.rules import rule_of
from deburr.workspace.report import Report

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LAST_QUIET_TIER = 2
# GitHub rejects the whole file if a run has more results, or a result more locations.
_MAX_RESULTS, _MAX_RELATED = 25_000, 999
_LEVELS = ("error", "warning", "note")

_Object = dict[str, object]
_log = logging.getLogger(__name__)


def _prefix(root: Path) -> str:
    """The workspace's path inside its repository.

    Both formats need paths from the repository's top.
    """
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "".join(f"{step}/" for step in root.relative_to(top).parts)


def _level(finding: Finding) -> str:
    if is_probable_bug(finding):
        return "error"
    return "note" if finding.tier <= _LAST_QUIET_TIER else "warning"


def _location(prefix: str, place: Finding | Related) -> _Object:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    artifact = {"uri": quote(prefix + place.file), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _rule(name: str) -> _Object:
    rule = rule_of(name)
    return {
        "id": name,
        "shortDescription": {"text": rule.finds or rule.why},
        "fullDescription": {"text": rule.why},
        "help": {"text": f"{rule.why} {rule.how}"},
        "properties": {"tags": [rule.category]},
    }


def _fingerprints(report: Report) -> dict[str, str]:
    """A fingerprint for each finding id. It needs no ledger, so it is the same in every clone."""
    seen: Counter[object] = Counter()
    fingerprints = {}
    present = (f for f in report.findings if f.status is not Status.RESOLVED)
    for finding in sorted(present, key=lambda f: (not f.shown, f.line, f.column)):
        key = (*finding.subject, finding.marks.scope)
        fingerprints[finding.id] = short_hash(*key, seen[key])
        seen[key] += 1
    return fingerprints


def _partial(fingerprint: str) -> _Object:
    """GitHub reads only the second key. A hash of the line itself could give away a secret."""
    return {"deburr/v1": fingerprint, "primaryLocationLineHash": f"{fingerprint}:1"}


def _severity(finding: Finding) -> tuple[bool, int, float]:
    """The worst come first."""
    return not finding.actionable, _LEVELS.index(_level(finding)), -finding.debt


def _result(report: Report, prefix: str, finding: Finding) -> _Object:
    result: _Object = {
        "ruleId": finding.detector,
        "level": _level(finding),
        "message": {"text": finding.message},
        "locations": [_location(prefix, finding)],
        "relatedLocations": [
            {"id": number, "message": {"text": place.message}, **_location(prefix, place)}
            for number, place in enumerate(finding.related[:_MAX_RELATED])
        ],
        "fingerprints": {"deburrId/v1": finding.id},
        "properties": {
            name: getattr(finding, name)
            for name in ("tier", "impact", "confidence", "cluster", "status", "fix")
        },
    }
    if decision := report.ledger.bound.get(finding.id):
        result["suppressions"] = [{"kind": "external", "justification": decision.reason}]
    elif finding.status is Status.WONTFIX:
        result["suppressions"] = [{"kind": "inSource"}]
    return result


def sarif(root: Path, report: Report, findings: Sequence[Finding]) -> str:
    """The output contains no source code, so it can't leak a secret."""
    present = [finding for finding in findings if finding.status is not Status.RESOLVED]
    warnings = [f"skipped {path}: {reason}" for path, reason in report.skipped.items()]
    if len(present) > _MAX_RESULTS:
        warnings.append(f"only the {_MAX_RESULTS:,} worst of {len(present):,} findings are listed")
        _log.warning("%s", warnings[-1])
        present = sorted(present, key=_severity)[:_MAX_RESULTS]
    rules = {name: at for at, name in enumerate(sorted({f.detector for f in present}))}
    prefix = _prefix(root)
    fingerprints = _fingerprints(report)
    results = [
        _result(report, prefix, finding)
        | {"ruleIndex": rules[finding.detector]}
        | {"partialFingerprints": _partial(fingerprints.get(finding.id, finding.id))}
        for finding in present
    ]
    notifications = [{"level": "warning", "message": {"text": text}} for text in warnings]
    driver = {"name": "deburr", "version": version("deburr"), "rules": list(map(_rule, rules))}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _escaped(text: str, also: str = "") -> str:
    for character in "%\r\n" + also:
        text = text.replace(character, f"%{ord(character):02X}")
    return text


def annotations(root: Path, findings: Sequence[Finding], level: str = "") -> list[str]:
    prefix = _prefix(root)
    lines = []
    for finding in findings:
        fields = {"file": prefix + finding.file, "line": finding.line, "endLine": finding.end_line}
        if finding.line == finding.end_line:
            fields |= {"col": finding.column, "endColumn": finding.end_column}
        fields["title"] = f"deburr {finding.detector} ({finding.id})"
        listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in fields.items())
        kind = level or _level(finding).replace("note", "notice")
        lines.append(f"::{kind} {listed}::{_escaped(finding.message)}")
    return lines
