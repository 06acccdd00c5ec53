"""Arithmetic and string building. Terms get a normal form, so that `(a + 0) + b` is `a + b`."""

import operator
from collections.abc import Callable, Iterable

from deburr.behaviour.machine import Machine
from deburr.behaviour.values import Cut, Special, Term, Value, is_number, is_term, sort_key

LONGEST_TEXT = 100_000
_LARGEST_OPERAND = 10**18
_MOST_PARTS = 2000
_ON_NUMBERS: dict[str, Callable[[Value, Value], Value]] = {
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    ">>": operator.rshift,
}
# Their results grow too fast to be computed for any operands.
_ON_SMALL_NUMBERS: dict[str, Callable[[Value, Value], Value]] = {
    "**": operator.pow,
    "<<": operator.lshift,
}


def calculate(machine: Machine, sign: str, left: Value, right: Value) -> Value:
    if sign == "+":
        return _sum(machine, [left, right])
    if sign == "-":
        return _sum(machine, [left, negated(machine, right)])
    if sign == "*":
        return _product(machine, [left, right])
    if is_number(left) and is_number(right):
        is_small = 0 < left <= 1024 and 0 <= right <= 64
        function = _ON_NUMBERS.get(sign) or (_ON_SMALL_NUMBERS.get(sign) if is_small else None)
        is_defined = right > 0 or sign in ("&", "|", "^", "**", "<<")
        needs_integers = sign in ("&", "|", "^", "<<", ">>")
        are_integers = isinstance(left, int) and isinstance(right, int)
        if function and is_defined and (are_integers or not needs_integers):
            return function(left, right)
    frozen = machine.freeze(left), machine.freeze(right)
    return machine.inputs.value(machine.terms("operation", sign, *frozen))


def negated(machine: Machine, value: Value) -> Value:
    if is_term(value, "sum"):
        return machine.terms("sum", *(_product(machine, [part, -1]) for part in value.arguments))
    return _product(machine, [value, -1])


def is_negation(value: Value) -> bool:
    return is_term(value, "product") and value.arguments[1:] == (-1,)


def _operands(machine: Machine, kind: str, values: list[Value]) -> tuple[list[Value], list[Value]]:
    """The numbers and the other operands, with those of any inner term of this kind."""
    numbers, others = [], []
    for value in values:
        for part in value.arguments if is_term(value, kind) else [value]:
            if is_number(part) and abs(part) < _LARGEST_OPERAND:
                numbers.append(part)
            elif isinstance(part, Term) and machine.inputs.is_empty(part):
                numbers.append(0)
            else:
                others.append(machine.freeze(part))
    if len(others) > _MOST_PARTS:
        raise Cut
    return numbers, others


def _sum(machine: Machine, values: list[Value]) -> Value:
    """Outside values keep their order, since they may be strings or lists."""
    numbers, others = _operands(machine, "sum", values)
    total = sum(numbers)
    for negative in [one for one in others if is_negation(one)]:
        if negative.arguments[0] in others:
            others.remove(negative)
            others.remove(negative.arguments[0])
    if not others:
        return total
    return _combined(machine, "sum", [*others, round(total, 9)] if total else others)


def _product(machine: Machine, values: list[Value]) -> Value:
    numbers, others = _operands(machine, "product", values)
    factor = 1
    for number in numbers:
        factor *= number
    if not others or not factor:
        return factor
    others.sort(key=sort_key)
    return _combined(machine, "product", others if factor == 1 else [*others, round(factor, 12)])


def _combined(machine: Machine, kind: str, parts: list[Value]) -> Value:
    if len(parts) == 1 and isinstance(parts[0], Term):
        return machine.inputs.value(parts[0])
    return machine.inputs.value(machine.terms(kind, *parts))


def is_text(value: Value) -> bool:
    return isinstance(value, str) or is_term(value, "text")


def text(machine: Machine, values: Iterable[Value]) -> Value:
    """The values as strings, joined."""
    parts = text_parts(machine, values)
    if len(parts) == 1 and isinstance(parts[0], str):
        return parts[0]
    return machine.inputs.value(machine.terms("text", *parts)) if parts else ""


def text_parts(machine: Machine, values: Iterable[Value]) -> list[Value]:
    parts: list[Value] = []
    for value in values:
        for part in value.arguments if is_term(value, "text") else [value]:
            if part is None or isinstance(part, Special | int | float):
                part = machine.spelled(part)
            if not isinstance(part, str):
                parts.append(machine.freeze(part))
            elif parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part:
                parts.append(part)
    machine.spend(len(parts) // 4)
    if sum(len(part) for part in parts if isinstance(part, str)) > LONGEST_TEXT:
        raise Cut
    return parts


def joined(machine: Machine, separator: Value, values: list[Value]) -> Value:
    return text(machine, [part for value in values for part in (separator, value)][1:])
