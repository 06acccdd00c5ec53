"""One statement of a module or top-level class, reduced to data that holds wherever it moves.

A keystroke changes one piece. The others are found again by their text.
"""

import re
from collections.abc import Callable, Iterator, Sequence, Set

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import (
    DynamicUse,
    FileFlag,
    FunctionMetrics,
    Import,
    Unreachable,
    UnreadLocal,
    Uses,
)
from deburr.core.span import Span
from deburr.languages.common.nodes import span
from deburr.languages.python.conventions import UNPICKLERS
from deburr.languages.python.heads import Head
from deburr.languages.python.nodes import Code
from deburr.languages.python.notes import Notes
from deburr.languages.python.scopes import Scope, ScopeKind, Tally
from deburr.languages.python.statements import StatementWalk
from deburr.languages.python.strings import spells_script
from deburr.languages.python.unread import unread_locals

_MAY_BE_SPECIAL = re.compile(r"\.(?:__(?:dict|all|subcl)|path|addsitedir|load|open)")
_NO_NAMES: frozenset[str] = frozenset()


class Piece(Struct, frozen=True, gc=False):
    """Spans count from the statement's first byte."""

    uses: Uses
    # The names that it binds and reads directly in the module or class.
    binds: Set[str]
    outer_reads: Set[str]
    # The names that its functions bind in the module.
    globals: Set[str]
    eager_calls: Set[str]
    eager_writes: Set[str]
    # The module's variables that hold the path of a file that it loads.
    loaded_paths: Set[str]
    hints: Set[tuple[DynamicUse, str]]
    # Each with the span of its name and of its statement.
    imports: tuple[tuple[Import, Span, Span], ...]
    functions: Sequence[FunctionMetrics]
    unread_locals: Sequence[UnreadLocal]
    unreachable: Sequence[Unreachable]

    def without_strings(self) -> "Piece":
        return replace(
            self, hints=frozenset(h for h in self.hints if h[0] is not DynamicUse.STRING)
        )


def analyse(
    statement: Node | Head, code: Code, owner: str, outer_block: Callable[[Node], None]
) -> Piece:
    """`owner` is the top-level class that the statement stands in, if any."""
    notes = Notes(code, (statement.whole if isinstance(statement, Head) else statement).start_byte)
    outer = notes.open(ScopeKind.OUTER, None, owner, Tally())
    walk = StatementWalk(notes, outer_block)
    if isinstance(statement, Head):
        walk.definition(outer, statement)
    else:
        walk.statement(outer, statement)
    uses = _resolve(notes)
    _note_special_paths(notes)
    if notes.handed or notes.inspected:
        _resolve_hints(notes, owner)
    declared: set[str] = set()
    unread: list[UnreadLocal] = []
    for scope in notes.scopes:
        if scope.globals:
            declared |= scope.globals & scope.bound
        if scope.node and not scope.used.issuperset(scope.candidates):
            unread += unread_locals(scope, notes.origin)
    return Piece(
        uses,
        outer.bound,
        _roots(outer.reads),
        declared,
        notes.eager_calls,
        _roots(notes.eager_writes),
        set(_loaded_paths(notes)) if notes.loaded_paths else _NO_NAMES,
        notes.hints,
        tuple(_imports(notes)) if uses.imports else (),
        notes.functions,
        unread,
        notes.unreachable,
    )


def _roots(paths: Set[str]) -> Set[str]:
    return {path.partition(".")[0] for path in paths} if paths else _NO_NAMES


def _resolve(notes: Notes) -> Uses:
    paths: set[str] = set()
    own_members: set[str] = set()
    imports: set[str] = set()
    for scope in notes.scopes:
        if scope.parent is None:
            paths |= scope.reads
        elif scope.reads:
            _resolve_reads(scope, paths, notes.members, own_members)
        for found, _ in scope.imports:
            imports.add(found.key)
    return Uses(_listed(paths), _listed(notes.members), _listed(own_members), _listed(imports))


def _listed(names: set[str]) -> tuple[str, ...]:
    return tuple(sorted(names)) if len(names) > 1 else tuple(names)


