"""The facts of one statement of a module or a top-level class, as plain data."""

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
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.python.conventions import UNPICKLERS
from deburr.languages.python.headers import Header
from deburr.languages.python.nodes import PythonCode
from deburr.languages.python.scopes import PythonScope, ScopeKind
from deburr.languages.python.statement_state import StatementState
from deburr.languages.python.statements import StatementWalk
from deburr.languages.python.strings import spells_script
from deburr.languages.python.unbound import unbound_in
from deburr.languages.python.unread_locals import unread_locals

_MAY_BE_SPECIAL = re.compile(r"\.(?:__(?:dict|all|subcl)|path|addsitedir|load|open)")
_NO_NAMES: frozenset[str] = frozenset()


class StatementFacts(Struct, frozen=True, gc=False):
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
    unbound_reads: Sequence[Span]

    def without_strings(self) -> "StatementFacts":
        return replace(
            self, hints=frozenset(h for h in self.hints if h[0] is not DynamicUse.STRING)
        )


def analyse(
    file: ParsedFile,
    code: PythonCode,
    statement: Node | Header,
    owner: str,
    outer_block: Callable[[Node], None],
) -> StatementFacts:
    """`owner` is the top-level class that the statement stands in, if any."""
    state = StatementState(file, code)
    outer = state.open(ScopeKind.OUTER, None, owner)
    walk = StatementWalk(state, outer_block)
    if isinstance(statement, Header):
        walk.definition(outer, statement)
    else:
        walk.statement(outer, statement)
    uses = _resolve(state, isinstance(statement, Header) and not statement.decorators)
    _note_special_paths(state)
    if state.handed or state.inspected:
        _resolve_hints(state, owner)
    declared: set[str] = set()
    unread: list[UnreadLocal] = []
    unbound: list[Span] = []
    for scope in state.scopes:
        if scope.read_before_binding or scope.error_names:
            unbound += unbound_in(scope)
        if scope.globals:
            declared |= scope.globals & scope.bound
        if scope.node and not scope.used.issuperset(scope.candidates):
            unread += unread_locals(scope)
    return StatementFacts(
        uses,
        outer.bound,
        _roots(outer.reads),
        declared,
        state.eager_calls,
        _roots(state.eager_writes),
        set(_loaded_paths(state)) if state.loaded_paths else _NO_NAMES,
        state.hints,
        tuple(_imports(state)) if uses.imports else (),
        state.functions,
        unread,
        state.unreachable,
        unbound,
    )


def _roots(paths: Set[str]) -> Set[str]:
    return {path.partition(".")[0] for path in paths} if paths else _NO_NAMES


def _resolve(state: StatementState, is_plain_function: bool) -> Uses:
    """No framework reads the annotations of a plain function."""
    paths: set[str] = set()
    own_members: set[str] = set()
    imports: set[str] = set()
    for scope in state.scopes:
        if scope.parent is not None and scope.reads:
            _resolve_reads(scope, paths, state.members, own_members)
        for found, _ in scope.imports:
            imports.add(found.key)
    outer = state.scopes[0].reads
    for path in paths if is_plain_function else paths | outer:
        name = path.rpartition(".")[2].partition("@")[0]
        if name[:1].isupper() and not name.isupper():
            state.hints.add((DynamicUse.WHOLE_VALUE, name))
    paths |= outer
    return Uses(_listed(paths), _listed(state.members), _listed(own_members), _listed(imports))


def _listed(names: set[str]) -> tuple[str, ...]:
    return tuple(sorted(names)) if len(names) > 1 else tuple(names)


def _resolve_reads(
    scope: PythonScope, paths: set[str], members: set[str], own_members: set[str]
) -> None:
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
        of_class = holder.classes.get(root) if root != holder.receiver else None
        if rest and of_class and holder.holder(of_class) is None:
            paths.add(f"{of_class}.{rest}")
        elif rest:
            members.update(rest.split("."))


def _through_imports(holder: PythonScope, path: str) -> list[str]:
    root = path.partition(".")[0]
    return [found.key + path[len(root) :] for found, _ in holder.imports if found.name == root]


def _file_paths(scope: PythonScope, path: str) -> list[str]:
    """The path as the graph knows it: nothing for a plain local."""
    holder = scope.holder(path.partition(".")[0])
    return [path] if path and holder is None else _through_imports(holder or scope, path)


def _class_paths(scope: PythonScope, path: str, owner: str) -> list[str]:
    holder = scope.holder(path)
    return [owner] if holder and holder.receiver == path else _file_paths(scope, path)


def _resolve_hints(state: StatementState, owner: str) -> None:
    for scope, callee, handed in state.handed:
        for path in _class_paths(scope, handed, owner):
            receiver = next(iter(_file_paths(scope, callee)), "?")
            state.hints.add((DynamicUse.PASSED_OUT, f"{receiver} {path}"))
    for scope, path, flag in state.inspected:
        paths = _class_paths(scope, path, owner)
        state.hints.update((DynamicUse.INSPECTED, found) for found in paths)
        if flag and not paths:
            state.flag(flag)
        if flag and state.builds_private_name and paths != [owner]:
            state.hints.add((DynamicUse.PREFIX, "_"))


def _loaded_paths(state: StatementState) -> Iterator[str]:
    for scope, name in state.loaded_paths:
        holder = scope.holder(name)
        values = [found.whole for found in holder.candidates.get(name, ())] if holder else []
        if holder is None:
            yield name
        elif not values or not all(map(spells_script, values)):
            state.flag(FileFlag.LOADS_ANY_MODULE)


def _note_special_paths(state: StatementState) -> None:
    for scope in state.scopes:
        may_have_some = scope.reads and _MAY_BE_SPECIAL.search(" ".join(scope.reads))
        for path in scope.reads if may_have_some else ():
            if "__" in path:
                _note_special_path(state, scope, path)
            elif path.startswith(("sys.path.", "site.addsitedir")) or path == "sys.path":
                state.flag(FileFlag.EDITS_IMPORT_PATH)
            elif path.endswith(UNPICKLERS):
                state.flag(FileFlag.UNPICKLES)
    if "__match_args__" in state.scopes[0].bound:
        state.flag(FileFlag.LOOKS_UP_MEMBERS)
    if "__subclasses__" in state.members:
        state.flag(FileFlag.LISTS_SUBCLASSES)


def _note_special_path(state: StatementState, scope: PythonScope, path: str) -> None:
    subject, is_dict, _ = path.partition(".__dict__")
    if is_dict and subject != "self":
        state.flag(FileFlag.LOOKS_UP_MEMBERS)
        state.inspected.append(
            (scope, subject.removesuffix(".__class__"), FileFlag.READS_ANY_MEMBER)
        )
    elif path.endswith(".__all__") and "__all__" not in state.scopes[0].bound:
        state.inspected.append((scope, path.removesuffix(".__all__"), None))
    elif path.endswith(".__subclasses__"):
        state.flag(FileFlag.LISTS_SUBCLASSES)


def _imports(state: StatementState) -> Iterator[tuple[Import, Span, Span]]:
    for scope in state.scopes:
        # In a class, or under `global`, the name outlives the code that imports it.
        outlives = scope.kind is not ScopeKind.FUNCTION or scope.reads_all
        for found, node in scope.imports:
            read = outlives or found.name in scope.used or found.name in scope.globals
            yield replace(found, read=read), span(node), span(node.parent or node)
            if found.name in scope.globals or scope.kind is not ScopeKind.FUNCTION:
                state.hints.add((DynamicUse.INSPECTED, found.key))
