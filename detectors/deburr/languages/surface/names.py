"""Lists the names that a file's author chose. Their style is judged later, by the config."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from deburr.languages.surface.page import Page, is_string
from deburr.languages.surface.pieces import Member
from deburr.languages.surface.routines import Routine, is_bound
from deburr.schema.span import Span
from deburr.syntax.sightings import Name, NameKind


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
    for node, start, owner in members:
        name = page.table.name_of(node) if node.type in page.table.types else None
        end = (page.table.body_of(node) or node).start_byte
        if name and not re.search(page.table.imposed, page.between(start, max(end, name.end_byte))):
            yield Name(NameKind.TYPE, page.text(name), name.start_byte, owner.name)


def _declared(page: Page, within: Span, routines: Sequence[Routine]) -> Iterator[Name]:
    ends = [routine.body.end_byte for routine in routines]
    seen: set[tuple[int, bytes]] = set()
    for kind, pattern in page.table.declarations:
        for match in page.matches([pattern], within):
            start, name = match.start(1), match[1]
            index = bisect_right(ends, start)
            is_local = index < len(ends) and routines[index].body.start_byte <= start
            if (index, name) in seen if is_local else page.table.locals_only:
                continue
            token = page.token(start)
            if (
                token.byte_range == match.span(1)
                and not is_string(token)
                and page.table.chosen(token)
            ):
                seen.update([(index, name)] * is_local)
                yield Name(kind, name.decode(errors="replace"), start)
