"""Validates the model's answer against the code, and records the comments that match it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from deburr.core.finding import Finding, Fix, Marks, Narrative, Status
from deburr.core.source import split_words
from deburr.core.span import Span
from deburr.languages.registry import source_language
from deburr.ledger.marks import function_around, short_hash, sketch_of
from deburr.ledger.moves import base_name
from deburr.ledger.normalize import ZONE_WEIGHTS
from deburr.ledger.reviews import (
    ReviewNote,
    Reviews,
    narrative_key,
    occurrences,
    version_at,
    without_layout,
)
from deburr.ledger.rules import BUG, REVIEW
from deburr.model.review import MAX_COMMENTS, Kind, ReviewAnswer, ReviewComment
from deburr.review.chunks import ReviewChunk
from deburr.workspace.snapshot import Snapshot

_TIERS: dict[Kind, int] = {
    "misleading-name": 2,
    "inconsistent-errors": 3,
    "probable-bug": 3,
    "wrong-abstraction": 4,
}
_SEVERITIES = {"low": 0.15, "medium": 0.3, "high": 0.5}
# High enough to be shown, and too low for an unattended fix.
_CONFIDENCE = 0.75
# The model's line numbers may be off by this much.
_LINES_OFF = 2
_SHORTEST_QUOTE, _LONGEST_QUOTE = 6, 600
_LONGEST_MESSAGE, _LONGEST_NARRATIVE = 240, 700
_MAX_REMEMBERED = 50_000


def _shortened(text: str, longest: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _narrative(why: str, how: str) -> Narrative:
    return Narrative(_shortened(why, _LONGEST_NARRATIVE), _shortened(how, _LONGEST_NARRATIVE))


@dataclass
class CheckedAnswer:
    """What one answer changes."""

    chunk: ReviewChunk
    snapshot: Snapshot
    narratives: dict[str, Narrative] = field(default_factory=dict)
    notes: dict[str, ReviewNote] = field(default_factory=dict)
    added: int = 0
    dropped: int = 0
    cleared: int = 0

    def read(self, answer: ReviewAnswer) -> "CheckedAnswer":
        keys = {finding.id: narrative_key(finding) for finding in self.chunk.unexplained}
        for narrative in answer.narratives:
            if narrative.id in keys and narrative.why.strip() and narrative.how.strip():
                self.narratives[keys[narrative.id]] = _narrative(narrative.why, narrative.how)
        for comment in answer.remarks[:MAX_COMMENTS]:
            self._take(comment)
        for note in self.chunk.earlier:
            if note.finding.id not in self.notes:
                self._settle(note, mended=note.finding.id in answer.mended)
        return self

    def entered_in(self, reviews: Reviews) -> Reviews:
        notes = {note.finding.id: note for note in reviews.notes}
        for key, note in self.notes.items():
            versions = {*note.versions, *notes.get(key, note).versions}
            notes[key] = replace(note, versions=tuple(sorted(versions)))
        asked = (*reviews.reviewed, self.chunk.key, *map(narrative_key, self.chunk.unexplained))
        narratives = [*(reviews.narratives | self.narratives).items()]
        return Reviews(
            notes=tuple(notes.values()),
            narratives=dict(narratives[-_MAX_REMEMBERED:]),
            reviewed=tuple(dict.fromkeys(asked))[-_MAX_REMEMBERED:],
        )

    def _versions(self, spans: Iterable[Span]) -> tuple[str, ...]:
        source = self.snapshot.sources[self.chunk.path]
        facts = self.snapshot.facts[self.chunk.path]
        return tuple(version_at(span, source, facts) for span in spans)

    def _place(self, comment: ReviewComment) -> Span | None:
        """The quote's span. It must occur near the given line, in the text that was sent."""
        source = self.snapshot.sources[self.chunk.path]
        quote = without_layout(comment.quote.encode())
        near = range(
            comment.line - _LINES_OFF, comment.line + _LINES_OFF + comment.quote.count("\n") + 1
        )
        sent = "".join("".join(text.split()) for number, text in self.chunk.lines if number in near)
        if not _SHORTEST_QUOTE <= len(quote) <= _LONGEST_QUOTE or not comment.message.strip():
            return None
        if "".join(comment.quote.split()) not in sent:
            return None
        off = {
            s: abs(source.line_of(s.start) + 1 - comment.line) for s in occurrences(quote, source)
        }
        return min((s for s in off if off[s] <= _LINES_OFF), key=off.__getitem__, default=None)

    def _take(self, comment: ReviewComment) -> None:
        span = self._place(comment)
        if span is None:
            self.dropped += 1
            return
        quote = without_layout(comment.quote.encode())
        found = self._finding(comment, span, quote)
        earlier = {note.finding.id for note in self.chunk.earlier} - self.notes.keys()
        if comment.earlier in earlier:
            found = replace(found, id=comment.earlier)
        elif found.id not in earlier:
            reported = [*self.chunk.unexplained, *self.chunk.known]
            reported += (note.finding for note in self.notes.values())
            if any(_is_repeat(found, other) for other in reported):
                return
            self.added += 1
        self.notes[found.id] = ReviewNote(found, quote, self._versions([span]))

    def _settle(self, note: ReviewNote, *, mended: bool) -> None:
        """Updates an earlier note.

        It is cleared if the model says so, or if the quoted code is gone.
        """
        spans = occurrences(note.quote, self.snapshot.sources[self.chunk.path])
        facts = self.snapshot.facts[self.chunk.path]
        scope = note.finding.marks.scope
        own = [s for s in spans if (function_around(facts, s.start) or [""])[0] == scope]
        renamed = scope and all(function.symbol != scope for function in facts.functions)
        if not mended and (still := spans if renamed else own):
            self.notes[note.finding.id] = replace(note, versions=self._versions(still[:1]))
        else:
            self.notes[note.finding.id] = replace(note, mended=self._versions(spans))
            self.cleared += 1

    def _finding(self, comment: ReviewComment, span: Span, quote: str) -> Finding:
        path, snapshot = self.chunk.path, self.snapshot
        (line, column), (end_line, end_column) = map(snapshot.sources[path].locate, span)
        scope, region = function_around(snapshot.facts[path], span.start) or ("", span)
        sketch = sketch_of(split_words(snapshot.sources[path].data[slice(*region)]))
        message = _shortened(comment.message, _LONGEST_MESSAGE)
        return Finding(
            id=short_hash(REVIEW, path, scope, comment.kind, quote),
            detector=REVIEW,
            tier=_TIERS[comment.kind],
            category=BUG if comment.kind == "probable-bug" else comment.kind,
            language=source_language(path).name,
            file=path,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            symbol=scope or base_name(path),
            message=f"{comment.kind.replace('-', ' ')}: {message}",
            confidence=_CONFIDENCE,
            impact=_SEVERITIES[comment.severity] * ZONE_WEIGHTS[snapshot.zone(path)],
            count=1,
            status=Status.OPEN,
            cluster=f"{REVIEW}:{path.rpartition('/')[0] or '.'}",
            fix=Fix.MANUAL,
            fingerprint=short_hash(quote),
            narrative=_narrative(comment.why, comment.how),
            basis=f"the model rates it {comment.severity}",
            marks=Marks(scope, short_hash(comment.kind, quote), sketch),
        )


def _is_repeat(found: Finding, other: Finding) -> bool:
    """Whether both report the same kind of problem on the same lines."""
    overlaps = found.line <= other.end_line and other.line <= found.end_line
    return found.id == other.id or (overlaps and found.category == other.category)
