"""Iteration, tables and comparison, as both languages have them."""

from collections.abc import Callable, Iterable
from functools import cmp_to_key

from deburr.behaviour.arithmetic import is_negation, negated
from deburr.behaviour.inputs import Repeated, key_of
from deburr.behaviour.machine import Machine
from deburr.behaviour.outside import read
from deburr.behaviour.values import (
    MISSING,
    Arguments,
    Consumer,
    Cut,
    Generator,
    Rest,
    Table,
    Term,
    Unwind,
    Value,
    is_nullish,
    is_number,
    is_term,
)

_LONGEST_VISITED = 8
_MOST_KEYS_OFFERED = 40


class _FromConsumer(Unwind):
    """Carries a `break`, a `return` or an error out through the generator, which can't see it."""

    def __init__(self, generator: Generator, cause: Unwind) -> None:
        self.generator, self.cause = generator, cause


class _Found(Unwind):
    def __init__(self, search: object, value: Value) -> None:
        self.search, self.value = search, value


def each(machine: Machine, value: Value, consumer: Consumer) -> None:
    if isinstance(value, Generator):
        _drain(value, consumer)
        return
    for item in _sequence(machine, value):
        machine.spend()
        consumer(item)


def items(machine: Machine, value: Value) -> list[Value]:
    found: list[Value] = []
    each(machine, value, found.append)
    return found


def first(machine: Machine, value: Value, is_wanted: Callable[[Value], bool]) -> Value:
    """`MISSING` if no item is wanted."""

    def check(item: Value) -> None:
        if is_wanted(item):
            raise _Found(check, item)

    try:
        each(machine, value, check)
    except _Found as found:
        if found.search is not check:
            raise
        return found.value
    return MISSING


def _drain(generator: Generator, consumer: Consumer) -> None:
    if generator.finished:
        return
    if generator.started:
        raise Cut("a generator is resumed, which deburr can't interpret")

    def consume(item: Value) -> None:
        try:
            consumer(item)
        except Unwind as cause:
            raise _FromConsumer(generator, cause) from None

    generator.started = True
    try:
        generator.feed(consume)
    except _FromConsumer as carrier:
        if carrier.generator is not generator:
            raise
        raise carrier.cause from None
    generator.finished = True


def _sequence(machine: Machine, value: Value) -> Iterable[Value]:
    if isinstance(value, list | tuple | range | str):
        return value
    if isinstance(value, Table):
        if value.of_class:
            return list(value.entries.values())
        found = entries(machine, value)
        return [list(entry) if value.kind == "map" else entry[0] for entry in found]
    if is_nullish(value) or is_number(value):
        raise machine.fault(f"iterates over {machine.spelled(value)}")
    term = machine.freeze(value)
    return (read(machine, item_of(machine, term, at)) for at in positions(machine, term))


def positions(machine: Machine, term: Term) -> range:
    """Those of an outside sequence that are visited."""
    inputs = machine.inputs
    inputs.iterated.append(term)
    length = inputs.length(term)
    if length > _LONGEST_VISITED and not isinstance(inputs.choices[("length", term)], Repeated):
        machine.recorder.trace.shortened.add(term)
        return range(2)
    return range(length)


def item_of(machine: Machine, owner: Term, key: Value) -> Term:
    return machine.terms("item", owner, machine.inputs.position(owner, machine.freeze(key)))


def is_past_the_end(machine: Machine, owner: Term, position: Value) -> bool:
    """Only a length that was chosen counts, since code may know that a record has ten fields."""
    length = machine.inputs.choices.get(("length", owner))
    return isinstance(position, int) and length is not None and not 0 <= position < length


def sliced(machine: Machine, sequence: Value, *bounds: Value) -> Value:
    """`MISSING` unless all is known. It notes a bound that this short sequence can't test."""
    is_known = all(bound is None or isinstance(bound, int) for bound in bounds)
    if not (isinstance(sequence, list | tuple | str) and is_known) or bounds[2:] == (0,):
        return MISSING
    for bound in bounds[:2] if isinstance(sequence, list) else ():
        if bound is not None and key_of(bound) is None and abs(bound) >= len(sequence):
            machine.recorder.trace.unmet_bounds.add(bound)
            machine.inputs.offer_more_items(abs(bound) + 1)
    return sequence[slice(*bounds)]


def clamped(machine: Machine, bound: Value, size: int) -> Value:
    """An outside number as a bound of a local list."""
    if not isinstance(bound, Term):
        return bound
    return next((at for at in range(size) if machine.inputs.order(bound, at) <= 0), size)


# Tables.


def hashable(machine: Machine, key: Value) -> Value:
    if isinstance(key, tuple):
        return tuple(hashable(machine, part) for part in key)
    return machine.freeze(key) if isinstance(key, list) else key


def table_get(machine: Machine, table: Table, key: Value) -> Value:
    """`MISSING` if the key is not there."""
    key = hashable(machine, key)
    _offer_hits(machine, table, key)
    if not table.is_open:
        return table.entries.get(key, MISSING)
    for known, value in reversed(table.entries.items()):
        if isinstance(known, Rest):
            value = _from_rest(machine, known.source, key)
        if value is not MISSING and (isinstance(known, Rest) or known == key):
            return value
    return MISSING


