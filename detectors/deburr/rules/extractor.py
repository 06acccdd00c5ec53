"""Gives the extractor the syntax detectors, which run while a file's tree is at hand."""

from collections.abc import Iterator

from msgspec.structs import replace

from deburr.core.matches import SyntaxMatch
from deburr.languages.common.extract import Extractor
from deburr.languages.common.regions import Region
from deburr.languages.spec import Language
from deburr.rules.registry import DETECTORS


def new_extractor(language: Language, *, gets_findings: bool = True) -> Extractor:
    return Extractor(language, _matches, gets_findings=gets_findings)


def _matches(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    # Nobody edits a minified file, but a secret in one is as public as any other.
    only_secrets = file.is_minified or not file.gets_findings
    for detector in DETECTORS.values():
        if detector.match is None or (only_secrets and not detector.secret):
            continue
        for match in detector.match(region):
            if detector.holds_in_any_build or not file.varies_by_build(match.span.start):
                yield replace(match, detector=detector.name)
