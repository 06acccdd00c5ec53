"""Sights functions that pretend: stubs, and data that is made up on the spot."""

import re
from collections.abc import Iterable, Iterator

from deburr.core.sightings import Sighting, Sign
from deburr.core.span import Span
from deburr.languages.common.nodes import span
from deburr.languages.surface.made_up import MADE_UP, has_hint, is_constant, made_up
from deburr.languages.surface.page import Page, words_of
from deburr.languages.surface.remarks import Remark
from deburr.languages.surface.routines import Routine, is_bound, parameter_names, steps

_UNFINISHED = re.compile(
    rf"{MADE_UP}|\b(?:todo|fixme)\b|\bnot (?:yet )?implemented|\bto be implemented|\bimplement me"
    r"|(?:\A\W*|[-.(] ?|this is (?:just )?a )(?:placeholder|stub)\b(?! (?:text|string|char|file))"
    r"|\bfor now\b"
)
_FOR_OTHERS = re.compile(
    r"(?i)subclass|overrid|compiler|linker|cfg\(|abstract|overload|Protocol|\btrait\b|\binterface\b"
)
_HONEST = frozenset(
    {"mock", "mocks", "mocked", "fake", "dummy", "stub", "demo", "sample", "samples", "example"}
    | {"seed", "simulate", "simulated", "simulation", "simulator", "random", "placeholder", "noop"}
    | {"test", "tests", "synthetic", "fixture", "preview", "skeleton", "null"}
)
_CHATTER = re.compile(
    r"(?:print|println!|(?:console|logger|logging|log|self\.logger|fmt)\.\w+)\(.*"
    r"|pass|\.\.\.|_ = \w+"
    r"|(?:await )?(?:(?:time|asyncio)\.)?[sS]leep\(.*|await new Promise\(.*setTimeout.*"
)
_GUARDS = re.compile(
    r"_?(?i:verify|validate|authenticate|authorize|is_?(?:valid|auth|admin)|has_?(?:perm|acc)"
    r"|check_?(?:pass|perm|acc|auth|token|sig|cred))"
)
# A quick sign that a body does something.
_WORKS = re.compile(rb"\n[ \t]++(?:return self|self\.\w+ =|if .*[:{]\r?\n)")
_SHORT_BODY = 600


def stubs(
    page: Page, within: Span, routines: Iterable[Routine], remarks: Iterable[Remark]
) -> Iterator[Sighting]:
    found = {
        routine.node: stub
        for routine in routines
        if routine.body.end_byte - routine.body.start_byte < _SHORT_BODY
        and not _WORKS.search(page.data, routine.body.start_byte, routine.body.end_byte)
        and (stub := _stub(page, routine))
    }
    for statement, detail in made_up(page, within, remarks):
        function, symbol = page.function_around(statement, named=True), page.symbol(statement)
        where = page.first_line(statement)
        found.setdefault(function or statement, Sighting(Sign.MADE_UP_DATA, where, symbol, detail))
    return (one for one in found.values() if _HONEST.isdisjoint(words_of(one.symbol)))


def _stub(page: Page, routine: Routine) -> Sighting | None:
    end = page.line_end(routine.node.end_byte - 1)
    text = page.between(routine.name.start_byte, end).lower()
    if not (has_hint(text) or ("true" in text and _GUARDS.match(text))):
        return None
    doing = [n for n in steps(page, routine.body) if not _CHATTER.fullmatch(page.statement(n))]
    if len(doing) > 1:
        return None
    action = page.statement(doing[0]) if doing else ""
    if _is_unwritten(page, routine, action, text):
        detail = "only says that it is not written"
    elif all(is_constant(page.text(step)) for step in doing) and (
        _says_unfinished(page, routine, end) or _waves_through(page, routine, action)
    ):
        detail = f"is a stub that {'always gives the same answer' if doing else 'does nothing'}"
    else:
        return None
    if _FOR_OTHERS.search(routine.owner.head + routine.head + text):
        return None
    return Sighting(Sign.STUB, span(routine.name), page.symbol(routine.node), detail)


def _is_unwritten(page: Page, routine: Routine, action: str, text: str) -> bool:
    if re.fullmatch(page.table.unwritten, action):
        # A method that refuses is how some languages spell an abstract one.
        return not _is_method(routine) or bool(re.search(r"todo|\byet\b", action.lower()))
    return action.startswith("raise NotImplementedError") and "todo" in text


def _is_method(routine: Routine) -> bool:
    return routine.owner.is_type or routine.head.startswith("func (")


def _says_unfinished(page: Page, routine: Routine, end: int) -> bool:
    notes = page.comments(routine.name.start_byte, end)
    notes += set(page.statements(routine.body)[:1]) - set(steps(page, routine.body))
    return any(_UNFINISHED.search(page.text(note).lower()) for note in notes)


def _waves_through(page: Page, routine: Routine, action: str) -> bool:
    """A check that is given something, and passes it unseen."""
    names = parameter_names(page, routine.node)
    passes = re.fullmatch(r"(?:return )?[tT]rue", action) and _GUARDS.match(page.text(routine.name))
    free = not (_is_method(routine) or is_bound(page, routine))
    return bool(passes and free and names and not names[0].startswith("_"))
