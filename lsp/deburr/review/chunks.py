"""Splits files into chunks for review, and tells which of them need a request."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from deburr.core.finding import Finding, Status
from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.ledger.decisions import Cause
from deburr.ledger.marks import short_hash
from deburr.ledger.ranking import is_probable_bug
from deburr.ledger.reviews import ReviewNote, narrative_key, occurrences, without_layout
from deburr.ledger.rules import REVIEW, rule_of
from deburr.workspace.excerpts import Excerpts
from deburr.workspace.report import Report

_LONGEST_CHUNK = 24_000
_LONGEST_LINE = 400


@dataclass(frozen=True)
class ReviewChunk:
    path: str
    # With their numbers, and with secrets masked.
    lines: list[tuple[int, str]]
    # The findings in it that have no narrative yet, and the others.
    unexplained: list[Finding]
    known: list[Finding]
    # Earlier review findings whose code has changed.
    earlier: list[ReviewNote]

    @property
    def key(self) -> str:
        """Neither a move nor a formatter changes it."""
        return short_hash(without_layout("".join(text for _, text in self.lines).encode()))


def chunks_of(report: Report, prefixes: Sequence[str]) -> list[ReviewChunk]:
    """Probable bugs first, then by debt.

    A test file is included only if named or if it has findings.
    """
    snapshot = report.snapshot
    excerpts = Excerpts(report.snapshot)
    by_file = defaultdict(list)
    for finding in report.findings:
        if finding.shown and finding.status is not Status.RESOLVED:
            by_file[finding.file].append(finding)

    def is_wanted(path: str) -> bool:
        if snapshot.zone(path) in UNREPORTED_ZONES or not f"{path}/".startswith((*prefixes,) or ""):
            return False
        return any(prefixes) or snapshot.zone(path) is Zone.PRODUCTION or path in by_file

    def rank(path: str) -> tuple[bool, bool, float, str]:
        findings = [finding for finding in by_file.get(path, ()) if finding.actionable]
        is_dead = any(rule_of(finding.detector).whole_file for finding in findings)
        has_bug = any(is_probable_bug(finding) for finding in findings)
        return is_dead, not has_bug, -sum(finding.debt for finding in findings), path

    asked = set(report.ledger.reviews.reviewed)
    return [
        chunk
        for path in sorted(filter(is_wanted, snapshot.graph.modules), key=rank)
        for chunk in _cut(report, path, excerpts.lines(path), by_file[path], asked)
    ]


def is_new(chunk: ReviewChunk, asked: set[str]) -> bool:
    return bool(chunk.unexplained or chunk.earlier) or chunk.key not in asked


def _cut(
    report: Report, path: str, texts: Sequence[str], findings: Sequence[Finding], asked: set[str]
) -> Iterator[ReviewChunk]:
    lines = [(number, text[:_LONGEST_LINE]) for number, text in enumerate(texts, 1)]
    pending: dict[int, list[ReviewNote]] = {}
    for note in report.ledger.notes_by_file.get(path, ()):
        entry = report.ledger.entries.get(note.finding.id)
        if entry and entry.cause == Cause.EDITED.name:
            pending.setdefault(min(_line_of(report, path, note), len(lines)), []).append(note)
    for first, last in _ranges(report, path, [len(text) + 1 for _, text in lines]):
        inside = [f for f in findings if first <= f.line <= last and f.status is not Status.STALE]
        unexplained = [
            f
            for f in inside
            if f.actionable and f.detector != REVIEW and narrative_key(f) not in asked
        ]
        known = [finding for finding in inside if finding not in unexplained]
        earlier = [
            note for line, notes in pending.items() if first <= line <= last for note in notes
        ]
        yield ReviewChunk(path, lines[first - 1 : last], unexplained, known, earlier)


def _line_of(report: Report, path: str, note: ReviewNote) -> int:
    """The current line of the note's function, or else of its quote, or else its old line."""
    source = report.snapshot.sources[path]
    functions = report.snapshot.facts[path].functions
    starts = [f.place.whole.start for f in functions if f.symbol == note.finding.marks.scope]
    starts += [span.start for span in occurrences(note.quote, source)]
    return source.line_of(starts[0]) + 1 if starts else note.finding.line


def _ranges(report: Report, path: str, sizes: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each chunk's first and last line. Chunks end before a definition where possible."""
    source = report.snapshot.sources[path]
    places = report.snapshot.facts[path].definition_places
    breaks = sorted({source.line_of(place.whole.start) for place in places})
    totals = [0, *accumulate(sizes)]
    done = 0
    while done < len(sizes):
        reach = bisect_right(totals, totals[done] + _LONGEST_CHUNK) - 1
        before = breaks[: bisect_right(breaks, reach)]
        end = before[-1] if reach < len(sizes) and before and before[-1] > done else reach
        yield done + 1, end
        done = end
