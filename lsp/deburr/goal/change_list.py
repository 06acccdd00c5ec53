"""Attributes what a run has changed to its fixes, so that each can be reviewed by itself."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from deburr.core.errors import DeburrError
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.fix.pieces import FileVersions, Piece
from deburr.goal.edits import Changes
from deburr.goal.partial_undo import pieces_of_fix
from deburr.goal.records import FixRecord
from deburr.workspace.excerpts import redacted_file


class Change(NamedTuple):
    # Several if they share their lines. None for lines of no single fix, such as a formatter's.
    fixes: list[FixRecord]
    # Where it is in the file as the run left it, from 1.
    line: int
    # The removed and the added lines, with secrets masked.
    diff: str


class ChangedFile(NamedTuple):
    path: str
    is_removed: bool
    changes: list[Change]


def changed_files(run: Changes, fixes: Sequence[FixRecord]) -> list[ChangedFile]:
    files = {path: FileVersions(path, texts) for path, texts in sorted(run.items())}
    owned: dict[str, dict[FixRecord, list[Piece]]] = {path: {} for path in files}
    for fix in fixes:
        # A fix that was taken back has no pieces.
        with suppress(DeburrError):
            for piece in pieces_of_fix(files, fix):
                owned[piece.file.path].setdefault(fix, []).append(piece)
        for path in files.keys() & fix.also_removed:
            owned[path][fix] = files[path].pieces
    return [
        ChangedFile(path, file.texts[1] is None, list(_changes(file, owned[path])))
        for path, file in files.items()
    ]


def _changes(file: FileVersions, owned: dict[FixRecord, list[Piece]]) -> Iterator[Change]:
    claimed = {piece for pieces in owned.values() for piece in pieces}
    unclaimed = [piece for piece in file.pieces if piece not in claimed]
    # A manifest is one piece, but each of its dependencies can be dropped by itself.
    groups: dict[object, tuple[list[FixRecord], list[Piece]]] = {}
    for fix, pieces in sorted(owned.items(), key=lambda item: item[1][0].hunk):
        groups.setdefault(tuple(pieces) if file.is_code else fix, ([], pieces))[0].append(fix)
    old, new = (redacted_file(file.path, text or b"").encode().splitlines() for text in file.texts)
    for fixes, pieces in [*groups.values(), ([], unclaimed)]:
        if file.is_divisible or None in file.texts:
            lines = [line for piece in pieces for line in _diff_of(piece, old, new)]
        else:
            lines = _differing_lines(old, new, fixes[0].symbol if fixes else "")
        if pieces and (fixes or lines):
            yield Change(fixes, file.new.line_of(pieces[0].hunk.new.start) + 1, "\n".join(lines))


def _diff_of(piece: Piece, old: list[bytes], new: list[bytes]) -> list[str]:
    """A piece may end in a line of which only the blank lines above have changed."""
    removed = _lines_at(piece.file.old, old, piece.hunk.old)
    added = _lines_at(piece.file.new, new, piece.hunk.new)
    if removed[-1:] == added[-1:]:
        removed, added = removed[:-1], added[:-1]
    return [*_marked("-", removed), *_marked("+", added)]


def _lines_at(source: Source, masked: list[bytes], span: Span) -> list[bytes]:
    if span.start == span.end:
        return []
    return masked[source.line_of(span.start) : source.line_of(span.end - 1) + 1]


def _differing_lines(old: list[bytes], new: list[bytes], about: str) -> list[str]:
    """A manifest is one piece, in which a dependency's lines are those that name it."""
    before, after = set(old), set(new)
    lines = [
        *_marked("-", (line for line in old if line not in after)),
        *_marked("+", (line for line in new if line not in before)),
    ]
    return [line for line in lines if about in line] or lines


def _marked(sign: str, lines: Iterable[bytes]) -> Iterator[str]:
    return (sign + line.decode() for line in lines if line.strip())
