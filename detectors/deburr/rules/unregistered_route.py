"""`unregistered-route`: a route that the server never learns of."""

import re
from collections.abc import Iterator
from posixpath import basename, splitext
from typing import NamedTuple

from deburr.core.facts import (
    FOR_EFFECT,
    Definition,
    DynamicUse,
    FunctionMetrics,
    Import,
    Kind,
    Uses,
)
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.version_names import version_in
from deburr.core.wording import counted
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.links import Links, Target
from deburr.graph.merged_graph import FileEntry
from deburr.graph.module import Module
from deburr.graph.nodes import name_node, split
from deburr.languages.common.nodes import is_string_part
from deburr.languages.common.parsed_file import byte_pattern
from deburr.languages.common.parsing import parse
from deburr.languages.registry import language_of
from deburr.rules.detector import Detector, Example, FileData
from deburr.rules.syntax_findings import occurrences

_VERBS = "get|post|put|patch|delete|route|api_route|websocket|all"
_ROUTE = re.compile(rf"@[\w.]+\.(?:{_VERBS})\(")
# Members that fill a router. Any other use may hand it to a server.
_FILLS = re.compile(rf"{_VERBS}|use|param|include_router|add_\w+|\w+_request|\w*handler|on_event")
_FILL_CALL = re.compile(rf"\s*\.(?:{_FILLS.pattern})\(".encode())


class Router(NamedTuple):
    name: str
    # Some entry point loads its file.
    is_loaded: bool
    # Its own file uses it as a value, which may be only to export it.
    is_handed_on: bool


class UnusedRouters(Analysis[Router]):
    def analyze(self) -> None:
        self._routers = self.for_each_checked(self._routers_in)
        self._taken = self.graph.steps.union("taken", self.graph.for_each_module(self._taken_by))
        self.report(self.for_each_checked(self._unused_in))

    def _routers_in(self, module: Module, links: Links) -> list[str]:
        factories = module.system.router_factories
        if factories.keys().isdisjoint(found.module for found in module.outline.imports):
            return []
        if module.zone is not Zone.PRODUCTION or module.path in self.graph.published:
            return []
        names, routers = self.run.name_resolver(), []
        for found in module.outline.definitions:
            # One that is also imported only stands in if that import fails.
            if found.kind is Kind.VARIABLE and found.symbol not in module.imports:
                made_by = {
                    maker.rpartition(".")[2]
                    for path in found.uses.paths
                    for maker in names.path(module, path).outside
                }
                route = re.compile(rf"{re.escape(found.symbol)}\.(?:{_VERBS})")
                is_router = not made_by.isdisjoint(factories.values())
                if is_router and any(map(route.fullmatch, module.paths_read)):
                    routers.append(found.symbol)
        return routers

    def _unused_in(self, module: Module, links: Links) -> list[Router]:
        return [
            Router(name, module.path in self.liveness.alive, _is_handed_on(module, name))
            for name in self._routers.get(module.path, ())
            if not self._may_be_included(module, name)
        ]

    def _may_be_included(self, home: Module, name: str) -> bool:
        as_name = Definition(name, Kind.VARIABLE, Uses(), private=False)
        node = name_node(home.path, name)
        if home.role.loaded or self.liveness.has_possible_use(home, as_name):
            return True
        is_taken = self._taken.has_any([node, home.path])
        return is_taken or node in self.liveness.roots

    def _taken_by(self, module: Module, links: Links) -> set[str]:
        """The other files' routers, and their whole files, that it may hand to a server."""
        if module.zone is Zone.TEST or not self._routers:
            return set()
        taken = {
            node
            for found, target in links.imports(module)
            if target.loads and found.purpose != FOR_EFFECT
            for node in self._taken_through(module, found, target)
        }
        return {node for node in taken if split(node)[0] != module.path}

    def _taken_through(self, module: Module, found: Import, target: Target) -> Iterator[str]:
        if routers := [node for node in target.values if split(node)[0] in self._routers]:
            is_offered = found.public and (module.role.loaded or module.role.main)
            if is_offered or module.is_opaque or _is_handed_on(module, found.key):
                yield from routers
        elif found.key not in module.roots_read or not target.is_module:
            yield from target.loads if found.purpose or module.stars else ()
        if target.is_module:
            yield from self._taken_through_module(module, found, target)

    def _taken_through_module(self, module: Module, found: Import, target: Target) -> Iterator[str]:
        """A CommonJS module may itself be the router, to be exported again or called."""
        if any(one.path == found.key for one in module.outline.imports):
            yield from target.loads
        names = self.run.name_resolver()
        for path in module.paths_read if found.key in module.roots_read else ():
            if path.partition(".")[0] == found.key:
                referents = names.path(module, path)
                yield from [*referents.values, *names.loads(referents.modules)] or target.loads


