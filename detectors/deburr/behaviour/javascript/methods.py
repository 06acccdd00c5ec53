"""The methods of JavaScript's strings, arrays, maps and sets, and of outside values like them."""

from collections.abc import Callable
from functools import partial

from deburr.behaviour.arithmetic import joined, text
from deburr.behaviour.calls import apply
from deburr.behaviour.containers import (
    clamped,
    entries,
    identical,
    in_order,
    items,
    order,
    sliced,
    table_get,
    table_set,
)
from deburr.behaviour.machine import Machine
from deburr.behaviour.outside import call_of, call_outside, call_pure
from deburr.behaviour.values import (
    MISSING,
    UNDEFINED,
    Arguments,
    Closure,
    Partial,
    Table,
    Term,
    Value,
    is_nullish,
)
from deburr.core.wording import word_set

_ON_STRINGS: dict[str, Callable[..., Value]] = {
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "trim": str.strip,
    "includes": str.__contains__,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "indexOf": str.find,
    "replace": lambda whole, old, new: whole.replace(old, new, 1),
    "split": lambda whole, separator: whole.split(separator) if separator else list(whole),
}
_TESTS = word_set("includes startsWith endsWith has test")
# Of strings, numbers, dates and formats.
_PURE = word_set("""
    toLowerCase toUpperCase trim trimStart trimEnd indexOf lastIndexOf split slice substring substr
    charAt charCodeAt padStart padEnd repeat match matchAll localeCompare normalize concat
    replaceAll toFixed toPrecision toLocaleString toLocaleDateString toLocaleTimeString toISOString
    toDateString toTimeString getTime getFullYear getMonth getDate getDay getHours getMinutes
    getSeconds valueOf format
""")


_ONLY_OF_ARRAYS = word_set("map forEach some every flat flatMap at")
_TAKE_A_FUNCTION = word_set("filter find findIndex reduce sort")
# Only a string, a number or a boolean can be false.
OF_PRIMITIVES = _PURE | _TESTS | {"replace", "toString", "at"}


def of_outside_value(machine: Machine, method: Term, arguments: Arguments) -> Value:
    """`MISSING` for a method that may have effects."""
    receiver, name = method.arguments
    given = arguments.positional
    string = "" if isinstance(receiver, Term) and machine.inputs.is_empty(receiver) else receiver
    if name in _ON_STRINGS and all(isinstance(one, str) for one in (string, *given)):
        try:
            return _ON_STRINGS[name](string, *given)
        except TypeError:
            return call_pure(machine, method, arguments)
    if name in _TESTS:
        return machine.inputs.flag(call_of(machine, method, arguments))
    if name == "toString" and not given:
        return text(machine, [receiver])
    # `router.replace` has one argument.
    if name in _PURE or name == "toString" or (name == "replace" and len(given) == 2):
        return call_pure(machine, method, arguments)
    return _of_outside_array(machine, method, arguments) if isinstance(receiver, Term) else MISSING


def _of_outside_array(machine: Machine, method: Term, arguments: Arguments) -> Value:
    receiver, name = method.arguments
    given, first = arguments.positional, arguments.get(0)
    # `Users.find(query)` is no search of an array.
    is_function = isinstance(first, Closure | Partial) or getattr(first, "is_global", False)
    if name == "sort" and is_function:
        call_outside(machine, method, Arguments([]))
    is_join = name == "join" and isinstance(first, str)
    if name in _ONLY_OF_ARRAYS or (name in _TAKE_A_FUNCTION and is_function) or is_join:
        return ARRAY_METHODS[name](machine, items(machine, receiver), arguments)
    if name == "push" and len(given) != 1:
        return [call_outside(machine, method, Arguments([one])) for one in given]
    if name == "hasOwnProperty":
        return machine.operate("in", [first, receiver])
    if name == "bind" and given:
        return Partial(receiver, given[1:])
    return MISSING


# Arrays.


def _visit(machine: Machine, values: list[Value], function: Value, position: int) -> Value:
    """An outside function is given only the item, as `x => f(x)` would give it."""
    machine.spend()
    site = machine.inputs.site
    more = () if isinstance(function, Term) else (position, values)
    result = apply(machine, function, values[position], *more)
    machine.inputs.site = site
    return result


def _map(machine: Machine, values: list[Value], arguments: Arguments) -> list[Value]:
    values = list(values)
    return [_visit(machine, values, arguments.get(0), at) for at in range(len(values))]


