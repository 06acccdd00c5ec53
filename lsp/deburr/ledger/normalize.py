"""Validates what a detector returns, and makes it a `Finding`."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec

from deburr.core.facts import FileFacts
from deburr.core.finding import (
    SHOWN_CONFIDENCE,
    Finding,
    Marks,
    Narrative,
    RawFinding,
    Related,
    Status,
)
from deburr.core.source import Source, split_words
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.languages.registry import language_of
from deburr.ledger.marks import functions_around, neighbours, short_hash, sketch_of, words_of
from deburr.rules.detector import Detector

ZONE_WEIGHTS = {Zone.PRODUCTION: 1.0, Zone.TEST: 0.5, Zone.EXAMPLE: 0.5}
# Cached, since a keystroke leaves the text of most findings unchanged.
_REMEMBERED = 256
_sketch = lru_cache(maxsize=_REMEMBERED)(sketch_of)


class FileContext(NamedTuple):
    path: str
    zone: Zone
    facts: FileFacts
    sources: Mapping[str, Source]
    # By detector, where the config sets one.
    tiers: Mapping[str, int]


def normalize(detector: Detector, raws: list[RawFinding], site: FileContext) -> list[Finding]:
    seen: Counter[str] = Counter()
    findings = []
    raws = sorted(msgspec.convert(raws, list[RawFinding]), key=lambda raw: raw["span"])
    functions = functions_around(site.facts, (raw["span"].start for raw in raws))
    for raw, function in zip(raws, functions, strict=True):
        # An empty span stands for the whole file.
        scope = function.symbol if function and raw["span"].start < raw["span"].end else ""
        findings.append(_finding(detector, raw, site, scope, seen[raw["symbol"]]))
        seen[raw["symbol"]] += 1
    return findings


def _finding(
    detector: Detector, raw: RawFinding, site: FileContext, scope: str, ordinal: int
) -> Finding:
    source = site.sources[site.path]
    span = raw["span"]
    if span.start == span.end:
        span = Span(span.start, span.start + len(source.line(source.line_of(span.start))))
    (line, column), (end_line, end_column) = map(source.locate, span)
    content = raw.get("content", span)
    fingerprint, words = _digest(source.data[slice(*content)])
    folder = raw.get("cluster_file", site.path).rpartition("/")[0]
    related = []
    for path, place, message in raw.get("related", ()):
        locate = site.sources[path].locate
        related.append(Related(path, *locate(place.start), *locate(place.end), message))
    if detector.secret:
        # Not even a hash of a secret's words is stored.
        marks = _marks(raw, site, scope, span, frozenset())
    else:
        marks = _marks(raw, site, scope, content, words)
    return Finding(
        id=short_hash(detector.name, site.path, raw["symbol"], ordinal),
        detector=detector.name,
        tier=site.tiers.get(detector.name, detector.tier),
        category=detector.category,
        language=language.name if (language := language_of(site.path)) else "text",
        file=site.path,
        line=line,
        column=column,
        end_line=end_line,
        end_column=end_column,
        symbol=raw["symbol"],
        message=raw["message"],
        confidence=raw["confidence"],
        impact=round(raw["severity"] * ZONE_WEIGHTS[site.zone], 3),
        count=raw.get("count", 1),
        status=_status(detector, raw, site.facts),
        cluster=raw.get("cluster", f"{detector.name}:{folder or '.'}"),
        fix=raw["fix"],
        fingerprint=fingerprint,
        related=tuple(related),
        narrative=Narrative(detector.why, detector.how),
        basis=raw.get("basis", ""),
        applicability_reason=raw.get("doubt", ""),
        marks=marks,
    )


@lru_cache(maxsize=_REMEMBERED)
def _digest(text: bytes) -> tuple[str, frozenset[bytes]]:
    """The fingerprint and the words of some code. Formatting does not affect them."""
    words = split_words(text)
    return short_hash(b" ".join(words)), frozenset(words)


def _marks(
    raw: RawFinding, site: FileContext, scope: str, content: Span, words: frozenset[bytes]
) -> Marks:
    names = words_of(f"{raw['symbol']} {scope}")
    context = short_hash(neighbours(site.sources[site.path].data, content, names))
    return Marks(scope, context, _sketch(words - names))


def _status(detector: Detector, raw: RawFinding, facts: FileFacts) -> Status:
    silenced = raw.get("silenced")
    if silenced and raw["confidence"] < SHOWN_CONFIDENCE:
        return Status.STALE
    if is_ignored(detector.name, raw["span"], facts):
        return Status.WONTFIX
    return Status.STALE if silenced else Status.OPEN


def is_ignored(detector: str, span: Span, facts: FileFacts) -> bool:
    return any(
        comment.span.start <= span.start <= comment.span.end
        and detector in (comment.detectors or [detector])
        for comment in facts.suppressions
    )
