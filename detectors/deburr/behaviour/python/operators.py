"""Python's operators, subscripts and classes of values."""

import builtins
import re
import string

from deburr.behaviour.arithmetic import LONGEST_TEXT, calculate, is_text, negated, text
from deburr.behaviour.calls import apply
from deburr.behaviour.containers import (
    ORDERINGS,
    clamped,
    first,
    identical,
    is_past_the_end,
    item_of,
    items,
    order,
    set_of,
    sliced,
    table_get,
    table_set,
    table_update,
)
from deburr.behaviour.inputs import Typed
from deburr.behaviour.machine import Machine
from deburr.behaviour.outside import read
from deburr.behaviour.values import (
    MISSING,
    Arguments,
    Cut,
    LocalClass,
    Table,
    Term,
    Value,
    is_number,
    is_term,
)

_LONGEST_REPETITION = 1000
_PLACEHOLDER = re.compile(r"(%[sd])")


def operate(machine: Machine, operator: str, operands: list[Value]) -> Value:
    match operator, *operands:
        case "not", value:
            return not machine.inputs.decided(machine.truth(value))
        case "text", *_:
            return text(machine, operands)
        case (("list" | "tuple" | "set" | "dict"), value):
            return collection(machine, operator, value)
        case "slice", *bounds:
            return slice(*bounds)
        case "unary -", value:
            return negated(machine, value)
        case _, left, right if operator != "format":
            return _binary(machine, operator, left, right)
    return machine.inputs.value(
        machine.terms("operation", operator, *map(machine.freeze, operands))
    )


def collection(machine: Machine, kind: str, source: Value) -> Value:
    if kind == "dict":
        return table_update(machine, Table(), source)
    if kind == "set":
        return set_of(machine, source)
    return items(machine, source) if kind == "list" else tuple(items(machine, source))


def _binary(machine: Machine, operator: str, left: Value, right: Value) -> Value:
    if operator in ORDERINGS:
        return ORDERINGS[operator](order(machine, left, right))
    if operator in ("==", "!="):
        return equal(machine, left, right) == (operator == "==")
    if operator in ("is", "is not"):
        return identical(machine, left, right) == (operator == "is")
    if operator in ("in", "not in"):
        return machine.inputs.decided(contains(machine, right, left)) == (operator == "in")
    if left is None or right is None:
        raise machine.fault(f"applies `{operator}` to None")
    if operator == "+=" and isinstance(left, list):
        left += items(machine, right)
        return left
    if operator == "|" and isinstance(left, Term) and isinstance(right, Table):
        left = collection(machine, right.kind, left)
    if isinstance(left, Table) and not left.of_class:
        return _combined_tables(machine, operator, left, right)
    return _arithmetic(machine, operator.removesuffix("="), left, right)


def _arithmetic(machine: Machine, sign: str, left: Value, right: Value) -> Value:
    result = MISSING
    if sign == "+":
        result = _concatenated(machine, left, right)
    elif sign == "%" and is_text(left):
        result = formatted(machine, left, right if isinstance(right, tuple) else (right,))
    elif sign == "*" and isinstance(left, str | list) and isinstance(right, int):
        if len(left) * right > (LONGEST_TEXT if isinstance(left, str) else _LONGEST_REPETITION):
            raise Cut
        return left * right
    elif sign in ("/", "//", "%") and is_number(right) and not right:
        raise machine.fault("divides by zero", "ZeroDivisionError")
    return calculate(machine, sign, left, right) if result is MISSING else result


def _concatenated(machine: Machine, left: Value, right: Value) -> Value:
    """`MISSING` unless one side is known to be a string or a sequence."""
    if is_text(left) or is_text(right):
        sides = (side.arguments if is_term(side, "sum") else [side] for side in (left, right))
        return text(machine, [part for side in sides for part in side])
    for kind in (list, tuple):
        if isinstance(left, kind) or isinstance(right, kind):
            return kind([*items(machine, left), *items(machine, right)])
    return MISSING