def _is_handed_on(module: Module, name: str) -> bool:
    steps = (path.split(".") for path in module.paths_read if path.partition(".")[0] == name)
    return any(len(one) == 1 or not _FILLS.fullmatch(one[1]) for one in steps)


class ServedModules(Analysis[bool]):
    """Reports the files that a server imports, which runs them to their end."""

    def analyze(self) -> None:
        served = self.graph.steps.union("served", self.graph.for_each_file(self._served_by))
        self.report(self.graph.steps.for_each("is served", served, lambda path: [True]))

    def _served_by(self, launcher: str, entry: FileEntry, links: Links) -> set[str]:
        programs = () if entry.language else entry.outline.hinted(DynamicUse.LAUNCHED)
        return {
            path
            for program in programs
            if language_of(program) is None
            for path, _ in self.run.resolver.named_by(program, launcher)
        }


def detect_unregistered_route(data: FileData, config: Settings) -> list[RawFinding]:
    routers = [
        _router_finding(data, router)
        for router in UnusedRouters.results(data.analysis)
        if not router.is_handed_on or _is_only_exported(data, router.name)
    ]
    return [*routers, *_late_routes(data)]


def _is_only_exported(data: FileData, name: str) -> bool:
    """Apart from its declaration and its routes, only `module.exports = router` names it."""
    text = data.source.data
    other_uses = [
        use
        for use in occurrences(data, name)
        if not _FILL_CALL.match(text, use.end()) and not text.endswith(b"const ", 0, use.start())
    ]
    return len(other_uses) == 1 and text.endswith(b"module.exports = ", 0, other_uses[0].start())


def _router_finding(data: FileData, router: Router) -> RawFinding:
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    is_left_over = not router.is_loaded and version_in(splitext(basename(data.path))[0])
    return {
        "span": next(at.name for found, at in places if found.symbol == router.name),
        "symbol": router.name,
        "message": f"no application includes `{router.name}`, so its routes are never served",
        "confidence": 0.5 if is_left_over else 0.85,
        "severity": 0.7 if router.is_loaded else 0.5,
        "fix": Fix.MANUAL,
    }


def _late_routes(data: FileData) -> Iterator[RawFinding]:
    routes = [one for one in data.facts.functions if _ROUTE.search(one.signature)]
    start = _where_serving_starts(data) if routes else None
    late = [one for one in routes if start is not None and one.place.whole.start > start]
    if start is not None and late:
        first = min(late, key=lambda one: one.place.whole)
        line = data.source.line_of(start) + 1
        others = f" and {counted(len(late) - 1, 'more route')}" if len(late) > 1 else ""
        routes_named = f"`{first.symbol}`{others}"
        yield {
            "span": first.place.name,
            "symbol": first.symbol,
            "message": f"line {line} starts the server before {routes_named} can be registered",
            "confidence": 0.6 if ServedModules.results(data.analysis) else 0.95,
            "severity": 0.9,
            "count": len(late),
            "fix": Fix.MANUAL,
        }


def _where_serving_starts(data: FileData) -> int | None:
    """The first top-level call that serves until it is stopped, itself or through a function."""
    language, text = language_of(data.path), data.source.parsable
    if language is None:
        return None
    starts = [found.end() for found in byte_pattern(language.idioms.serves).finditer(text)]
    for function in filter(None, [_function_around(data, start) for start in starts]):
        call = rb"(?m)^[ \t]*%b\(\)" % re.escape(function.symbol.encode())
        starts += (found.end() for found in re.finditer(call, text))
    outside = [start for start in starts if not _function_around(data, start)]
    file = parse(language, data.source) if outside else None
    calls = (start for start in outside if file and not is_string_part(file.token(start - 1)))
    return min(calls, default=None)


def _function_around(data: FileData, offset: int) -> FunctionMetrics | None:
    around = (f for f in data.facts.functions if f.place.whole.start < offset <= f.place.whole.end)
    return next(around, None)


_APP = "from flask import Flask\n\napp = Flask(__name__)\n"
_START = '\nif __name__ == "__main__":\n    app.run()\n'
_TIDES = '\n\n@app.route("/tides")\ndef tides():\n    return "high"\n'

UNREGISTERED_ROUTE = Detector(
    name="unregistered-route",
    tier=3,
    category="bug",
    finds="a route below the call that starts the server, and a router that nothing includes",
    why="The code looks finished, and every request to it gets a 404.",
    how="Move the route above that call, or include the router in the application.",
    spares="A file that a server imports, as with `gunicorn web:app`; a router that a string, a "
    "computed import or a library's users may include.",
    fixed_by="a person",
    example=Example(f"{_APP}{_START}{_TIDES}", f"{_APP}{_TIDES}\n{_START}"),
    detect=detect_unregistered_route,
    analyses=(UnusedRouters, ServedModules),
    needs_graph=True,
    breaks_start=True,
)
