"""Python's built-in functions, and the parts of its standard library that a refactoring uses."""

import re
from collections.abc import Callable
from functools import partial, reduce
from itertools import count

from deburr.behaviour.arithmetic import calculate, text
from deburr.behaviour.calls import apply
from deburr.behaviour.containers import (
    absolute,
    each,
    entries,
    first,
    in_order,
    items,
    order,
    table_update,
)
from deburr.behaviour.machine import LibraryFunction, Machine
from deburr.behaviour.outside import call_fallible, call_pure
from deburr.behaviour.python.operators import collection, is_instance
from deburr.behaviour.values import (
    MISSING,
    Arguments,
    Generator,
    Partial,
    Table,
    Term,
    Value,
    is_number,
)

# By their dotted paths. These give the same result for the same arguments, and change nothing.
PURE = re.compile(
    r"""repr|type|id|hash|chr|ord|hex|bin|divmod|pow|format|callable|issubclass|super
    |bytes|object|slice|vars|(?:math|re|operator|string|textwrap|html|urllib\.parse|typing)\.\w+
    |os\.path\.(?:join|basename|dirname|splitext|split|normpath|abspath|relpath|expanduser)
    |inspect\.is\w+|os\.getenv|pathlib\.\w*Path|json\.dumps|logging\.getLogger|contextlib\.suppress
    |datetime\.(?:timedelta|date|datetime|time|timezone|datetime\.combine)
    |(?:statistics|numpy)\.(?!save|load|copyto|put|place|fill)\w+|pandas\.(?:isna|notna|to_datetime)
    |sqlalchemy\.(?:func\.\w+|and_|or_|not_|desc|asc|select)""",
    re.VERBOSE,
)
FALLIBLE = re.compile(
    r"int|float|json\.loads|decimal\.Decimal|uuid\.UUID|base64\.\w+|ast\.literal_eval"
    r"|datetime\.date(?:time)?\.(?:strptime|fromisoformat|fromtimestamp)"
)
CLOCKS = re.compile(
    r"time\.(?:time|monotonic|perf_counter)|datetime\.date(?:time)?\.(?:now|utcnow|today)"
)
ERROR_CLASS = re.compile(r"\w*(?:Error|Exception)")
_LONGEST_OPEN_RANGE = 12
# The functions of `operator`, which a table of rules uses in place of the signs.
_SIGNS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"} | {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
}


