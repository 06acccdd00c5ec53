"""Checks what the model answered against the code, and enters what holds up."""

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
from deburr.ledger.reviews import Note, Reviews, narrative_key, occurrences, squeezed, version_at
from deburr.ledger.rules import BUG, REVIEW
from deburr.model.review import MOST_REMARKS, Answer, Kind, Remark
from deburr.review.chunks import Piece
from deburr.workspace.snapshot import Snapshot

_TIERS: dict[Kind, int] = {
    "misleading-name": 2,
    "inconsistent-errors": 3,
    "probable-bug": 3,
    "wrong-abstraction": 4,
}
_SEVERITIES = {"low": 0.15, "medium": 0.3, "high": 0.5}
# Shown, and never acted on unattended.
_CONFIDENCE = 0.75
# A model counts lines less well than it copies them.
_LINES_OFF = 2
_SHORTEST_QUOTE, _LONGEST_QUOTE = 6, 600
_LONGEST_MESSAGE, _LONGEST_NARRATIVE = 240, 700
_MOST_REMEMBERED = 50_000


def _tidy(text: str, longest: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _narrative(why: str, how: str) -> Narrative:
    return Narrative(_tidy(why, _LONGEST_NARRATIVE), _tidy(how, _LONGEST_NARRATIVE))


@dataclass
class Verified:
    """What one answer changes."""

    piece: Piece
    snapshot: Snapshot
    narratives: dict[str, Narrative] = field(default_factory=dict)
    notes: dict[str, Note] = field(default_factory=dict)
    added: int = 0
    dropped: int = 0
    cleared: int = 0

    def read(self, answer: Answer) -> "Verified":
        keys = {finding.id: narrative_key(finding) for finding in self.piece.untold}
        for told in answer.narratives:
            if told.id in keys and told.why.strip() and told.how.strip():
                self.narratives[keys[told.id]] = _narrative(told.why, told.how)
        for remark in answer.remarks[:MOST_REMARKS]:
            self._take(remark)
        for note in self.piece.earlier:
            if note.finding.id not in self.notes:
                self._settle(note, mended=note.finding.id in answer.mended)
        return self

    def entered_in(self, reviews: Reviews) -> Reviews:
        notes = {note.finding.id: note for note in reviews.notes}
        for key, note in self.notes.items():
            versions = {*note.versions, *notes.get(key, note).versions}
            notes[key] = replace(note, versions=tuple(sorted(versions)))
        asked = (*reviews.reviewed, self.piece.key, *map(narrative_key, self.piece.untold))
        narratives = [*(reviews.narratives | self.narratives).items()]
        return Reviews(
            notes=tuple(notes.values()),
            narratives=dict(narratives[-_MOST_REMEMBERED:]),
            reviewed=tuple(dict.fromkeys(asked))[-_MOST_REMEMBERED:],
        )

    def _versions(self, spans: Iterable[Span]) -> tuple[str, ...]:
        source, facts = self.snapshot.sources[self.piece.path], self.snapshot.facts[self.piece.path]
        return tuple(version_at(span, source, facts) for span in spans)

    def _place(self, remark: Remark) -> Span | None:
        """The quote must be in the text that was sent, which has no secret, and at its line."""
        source, quote = self.snapshot.sources[self.piece.path], squeezed(remark.quote.encode())
        near = range(
            remark.line - _LINES_OFF, remark.line + _LINES_OFF + remark.quote.count("\n") + 1
        )
        sent = "".join("".join(text.split()) for number, text in self.piece.lines if number in near)
        if not _SHORTEST_QUOTE <= len(quote) <= _LONGEST_QUOTE or not remark.message.strip():
            return None
        if "".join(remark.quote.split()) not in sent:
            return None
        off = {
            s: abs(source.line_of(s.start) + 1 - remark.line) for s in occurrences(quote, source)
        }
        return min((s for s in off if off[s] <= _LINES_OFF), key=off.__getitem__, default=None)

    def _take(self, remark: Remark) -> None:
        span = self._place(remark)
        if span is None:
            self.dropped += 1
            return
        quote = squeezed(remark.quote.encode())
        found = self._finding(remark, span, quote)
        earlier = {note.finding.id for note in self.piece.earlier} - self.notes.keys()
        if remark.earlier in earlier:
            found = replace(found, id=remark.earlier)
        elif found.id not in earlier:
            said = [*self.piece.untold, *self.piece.standing]
            said += (note.finding for note in self.notes.values())
            if any(_is_repeat(found, other) for other in said):
                return
            self.added += 1
        self.notes[found.id] = Note(found, quote, self._versions([span]))

    def _settle(self, note: Note, *, mended: bool) -> None:
        """Silence clears a remark only if the code that it quotes is gone."""
        spans = occurrences(note.quote, self.snapshot.sources[self.piece.path])
        facts, scope = self.snapshot.facts[self.piece.path], note.finding.marks.scope
        own = [s for s in spans if (function_around(facts, s.start) or [""])[0] == scope]
        renamed = scope and all(function.symbol != scope for function in facts.functions)
        if not mended and (still := spans if renamed else own):
            self.notes[note.finding.id] = replace(note, versions=self._versions(still[:1]))
        else:
            self.notes[note.finding.id] = replace(note, mended=self._versions(spans))
            self.cleared += 1

    def _finding(self, remark: Remark, span: Span, quote: str) -> Finding:
        path, snapshot = self.piece.path, self.snapshot
        (line, column), (end_line, end_column) = map(snapshot.sources[path].locate, span)
        scope, region = function_around(snapshot.facts[path], span.start) or ("", span)
        sketch = sketch_of(split_words(snapshot.sources[path].data[slice(*region)]))
        return Finding(
            id=short_hash(REVIEW, path, scope, remark.kind, quote),
            detector=REVIEW,
            tier=_TIERS[remark.kind],
            category=BUG if remark.kind == "probable-bug" else remark.kind,
            language=source_language(path).name,
            file=path,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            symbol=scope or base_name(path),
            message=f"{remark.kind.replace('-', ' ')}: {_tidy(remark.message, _LONGEST_MESSAGE)}",
            confidence=_CONFIDENCE,
            impact=_SEVERITIES[remark.severity] * ZONE_WEIGHTS[snapshot.zone(path)],
            count=1,
            status=Status.OPEN,
            cluster=f"{REVIEW}:{path.rpartition('/')[0] or '.'}",
            fix=Fix.MANUAL,
            fingerprint=short_hash(quote),
            narrative=_narrative(remark.why, remark.how),
            basis=f"the model rates it {remark.severity}",
            marks=Marks(scope, short_hash(remark.kind, quote), sketch),
        )


def _is_repeat(found: Finding, other: Finding) -> bool:
    """The same kind of fault on the same lines, in whatever words."""
    overlaps = found.line <= other.end_line and other.line <= found.end_line
    return found.id == other.id or (overlaps and found.category == other.category)
