"""Calls that use names without spelling them out: reflection, loaders, outside code."""

import re
from collections.abc import Callable

from msgspec import Struct
from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag
from deburr.languages.common.nodes import field
from deburr.languages.python.nodes import dotted, is_path, literal, text, without_extras
from deburr.languages.python.scopes import PythonScope
from deburr.languages.python.statement_state import StatementState
from deburr.languages.python.strings import PATH, affix_hints, affixes, spells_script

_TAKE_TYPES = frozenset(
    {
        "cast", "TypeVar", "NewType", "ForwardRef", "NamedTuple", "TypedDict", "TypeAliasType",
        "assert_type", "ParamSpec",
    }
)  # fmt: skip
# By function and position, the arguments whose strings are sure to be types.
_TYPE_ARGUMENTS = {("cast", 0), ("ForwardRef", 0), ("NewType", 1), ("assert_type", 1)}
# These hold or look at an object, and call none of its methods.
_INCURIOUS = frozenset(
    {
        "isinstance", "issubclass", "super", "print", "repr", "str", "len", "cast", "append", "add",
        "extend", "raises", "assertIsInstance", "assertRaises", "assertEqual", "id", "hash", "int",
        "list", "tuple", "set", "sorted", "join", "enumerate", "zip", "range", "min", "max",
        "Mock", "MagicMock", "AsyncMock", "create_autospec",
    }
)  # fmt: skip
_PATH_VARIABLE = re.compile(r"(?:str\()?(\w+)\)?")
_CONTAINERS = frozenset({"list", "tuple", "set", "dictionary", "pair"})


class Call(Struct):
    node: Node
    # The callee's path, or "" if it has none; and its last name.
    callee: str
    name: str
    arguments: list[Node]


def read_call(
    state: StatementState,
    scope: PythonScope,
    node: Node,
    callee: str,
    name: str,
    arguments: list[Node],
) -> list[Node]:
    """Notes what the call implies, and gives the arguments that are still to be read."""
    if name in _SPECIAL:
        call = Call(node, callee, name, without_extras(arguments))
        _SPECIAL[name](state, scope, call)
        return call.arguments
    if callee == "sys.modules.get":
        for module in without_extras(arguments)[:1]:
            state.look_up_module(module)
        return arguments
    if name in _TAKE_TYPES:
        _read_types(state, scope, name, without_extras(arguments))
    return arguments if name in _INCURIOUS else _hand_over_all(state, scope, callee, arguments)


def _read_types(state: StatementState, scope: PythonScope, name: str, given: list[Node]) -> None:
    for index, argument in enumerate(given):
        is_type = (name, index) in _TYPE_ARGUMENTS or text(argument).startswith("bound=")
        state.read_quoted_types(scope, argument, is_type=is_type)


def _by_name(state: StatementState, scope: PythonScope, call: Call) -> None:
    """`getattr(subject, name)`, and all that take the same two arguments."""
    if len(call.arguments) < 2:
        return
    subject, name = call.arguments[:2]
    path, member = dotted(subject), literal(name)
    if member is not None and member.isidentifier():
        if path:
            scope.reads.add(f"{path}.{member}")
            del call.arguments[:2]
        else:
            state.members.add(member)
    elif member is None and call.name == "getattr":
        _computed_lookup(state, scope, call.node, subject, name)
    else:
        state.flag(FileFlag.LOOKS_UP_MEMBERS)


def _computed_lookup(
    state: StatementState, scope: PythonScope, call: Node, subject: Node, name: Node
) -> None:
    state.flag(FileFlag.LOOKS_UP_MEMBERS)
    prefix, suffix = affixes(name)
    if prefix.strip("_"):
        state.hints.add((DynamicUse.PREFIX, prefix))
    elif suffix.strip("_"):
        state.hints.add((DynamicUse.SUFFIX, suffix))
    else:
        called = call.parent is not None and call.parent.type == "call"
        _inspect(
            state,
            scope,
            subject,
            FileFlag.CALLS_ANY_MEMBER if called else FileFlag.READS_ANY_MEMBER,
        )


def _inspect(
    state: StatementState, scope: PythonScope, subject: Node, otherwise: FileFlag | None
) -> None:
    if text(subject) in ("type(self)", "self.__class__"):
        state.inspected.append((scope, "self", otherwise))
    else:
        path = dotted(subject) or dotted(field(subject, "function"))
        state.inspected.append((scope, scope.instances.get(path, path), otherwise))


def _getter(state: StatementState, scope: PythonScope, call: Call) -> None:
    """`attrgetter(name)` and its kin, which can be applied to anything."""
    for argument in call.arguments if call.name == "attrgetter" else call.arguments[:1]:
        if (member := literal(argument)) is not None:
            state.members.update(member.split("."))
        elif not text(argument).startswith(("self", "cls")):
            state.flag(FileFlag.LOOKS_UP_MEMBERS)
            state.flag(FileFlag.READS_ANY_MEMBER)