def formatted(machine: Machine, template: Value, values: tuple[Value, ...]) -> Value:
    """`template % values`, or `MISSING` unless each placeholder is `%s`, or `%d` of an integer."""
    pieces = _PLACEHOLDER.split(template) if isinstance(template, str) else []
    if len(pieces) != 2 * len(values) + 1 or any("%" in piece for piece in pieces[::2]):
        return MISSING
    for placeholder, value in zip(pieces[1::2], values, strict=True):
        if placeholder == "%d" and (not isinstance(value, int) or isinstance(value, bool)):
            return MISSING
    pieces[1::2] = values
    return text(machine, pieces)


def filled_in(machine: Machine, template: str, arguments: Arguments) -> Value:
    """`template.format(...)`, or `MISSING` unless each field is a plain name or position."""
    parts: list[Value] = []
    unnamed = 0
    for literal, name, specifier, conversion in string.Formatter().parse(template):
        parts.append(literal)
        if name is None:
            continue
        if name.isidentifier():
            value = arguments.get(len(arguments.positional), name)
        elif not name or name.isdecimal():
            value = arguments.get(int(name) if name else unnamed)
            unnamed += 1
        else:
            return MISSING
        if value is MISSING or specifier or conversion:
            return MISSING
        parts.append(value)
    return text(machine, parts)


def _combined_tables(machine: Machine, operator: str, left: Table, right: Value) -> Table:
    result = left if operator.endswith("=") else table_update(machine, Table(left.kind), left)
    sign = operator.removesuffix("=")
    if sign == "|":
        is_set = left.kind == "set"
        return set_of(machine, right, result) if is_set else table_update(machine, result, right)
    if sign not in ("&", "-"):
        raise Cut(f"it applies `{sign}` to a set, which deburr can't interpret")
    for member in list(left.entries):
        if contains(machine, right, member) == (sign == "-"):
            table_set(machine, result, member, MISSING)
    return result


def equal(machine: Machine, left: Value, right: Value) -> bool:
    if isinstance(right, Term):
        left, right = right, left
    if isinstance(left, list | tuple) and type(left) is type(right):
        pairs = zip(left, right, strict=False)
        return len(left) == len(right) and all(equal(machine, *pair) for pair in pairs)
    if not isinstance(right, list | tuple | Table):
        return identical(machine, left, right) or (is_number(left) and left == right)
    if not isinstance(left, Term):
        return bool(machine.freeze(left) == machine.freeze(right))
    if not machine.truth(right):
        return not machine.truth(left)
    return machine.inputs.flag(machine.terms("operation", "==", left, machine.freeze(right)))


def contains(machine: Machine, container: Value, member: Value) -> bool:
    if isinstance(container, Table):
        return table_get(machine, container, member) is not MISSING
    if isinstance(container, str) and isinstance(member, str):
        return member in container
    if isinstance(container, str):
        return machine.inputs.flag(
            machine.terms("operation", "in", machine.freeze(member), container)
        )
    if isinstance(container, Term) and not machine.searches_items:
        machine.searched.add(container)
        return machine.lookup(container, member) is not MISSING
    return first(machine, container, lambda item: equal(machine, member, item)) is not MISSING


def lookup(machine: Machine, owner: Term, key: Value, *, may_be_missing: bool = True) -> Value:
    """`key in owner`, `owner.get(key)` and `owner[key]` all depend on one choice."""
    inputs, place = machine.inputs, item_of(machine, owner, key)
    if place not in machine.recorder.heap:
        if may_be_missing:
            inputs.offer(place, MISSING, "missing")
            inputs.offer(("lacks", owner), True, "all missing")
        lacks_keys = ("lacks", owner) in inputs.choices and place not in inputs.choices
        if lacks_keys and may_be_missing:
            inputs.offer(place, place, "present")
        if (lacks_keys and not isinstance(key, int)) or inputs.is_empty(owner):
            return MISSING
    value = read(machine, place)
    inputs.decided(value is not MISSING)
    return value


