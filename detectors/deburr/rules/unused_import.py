"""`unused-import`: a name that is imported, and that no file reads."""

from collections.abc import Sequence

from deburr.core.facts import EVERYTHING
from deburr.core.finding import Finding, RawFinding
from deburr.core.settings import Settings
from deburr.graph.analysis import Analysis
from deburr.graph.confidence import CERTAINLY_DEAD, Confidence, Rating
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import (
    REPORTED_ZONES,
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    fix_for,
    with_reason,
)

_REPEATED = CERTAINLY_DEAD._replace(reason="an earlier import binds the same")


class UnusedImports(Analysis[None]):
    """Fills `FileAnalysis.imports`."""

    def analyze(self) -> None:
        self.run.fields["imports"] = self.for_each_checked(self._unused_in)

    def _unused_in(self, module: Module, links: Links) -> dict[int, Rating]:
        exports, unused = module.outline.exports or (), {}
        for index, found in enumerate(module.outline.imports):
            if found.purpose or found.public or found.member == EVERYTHING:
                continue
            if found.local:
                is_used = found.read
            else:
                node = module.import_nodes[index]
                is_read = node in links.referenced or node in self.graph.referenced
                is_used = is_read or found.name in exports
            if not is_used:
                unused[index] = self.liveness.rate_import(module, index) or CERTAINLY_DEAD
            elif index in module.repeated_imports:
                unused[index] = _REPEATED
        return unused


def detect_unused_import(data: FileData, config: Settings) -> list[RawFinding]:
    findings: list[RawFinding] = []
    for index, rating in data.analysis.imports.items():
        found = data.facts.outline.imports[index]
        message = with_reason(f"`{found.name}` is imported and never used", rating.reason)
        findings.append(
            {
                "span": data.facts.import_spans[index],
                "symbol": found.name,
                "message": f"`{found.name}` is imported again" if rating == _REPEATED else message,
                "confidence": rating.level.confidence,
                "severity": 0.1,
                "fix": fix_for(rating),
                "doubt": rating.reason,
                "silenced": rating.level is Confidence.MENTIONED,
            }
        )
    return findings


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    removals: Removals = []
    for finding in findings:
        start = code.start_of(finding)
        for span in code.facts[finding.file].import_spans:
            if span.start == start:
                removals.append((finding.file, Removal(Part.IMPORT, span)))
    return removals


UNUSED_IMPORT = Detector(
    name="unused-import",
    tier=1,
    category="unused",
    finds="an imported name that no file reads",
    why="It slows startup, and suggests a dependency that does not exist.",
    how="Remove the name from the import.",
    spares="Re-exports, imports that test whether a package is there or that load it for its "
    "effect, and those marked `noqa`.",
    fixed_by="mechanical",
    example=Example(
        "import os\nimport sys\n\nprint(sys.argv)\n", "import sys\n\nprint(sys.argv)\n"
    ),
    detect=detect_unused_import,
    analyses=(UnusedImports,),
    needs_graph=True,
    zones=REPORTED_ZONES,
    unnecessary=True,
    plan_fix=_plan_fix,
)
