"""JavaScript's operators."""

from deburr.behaviour.arithmetic import calculate, is_text, negated, text
from deburr.behaviour.containers import ORDERINGS, entries, identical, order, table_get
from deburr.behaviour.machine import Machine
from deburr.behaviour.values import (
    MISSING,
    UNDEFINED,
    Closure,
    LocalClass,
    Table,
    Term,
    Value,
    is_nullish,
    is_number,
    is_term,
)

_TYPE_NAMES = ((bool, "boolean"), (int, "number"), (float, "number"), (Closure, "function"))


def operate(machine: Machine, operator: str, operands: list[Value]) -> Value:
    match operator, *operands:
        case "unary !", value:
            return not machine.inputs.decided(machine.truth(value))
        case "text", *_:
            return text(machine, operands)
        case "unary -", value:
            return negated(machine, value)
        case "unary +", value if is_number(value):
            return calculate(machine, "+", 0, value)
        case "unary void", _:
            return UNDEFINED
        case "unary typeof", value:
            return _type_of(machine, value)
        case "new", value:
            return (
                value
                if isinstance(value, LocalClass)
                else machine.terms("new", machine.freeze(value))
            )
        case "keys", value:
            return [] if is_nullish(value) else [key for key, _ in entries(machine, value)]
        case _, left, right:
            return _binary(machine, operator, left, right)
    return machine.inputs.value(
        machine.terms("operation", operator, *map(machine.freeze, operands))
    )


def _type_of(machine: Machine, value: Value) -> Value:
    if is_text(value):
        return "string"
    if isinstance(value, Term):
        return machine.inputs.value(machine.terms("operation", "typeof", value))
    named = (name for kind, name in _TYPE_NAMES if isinstance(value, kind))
    return "undefined" if value is UNDEFINED else next(named, "object")


def _binary(machine: Machine, operator: str, left: Value, right: Value) -> Value:
    if operator in ORDERINGS:
        # Each comparison with `undefined` is false, and `null` counts as 0.
        if left is UNDEFINED or right is UNDEFINED:
            return False
        return ORDERINGS[operator](
            order(machine, *(0 if one is None else one for one in (left, right)))
        )
    if operator in ("===", "!=="):
        return identical(machine, left, right) == (operator == "===")
    if operator in ("==", "!="):
        return _loosely_equal(machine, left, right) == (operator == "==")
    if operator == "in":
        return machine.inputs.decided(has_key(machine, right, left))
    if operator == "instanceof":
        return _is_instance(machine, left, right)
    sign = operator.removesuffix("=")
    if sign == "+" and (is_text(left) or is_text(right)):
        return text(machine, [left, right])
    return calculate(machine, sign, *(0 if one is None else one for one in (left, right)))


def _loosely_equal(machine: Machine, left: Value, right: Value) -> bool:
    if is_nullish(left) or is_nullish(right):
        other = right if is_nullish(left) else left
        return identical(machine, other, None) or identical(machine, other, UNDEFINED)
    if identical(machine, left, right):
        return True
    # Values of different types may be equal too, so `==` is not `===`.
    has_term = isinstance(left, Term) or isinstance(right, Term)
    sides = frozenset(map(machine.freeze, (left, right)))
    return has_term and machine.inputs.flag(("converts", sides))


def has_key(machine: Machine, owner: Value, key: Value) -> bool:
    if is_nullish(owner):
        raise machine.fault(f"looks for a key in {machine.spelled(owner)}")
    if isinstance(owner, Table):
        return table_get(machine, owner, key) is not MISSING
    return isinstance(owner, Term) and machine.lookup(owner, key) is not MISSING


def _is_instance(machine: Machine, value: Value, of_class: Value) -> bool:
    if isinstance(value, Table) and value.of_class and isinstance(of_class, LocalClass):
        return of_class.definition in machine.program.ancestors(value.of_class)
    if not isinstance(value, Term):
        return isinstance(value, list) and getattr(of_class, "path", "") == "Array"
    of_class = machine.freeze(of_class)
    if is_term(value, "call") and value.arguments[0] is machine.terms("new", of_class):
        return True
    is_usual = value.kind == "error" and getattr(of_class, "path", "") == "Error"
    return machine.inputs.flag(
        machine.terms("operation", "instanceof", value, of_class), usually=is_usual
    )
