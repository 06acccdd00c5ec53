"""Functions, classes and routes that a Python file defines twice."""

import re
from collections.abc import Iterator

from deburr.core.facts import Definition, FileFacts, Kind, Place, Redefinition
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.routes import Route, shadowed_routes
from deburr.languages.spec import Language

_DECORATOR = re.compile(rb"^[ \t]*@[ \t]*([\w.]+)", re.MULTILINE)
# Any other decorator may keep the function somewhere, whatever becomes of its name.
_ONLY_WRAPS = re.compile(
    rb"staticmethod|classmethod|(\w+\.)?(\w*property|\w*cache|dataclass|\w*contextmanager|fixture)"
    rb"|(pytest\.)?mark\.\w+|([\w.]+\.)?patch(\.\w+)?(?<!app\.patch)(?<!router\.patch)"
    rb"|\w+_required|requires?_\w+|\w+_passes_test|csrf_\w+|never_cache|cache_\w+|api_view|wraps"
    rb"|\w+_classes|method_decorator|(transaction\.)?atomic|retry|ratelimit|limiter\.limit"
)
_MAKES_WRAPPER = re.compile(rb"\bwraps\(|\n\s+(?:async )?def \w+\((?:request, )?\*args")
_EXCUSED = re.compile(rb"noqa(?!:)|F811|function-redefined|no-redef|E0102")
_ROUTE = re.compile(r'@([\w.]+)\.(get|post|put|delete|patch|route|websocket)\("(/[^"]*|)"([^@]*)')
_METHODS = re.compile(r"methods=[\[(]([^\])]*)")
_ROUTE_OPTIONS = re.compile(r"(?:host|subdomain|version|defaults)=")


def redefinitions(language: Language, source: Source, facts: FileFacts) -> Iterator[Redefinition]:
    definitions = facts.outline.definitions
    if len({found.symbol for found in definitions}) < len(definitions):
        yield from _redefined(source, facts)
    routes = [
        Route(receiver, verb, path, function.place)
        for function in facts.functions
        if function.signature.startswith("@")
        for receiver, decorator, path, rest in _ROUTE.findall(function.signature)
        if not _ROUTE_OPTIONS.search(rest) and _is_unconditional(source, function.place, "")
        for verb in _verbs(decorator, rest)
    ]
    yield from shadowed_routes(routes, facts)


def _verbs(decorator: str, options: str) -> list[str]:
    if decorator != "route":
        return [decorator.upper()]
    listed = _METHODS.search(options)
    if listed:
        return re.findall(r'"(\w+)"', listed[1].upper())
    return [] if "methods" in options else ["GET"]


def _redefined(source: Source, facts: FileFacts) -> Iterator[Redefinition]:
    latest: dict[str, Place] = {}
    for found, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        if found.kind is Kind.CLASS and found.symbol in latest:
            # The methods of another class of this name are not this one's.
            latest = {s: at for s, at in latest.items() if not s.startswith(f"{found.symbol}.")}
        earlier = latest.get(found.symbol)
        if found.kind is Kind.VARIABLE or found.name == "_":
            continue
        latest[found.symbol] = place
        if earlier and _replaces(source, facts, place, earlier, found):
            yield Redefinition(found.symbol, place, earlier)


def _only_wraps(source: Source, facts: FileFacts, decorator: bytes) -> bool:
    """A known one, one from a module of decorators, or one of this file that makes a wrapper."""
    name = decorator.decode()
    if _ONLY_WRAPS.fullmatch(decorator):
        return True
    if any(one.name == name and one.module.endswith("decorators") for one in facts.outline.imports):
        return True
    own = (one.place.whole for one in facts.functions if one.symbol == name)
    return any(_MAKES_WRAPPER.search(source.data, *whole) for whole in own)


def _replaces(
    source: Source, facts: FileFacts, later: Place, earlier: Place, found: Definition
) -> bool:
    data, name, owner = source.parsable, found.name, found.owner
    headers = [data[place.whole.start : place.name.start] for place in (earlier, later)]
    if not all(_only_wraps(source, facts, one) for one in _DECORATOR.findall(b"\n".join(headers))):
        return False
    if _EXCUSED.search(source.line(source.line_of(later.name.start))):
        return False
    header_end = later.name.end + len(source.line(source.line_of(later.name.start)))
    between = [Span(earlier.whole.end, later.name.start), Span(later.name.end, header_end)]
    if any(_is_read_on_load(data[start:end], name) for start, end in between):
        return False
    return all(_is_unconditional(source, place, owner) for place in (earlier, later))


def _is_read_on_load(code: bytes, name: str) -> bool:
    """The bodies of the functions in between run later, when the name means the second."""
    outside = re.sub(
        rb"(?m)^([ \t]*)(?:async )?def .*\n(?:\1[ \t].*\n|[ \t]*\r?\n|\1\).*\n)*", b"", code
    )
    word = re.compile(rb"(?<![\w.])%b\b" % re.escape(name.encode()))
    return bool(word.search(re.sub(rb"#.*", b"", outside)))


def _is_unconditional(source: Source, place: Place, owner: str) -> bool:
    number = source.line_of(place.whole.start)
    depth = place.whole.start - source.line_start(number)
    if not owner:
        return depth == 0
    for line in map(source.line, range(number - 1, -1, -1)):
        code = line.lstrip()
        if len(line) - len(code) < depth and re.match(
            rb"(?:class|if|el|try|except|with|for)", code
        ):
            return code.startswith(b"class")
    return False
