"""Lists the names that a file's author chose. Their style is judged later, by the config."""

import re
from collections.abc import Iterable, Iterator

from deburr.languages.surface.page import Page, is_comment, is_string
from deburr.languages.surface.pieces import Member
from deburr.languages.surface.routines import Routine, is_bound
from deburr.schema.span import Span
from deburr.syntax.sightings import Name, NameKind


def chosen_names(
    page: Page, within: Span, members: Iterable[Member], routines: Iterable[Routine]
) -> Iterator[Name]:
    found = (*_functions(page, routines), *_types(page, members), *_declared(page, within))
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
        if name and not re.search(page.table.imposed, page.between(start, name.start_byte)):
            yield Name(NameKind.TYPE, page.text(name), name.start_byte, owner.name)


def _declared(page: Page, within: Span) -> Iterator[Name]:
    for kind, pattern in page.table.declarations:
        for match in page.matches([pattern], within):
            token = page.token(match.start(1))
            whole = token.byte_range == match.span(1) and not (
                is_string(token) or is_comment(token)
            )
            if whole and page.table.chosen(token):
                yield Name(kind, match[1].decode(errors="replace"), match.start(1))