def _offer_hits(machine: Machine, table: Table, key: Value) -> None:
    """Suggests inputs with which the key would be found."""
    inputs = machine.inputs
    if key_of(key) is not None:
        for known in list(table.entries)[:_MOST_KEYS_OFFERED]:
            if known is not key and not isinstance(known, tuple | Table):
                inputs.offer_equal(key, known)
        inputs.outcomes.add((inputs.site, key if key in table.entries else None))
    elif key not in table.entries:
        for known in list(table.entries)[:2]:
            if isinstance(known, Term):
                inputs.offer_equal(known, key)


def _from_rest(machine: Machine, source: Term, key: Value) -> Value:
    if source.kind != "without":
        return machine.lookup(source, key)
    whole, *left_out = source.arguments
    return MISSING if key in left_out else _from_rest(machine, whole, key)


def table_set(machine: Machine, table: Table, key: Value, value: Value) -> None:
    """`MISSING` removes the key."""
    key = hashable(machine, key)
    if table.is_open or value is MISSING:
        table.entries.pop(key, None)
    if value is not MISSING:
        table.entries[key] = value
    elif table.is_open:
        table.entries = {
            Rest(machine.terms("without", known.source, key))
            if isinstance(known, Rest)
            else known: v
            for known, v in table.entries.items()
        }


def table_update(machine: Machine, table: Table, source: Value) -> Table:
    if isinstance(source, Term):
        if not machine.inputs.is_empty(source):
            table.entries[Rest(source)], table.is_open = None, True
    elif isinstance(source, Table):
        machine.spend(len(source.entries))
        table.is_open |= source.is_open
        for key, value in list(source.entries.items()):
            if table.is_open:
                table.entries.pop(key, None)
            table.entries[key] = value
    elif isinstance(source, list | tuple | Generator):
        for pair in items(machine, source):
            table_set(machine, table, machine.index(pair, 0), machine.index(pair, 1))
    return table


def set_of(machine: Machine, members: Value, into: Table | None = None) -> Table:
    table = into or Table("set")
    for member in items(machine, members):
        table_get(machine, table, member)
        table_set(machine, table, member, None)
    return table


def entries(machine: Machine, value: Value) -> list[tuple[Value, Value]]:
    """The keys and values of a table, or of an outside mapping."""
    if isinstance(value, Term):
        # In Python, to iterate over a mapping gives its keys.
        keys = value if machine.empty_is_false else machine.terms("keys", value)
        names = [read(machine, item_of(machine, keys, at)) for at in positions(machine, keys)]
        if any(names.count(name) > 1 for name in names):
            # No mapping has a key twice, so these choices can't occur.
            raise Cut
        return [(key, machine.index(value, key)) for key in names]
    if not isinstance(value, Table):
        return list(enumerate(items(machine, value)))
    found: dict[Value, Value] = {}
    for key, entry in value.entries.items():
        found.update(entries(machine, key.source) if isinstance(key, Rest) else [(key, entry)])
    return list(found.items())


# Comparison.


def identical(machine: Machine, left: Value, right: Value) -> bool:
    """`is` and `===`."""
    is_simple = not isinstance(left, list | tuple | Table) and not isinstance(right, list | Table)
    if left is not right and is_simple and not isinstance(right, tuple):
        machine.inputs.offer_equal(left, right)
    same_type = isinstance(left, bool) == isinstance(right, bool)
    return machine.inputs.decided(left is right or (is_simple and same_type and left == right))


def order(machine: Machine, left: Value, right: Value) -> float:
    """Negative, zero or positive."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        signs = (order(machine, *pair) for pair in zip(left, right, strict=False))
        return next(filter(None, signs), len(left) - len(right))
    left, right = (one if is_number(one) else machine.freeze(one) for one in (left, right))
    if is_nullish(left) or is_nullish(right):
        raise machine.fault(f"compares {machine.spelled(None)} with another value")
    left, right = _rearranged(left, right)
    right, left = _rearranged(right, left)
    sign = 0 if left is right else machine.inputs.order(left, right)
    machine.inputs.outcomes.add((machine.inputs.site, ("sign", (sign > 0) - (sign < 0))))
    return sign


def _rearranged(value: Value, other: Value) -> tuple[Value, Value]:
    """So that `a - b > 0` agrees with `a > b`, and `a + 1 > 3` with `a > 2`."""
    if is_term(value, "sum") and len(value.arguments) == 2 and is_number(other):
        kept, moved = value.arguments
        if is_number(moved):
            return kept, other - moved
        if not other and is_negation(moved):
            return kept, moved.arguments[0]
    return value, other


ORDERINGS: dict[str, Callable[[float], bool]] = {
    "<": lambda sign: sign < 0,
    "<=": lambda sign: sign <= 0,
    ">": lambda sign: sign > 0,
    ">=": lambda sign: sign >= 0,
}


def absolute(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0, default=0)
    if isinstance(value, Term):
        return negated(machine, value) if order(machine, value, 0) < 0 else value
    if value in (1, -1) and (key := key_of(value)):
        # The result no longer knows its choice, and a test for 1 could offer no other value.
        machine.inputs.offer(key, 2 * value, "twice")
    return abs(value) if is_number(value) else MISSING


def in_order(values: list[Value], compare: Callable[[Value, Value], float]) -> list[Value]:
    def sign(left: Value, right: Value) -> int:
        difference = compare(left, right)
        return (difference > 0) - (difference < 0)

    return sorted(values, key=cmp_to_key(sign))
