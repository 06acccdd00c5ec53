"""Routes of one file that an earlier route takes every request from."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deburr.core.facts import FileFacts, Place, Redefinition

# FastAPI and Express try routes in order. Flask, with its `<name>`, tries fixed paths first.
_PARAMETER = re.compile(r"\{\w+\}|:\w+")
_ANY = "{}"


class Route(NamedTuple):
    router: str
    verb: str
    path: str
    place: Place


def shadowed_routes(routes: Iterable[Route], facts: FileFacts) -> Iterator[Redefinition]:
    earlier: dict[tuple[str, str, int], list[tuple[list[str], Route]]] = {}
    for route in sorted(routes, key=lambda route: route.place.whole):
        steps = [_ANY if _PARAMETER.fullmatch(step) else step for step in route.path.split("/")]
        alike = earlier.setdefault((route.router, route.verb, len(steps)), [])
        winner = next((other for pattern, other in alike if _covers(pattern, steps)), None)
        alike.append((steps, route))
        if winner and winner.place != route.place and not _is_rebound(route.router, facts):
            yield Redefinition(
                f"{route.verb} {route.path}", winner.place, route.place, is_route=True
            )


def _is_rebound(name: str, facts: FileFacts) -> bool:
    return sum(definition.symbol == name for definition in facts.outline.definitions) > 1


def _covers(pattern: list[str], steps: list[str]) -> bool:
    return all(a == b or (a == _ANY and bool(b)) for a, b in zip(pattern, steps, strict=True))
