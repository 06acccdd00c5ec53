"""JavaScript's built-in functions."""

import math
import re
from functools import partial, reduce

from deburr.behaviour.arithmetic import text
from deburr.behaviour.calls import apply
from deburr.behaviour.containers import absolute, entries, items, order, set_of, table_update
from deburr.behaviour.machine import LibraryFunction, Machine
from deburr.behaviour.outside import call_pure, read_clock
from deburr.behaviour.values import (
    MISSING,
    UNDEFINED,
    Arguments,
    Table,
    Term,
    Value,
    is_nullish,
    is_number,
)

# By their dotted paths. These give the same result for the same arguments, and change nothing.
PURE = re.compile(
    r"""Math\.(?!random)\w+|Number(?:\.parse\w+)?|parse(?:Int|Float)|JSON\.stringify|BigInt
    |encodeURI(?:Component)?|Date\.(?:parse|UTC)|String\.from\w+|structuredClone|Array|require
    |new\ (?:RegExp|Date|Intl\.\w+|Array|TextEncoder|TextDecoder)|Intl\.\w+
    |(?:node:)?path\.(?:join|basename|dirname|extname|resolve|relative)|clsx(?:\.clsx)?|classnames
    |drizzle-orm\.\w+""",
    re.VERBOSE,
)
FALLIBLE = re.compile(r"JSON\.parse|decodeURI(?:Component)?|atob|btoa")
TESTS = re.compile(r"isNaN|isFinite|Number\.is\w+")
CLOCKS = re.compile(r"Date\.now|performance\.now")
ERROR_CLASS = re.compile(r"new \w*(?:Error|Exception)")
_LONGEST_MADE_ARRAY = 100


def _entries(machine: Machine, arguments: Arguments) -> list[tuple[Value, Value]]:
    if is_nullish(value := arguments.get(0, default=UNDEFINED)):
        raise machine.fault(f"lists the keys of {machine.spelled(value)}")
    return entries(machine, value)


def _assign(machine: Machine, arguments: Arguments) -> Value:
    target, *sources = arguments.positional or [UNDEFINED]
    if isinstance(target, Table):
        return reduce(partial(table_update, machine), sources, target)
    if not all(isinstance(one, Table) and not one.is_open for one in sources):
        return MISSING
    for source in sources:
        for key, value in source.entries.items():
            machine.store(target, key, value, is_attribute=False)
    return target


def _array_from(machine: Machine, arguments: Arguments) -> Value:
    source, function = arguments.get(0, default=UNDEFINED), arguments.get(1)
    if isinstance(source, Table) and source.kind == "dict":
        length = source.entries.get("length", 0)
        is_short = isinstance(length, int) and length <= _LONGEST_MADE_ARRAY
        source = [UNDEFINED] * length if is_short else machine.freeze(source)
    values = items(machine, source)
    if function is MISSING:
        return values
    return [apply(machine, function, value, position) for position, value in enumerate(values)]


def _is_array(machine: Machine, arguments: Arguments) -> bool:
    value = arguments.get(0)
    if isinstance(value, Term):
        return machine.inputs.flag(machine.terms("operation", "isArray", value), usually=True)
    return isinstance(value, list)


def _extreme(name: str, machine: Machine, arguments: Arguments) -> Value:
    values, sign = arguments.positional, 1 if name == "max" else -1
    if not values or any(map(is_nullish, values)):
        return call_pure(machine, machine.terms("builtin", f"Math.{name}"), arguments)
    return reduce(lambda a, b: b if sign * order(machine, b, a) > 0 else a, values)


def _of_number(path: str, machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    if is_number(value) and abs(value) < 1e18:
        return _ON_A_NUMBER[path](value)
    return call_pure(machine, machine.terms("builtin", path), arguments)


_ON_A_NUMBER: dict[str, Value] = {
    "Math.floor": math.floor,
    "Math.ceil": math.ceil,
    "Math.round": lambda value: math.floor(value + 0.5),
    "Number": lambda value: +value,
}


def _is_nan(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    if isinstance(value, Term):
        return machine.inputs.flag(machine.terms("operation", "isNaN", value))
    return not is_number(value) and value is not None


def _collection(kind: str, machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0, default=None)
    members = [] if is_nullish(source) else items(machine, source)
    return (
        set_of(machine, members) if kind == "set" else table_update(machine, Table(kind), members)
    )


def _date(machine: Machine, arguments: Arguments) -> Value:
    constructor = machine.terms("new", machine.terms("builtin", "Date"))
    return (call_pure if arguments.positional else read_clock)(machine, constructor, arguments)


def _first_argument(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0) if len(arguments.positional) == 1 else MISSING


def _has_own(machine: Machine, arguments: Arguments) -> Value:
    return machine.operate("in", [arguments.get(1), arguments.get(0)])


# A function that gives `MISSING` is called as an outside one.
FUNCTIONS: dict[str, LibraryFunction] = {
    "Boolean": lambda machine, given: machine.inputs.decided(
        machine.truth(given.get(0, default=None))
    ),
    "String": lambda machine, given: text(machine, given.positional[:1]),
    "Object.keys": lambda machine, given: [key for key, _ in _entries(machine, given)],
    "Object.values": lambda machine, given: [value for _, value in _entries(machine, given)],
    "Object.entries": lambda machine, given: list(map(list, _entries(machine, given))),
    "Object.fromEntries": lambda machine, given: table_update(
        machine, Table(), items(machine, given.get(0))
    ),
    "Object.assign": _assign,
    "Object.freeze": _first_argument,
    "react-native.StyleSheet.create": _first_argument,
    "Object.hasOwn": _has_own,
    "Object.prototype.hasOwnProperty.call": _has_own,
    "Array.from": _array_from,
    "Array.isArray": _is_array,
    "Math.abs": absolute,
    "Math.max": partial(_extreme, "max"),
    "Math.min": partial(_extreme, "min"),
    **{path: partial(_of_number, path) for path in _ON_A_NUMBER},
    "isNaN": _is_nan,
    "Number.isNaN": _is_nan,
    "new Set": partial(_collection, "set"),
    "new Map": partial(_collection, "map"),
    "new Date": _date,
    "react.memo": _first_argument,
}
