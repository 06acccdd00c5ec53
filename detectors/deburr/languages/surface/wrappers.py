"""Sights private functions that only pass their arguments on."""

import re
from collections.abc import Iterable, Iterator

from deburr.languages.surface.page import Page
from deburr.languages.surface.routines import Routine, is_bound, parameter_names
from deburr.schema.patterns import regex
from deburr.syntax.nodes import span
from deburr.syntax.sightings import Sighting, Sign

_CALL = regex(r"(?:return )?(?:await )?((?:[\w$#]+(?:\.|::|->))*[\w$#]+)\(([^()]*)\)(?:\.await)?")
_RECEIVERS = ("self", "this", "cls", "$this", "Self")
# `NAMES.has(word)` behind a function gives the question a name, and `self.items.get` a receiver.
_NAMES_A_THING = regex(
    r"_*[A-Z][A-Z_\d]*\..*|.*\.(?:has|includes|test|match|search|contains|get|set|add|push|append"
    r"|Match\w*|Load|Store|format)|(?:.*::)?(?:new|from)|.*::[A-Z]\w*|[a-z]+[A-Z_]\w*\..*"
)
_LONGEST_BODY = 240


def wrappers(page: Page, routines: Iterable[Routine]) -> Iterator[Sighting]:
    for routine in routines:
        body = routine.body
        if body.end_byte - body.start_byte > _LONGEST_BODY:
            continue
        if re.search(page.table.private, routine.head) and (callee := _callee(page, routine)):
            name = page.text(routine.name)
            symbol = page.symbol(routine.node)
            yield Sighting(Sign.WRAPPER, span(routine.name), symbol, callee, names=(name,))


def _callee(page: Page, routine: Routine) -> str:
    statements = page.statements(routine.body)
    call = _CALL.fullmatch(page.statement(statements[0])) if len(statements) == 1 else None
    names = parameter_names(page, routine.node) if call else None
    if not call or not names or _arguments(call[2]) != names:
        return ""
    path = re.split(r"\.|::|->", call[1])
    if path[0] in names or len(path) > 2 + (path[0] not in _RECEIVERS):
        return ""
    # A type guard or a cast is the point of some, and a comment gives the point of others.
    if re.search(r"\): (?:asserts |\w+ is )", routine.head) or page.comments(*span(routine.node)):
        return ""
    overrides = is_bound(page, routine) and not re.match(r"private |#", routine.head)
    builds = (
        call[1].lstrip("_")[:1].isupper()
        and len(path) == 1
        and not page.text(routine.name)[:1].isupper()
    )
    return "" if overrides or builds or _NAMES_A_THING.fullmatch(call[1]) else call[1]


def _arguments(text: str) -> list[str]:
    """`*rest` and `key=key` pass a name on as it is."""
    plain = (re.sub(r"^(\w+) ?[=:] ?\1$", r"\1", part.strip()) for part in text.split(","))
    return [part.strip("*.") for part in plain if part]
