"""The entry point: a parsed file in, its sightings out."""

from bisect import bisect_right
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.sightings import Name, Sighting, Sightings
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.surface.commented import commented_code
from deburr.languages.surface.debuggers import debuggers
from deburr.languages.surface.handlers import handlers
from deburr.languages.surface.hollow import hollow_tests
from deburr.languages.surface.logic import redundant_logic
from deburr.languages.surface.names import chosen_names
from deburr.languages.surface.page import Page
from deburr.languages.surface.pieces import Piece, pieces_of
from deburr.languages.surface.remarks import remarks_in
from deburr.languages.surface.routines import routine_of
from deburr.languages.surface.secrets import secrets
from deburr.languages.surface.stubs import stubs
from deburr.languages.surface.table import Surface
from deburr.languages.surface.wrappers import wrappers

# Bytes to a line, on average, that no person writes.
_MINIFIED = 150


class _Read(Struct, frozen=True):
    """What one piece showed, and where it started then."""

    origin: int
    found: list[Sighting]
    names: list[Name]


class Sighter:
    """One that is kept for an open document reads only the pieces whose text has changed."""

    def __init__(self, table: Surface) -> None:
        self._table = table
        self._known: dict[tuple[str, bytes], _Read] = {}

    def __call__(self, source: Source, root: Node) -> Sightings:
        page = Page(self._table, source.parsable, root)
        if len(page.data) > _MINIFIED * (page.data.count(b"\n") + 5):
            return Sightings(tuple(secrets(page, Span(0, len(page.data)))))
        pieces = pieces_of(page)
        page.bounds = [*(piece.start for piece in pieces), len(page.data)]
        ends = page.bounds[1:]
        keys = [(p.context, page.data[p.start : end]) for p, end in zip(pieces, ends, strict=True)]
        # Around an error, the same text may parse in another way.
        known = {} if root.has_error else self._known
        reads: list[_Read] = []
        for is_known, group in groupby(range(len(pieces)), lambda index: keys[index] in known):
            run = list(group)
            if is_known:
                reads += (known[keys[index]] for index in run)
            else:
                reads += _read(page, pieces[run[0] : run[-1] + 1], ends[run[-1]])
        if not root.has_error:
            self._known = dict(zip(keys, reads, strict=True))
        found: list[Sighting] = []
        names: list[Name] = []
        for piece, read in zip(pieces, reads, strict=True):
            if by := piece.start - read.origin:
                found += [replace(one, span=one.span.shifted(by)) for one in read.found]
                names += [Name(n.kind, n.text, n.start + by, n.owner) for n in read.names]
            else:
                found += read.found
                names += read.names
        return Sightings(tuple(found), tuple(names), dict(self._table.styles))


def _read(page: Page, pieces: list[Piece], end: int) -> list[_Read]:
    """Neighbours are searched as one text, which is quicker."""
    within, starts = Span(pieces[0].start, end), [piece.start for piece in pieces]
    members = [member for piece in pieces for member in piece.definitions]
    routines = [routine for member in members if (routine := routine_of(page, member))]
    remarks = remarks_in(page, within)
    found = {
        *debuggers(page, within),
        *commented_code(page, remarks),
        *redundant_logic(page, within),
        *handlers(page, within),
        *wrappers(page, routines),
        *stubs(page, within, routines, remarks),
        *hollow_tests(page, within, routines),
        *secrets(page, within),
    }
    reads = [_Read(start, [], []) for start in starts]
    for one in sorted(found, key=lambda one: (one.span, one.sign)):
        reads[bisect_right(starts, one.span.start) - 1].found.append(one)
    for name in sorted(chosen_names(page, within, members, routines), key=lambda name: name.start):
        reads[bisect_right(starts, name.start) - 1].names.append(name)
    return reads
