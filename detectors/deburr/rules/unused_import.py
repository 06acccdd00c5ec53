"""`unused-import`: a name that is imported, and that no file reads."""

from collections.abc import Sequence

from deburr.core.finding import Finding, RawFinding
from deburr.core.settings import Settings
from deburr.graph.confidence import REPEATED, Confidence
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import (
    EVERY_LOUD_ZONE,
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    fix_for,
    with_reason,
)


def detect_unused_import(data: FileData, config: Settings) -> list[RawFinding]:
    findings: list[RawFinding] = []
    for index, caution in data.verdicts.imports.items():
        found = data.facts.outline.imports[index]
        message = with_reason(f"`{found.name}` is imported and never used", caution.reason)
        findings.append(
            {
                "span": data.facts.import_spans[index],
                "symbol": found.name,
                "message": f"`{found.name}` is imported again" if caution == REPEATED else message,
                "confidence": caution.standing.confidence,
                "severity": 0.1,
                "fix": fix_for(caution),
                "doubt": caution.reason,
                "silenced": caution.standing is Confidence.MENTIONED,
            }
        )
    return findings


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    return [
        (finding.file, Removal(Part.IMPORT, span))
        for finding in findings
        for start in [code.start_of(finding)]
        for span in code.facts[finding.file].import_spans
        if span.start == start
    ]


UNUSED_IMPORT = Detector(
    name="unused-import",
    tier=1,
    category="unused",
    finds="an imported name that no file reads",
    why="It slows the start, and suggests a dependency that is not there.",
    how="Remove the name from the import.",
    spares="Re-exports, imports that test whether a package is there or that load it for its "
    "effect, and those marked `noqa`.",
    fixed_by="mechanical",
    example=Example(
        "import os\nimport sys\n\nprint(sys.argv)\n", "import sys\n\nprint(sys.argv)\n"
    ),
    detect=detect_unused_import,
    needs_graph=True,
    zones=EVERY_LOUD_ZONE,
    unnecessary=True,
    plan_fix=_plan_fix,
)
