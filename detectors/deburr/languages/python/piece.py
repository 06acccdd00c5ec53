"""One statement of a module or top-level class, reduced to data that holds wherever it moves.

A keystroke changes one piece. The others are found again by their text.
"""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from deburr.languages.python.conventions import UNPICKLERS
from deburr.languages.python.notes import Notes
from deburr.languages.python.scopes import Scope, ScopeKind, Tally
from deburr.languages.python.statements import StatementWalk
from deburr.languages.python.strings import spells_script
from deburr.languages.python.unread import unread_locals
from deburr.schema.patterns import regex
from deburr.schema.span import Span
from deburr.syntax.facts import (
    Function,
    Hint,
    Import,
    Trait,
    Unreachable,
    UnreadLocal,
    Uses,
)
from deburr.syntax.nodes import span

_MAY_BE_SPECIAL = regex(r"__|sys\.path|addsitedir|\.load|\.open")


class Piece(Struct, frozen=True, gc=False):
    """Spans count from the statement's first byte."""

    uses: Uses
    # The names that it binds and reads directly in the module or class.
    binds: frozenset[str]
    outer_reads: frozenset[str]
    # The names that its functions bind in the module.
    globals: frozenset[str]
    eager_calls: frozenset[str]
    eager_writes: frozenset[str]
    # The module's variables that hold the path of a file that it loads.
    loaded_paths: frozenset[str]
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
    _note_special_paths(notes)
    _resolve_hints(notes, owner)
    imports = tuple(_imports(notes))
    loaded_paths = frozenset(_loaded_paths(notes))
    return Piece(
        uses,
        frozenset(outer.bound),
        frozenset(path.partition(".")[0] for path in outer.reads),
        frozenset(name for scope in notes.scopes for name in scope.globals & scope.bound),
        frozenset(notes.eager_calls),
        frozenset(path.partition(".")[0] for path in notes.eager_writes),
        loaded_paths,
        frozenset(notes.hints),
        imports,
        tuple(notes.functions),
        tuple(found for scope in notes.scopes for found in unread_locals(scope, notes.origin)),
        tuple(notes.unreachable),
    )


def _resolve(notes: Notes) -> Uses:
    paths: set[str] = set()
    own_members: set[str] = set()
    for scope in notes.scopes:
        own = scope.own_names()
        for path in scope.reads:
            root, _, rest = path.partition(".")
            holder = scope if root in own else scope.holder(root)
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
    return Uses(*map(tuple, map(sorted, (paths, notes.members, own_members, imports))))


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
            notes.hints.add((Hint.HANDED, f"{receiver} {path}"))
    for scope, path, trait in notes.inspected:
        paths = _class_paths(scope, path, owner)
        notes.hints.update((Hint.INSPECTED, found) for found in paths)
        if trait and not paths:
            notes.note_trait(trait)
        if trait and notes.builds_private_name and paths != [owner]:
            notes.hints.add((Hint.PREFIX, "_"))


def _loaded_paths(notes: Notes) -> Iterator[str]:
    for scope, name in notes.loaded_paths:
        holder = scope.holder(name)
        values = [found.whole for found in holder.candidates.get(name, ())] if holder else []
        if holder is None:
            yield name
        elif not values or not all(map(spells_script, values)):
            notes.note_trait(Trait.LOADS_ANY_MODULE)


def _note_special_paths(notes: Notes) -> None:
    for scope in notes.scopes:
        for path in scope.reads if _MAY_BE_SPECIAL.search(" ".join(scope.reads)) else ():
            if "__" in path:
                _note_special_path(notes, scope, path)
            elif path.startswith(("sys.path.", "site.addsitedir")) or path == "sys.path":
                notes.note_trait(Trait.EDITS_IMPORT_PATH)
            elif path.endswith(UNPICKLERS):
                notes.note_trait(Trait.UNPICKLES)
    if "__match_args__" in notes.scopes[0].bound:
        notes.note_trait(Trait.LOOKS_UP_MEMBERS)
    if "__subclasses__" in notes.members:
        notes.note_trait(Trait.LISTS_SUBCLASSES)


def _note_special_path(notes: Notes, scope: Scope, path: str) -> None:
    subject, is_dict, _ = path.partition(".__dict__")
    if is_dict and subject != "self":
        notes.note_trait(Trait.LOOKS_UP_MEMBERS)
        notes.inspected.append((scope, subject.removesuffix(".__class__"), Trait.READS_ANY_MEMBER))
    elif path.endswith(".__all__") and "__all__" not in notes.scopes[0].bound:
        notes.inspected.append((scope, path.removesuffix(".__all__"), None))
    elif path.endswith(".__subclasses__"):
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