def _for_each(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    _map(machine, values, arguments)
    return UNDEFINED


def _passes(machine: Machine, values: list[Value], arguments: Arguments, position: int) -> bool:
    return machine.inputs.decided(
        machine.truth(_visit(machine, values, arguments.get(0), position))
    )


def _filter(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    values = list(values)
    return [one for at, one in enumerate(values) if _passes(machine, values, arguments, at)]


def _find_index(
    machine: Machine, values: list[Value], arguments: Arguments, wanted: bool = True
) -> int:
    values = list(values)
    return next(
        (at for at in range(len(values)) if _passes(machine, values, arguments, at) == wanted), -1
    )


def _find(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    position = _find_index(machine, values, arguments)
    return values[position] if 0 <= position < len(values) else UNDEFINED


def _index_of(machine: Machine, values: list[Value], arguments: Arguments) -> int:
    return next(
        (at for at, one in enumerate(values) if identical(machine, arguments.get(0), one)), -1
    )


def _reduce(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    total = arguments.get(1)
    for position, value in enumerate(list(values)):
        total = (
            value
            if total is MISSING
            else apply(machine, arguments.get(0), total, value, position, values)
        )
    if total is MISSING:
        raise machine.fault("reduces an empty array")
    return total


def _flat(machine: Machine, values: list[Value]) -> list[Value]:
    """An outside item is taken to be an array."""
    nested = (items(machine, one) if isinstance(one, list | Term) else [one] for one in values)
    return [item for inner in nested for item in inner]


def _concat(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    return [*values, *_flat(machine, arguments.positional)]


def _sort(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    def compare(left: Value, right: Value) -> float:
        if arguments.positional:
            left, right = apply(machine, arguments.get(0), left, right), 0
        return 0 if is_nullish(left) or is_nullish(right) else order(machine, left, right)

    values[:] = in_order(values, compare)
    return values


def _slice(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    given = (arguments.get(at, default=UNDEFINED) for at in range(2))
    bounds = [None if is_nullish(one) else clamped(machine, one, len(values)) for one in given]
    return sliced(machine, values, *(int(one) if isinstance(one, float) else one for one in bounds))


def _splice(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    given = (arguments.get(0), arguments.get(1, default=len(values)))
    start, count = (clamped(machine, one, len(values)) for one in given)
    if not (isinstance(start, int) and isinstance(count, int)):
        return MISSING
    start = max(start + len(values), 0) if start < 0 else start
    removed = values[start : start + count]
    values[start : start + count] = arguments.positional[2:]
    return removed


def _join(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    parts = ["" if is_nullish(one) else one for one in values]
    return joined(machine, arguments.get(0, default=","), parts)


def _insert(at_start: bool, machine: Machine, values: list[Value], arguments: Arguments) -> int:
    position = 0 if at_start else len(values)
    values[position:position] = arguments.positional
    return len(values)


def _at(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    position = arguments.get(0)
    is_from_end = isinstance(position, int) and position < 0
    return machine.index(values, position + len(values) if is_from_end else position)


def _reverse(machine: Machine, values: list[Value], arguments: Arguments) -> Value:
    values.reverse()
    return values


ARRAY_METHODS: dict[str, Callable[[Machine, list[Value], Arguments], Value]] = {
    "map": _map,
    "forEach": _for_each,
    "filter": _filter,
    "find": _find,
    "findIndex": _find_index,
    "some": lambda machine, values, given: _find_index(machine, values, given) >= 0,
    "every": lambda machine, values, given: _find_index(machine, values, given, wanted=False) < 0,
    "reduce": _reduce,
    "flatMap": lambda machine, values, given: _flat(machine, _map(machine, values, given)),
    "flat": lambda machine, values, given: _flat(machine, values),
    "includes": lambda machine, values, given: _index_of(machine, values, given) >= 0,
    "indexOf": _index_of,
    "concat": _concat,
    "sort": _sort,
    "slice": _slice,
    "splice": _splice,
    "join": _join,
    "push": partial(_insert, False),
    "unshift": partial(_insert, True),
    "pop": lambda machine, values, given: values.pop() if values else UNDEFINED,
    "shift": lambda machine, values, given: values.pop(0) if values else UNDEFINED,
    "at": _at,
    "reverse": _reverse,
    "entries": lambda machine, values, given: list(map(list, enumerate(values))),
}


# Maps and sets.


def _get(machine: Machine, table: Table, arguments: Arguments) -> Value:
    value = table_get(machine, table, arguments.get(0))
    return UNDEFINED if value is MISSING else value


def _set(machine: Machine, table: Table, arguments: Arguments) -> Value:
    table_get(machine, table, arguments.get(0))
    table_set(machine, table, arguments.get(0), arguments.get(1, default=None))
    return table


def _delete(machine: Machine, table: Table, arguments: Arguments) -> Value:
    was_there = machine.operate("in", [arguments.get(0), table])
    table_set(machine, table, arguments.get(0), MISSING)
    return was_there


def _pairs(machine: Machine, table: Table) -> list[list[Value]]:
    return [[key, key if table.kind == "set" else value] for key, value in entries(machine, table)]


def _visit_entries(machine: Machine, table: Table, arguments: Arguments) -> Value:
    for key, value in _pairs(machine, table):
        apply(machine, arguments.get(0), value, key)
    return UNDEFINED


TABLE_METHODS: dict[str, Callable[[Machine, Table, Arguments], Value]] = {
    "get": _get,
    "set": _set,
    "add": _set,
    "has": lambda machine, table, given: machine.operate("in", [given.get(0), table]),
    "hasOwnProperty": lambda machine, table, given: machine.operate("in", [given.get(0), table]),
    "delete": _delete,
    "clear": lambda machine, table, given: table.entries.clear(),
    "keys": lambda machine, table, given: [key for key, _ in _pairs(machine, table)],
    "values": lambda machine, table, given: [value for _, value in _pairs(machine, table)],
    "entries": lambda machine, table, given: _pairs(machine, table),
    "forEach": _visit_entries,
}
