"""What the three detectors of whole files share: their findings, and dead features."""

from collections.abc import Iterable, Sequence
from posixpath import basename, dirname

from msgspec.structs import replace

from deburr.core.finding import FEATURE_CLUSTER, Finding, Fix, RawFinding
from deburr.core.paths import is_under
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.graph.confidence import Confidence, Rating
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import Code, Detector, FileData, Removals, severity_of_size, size_basis

ORPHAN = "orphan-file"
ONLY_TESTED = "test-only-file"

_TYPICAL_LINES = 80
_TOP = Span(0, 0)


def lines_in(data: FileData, paths: Iterable[str]) -> int:
    return sum(data.others[path].code_lines for path in paths)


def file_finding(
    symbol: str, claim: str, lines: int, rating: Rating, remark: str = ""
) -> RawFinding:
    return {
        "span": _TOP,
        "symbol": symbol,
        "message": f"{claim} ({counted(lines, 'line')} of code){remark}",
        "confidence": rating.level.confidence,
        "severity": severity_of_size(lines, _TYPICAL_LINES),
        "basis": size_basis(lines, _TYPICAL_LINES),
        "fix": Fix.MECHANICAL,
        "silenced": rating.level is Confidence.MENTIONED,
    }


def in_feature(finding: RawFinding, data: FileData) -> RawFinding:
    """Only the head states the feature's size, so an edit to a member changes only two files."""
    if data.analysis.membership is None:
        return finding
    feature, group, _ = data.analysis.membership
    if not feature.is_single_file:
        finding["cluster"] = f"{FEATURE_CLUSTER}:{feature.head}"
    is_head = data.path == feature.head
    listed: tuple[str, ...] = ()
    if is_head:
        listed = feature.files
    elif group and group.files[0] == data.path:
        listed = group.files
    finding["related"] = [(path, _TOP, "unreachable too") for path in listed if path != data.path]
    if not is_head:
        finding["message"] += f", part of the dead feature around {feature.head}"
        return finding
    finding["related"] += [(path, _TOP, "tests only this") for path in feature.tests]
    if len(feature.reported) > (len(group.files) if group else 1):
        size = f"{len(feature.files)} files and {counted(lines_in(data, feature.files), 'line')}"
        finding["message"] += f", the head of a dead feature of {size}"
    return finding


def whole_files(code: Code, paths: Iterable[str]) -> Removals:
    return [
        (path, Removal(Part.FILE, Span(0, len(code.sources[path].data)))) for path in sorted(paths)
    ]


def orphans_in(code: Code) -> set[str]:
    memberships = (analysis.membership for analysis in code.graph.file_analyses.values())
    features = {one.feature for one in memberships if one and not one.feature.tests}
    return {path for feature in features for path in feature.files}


def plan_file_fixes(findings: Sequence[Finding], code: Code) -> Removals:
    """A file goes with the dead files that import it. A tested feature goes with its tests."""
    paths: set[str] = set()
    dead: set[str] = set()
    for finding in findings:
        paths.add(finding.file)
        if membership := code.graph.file_analyses[finding.file].membership:
            feature, group, _ = membership
            paths.update(group.files if group and group.files[0] == finding.file else ())
            paths.update((*feature.files, *feature.tests) if feature.tests else ())
            dead.update(feature.files)
    dead |= orphans_in(code)
    links = code.graph.links
    while users := {path for path in dead - paths if not paths.isdisjoint(links[path].files)}:
        paths |= users
    return whole_files(code, paths | _emptied_packages(code, paths, dead))


def _emptied_packages(code: Code, removed: set[str], dead: set[str]) -> set[str]:
    """The dead package files, such as `__init__.py`, that would have nothing left beside them."""
    modules = code.graph.modules
    packages = {p for p in dead - removed if basename(p) == modules[p].system.package_file}
    staying = modules.keys() - removed - packages
    return {
        package
        for package in packages
        if not modules[package].definitions
        if any(is_under(path, dirname(package)) for path in removed)
        if not any(is_under(path, dirname(package)) for path in staying)
    }


def silenced_in_dead_code(detector: Detector) -> Detector:
    """Hides the detector's findings in code that is reported as dead. They still count as debt."""

    def detect(data: FileData, config: Settings) -> list[RawFinding]:
        findings = detector.detect(data, config)
        dead = _reported_as_dead(detector, data, config) if findings else []
        for finding in findings if dead else ():
            if any(span.start <= finding["span"].start <= span.end for span in dead):
                finding["silenced"] = True
        return findings

    return detector if detector.whole_file else replace(detector, detect=detect)


def _reported_as_dead(detector: Detector, data: FileData, config: Settings) -> list[Span]:
    analysis, membership = data.analysis, data.analysis.membership
    whole = [Span(0, len(data.source.data))]
    if membership and not membership.feature.is_single_file:
        return (
            [] if (ONLY_TESTED if membership.only_tested else ORPHAN) in config.disable else whole
        )
    # New work starts as a file or a function that nothing uses, and these matter even there.
    if (
        detector.breaks_start
        or detector.secret
        or detector.unnecessary
        or detector.explains_dead_code
    ):
        return []
    if membership and not membership.only_tested and ORPHAN not in config.disable:
        return whole
    dead = {
        symbol
        for symbol, unused in analysis.definitions.items()
        if unused.rating.level <= Confidence.LIKELY_DEAD and "dead-code" not in config.disable
    }
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    return [place.whole for found, place in places if found.symbol in dead]
