"""The methods of Python's strings, lists, dicts and sets, and of outside values like them."""

from collections.abc import Callable

from deburr.behaviour.arithmetic import LONGEST_TEXT, joined
from deburr.behaviour.containers import (
    entries,
    items,
    set_of,
    table_get,
    table_set,
    table_update,
)
from deburr.behaviour.machine import Machine
from deburr.behaviour.outside import call_fallible, call_of, call_outside, call_pure, only_logs
from deburr.behaviour.python.library import length, sorted_items
from deburr.behaviour.python.operators import contains, equal, filled_in, formatted
from deburr.behaviour.values import MISSING, Arguments, Cut, Table, Term, Value
from deburr.core.wording import word_set

_STRING_METHODS = word_set("""
    lower upper title capitalize casefold strip lstrip rstrip replace split rsplit splitlines
    partition rpartition removeprefix removesuffix find rfind
""")
_STRING_TESTS = word_set("""
    startswith endswith isdigit isalpha isalnum isspace isupper islower isnumeric isidentifier
""")
# Of strings, dates, matches, paths and arrays.
_OTHER_PURE = word_set("""
    format encode zfill ljust rjust center isoformat strftime total_seconds timestamp date weekday
    group groups groupdict with_suffix with_name as_posix relative_to astimezone to_pydatetime mean
    std median tolist astype
""")
_REGEX_METHODS = word_set("match search fullmatch findall finditer sub split")


def of_outside_value(machine: Machine, method: Term, arguments: Arguments) -> Value:
    """`MISSING` for a method that may have effects."""
    receiver, name = method.arguments
    if name in _REGEX_METHODS and _is_compiled_regex(receiver):
        compile_function, _, pattern, *flags = receiver.arguments
        function = machine.terms("attribute", compile_function.arguments[0], name)
        return call_pure(machine, function, Arguments([pattern, *arguments.positional, *flags]))
    if name in _STRING_METHODS or name in _STRING_TESTS:
        return _of_string(machine, method, arguments)
    if isinstance(receiver, str) and (built := _built(machine, method, arguments)) is not MISSING:
        return built
    if only_logs(machine, method):
        return _log(machine, method, arguments)
    if name in _OTHER_PURE:
        return call_pure(machine, method, arguments)
    if name == "decode":
        return call_fallible(machine, method, arguments)
    # `requests.get` is no lookup.
    is_package = method.path.count(".") == 1
    if not isinstance(receiver, Term) or is_package or arguments.keywords:
        return MISSING
    return _of_outside_container(machine, receiver, name, arguments)


def _built(machine: Machine, method: Term, arguments: Arguments) -> Value:
    """What `join` or `format` makes with a constant string, or `MISSING`."""
    constant, name = method.arguments
    if name == "join" and len(arguments.positional) == 1:
        return joined(machine, constant, items(machine, arguments.get(0)))
    return filled_in(machine, constant, arguments) if name == "format" else MISSING


def _log(machine: Machine, method: Term, arguments: Arguments) -> Value:
    """A logger fills in its message itself."""
    template, *values = arguments.positional or [""]
    message = formatted(machine, template, tuple(values)) if values else MISSING
    given = arguments if message is MISSING else arguments._replace(positional=[message])
    return call_outside(machine, method, given)


def _is_compiled_regex(value: Value) -> bool:
    is_call = isinstance(value, Term) and value.kind == "call" and value.arguments[1] is None
    return is_call and getattr(value.arguments[0], "path", "") == "re.compile"


def _of_string(machine: Machine, method: Term, arguments: Arguments) -> Value:
    receiver, name = method.arguments
    given = arguments.positional
    if name in ("startswith", "endswith") and given and isinstance(given[0], tuple):
        return any(_of_string(machine, method, Arguments([one, *given[1:]])) for one in given[0])
    if isinstance(receiver, Term) and machine.inputs.is_empty(receiver):
        receiver = ""
    is_known = all(isinstance(one, str | int) for one in (receiver, *given))
    if is_known and not arguments.keywords:
        if name == "replace" and len(str(receiver)) * len(str(given[1:2])) > LONGEST_TEXT * 10:
            raise Cut
        try:
            return getattr(receiver, name)(*given)
        except (AttributeError, TypeError, ValueError):
            raise machine.fault(f"calls `{name}` with the wrong types") from None
    if name in _STRING_TESTS:
        return machine.inputs.flag(call_of(machine, method, arguments))
    if name in ("removeprefix", "removesuffix"):
        return _without_affix(machine, receiver, arguments.get(0), is_prefix=name == "removeprefix")
    return call_pure(machine, method, arguments)


def _without_affix(machine: Machine, whole: Value, affix: Value, *, is_prefix: bool) -> Value:
    """As the test and the slice that it stands for."""
    test = machine.attribute(whole, "startswith" if is_prefix else "endswith")
    if not _of_string(machine, test, Arguments([affix])):
        return whole
    size = length(machine, Arguments([affix]))
    return machine.index(whole, slice(size, None) if is_prefix else slice(None, -size or None))


