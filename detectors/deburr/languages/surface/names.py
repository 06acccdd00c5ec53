"""Lists the names that a file's author chose. Their style is judged later, by the config."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from deburr.core.sightings import Name, NameKind
from deburr.core.span import Span
from deburr.languages.surface.page import Page, is_string, text_pattern
from deburr.languages.surface.pieces import Member
from deburr.languages.surface.routines import Routine, is_bound


def chosen_names(
    page: Page, within: Span, members: Iterable[Member], routines: Sequence[Routine]
) -> Iterator[Name]:
    found = (
        *_functions(page, routines),
        *_types(page, members),
        *_declared(page, within, routines),
    )
    imposed = re.compile(page.table.imposed_names)
    return (name for name in found if name.text.isidentifier() and not imposed.fullmatch(name.text))


def _functions(page: Page, routines: Iterable[Routine]) -> Iterator[Name]:
    for routine in routines:
        if not is_bound(page, routine):
            owner = routine.owner
            kind = NameKind.METHOD if owner.is_type else NameKind.FUNCTION
            yield Name(kind, page.text(routine.name), routine.name.start_byte, owner.name)


def _types(page: Page, members: Iterable[Member]) -> Iterator[Name]:
    table = page.table
    for member in members:
        if member.node.type in table.types and (name := table.name_of(member.node)):
            end = max((table.body_of(member.node) or member.node).start_byte, name.end_byte)
            if not text_pattern(table.imposed).search(page.between(member.start, end)):
                yield Name(NameKind.TYPE, page.text(name), name.start_byte, member.owner.name)


def _declared(page: Page, within: Span, routines: Sequence[Routine]) -> Iterator[Name]:
    members = {routine.name.start_byte for routine in routines}
    seen: set[tuple[int, bytes]] = set()
    for kind, match, routine in _declarations(page, within, routines):
        start, name = match.start(1), match[1]
        if start in members or (routine, name) in seen:
            continue
        token = page.token(start)
        if token.byte_range == match.span(1) and not is_string(token) and page.table.chosen(token):
            seen.update([] if routine is None else [(routine, name)])
            yield Name(kind, name.decode(errors="replace"), start)


def _declarations(
    page: Page, within: Span, routines: Sequence[Routine]
) -> Iterator[tuple[NameKind, re.Match[bytes], int | None]]:
    """Each with the index of the routine that it is in."""
    ends = [routine.body.end_byte for routine in routines]
    # A pattern may start with the line end before a piece.
    searched = Span(max(within.start - 1, 0), within.end)
    for kind, pattern in page.table.declarations:
        for match in page.matches([pattern], searched):
            start = match.start(1)
            index = bisect_right(ends, start)
            if index < len(ends) and routines[index].body.start_byte <= start:
                yield kind, match, index
            elif start >= within.start and not (page.table.locals_only and page.before(start)):
                yield kind, match, None
