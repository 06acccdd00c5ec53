"""What the syntax detectors share: a match becomes a finding, and its fix becomes an edit."""

import re
from collections.abc import Sequence

from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.matches import MatchFix, SyntaxMatch
from deburr.languages.common.pragmas import Waivers
from deburr.languages.spec import NEVER, Part, Removal
from deburr.rules.detector import Code, Detector, FileData, Removals


def matches_of(detector: Detector, data: FileData, linter_rules: str = "") -> list[SyntaxMatch]:
    """Without those that a pragma waives. `linter_rules` is a pattern for other linters' names."""
    waivers = Waivers(data.source, linter_rules or NEVER)
    own = (match for match in data.facts.matches if match.detector == detector.name)
    return [match for match in own if not waivers.cover(match.span.start)]


def occurrences(data: FileData, name: str) -> list[re.Match[bytes]]:
    """Where the file has this word, strings and comments included."""
    found = re.finditer(re.escape(name.encode()) + rb"(?![\w$])", data.source.data)
    return [m for m in found if not re.match(rb"[\w$]", m.string[m.start() - 1 : m.start()])]


def finding(
    match: SyntaxMatch, message: str, fix: Fix, *, severity: float, confidence: float = 0.95
) -> RawFinding:
    """`fix` says who fixes a match that has no mechanical fix.

    `severity` runs from 0.1 for an unused import to 0.8 for code that is sure to fail.
    """
    return {
        "span": match.span,
        "symbol": match.symbol,
        "message": message,
        "confidence": confidence,
        "severity": severity,
        "fix": Fix.MECHANICAL if match.fix else fix,
    }


def plan_match_fixes(findings: Sequence[Finding], code: Code) -> Removals:
    removals: Removals = []
    for found in findings:
        start, data = code.start_of(found), code.sources[found.file].data
        for match in code.facts[found.file].matches:
            if match.fix and (match.detector, match.span.start) == (found.detector, start):
                removals.append((found.file, _removal(data, start, match.fix)))
    return removals


def _removal(data: bytes, origin: int, fix: MatchFix) -> Removal:
    text = b"".join(
        part.encode() if isinstance(part, str) else data[slice(*part.shifted(origin))]
        for part in fix.parts
    )
    text = re.sub(rb"(?<=[\r\n])[ \t]{%d}" % fix.dedent, b"", text)
    part = Part.STATEMENTS if fix.deletes_statements else Part.TEXT
    return Removal(part, fix.span.shifted(origin), text)
