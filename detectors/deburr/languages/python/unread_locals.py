"""A function's variables and inner functions that nothing reads."""

import re
from collections.abc import Iterator

from deburr.core.facts import Kind, UnreadLocal
from deburr.languages.common.nodes import field, place
from deburr.languages.python.conventions import holds_resource
from deburr.languages.python.nodes import dotted, parts, text
from deburr.languages.python.scopes import Candidate, PythonScope

KEEPS_ALIVE = "it may keep its object alive"

_MEANT_UNUSED = re.compile(r"_.*|unused.*|dummy|ignored?")
_READS_FRAME = re.compile(
    r"f_locals|_getframe|currentframe|\b(?:breakpoint|set_trace|embed|interact|show_locals)\b"
)
_NAMES_IN_STRINGS = re.compile(r"\.(?:query|eval|evaluate|sql|execute|from_formula|ols|glm)\(")
_WATCHES_LIFETIME = re.compile(r"\bgc\b|weakref|Weak[A-Z]|getrefcount|tracemalloc")


def unread_locals(scope: PythonScope) -> Iterator[UnreadLocal]:
    if scope.node is None or scope.reads_all:
        return
    for name, candidates in scope.candidates.items():
        kind = candidates[0].kind
        if name in scope.used or name in scope.globals:
            continue
        if any(candidate.kind is not kind for candidate in candidates):
            continue
        if kind is Kind.VARIABLE and _MEANT_UNUSED.fullmatch(name):
            continue
        code = text(scope.node)
        if _READS_FRAME.search(code) or _named_in_query(name, code, len(candidates)):
            continue
        places = tuple(place(found.whole, found.name) for found in candidates)
        callees = tuple(filter(None, map(_callee, candidates)))
        yield UnreadLocal(name, scope.symbol, kind, places, callees, _doubt(name, code, callees))


def _doubt(name: str, code: str, callees: tuple[str, ...]) -> str:
    is_resource = any(holds_resource(name, callee) for callee in callees)
    return KEEPS_ALIVE if is_resource or _WATCHES_LIFETIME.search(code) else ""


def _named_in_query(name: str, code: str, bindings: int) -> bool:
    """pandas, DuckDB and numexpr read the caller's variables by their names in a string."""
    mentions = len(re.findall(rf"\b{re.escape(name)}\b", code))
    return mentions > bindings and bool(_NAMES_IN_STRINGS.search(code))


def _callee(candidate: Candidate) -> str:
    value = parts(candidate.whole)[0] if candidate.whole.type == "await" else candidate.whole
    function = field(value, "function")
    return dotted(function) or text(field(function, "attribute")) if function else ""
