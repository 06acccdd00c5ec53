"""`unreachable-code`: statements that control never gets to."""

from collections.abc import Sequence

from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import REPORTED_ZONES, Code, Detector, Example, FileData, Removals

_MODULE = "<module>"


def detect_unreachable_code(data: FileData, config: Settings) -> list[RawFinding]:
    blocks = data.facts.unreachable
    return [
        {
            "span": block.span,
            "symbol": block.function or _MODULE,
            "message": f"code in `{block.function or _MODULE}` can't run: it follows {block.after}",
            "confidence": 0.8 if block.doubtful else 0.99,
            "doubt": "the exit may be there for a while only" if block.doubtful else "",
            "severity": 0.4,
            "fix": Fix.MECHANICAL,
        }
        for block in blocks
        if not any(other is not block and other.span.contains(block.span) for other in blocks)
    ]


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    return [
        (finding.file, Removal(Part.STATEMENTS, block.span))
        for finding in findings
        for block in code.facts[finding.file].unreachable
        if block.span.start == code.start_of(finding)
    ]


UNREACHABLE_CODE = Detector(
    name="unreachable-code",
    tier=1,
    category="unused",
    finds="statements that control never reaches",
    why="It reads as if it ran, and may be a step that someone meant to happen.",
    how="Delete it, or move it above the exit if it should run.",
    spares="A guard such as `assert_never`, and a `yield` that only makes a generator.",
    fixed_by="mechanical",
    example=Example(
        "def close(file):\n    return file.name\n    file.close()\n",
        "def close(file):\n    return file.name\n",
    ),
    detect=detect_unreachable_code,
    zones=REPORTED_ZONES,
    unnecessary=True,
    plan_fix=_plan_fix,
)