def index(machine: Machine, owner: Value, key: Value) -> Value:
    if owner is None or is_number(owner):
        raise machine.fault(f"subscripts {owner}")
    if isinstance(key, slice):
        return _slice(machine, owner, key)
    if isinstance(owner, Table) and not owner.of_class:
        value = table_get(machine, owner, key)
        if value is MISSING and owner.factory is not None:
            table_set(machine, owner, key, value := apply(machine, owner.factory))
    elif isinstance(owner, list | tuple | str | range | Table):
        value = _item_at(machine, items(machine, owner) if isinstance(owner, Table) else owner, key)
    else:
        value = _outside_item(machine, machine.freeze(owner), key)
    if value is MISSING:
        is_position = isinstance(key, int) and not isinstance(owner, Table)
        raise machine.fault(
            "reads an item that is not there", "IndexError" if is_position else "KeyError"
        )
    return value


def _item_at(machine: Machine, sequence: Value, key: Value) -> Value:
    if isinstance(key, int):
        return sequence[key] if -len(sequence) <= key < len(sequence) else MISSING
    return machine.inputs.value(
        machine.terms("item", machine.freeze(sequence), machine.freeze(key))
    )


def _outside_item(machine: Machine, owner: Term, key: Value) -> Value:
    if isinstance(key, int) and key < 0 and machine.inputs.length(owner) + key >= 0:
        key += machine.inputs.length(owner)
    if isinstance(key, int) and key >= 0 and is_past_the_end(machine, owner, key):
        return MISSING
    place, trace = item_of(machine, owner, key), machine.recorder.trace
    if isinstance(key, str) and place not in trace.reads and place not in machine.recorder.heap:
        trace.may_fail.add(place)
    return lookup(machine, owner, key, may_be_missing=bool(machine.catchers))


def _slice(machine: Machine, owner: Value, key: slice) -> Value:
    bounds = [key.start, key.stop, key.step]
    if isinstance(owner, list):
        bounds[:2] = (clamped(machine, bound, len(owner)) for bound in bounds[:2])
    if (part := sliced(machine, owner, *bounds)) is not MISSING:
        return part
    bounds[0] = bounds[0] or None
    return machine.inputs.value(machine.terms("slice", *map(machine.freeze, (owner, *bounds))))


# Classes.


def is_instance(machine: Machine, value: Value, of_class: Value) -> bool:
    if isinstance(of_class, tuple):
        return any(is_instance(machine, value, one) for one in of_class)
    if is_term(of_class, "operation") and of_class.arguments[0] == "|":
        return is_instance(machine, value, of_class.arguments[1:])
    if isinstance(value, Table) and value.of_class:
        wanted = of_class.definition if isinstance(of_class, LocalClass) else None
        return any(one is wanted for one in machine.program.ancestors(value.of_class))
    of_class, known = machine.freeze(of_class), _class_of(machine, value)
    if isinstance(value, Term) and known is not of_class and not is_term(value, "text"):
        machine.inputs.offer(value, Typed(of_class), ("class", of_class))
    known_type, wanted_type = _builtin_type(known), _builtin_type(of_class)
    is_subclass = bool(known_type and wanted_type and issubclass(known_type, wanted_type))
    return machine.inputs.decided(known is of_class or is_subclass)


def _class_of(machine: Machine, value: Value) -> Value:
    """None if it is not known."""
    if not isinstance(value, Term):
        kinds = (bool, int, float, str, list, tuple)
        name = next((kind.__name__ for kind in kinds if isinstance(value, kind)), "object")
        return machine.terms("builtin", value.kind if isinstance(value, Table) else name)
    if isinstance(chosen := machine.inputs.choices.get(value), Typed):
        return chosen.of_class
    made_by = value.arguments[0] if value.kind == "result" else value
    match made_by.kind:
        case "text":
            return machine.terms("builtin", "str")
        case "error":
            return value.arguments[1]
        case "call":
            return made_by.arguments[0]
    # `raise ValueError` names the class.
    return value if _builtin_type(value) else None


def _builtin_type(term: Value) -> type | None:
    found = vars(builtins).get(term.path) if isinstance(term, Term) else None
    return found if isinstance(found, type) else None
