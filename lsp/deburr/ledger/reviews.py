"""`reviews.json`: the model's comments, and the code that each was about."""

import re

from msgspec import Struct, field

from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Narrative
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.ledger.marks import function_around, short_hash
from deburr.ledger.rules import REVIEW
from deburr.system.records import Stored

# Characters that formatters change. Operators are not among them, since a fix may change one.
_LAYOUT = rb"""[\s'",;()\\]"""
_IS_LAYOUT = re.compile(_LAYOUT)


class ReviewNote(Struct, frozen=True):
    """A finding of the review. It is never deleted: another branch may still have its code."""

    finding: Finding
    # The quoted code, without its formatting.
    quote: str
    # The hash of each version of the surrounding code in which a review found the problem.
    versions: tuple[str, ...]
    # Set once a review found it fixed: the versions that still contained the quote at that time.
    mended: tuple[str, ...] | None = None

    def is_mended_in(self, source: Source, facts: FileFacts) -> bool:
        versions = (version_at(at, source, facts) for at in occurrences(self.quote, source))
        return self.mended is not None and set(self.mended).issuperset(versions)


class Reviews(Stored):
    notes: tuple[ReviewNote, ...] = ()
    # By `narrative_key`.
    narratives: dict[str, Narrative] = field(default_factory=dict)
    # The hashes of the pieces of code that have been reviewed, oldest first.
    reviewed: tuple[str, ...] = ()


def narrative_key(finding: Finding) -> str:
    return short_hash(finding.id, finding.fingerprint)


def without_layout(code: bytes) -> str:
    return _IS_LAYOUT.sub(b"", code).decode(errors="replace")


def occurrences(quote: str, source: Source) -> list[Span]:
    letters = (re.escape(letter.encode()) for letter in quote)
    pattern = (_LAYOUT + b"*+").join(letters)
    return [Span(*match.span()) for match in re.finditer(pattern, source.data)] if quote else []


def version_at(span: Span, source: Source, facts: FileFacts) -> str:
    """A hash of the function around a quote or, outside any, of its lines."""
    lines = Span(
        source.line_start(source.line_of(span.start)),
        source.line_start(source.line_of(span.end - 1) + 1),
    )
    _, region = function_around(facts, span.start) or ("", lines)
    return short_hash(REVIEW, without_layout(source.data[region.start : max(region.end, span.end)]))


def current_span(note: ReviewNote, source: Source, facts: FileFacts) -> Span | None:
    """Where the note's quote is, if the code around it is as a review saw it."""
    places = occurrences(note.quote, source)
    return next((at for at in places if version_at(at, source, facts) in note.versions), None)