def _of_outside_container(
    machine: Machine, receiver: Term, name: str, arguments: Arguments
) -> Value:
    given, for_effect = arguments.positional, bool(arguments.call and arguments.call.for_effect)
    match name, *given:
        case "get", key, *default if len(default) < 2 and not for_effect:
            value = machine.lookup(receiver, key)
            return next(iter(default), None) if value is MISSING else value
        case ["items"]:
            return entries(machine, receiver)
        case ["values"]:
            return [value for _, value in entries(machine, receiver)]
        case ["keys"]:
            return receiver
        case "extend", more:
            for item in items(machine, more):
                call_outside(
                    machine, machine.terms("attribute", receiver, "append"), Arguments([item])
                )
            return None
        case "update", Table(is_open=False) as more if for_effect:
            for key, value in more.entries.items():
                machine.store(receiver, key, value, is_attribute=False)
            return None
        case "setdefault", key, default:
            if (value := machine.lookup(receiver, key)) is MISSING:
                machine.store(receiver, key, value := default, is_attribute=False)
            return value
    return MISSING


# Lists.


def _position(machine: Machine, values: list[Value], arguments: Arguments) -> int:
    for position, value in enumerate(values):
        if equal(machine, value, arguments.get(0)):
            return position
    raise machine.fault("looks for an item that is not there", "ValueError")


def _pop(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    position = arguments.get(0, default=-1)
    if not isinstance(position, int):
        return MISSING
    machine.index(values, position)
    return values.pop(position)


def _insert(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    position = arguments.get(0)
    return values.insert(position, arguments.get(1)) if isinstance(position, int) else MISSING


def _sort(machine: Machine, values: list[Value], arguments: Arguments) -> None:
    values[:] = sorted_items(machine, values, arguments)


def _remove(machine: Machine, values: list[Value], arguments: Arguments) -> None:
    del values[_position(machine, values, arguments)]


LIST_METHODS: dict[str, Callable[[Machine, list[Value], Arguments], Value]] = {
    "append": lambda machine, values, given: values.append(given.get(0)),
    "extend": lambda machine, values, given: values.extend(items(machine, given.get(0))),
    "insert": _insert,
    "pop": _pop,
    "remove": _remove,
    "index": _position,
    "count": lambda machine, values, given: sum(
        equal(machine, one, given.get(0)) for one in values
    ),
    "sort": _sort,
    "reverse": lambda machine, values, given: values.reverse(),
    "copy": lambda machine, values, given: list(values),
    "clear": lambda machine, values, given: values.clear(),
}


# Dicts and sets.


def _get(machine: Machine, table: Table, arguments: Arguments) -> Value:
    value = table_get(machine, table, arguments.get(0))
    return arguments.get(1, default=None) if value is MISSING else value


def _setdefault(machine: Machine, table: Table, arguments: Arguments) -> Value:
    value = _get(machine, table, arguments)
    table_set(machine, table, arguments.get(0), value)
    return value


def _take(machine: Machine, table: Table, arguments: Arguments) -> Value:
    if not arguments.positional:
        return MISSING
    has_default = len(arguments.positional) > 1
    value = (
        _get(machine, table, arguments) if has_default else machine.index(table, arguments.get(0))
    )
    table_set(machine, table, arguments.get(0), MISSING)
    return value


def _update(machine: Machine, table: Table, arguments: Arguments) -> None:
    for source in arguments.positional:
        machine.operate("|=", [table, source])
    table_update(machine, table, arguments.keywords)


def _add(machine: Machine, table: Table, arguments: Arguments) -> None:
    set_of(machine, arguments.positional, table)


TABLE_METHODS: dict[str, Callable[[Machine, Table, Arguments], Value]] = {
    "get": _get,
    "setdefault": _setdefault,
    "pop": _take,
    "remove": _take,
    "discard": lambda machine, table, given: table_set(machine, table, given.get(0), MISSING),
    "add": _add,
    "update": _update,
    "items": lambda machine, table, given: entries(machine, table),
    "keys": lambda machine, table, given: set_of(machine, table),
    "values": lambda machine, table, given: [value for _, value in entries(machine, table)],
    "copy": lambda machine, table, given: table_update(machine, Table(table.kind), table),
    "clear": lambda machine, table, given: table.entries.clear(),
    "union": lambda machine, table, given: machine.operate("|", [table, given.get(0)]),
    "intersection": lambda machine, table, given: machine.operate("&", [table, given.get(0)]),
    "difference": lambda machine, table, given: machine.operate("-", [table, given.get(0)]),
    "issubset": lambda machine, table, given: all(
        contains(machine, given.get(0), member) for member in table.entries
    ),
    "_asdict": lambda machine, table, given: Table(entries=dict(table.entries)),
}
