"""`orphan-file`: a module that no entry point loads."""

from deburr.detectors.detector import Detector, FileData, severity_of_size, with_reason
from deburr.graph.standing import Standing
from deburr.schema.finding import Fix, RawFinding
from deburr.schema.settings import Settings
from deburr.schema.span import Span

_TYPICAL_LINES = 80


def detect_orphan_file(data: FileData, config: Settings) -> list[RawFinding]:
    caution = data.verdicts.orphan
    if caution is None:
        return []
    name, lines = data.path.rpartition("/")[2], data.facts.code_lines
    message = f"no entry point loads `{name}` ({lines} line{'s' * (lines != 1)} of code)"
    reason = "" if caution.standing is Standing.HELD else caution.reason
    return [
        {
            "span": Span(0, 0),
            "symbol": name,
            "message": with_reason(message, reason),
            "confidence": caution.standing.confidence,
            "severity": severity_of_size(lines, _TYPICAL_LINES),
            "fix": Fix.MANUAL,
            "silenced": caution.standing is Standing.MENTIONED,
        }
    ]


ORPHAN_FILE = Detector(
    name="orphan-file",
    tier=2,
    category="unused",
    why="It is either a leftover or a feature that was never wired in.",
    how="Delete it or import it. If something outside starts it, add it to `entry-points`.",
    detect=detect_orphan_file,
    needs_graph=True,
    unnecessary=True,
)