def length(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    if isinstance(value, Term):
        return machine.inputs.length(value)
    if isinstance(value, str | list | tuple):
        return len(value)
    return len(items(machine, value))


def _collection(kind: str, machine: Machine, arguments: Arguments) -> Value:
    made = collection(machine, kind, arguments.get(0, default=()))
    return table_update(machine, made, arguments.keywords) if kind == "dict" else made


def _number(kind: type, machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0, default=0)
    if is_number(value) and abs(value) < 1e18 and len(arguments.positional) < 2:
        return kind(value)
    if value is None:
        raise machine.fault("converts None to a number")
    return call_fallible(machine, machine.terms("builtin", kind.__name__), arguments)


def _round(machine: Machine, arguments: Arguments) -> Value:
    value, digits = arguments.get(0), arguments.get(1, "ndigits", None)
    if is_number(value) and abs(value) < 1e18 and digits in (None, *range(10)):
        return round(value, digits)
    return call_pure(machine, machine.terms("builtin", "round"), arguments)


def _range(machine: Machine, arguments: Arguments) -> Value:
    given = arguments.positional
    start, stop, step = [*([0, *given] if len(given) == 1 else given), 1, 1][:3]
    if all(isinstance(one, int) for one in (start, stop, step)) and step:
        return range(start, stop, step)
    values: list[Value] = []
    direction = -1 if is_number(step) and step < 0 else 1
    while len(values) < _LONGEST_OPEN_RANGE and direction * order(machine, start, stop) < 0:
        values.append(start)
        start = calculate(machine, "+", start, step)
    return values


def _keyed(machine: Machine, values: list[Value], key: Value) -> list[tuple[Value, Value]]:
    return [(value if key is None else apply(machine, key, value), value) for value in values]


def sorted_items(machine: Machine, values: list[Value], arguments: Arguments) -> list[Value]:
    sign = -1 if machine.truth(arguments.get(9, "reverse", False)) else 1
    keyed = _keyed(machine, values, arguments.get(9, "key", None))
    return [pair[1] for pair in in_order(keyed, lambda a, b: sign * order(machine, a[0], b[0]))]


def _extreme(sign: int, machine: Machine, arguments: Arguments) -> Value:
    given = arguments.positional
    values = items(machine, given[0]) if len(given) == 1 else given
    keyed = _keyed(machine, values, arguments.get(len(given), "key", None))
    if keyed:
        return reduce(lambda a, b: b if sign * order(machine, b[0], a[0]) > 0 else a, keyed)[1]
    return _or_fault(machine, arguments.get(len(given), "default"), "ValueError")


def _or_fault(machine: Machine, value: Value, error: str) -> Value:
    if value is MISSING:
        raise machine.fault("takes a value that is not there", error)
    return value


def _sum(machine: Machine, arguments: Arguments) -> Value:
    totals = [arguments.get(1, "start", 0)]
    each(
        machine,
        arguments.get(0),
        lambda one: totals.append(machine.operate("+", [totals.pop(), one])),
    )
    return totals[0]


def _finds(wanted: bool, machine: Machine, arguments: Arguments) -> bool:
    """`any` looks for a true item, and `all` for a false one."""
    found = first(
        machine,
        arguments.get(0),
        lambda item: machine.inputs.decided(machine.truth(item)) == wanted,
    )
    return (found is not MISSING) == wanted


def _next(machine: Machine, arguments: Arguments) -> Value:
    if isinstance(arguments.get(0), Term):
        return MISSING
    item = first(machine, arguments.get(0), lambda _: True)
    return _or_fault(machine, arguments.get(1) if item is MISSING else item, "StopIteration")


def _lazily(machine: Machine, source: Value, expand: Callable[[Value], list[Value]]) -> Generator:
    return Generator(
        lambda to: each(machine, source, lambda item: [to(one) for one in expand(item)])
    )


def _enumerate(machine: Machine, arguments: Arguments) -> Value:
    start, numbers = arguments.get(1, "start", 0), count()
    return _lazily(
        machine,
        arguments.get(0),
        lambda item: [(calculate(machine, "+", start, next(numbers)), item)],
    )


def _map(machine: Machine, arguments: Arguments) -> Value:
    function, *sources = arguments.positional
    if len(sources) == 1:
        return _lazily(machine, sources[0], lambda item: [apply(machine, function, item)])
    return [apply(machine, function, *row) for row in _zip(machine, Arguments(sources))]


def _filter(machine: Machine, arguments: Arguments) -> Value:
    def kept(item: Value) -> list[Value]:
        verdict = item if arguments.get(0) is None else apply(machine, arguments.get(0), item)
        return [item] if machine.inputs.decided(machine.truth(verdict)) else []

    return _lazily(machine, arguments.get(1), kept)


def _zip(machine: Machine, arguments: Arguments) -> Value:
    return list(zip(*(items(machine, one) for one in arguments.positional), strict=False))


def _chain(machine: Machine, sources: Value) -> Value:
    return Generator(lambda to: each(machine, sources, lambda source: each(machine, source, to)))


def _attribute_if_there(machine: Machine, owner: Value, name: Value) -> Value:
    if not isinstance(name, str):
        return machine.inputs.value(
            machine.terms("attribute", machine.freeze(owner), machine.freeze(name))
        )
    if isinstance(owner, Term):
        machine.inputs.offer(machine.terms("attribute", owner, name), MISSING, "missing")
        if machine.inputs.choices.get(machine.terms("attribute", owner, name)) is MISSING:
            return machine.recorder.heap.get(machine.terms("attribute", owner, name), MISSING)
    elif isinstance(owner, Table) and owner.of_class:
        if name not in owner.entries and not machine.program.member(owner.of_class, name):
            return MISSING
    elif name not in dir({} if isinstance(owner, Table) else owner):
        return MISSING
    return machine.attribute(owner, name)


def _getattr(machine: Machine, arguments: Arguments) -> Value:
    value = _attribute_if_there(machine, arguments.get(0), arguments.get(1))
    is_there = machine.inputs.decided(value is not MISSING)
    return value if is_there else _or_fault(machine, arguments.get(2), "AttributeError")


def _hasattr(machine: Machine, arguments: Arguments) -> Value:
    value = _attribute_if_there(machine, arguments.get(0), arguments.get(1))
    return machine.inputs.decided(value is not MISSING)


def _setattr(machine: Machine, arguments: Arguments) -> None:
    machine.store(arguments.get(0), arguments.get(1), arguments.get(2), is_attribute=True)


def _defaultdict(machine: Machine, arguments: Arguments) -> Value:
    return table_update(machine, Table(factory=arguments.get(0, default=None)), arguments.get(1))


def _dataclass_field(machine: Machine, arguments: Arguments) -> Value:
    """A function that gives the field's default."""
    factory = arguments.get(9, "default_factory")
    cast = machine.terms("attribute", machine.terms("builtin", "typing"), "cast")
    return (
        Partial(cast, [None, arguments.get(9, "default")])
        if factory is MISSING
        else Partial(factory, [])
    )


def _as_dict(machine: Machine, arguments: Arguments) -> Value:
    record = arguments.get(0)
    return Table(entries=dict(entries(machine, record))) if isinstance(record, Table) else MISSING


def _operate(sign: str, machine: Machine, arguments: Arguments) -> Value:
    return machine.operate(sign, list(arguments.positional))


# A function that gives `MISSING` is called as an outside one.
FUNCTIONS: dict[str, LibraryFunction] = {
    "len": length,
    "bool": lambda machine, given: machine.inputs.decided(
        machine.truth(given.get(0, default=False))
    ),
    "str": lambda machine, given: (
        text(machine, given.positional) if len(given.positional) < 2 else MISSING
    ),
    "int": partial(_number, int),
    "float": partial(_number, float),
    "round": _round,
    "abs": absolute,
    **{kind: partial(_collection, kind) for kind in ("list", "tuple", "set", "dict")},
    "frozenset": partial(_collection, "set"),
    "range": _range,
    "sorted": lambda machine, given: sorted_items(machine, items(machine, given.get(0)), given),
    "reversed": lambda machine, given: items(machine, given.get(0))[::-1],
    "min": partial(_extreme, -1),
    "max": partial(_extreme, 1),
    "sum": _sum,
    "any": partial(_finds, True),
    "all": partial(_finds, False),
    "iter": lambda machine, given: (
        _chain(machine, given.positional) if len(given.positional) == 1 else MISSING
    ),
    "next": _next,
    "enumerate": _enumerate,
    "map": _map,
    "filter": _filter,
    "zip": _zip,
    "isinstance": lambda machine, given: is_instance(machine, given.get(0), given.get(1)),
    "getattr": _getattr,
    "hasattr": _hasattr,
    "setattr": _setattr,
    **{f"operator.{name}": partial(_operate, sign) for name, sign in _SIGNS.items()},
    "itertools.chain": lambda machine, given: _chain(machine, given.positional),
    "itertools.chain.from_iterable": lambda machine, given: _chain(machine, given.get(0)),
    "collections.defaultdict": _defaultdict,
    "functools.partial": lambda machine, given: Partial(
        given.get(0), given.positional[1:], given.keywords
    ),
    "dataclasses.field": _dataclass_field,
    "dataclasses.asdict": _as_dict,
    "typing.cast": lambda machine, given: given.get(1),
}
