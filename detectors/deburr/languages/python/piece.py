"""One statement of a module or top-level class, reduced to data that holds wherever it moves.

A keystroke changes one piece. The others are found again by their text.
"""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from deburr.languages.python.conventions import holds_resource
from deburr.languages.python.nodes import dotted, field, place, span, text
from deburr.languages.python.notes import Notes
from deburr.languages.python.scopes import Candidate, Scope, ScopeKind, Tally
from deburr.languages.python.statements import StatementWalk
from deburr.schema.span import Span
from deburr.syntax.facts import (
    Function,
    Hint,
    Import,
    Kind,
    Trait,
    Unreachable,
    UnreadLocal,
    Uses,
)

_MEANT_UNUSED = re.compile(r"_.*|unused.*|dummy|ignored?")
_READS_FRAME = re.compile(
    r"f_locals|_getframe|currentframe|\b(?:breakpoint|set_trace|embed|interact|show_locals)\b"
)
_NAMES_IN_STRINGS = re.compile(r"\.(?:query|eval|evaluate|sql|execute|from_formula|ols|glm)\(")
_WATCHES_LIFETIME = re.compile(r"\bgc\b|weakref|Weak[A-Z]|getrefcount|tracemalloc")


class Piece(Struct, frozen=True, gc=False):
    """Spans count from the statement's first byte."""

    uses: Uses
    # The names that it binds and reads directly in the module or class.
    binds: frozenset[str]
    outer_reads: frozenset[str]
    # The names that its functions bind in the module.
    globals: frozenset[str]
    eager_calls: frozenset[str]
    hints: frozenset[tuple[Hint, str]]
    # Each with the span of its name and of its statement.
    imports: tuple[tuple[Import, Span, Span], ...]
    functions: tuple[Function, ...]
    unread_locals: tuple[UnreadLocal, ...]
    unreachable: tuple[Unreachable, ...]

    def without_strings(self) -> "Piece":
        return replace(self, hints=frozenset(h for h in self.hints if h[0] is not Hint.STRING))


def analyse(node: Node, owner: str, outer_block: Callable[[Node], None]) -> Piece:
    """`owner` is the top-level class that the statement stands in, if any."""
    notes = Notes(node.start_byte)
    outer = notes.open(ScopeKind.OUTER, None, owner, Tally())
    StatementWalk(notes, in_class=bool(owner), outer_block=outer_block).statement(outer, node)
    uses = _resolve(notes)
    _resolve_hints(notes, owner, uses)
    imports = tuple(_imports(notes))
    return Piece(
        uses,
        frozenset(outer.bound),
        frozenset(path.partition(".")[0] for path in outer.reads),
        frozenset(name for scope in notes.scopes for name in scope.globals & scope.bound),
        frozenset(notes.eager_calls),
        frozenset(notes.hints),
        imports,
        tuple(notes.functions),
        tuple(found for scope in notes.scopes for found in _unread_locals(scope, notes.origin)),
        tuple(notes.unreachable),
    )


def _resolve(notes: Notes) -> Uses:
    paths: set[str] = set()
    own_members: set[str] = set()
    for scope in notes.scopes:
        for path in scope.reads:
            root, _, rest = path.partition(".")
            holder = scope.holder(root)
            if holder is None:
                paths.add(path)
                continue
            holder.used.add(root)
            if holder.imports:
                paths.update(_through_imports(holder, path))
            if rest:
                members = rest.split(".")
                if root == holder.receiver:
                    own_members.add(members.pop(0))
                notes.members.update(members)
    imports = {found.key for scope in notes.scopes for found, _ in scope.imports}
    return Uses(*(tuple(sorted(part)) for part in (paths, notes.members, own_members, imports)))


def _through_imports(holder: Scope, path: str) -> list[str]:
    root = path.partition(".")[0]
    return [found.key + path[len(root) :] for found, _ in holder.imports if found.name == root]


def _file_paths(scope: Scope, path: str) -> list[str]:
    """The path as the graph knows it: nothing for a plain local."""
    holder = scope.holder(path.partition(".")[0])
    return [path] if path and holder is None else _through_imports(holder or scope, path)


def _resolve_hints(notes: Notes, owner: str, uses: Uses) -> None:
    for scope, callee, handed in notes.handed:
        receiver = next(iter(_file_paths(scope, callee)), "?")
        notes.hints.update((Hint.HANDED, f"{receiver} {to}") for to in _file_paths(scope, handed))
    for scope, path, trait in notes.inspected:
        holder = scope.holder(path)
        paths = [owner] if holder and holder.receiver == path else _file_paths(scope, path)
        notes.hints.update((Hint.INSPECTED, found) for found in paths)
        if trait and not paths:
            notes.note_trait(trait)
    for path in uses.paths:
        if ".__dict__" in path:
            notes.hints.add((Hint.INSPECTED, path.partition(".__dict__")[0]))
        elif path.startswith(("sys.path.", "site.addsitedir")) or path == "sys.path":
            notes.note_trait(Trait.EDITS_IMPORT_PATH)
    names = (*uses.members, *uses.own_members, *uses.paths)
    if any(name.endswith("__subclasses__") for name in names):
        notes.note_trait(Trait.LISTS_SUBCLASSES)


def _imports(notes: Notes) -> Iterator[tuple[Import, Span, Span]]:
    for scope in notes.scopes:
        # In a class, or under `global`, the name outlives the code that imports it.
        outlives = scope.kind is not ScopeKind.FUNCTION or scope.reads_all
        for found, node in scope.imports:
            read = outlives or found.name in scope.used or found.name in scope.globals
            name, statement = (span(n).shifted(-notes.origin) for n in (node, node.parent or node))
            yield replace(found, read=read), name, statement
            if found.name in scope.globals or scope.kind is not ScopeKind.FUNCTION:
                notes.hints.add((Hint.INSPECTED, found.key))


def _unread_locals(scope: Scope, origin: int) -> Iterator[UnreadLocal]:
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
        places = tuple(place(found.whole, found.name, origin) for found in candidates)
        doubt = "it may keep its object alive" if _keeps_alive(candidates, code) else ""
        yield UnreadLocal(name, scope.symbol, kind, places, doubt)


def _named_in_query(name: str, code: str, bindings: int) -> bool:
    """pandas, DuckDB and numexpr read the caller's variables by their names in a string."""
    mentions = len(re.findall(rf"\b{re.escape(name)}\b", code))
    return mentions > bindings and bool(_NAMES_IN_STRINGS.search(code))


def _keeps_alive(candidates: list[Candidate], code: str) -> bool:
    return bool(_WATCHES_LIFETIME.search(code)) or any(
        holds_resource(dotted(function) or text(field(function, "attribute")))
        for candidate in candidates
        if (function := field(candidate.whole, "function"))
    )