def _evaluate(state: StatementState, scope: PythonScope, call: Call) -> None:
    code = literal(call.arguments[0]) if call.arguments else None
    if call.callee not in ("eval", "exec"):
        # `cProfile.run("main()")` and `timeit("main()")` take code too, but it may be SQL instead.
        state.may_read(scope, PATH.findall(code) if code and "(" in code else ())
        call.arguments = _hand_over_all(state, scope, call.callee, call.arguments)
    elif code is not None:
        scope.reads.update(PATH.findall(code))
    else:
        state.flag(FileFlag.READS_ANY_MEMBER)
        if len(call.arguments) == 1 or text(call.arguments[1]) == "None":
            scope.outside_comprehensions().reads_all = True
            state.hints.add((DynamicUse.INSPECTED, EVERYTHING))


def _list_names(state: StatementState, scope: PythonScope, call: Call) -> None:
    if call.arguments and call.name == "vars":
        # What it gives of an instance holds no method.
        _inspect(state, scope, call.arguments[0], None)
    elif call.arguments:
        state.flag(FileFlag.LOOKS_UP_MEMBERS)
        _inspect(state, scope, call.arguments[0], FileFlag.READS_ANY_MEMBER)
    elif call.callee == "globals" or (call.callee == call.name and scope.eager):
        state.hints.add((DynamicUse.INSPECTED, EVERYTHING))
    elif call.callee == call.name:
        scope.outside_comprehensions().reads_all = True


def _test_affix(state: StatementState, scope: PythonScope, call: Call) -> None:
    affix = (literal(call.arguments[0]) if call.arguments else None) or ""
    state.hints.update(affix_hints(*((affix, "") if call.name == "startswith" else ("", affix))))


def _load(state: StatementState, scope: PythonScope, call: Call) -> None:
    for name in call.arguments[:1]:
        package = affixes(name)[0].rpartition(".")[0]
        if literal(name) is None and package and not package.startswith("."):
            state.hints.add((DynamicUse.LOADED_BELOW, package))
        else:
            state.look_up_module(name)


def _load_file(state: StatementState, scope: PythonScope, call: Call) -> None:
    # A path that is spelled out is a string hint like any other.
    if any(map(spells_script, call.arguments)):
        return
    place = call.arguments[call.name != "run_path" :][:1]
    variable = _PATH_VARIABLE.fullmatch(text(place[0])) if place else None
    if variable:
        state.loaded_paths.append((scope, variable[1]))
    else:
        state.flag(FileFlag.LOADS_ANY_MODULE)


def _load_unknown(state: StatementState, scope: PythonScope, call: Call) -> None:
    state.flag(FileFlag.LOADS_ANY_MODULE)


def _discover(state: StatementState, scope: PythonScope, call: Call) -> None:
    """`autodiscover_modules("hooks")` loads the module of that name from every package."""
    names = (literal(field(argument, "value") or argument) for argument in call.arguments)
    state.hints.update((DynamicUse.LOADED, f".{name}") for name in names if name)


def _hand_over_all(
    state: StatementState, scope: PythonScope, callee: str, values: list[Node]
) -> list[Node]:
    """It reads the plain paths on its way, and gives the rest."""
    rest = []
    for value in values:
        kind = value.type
        if kind == "identifier" or kind == "attribute":
            path = state.code[value.start_byte : value.end_byte]
            if kind == "attribute" and not is_path(path):
                rest.append(value)
                continue
            scope.reads.add(path)
            is_object = path == scope.receiver or path in scope.instances
            if is_object or (not path.islower() and _names_class(path)):
                _hand_over(state, scope, callee, path)
        elif kind == "keyword_argument":
            values += value.named_children[1:]
        elif kind in _CONTAINERS:
            values += value.named_children
        else:
            rest.append(value)
            if kind == "call":
                hand_over_product(state, scope, callee, value)
    return rest


def hand_over_product(state: StatementState, scope: PythonScope, callee: str, call: Node) -> None:
    _hand_over(state, scope, callee, state.path(call.children[0]))


def _hand_over(state: StatementState, scope: PythonScope, callee: str, path: str) -> None:
    """Notes a value that may be a class, an instance of one, or a factory's product."""
    if path := scope.instances.get(path, path):
        state.handed.append((scope, callee or "?", path))


def _names_class(path: str) -> bool:
    name = path.rpartition(".")[2].lstrip("_")
    return name[:1].isupper() and not name.isupper()


_SPECIAL: dict[str, Callable[[StatementState, PythonScope, Call], None]] = {
    name: reader
    for reader, names in {
        _by_name: "getattr hasattr setattr delattr object spy",
        _getter: "attrgetter methodcaller __getattribute__",
        _evaluate: "eval exec run runctx timeit repeat Timer",
        _list_names: "dir vars globals locals getmembers getmembers_static",
        _test_affix: "startswith endswith",
        _load: "import_module __import__ import_string run_module resolve_name importorskip "
        "load_object import_from_string import_attribute symbol_by_name",
        _load_file: "spec_from_file_location SourceFileLoader load_source run_path",
        _load_unknown: "iter_modules walk_packages find_modules load_extension",
        _discover: "autodiscover_modules autodiscover_tasks autodiscover",
    }.items()
    for name in names.split()
}
