"""`unused-variable`: a local that is assigned and never read."""

import re
from collections.abc import Sequence

from deburr.core.facts import Kind, UnreadLocal
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.confidence import Confidence
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import (
    REPORTED_ZONES,
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    with_reason,
)

# What follows the name of a React state.
_STATE = re.compile(rb", \w+\] = (?:React\.)?useState\b")


def detect_unused_variable(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        {
            "span": local.places[0].name,
            "content": local.places[0].whole,
            "symbol": local.name,
            "message": with_reason(_claim(data, local), local.doubt),
            "confidence": _confidence(data, local),
            "severity": 0.2,
            "count": len(local.places),
            "fix": Fix.MECHANICAL,
        }
        for local in data.facts.unread_locals
        if local.kind is Kind.VARIABLE
    ]


def _confidence(data: FileData, local: UnreadLocal) -> float:
    # A test names what it sets up or requests, whether or not it then checks that.
    if data.zone is Zone.TEST and local.callees:
        return 0.6
    return (Confidence.LIKELY_DEAD if local.doubt else Confidence.DEAD).confidence


def _claim(data: FileData, local: UnreadLocal) -> str:
    if _STATE.match(data.source.data, local.places[0].name.end):
        return f"the state `{local.name}` of `{local.function}` is only written, and never read"
    return f"`{local.name}` is assigned in `{local.function}` and never read"


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    removals: Removals = []
    for finding in findings:
        start = code.start_of(finding)
        for local in code.facts[finding.file].unread_locals:
            if local.places[0].name.start == start:
                removals += [(finding.file, Removal(Part.BINDING, at.name)) for at in local.places]
    return removals


UNUSED_VARIABLE = Detector(
    name="unused-variable",
    tier=1,
    category="unused",
    finds="a local that is assigned and never read",
    why="A reader looks for its use, and a result that is dropped is sometimes a bug.",
    how="Drop the name, and keep any call that computes its value.",
    spares="Names that start with an underscore, unpacked values, and functions that read their "
    "own frame. In a Python test, the result of a call is hidden.",
    fixed_by="mechanical",
    example=Example(
        "def skip(rows):\n    header = next(rows)\n    return rows\n",
        "def skip(rows):\n    next(rows)\n    return rows\n",
    ),
    detect=detect_unused_variable,
    zones=REPORTED_ZONES,
    unnecessary=True,
    plan_fix=_plan_fix,
)