def _resolve_reads(scope: Scope, paths: set[str], members: set[str], own_members: set[str]) -> None:
    own, outermost = scope.own_names(), scope.is_outermost_function()
    plain = _NO_NAMES if scope.imports else scope.reads & own
    scope.used |= plain
    for path in scope.reads - plain:
        root, _, rest = path.partition(".")
        holder = scope if root in own else None if outermost else scope.holder(root)
        if holder is None:
            paths.add(path)
            continue
        holder.used.add(root)
        if holder.imports:
            paths.update(_through_imports(holder, path))
        if rest and root == holder.receiver:
            first, _, rest = rest.partition(".")
            own_members.add(first)
        if rest:
            members.update(rest.split("."))


def _through_imports(holder: Scope, path: str) -> list[str]:
    root = path.partition(".")[0]
    return [found.key + path[len(root) :] for found, _ in holder.imports if found.name == root]


def _file_paths(scope: Scope, path: str) -> list[str]:
    """The path as the graph knows it: nothing for a plain local."""
    holder = scope.holder(path.partition(".")[0])
    return [path] if path and holder is None else _through_imports(holder or scope, path)


def _class_paths(scope: Scope, path: str, owner: str) -> list[str]:
    holder = scope.holder(path)
    return [owner] if holder and holder.receiver == path else _file_paths(scope, path)


def _resolve_hints(notes: Notes, owner: str) -> None:
    for scope, callee, handed in notes.handed:
        for path in _class_paths(scope, handed, owner):
            receiver = next(iter(_file_paths(scope, callee)), "?")
            notes.hints.add((DynamicUse.HANDED, f"{receiver} {path}"))
    for scope, path, trait in notes.inspected:
        paths = _class_paths(scope, path, owner)
        notes.hints.update((DynamicUse.INSPECTED, found) for found in paths)
        if trait and not paths:
            notes.note_trait(trait)
        if trait and notes.builds_private_name and paths != [owner]:
            notes.hints.add((DynamicUse.PREFIX, "_"))


def _loaded_paths(notes: Notes) -> Iterator[str]:
    for scope, name in notes.loaded_paths:
        holder = scope.holder(name)
        values = [found.whole for found in holder.candidates.get(name, ())] if holder else []
        if holder is None:
            yield name
        elif not values or not all(map(spells_script, values)):
            notes.note_trait(FileFlag.LOADS_ANY_MODULE)


def _note_special_paths(notes: Notes) -> None:
    for scope in notes.scopes:
        may_have_some = scope.reads and _MAY_BE_SPECIAL.search(" ".join(scope.reads))
        for path in scope.reads if may_have_some else ():
            if "__" in path:
                _note_special_path(notes, scope, path)
            elif path.startswith(("sys.path.", "site.addsitedir")) or path == "sys.path":
                notes.note_trait(FileFlag.EDITS_IMPORT_PATH)
            elif path.endswith(UNPICKLERS):
                notes.note_trait(FileFlag.UNPICKLES)
    if "__match_args__" in notes.scopes[0].bound:
        notes.note_trait(FileFlag.LOOKS_UP_MEMBERS)
    if "__subclasses__" in notes.members:
        notes.note_trait(FileFlag.LISTS_SUBCLASSES)


def _note_special_path(notes: Notes, scope: Scope, path: str) -> None:
    subject, is_dict, _ = path.partition(".__dict__")
    if is_dict and subject != "self":
        notes.note_trait(FileFlag.LOOKS_UP_MEMBERS)
        notes.inspected.append(
            (scope, subject.removesuffix(".__class__"), FileFlag.READS_ANY_MEMBER)
        )
    elif path.endswith(".__all__") and "__all__" not in notes.scopes[0].bound:
        notes.inspected.append((scope, path.removesuffix(".__all__"), None))
    elif path.endswith(".__subclasses__"):
        notes.note_trait(FileFlag.LISTS_SUBCLASSES)


def _imports(notes: Notes) -> Iterator[tuple[Import, Span, Span]]:
    for scope in notes.scopes:
        # In a class, or under `global`, the name outlives the code that imports it.
        outlives = scope.kind is not ScopeKind.FUNCTION or scope.reads_all
        for found, node in scope.imports:
            read = outlives or found.name in scope.used or found.name in scope.globals
            name, statement = (span(n).shifted(-notes.origin) for n in (node, node.parent or node))
            yield replace(found, read=read), name, statement
            if found.name in scope.globals or scope.kind is not ScopeKind.FUNCTION:
                notes.hints.add((DynamicUse.INSPECTED, found.key))
