"""Sights private functions that only pass their arguments on."""

import re
from collections.abc import Iterable, Iterator

from deburr.core.sightings import Sighting, Sign
from deburr.languages.common.nodes import span
from deburr.languages.surface.page import Page, text_pattern
from deburr.languages.surface.routines import Routine, is_bound, parameter_names, steps

_CALL = re.compile(
    r"(?:return )?(?:await )?((?:[\w$#]+(?:\.|::|->))*[\w$#]+)\(([^()]*)\)(?:\.await)?"
)
_BY_A_NAME = re.compile(r"\A(?:const |let )?(\w+) :?= (.*); (?:return )?\1\Z")
_RECEIVERS = ("self", "this", "cls", "$this", "Self")
# `NAMES.has(word)` behind a function gives the question a name, and `self.items.get` a receiver.
_NAMES_A_THING = re.compile(
    r"_*[A-Z][A-Z_\d]*\..*|.*\.(?:has|includes|test|match|search|contains|get|set|add|push|append"
    r"|Match\w*|Load|Store|format)|(?:.*::)?(?:new|from)|.*::[A-Z]\w*|[a-z]+[A-Z_]\w*\..*"
)
_REASON = re.compile(
    r"(?i)test|patch|mock|hook|overrid|subclass|compat|pickl|inlin|\bso that|because|\n\s*\n"
)
_LONGEST_BODY = 240


def wrappers(page: Page, routines: Iterable[Routine]) -> Iterator[Sighting]:
    private = text_pattern(page.table.private)
    for routine in routines:
        body = routine.body
        if body.end_byte - body.start_byte > _LONGEST_BODY:
            continue
        if private.search(routine.head) and (callee := _callee(page, routine)):
            name = page.text(routine.name)
            symbol = page.symbol(routine.node)
            yield Sighting(Sign.WRAPPER, span(routine.name), symbol, callee, names=(name,))


def _callee(page: Page, routine: Routine) -> str:
    statements = steps(page, routine.body)
    code = "; ".join(map(page.statement, statements)) if len(statements) <= 2 else ""
    call = _CALL.fullmatch(_BY_A_NAME.sub(r"\2", code))
    names = parameter_names(page, routine.node) if call else None
    if not call or not names or _arguments(call[2]) != names or _has_a_point(page, routine):
        return ""
    first, *rest = re.split(r"\.|::|->", call[1])
    if first in _RECEIVERS or routine.head.startswith(f"func ({first} "):
        return call[1] if len(rest) == 1 else ""
    return "" if first in names or len(rest) > 2 or _NAMES_A_THING.fullmatch(call[1]) else call[1]


def _has_a_point(page: Page, routine: Routine) -> bool:
    """It is an override or a type guard, or its author says more than what it does."""
    overrides = is_bound(page, routine) and not re.match(r"private |#", routine.head)
    if overrides or re.search(r"\): (?:asserts |\w+ is )", routine.head):
        return True
    start = page.comments_start(routine.node.start_byte)
    first = steps(page, routine.body)[0]
    said = page.between(start, routine.node.start_byte) + page.between(
        routine.body.start_byte, first.start_byte
    )
    return bool(_REASON.search(said) or page.comments(*span(routine.node)))


def _arguments(text: str) -> list[str]:
    """`*rest` and `key=key` pass a name on as it is."""
    plain = (re.sub(r"^(\w+) ?[=:] ?\1$", r"\1", part.strip()) for part in text.split(","))
    return [part.strip("*.") for part in plain if part]
