"""What the detectors of this folder share: a sighting becomes a finding, and its mend an edit."""

import re
from collections.abc import Collection, Sequence

from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.sightings import Mend, Sighting, Sign
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import Code, FileData, Removals
from deburr.rules.waivers import is_waived


def sighted(data: FileData, signs: Collection[Sign], rules: str) -> list[Sighting]:
    """`rules` is a pattern for other linters' names for the fault, whose waivers hold."""
    return [
        one
        for one in data.facts.sightings.found
        if one.sign in signs and not is_waived(data.source, one.span.start, rules)
    ]


def mentions(data: FileData, name: str) -> list[re.Match[bytes]]:
    """Where the file has this word, strings and comments included."""
    found = re.finditer(re.escape(name.encode()) + rb"(?![\w$])", data.source.data)
    return [m for m in found if not re.match(rb"[\w$]", m.string[m.start() - 1 : m.start()])]


def finding(
    one: Sighting, message: str, fix: Fix, severity: float, confidence: float = 0.95
) -> RawFinding:
    return {
        "span": one.span,
        "symbol": one.symbol,
        "message": message,
        "confidence": confidence,
        "severity": severity,
        "fix": fix,
    }


def mended_or(one: Sighting, otherwise: Fix) -> Fix:
    return Fix.MECHANICAL if one.mend else otherwise


def plan_mends(findings: Sequence[Finding], code: Code) -> Removals:
    return [
        (found.file, _removal(code.sources[found.file].data, start, one.mend))
        for found in findings
        for start in [code.start_of(found)]
        for one in code.facts[found.file].sightings.found
        if one.span.start == start and one.mend
    ]


def _removal(data: bytes, origin: int, mend: Mend) -> Removal:
    text = b"".join(
        part.encode() if isinstance(part, str) else data[slice(*part.shifted(origin))]
        for part in mend.parts
    )
    text = re.sub(rb"(?<=[\r\n])[ \t]{%d}" % mend.dedent, b"", text)
    return Removal(
        Part.STATEMENTS if mend.by_language else Part.TEXT, mend.span.shifted(origin), text
    )
