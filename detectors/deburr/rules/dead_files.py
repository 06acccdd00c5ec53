"""What the detectors of whole files share: a feature's size and cluster, and what it covers."""

from collections.abc import Iterable

from msgspec.structs import replace

from deburr.core.finding import FEATURE_CLUSTER, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.graph.confidence import Caution, Confidence
from deburr.rules.detector import Detector, FileData, severity_of_size
from deburr.rules.sizes import size_basis

ORPHAN = "orphan-file"
ONLY_TESTED = "test-only-file"

_TYPICAL_LINES = 80
_TOP = Span(0, 0)


def lines_in(data: FileData, paths: Iterable[str]) -> int:
    return sum(data.others[path].code_lines for path in paths)


def file_finding(
    symbol: str, claim: str, lines: int, caution: Caution, remark: str = ""
) -> RawFinding:
    return {
        "span": _TOP,
        "symbol": symbol,
        "message": f"{claim} ({counted(lines, 'line')} of code){remark}",
        "confidence": caution.standing.confidence,
        "severity": severity_of_size(lines, _TYPICAL_LINES),
        "basis": size_basis(lines, _TYPICAL_LINES),
        "fix": Fix.MANUAL,
        "silenced": caution.standing is Confidence.MENTIONED,
    }


def in_feature(finding: RawFinding, data: FileData) -> RawFinding:
    """Only the head gives the feature's size, so that a keystroke in a member redoes two files."""
    if data.verdicts.membership is None:
        return finding
    feature, kit, _ = data.verdicts.membership
    if not feature.lone:
        finding["cluster"] = f"{FEATURE_CLUSTER}:{feature.head}"
    leads = data.path == feature.head
    listed = feature.files if leads else kit.files if kit and kit.files[0] == data.path else ()
    finding["related"] = [(path, _TOP, "unreachable too") for path in listed if path != data.path]
    if not leads:
        finding["message"] += f", part of the dead feature around {feature.head}"
        return finding
    finding["related"] += [(path, _TOP, "tests only this") for path in feature.tests]
    if len(feature.reported) > (len(kit.files) if kit else 1):
        size = f"{len(feature.files)} files and {counted(lines_in(data, feature.files), 'line')}"
        finding["message"] += f", the head of a dead feature of {size}"
    return finding


def covered_by_dead_files(detector: Detector) -> Detector:
    """In a dead feature the detector's findings are hidden. Until it goes, they are owed."""

    def detect(data: FileData, config: Settings) -> list[RawFinding]:
        findings, membership = detector.detect(data, config), data.verdicts.membership
        if membership is None or membership.feature.lone:
            return findings
        cover = ONLY_TESTED if membership.only_tested else ORPHAN
        if cover not in config.disable:
            for finding in findings:
                finding["silenced"] = True
        return findings

    return detector if detector.whole_file else replace(detector, detect=detect)
