"""Functions, methods and routes that a JavaScript or TypeScript file defines twice."""

import re
from collections.abc import Iterator

from deburr.core.facts import FileFacts, Kind, Place, Redefinition
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.routes import Route, shadowed_routes
from deburr.languages.spec import Language

_ROUTE = re.compile(
    rb"""\n(\w*(?:[aA]pp|[rR]outer))\.(get|post|put|delete|patch)\(\s*["'`](/[^"'`$\n]*)["'`]\s*,"""
)
_STATEMENT_END = re.compile(rb"\n(?=[^\s})\]])|\Z")
# A handler of its own that takes no `next`, or uses it only for errors.
_ANSWERS = re.compile(rb"\bres(?:ponse)?\s*\.\s*(?:json|send\w*|status|end|render|redirect)\(")
_PASSES_ON = re.compile(rb"""\bnext\(\s*(?:\)|["'])""")
_HANDED_OVER = re.compile(rb"[^\n]*,\s*[\w.]+\s*\);?\s*(?://.*)?")
_MODIFIER = re.compile(rb"\b(?:static|get|set)\s")


def redefinitions(language: Language, source: Source, facts: FileFacts) -> Iterator[Redefinition]:
    yield from _redefined(source, facts)
    if b"express" in source.data:
        yield from shadowed_routes(_routes(source), facts)


def _routes(source: Source) -> Iterator[Route]:
    data = source.parsable
    for match in _ROUTE.finditer(data):
        end = next(_STATEMENT_END.finditer(data, match.end())).start()
        code = data[match.start() + 1 : end].rstrip()
        answers = _ANSWERS.search(code) or _HANDED_OVER.fullmatch(code)
        in_comment = data.rfind(b"/*\n", 0, end) > data.rfind(b"*/", 0, end)
        if answers and not _PASSES_ON.search(code) and not in_comment:
            whole = Span(match.start() + 1, match.start() + 1 + len(code))
            place = Place(whole, Span(*match.span(3)), code.count(b"\n") + 1)
            yield Route(match[1].decode(), match[2].decode().upper(), match[3].decode(), place)


def _redefined(source: Source, facts: FileFacts) -> Iterator[Redefinition]:
    data = source.data
    latest: dict[tuple[str, ...], Place] = {}
    for found, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        if found.kind not in (Kind.FUNCTION, Kind.METHOD):
            continue
        header = data[place.whole.start : place.name.start]
        # An overload has no body, and `name.property = ...` has no header.
        declares = found.kind is Kind.METHOD or b"function" in header
        if declares and _has_body(place, facts):
            key = (found.symbol, *(word.decode() for word in _MODIFIER.findall(header)))
            if key in latest:
                yield Redefinition(found.symbol, place, latest[key])
            latest[key] = place


def _has_body(place: Place, facts: FileFacts) -> bool:
    return any(function.place.name == place.name for function in facts.functions)
