"""How each kind of expression is evaluated."""

from collections.abc import Iterable

from deburr.behaviour import ir
from deburr.behaviour.calls import CONSUMER, assign
from deburr.behaviour.containers import each, items, table_set, table_update
from deburr.behaviour.inputs import is_new_object
from deburr.behaviour.machine import Machine, Rule
from deburr.behaviour.names import closure_of, value_of, variable
from deburr.behaviour.outside import awaited
from deburr.behaviour.values import (
    MISSING,
    UNDEFINED,
    Arguments,
    Cut,
    Element,
    Generator,
    Scope,
    Table,
    Term,
    Unwind,
    Value,
    is_nullish,
)


class _Absent(Unwind):
    """Skips the rest of an optional chain."""


def _unsupported(machine: Machine, node: ir.Unsupported, scope: Scope) -> Value:
    raise Cut(f"it has a construct that deburr can't interpret ({node.construct})")


def _attribute(machine: Machine, node: ir.Attribute, scope: Scope) -> Value:
    owner = machine.run(node.owner, scope)
    machine.inputs.site = id(node)
    return machine.attribute(owner, node.name)


def _index(machine: Machine, node: ir.Index, scope: Scope) -> Value:
    owner, key = machine.run(node.owner, scope), machine.run(node.key, scope)
    machine.inputs.site = id(node)
    return machine.index(owner, key)


def _is_absent(machine: Machine, value: Value, node: ir.Node) -> bool:
    inputs = machine.inputs
    inputs.site = id(node)
    if isinstance(value, Term) and not is_new_object(value):
        inputs.offer(value, UNDEFINED, "undefined")
        if isinstance(node, ir.Logical):
            inputs.offer(value, None, None)
    return inputs.decided(is_nullish(value))


def _if_present(machine: Machine, node: ir.IfPresent, scope: Scope) -> Value:
    value = machine.run(node.value, scope)
    if _is_absent(machine, value, node):
        raise _Absent
    return value


def _optional_chain(machine: Machine, node: ir.OptionalChain, scope: Scope) -> Value:
    try:
        return machine.run(node.chain, scope)
    except _Absent:
        return UNDEFINED


def _operation(machine: Machine, node: ir.Operation, scope: Scope) -> Value:
    operands = [machine.run(operand, scope) for operand in node.operands]
    machine.inputs.site = id(node)
    return machine.operate(node.operator, operands)


def _logical(machine: Machine, node: ir.Logical, scope: Scope) -> Value:
    left = machine.run(node.test, scope)
    if node.operator == "??":
        goes_on = _is_absent(machine, left, node)
    else:
        goes_on = machine.test(left, node) == (node.operator == "and")
    return machine.run(node.right, scope) if goes_on else left


def _values(machine: Machine, nodes: Iterable[ir.Node], scope: Scope) -> list[Value]:
    values = []
    for node in nodes:
        if isinstance(node, ir.Spread):
            spread = machine.run(node.value, scope)
            machine.inputs.site = id(node)
            values += items(machine, spread)
        else:
            values.append(machine.run(node, scope))
    return values


def _mapping(machine: Machine, node: ir.Mapping, scope: Scope) -> Table:
    table = Table()
    for entry in node.entries:
        if isinstance(entry, ir.Spread):
            table_update(machine, table, machine.run(entry.value, scope))
        else:
            key = machine.run(entry.key, scope)
            table_set(machine, table, key, machine.run(entry.value, scope))
    return table


def _call(machine: Machine, node: ir.Call, scope: Scope) -> Value:
    callee = machine.run(node.callee, scope)
    positional = _values(machine, node.arguments, scope)
    keywords = _mapping(machine, node.keywords, scope) if node.keywords else None
    machine.inputs.site = id(node)
    return machine.call(callee, Arguments(positional, keywords, node))


def _element(machine: Machine, node: ir.Element, scope: Scope) -> Value:
    return Element(machine.run(node.tag, scope), _mapping(machine, node.properties, scope))


def _function(machine: Machine, node: ir.Function, scope: Scope) -> Value:
    return machine.decorated(closure_of(machine, node, scope), is_inner=True)


def _comprehension(machine: Machine, node: ir.Comprehension, scope: Scope) -> Value:
    return Generator(lambda to: machine.run(node.loop, Scope(scope.path, {CONSUMER: to}, scope)))


def _await(machine: Machine, node: ir.Await, scope: Scope) -> Value:
    value = machine.run(node.value, scope)
    machine.inputs.site = id(node)
    return awaited(machine, value)


def _yield(machine: Machine, node: ir.Yield, scope: Scope) -> Value:
    value, consumer = machine.run(node.value, scope), variable(machine, CONSUMER, scope)
    if node.each:
        each(machine, value, consumer)
    else:
        consumer(value)
    return machine.nothing


def _assign(machine: Machine, node: ir.Assign, scope: Scope) -> Value:
    value = machine.run(node.value, scope)
    assign(machine, node.target, value, scope, declares=node.declares)
    return value


def _update(machine: Machine, node: ir.Update, scope: Scope) -> Value:
    """The owner and the key of the target are evaluated only once."""
    target = node.target
    if isinstance(target, ir.Attribute):
        target = ir.Attribute(ir.constant(machine.run(target.owner, scope)), target.name)
    elif isinstance(target, ir.Index):
        parts = (ir.constant(machine.run(part, scope)) for part in (target.owner, target.key))
        target = ir.Index(*parts)
    machine.inputs.site = id(node)
    old = _current(machine, target, scope)
    new = machine.operate(f"{node.operator}=", [old, machine.run(node.value, scope)])
    assign(machine, target, new, scope)
    return old if node.gives_old_value else new


def _current(machine: Machine, target: ir.Node, scope: Scope) -> Value:
    match target:
        case ir.Attribute(ir.Constant(owner), name):
            return machine.attribute(owner, name)
        case ir.Index(ir.Constant(owner), ir.Constant(key)):
            return machine.index(owner, key)
    return machine.run(target, scope)


def _delete(machine: Machine, node: ir.Delete, scope: Scope) -> Value:
    # To delete a variable only frees its value.
    if not isinstance(node.target, ir.Name):
        assign(machine, node.target, MISSING, scope)
    return True


EXPRESSION_RULES: dict[type[ir.Node], Rule] = {
    ir.Unsupported: _unsupported,
    ir.Constant: lambda machine, node, scope: node.value,
    ir.Name: lambda machine, node, scope: variable(machine, node.name, scope),
    ir.Import: lambda machine, node, scope: value_of(
        machine, machine.program.imported(scope.path, node)
    ),
    ir.Attribute: _attribute,
    ir.Index: _index,
    ir.IfPresent: _if_present,
    ir.OptionalChain: _optional_chain,
    ir.Operation: _operation,
    ir.Logical: _logical,
    ir.Sequence: lambda machine, node, scope: _values(machine, node.items, scope),
    ir.Mapping: _mapping,
    ir.Call: _call,
    ir.Element: _element,
    ir.Function: _function,
    ir.Comprehension: _comprehension,
    ir.Await: _await,
    ir.Yield: _yield,
    ir.Assign: _assign,
    ir.Update: _update,
    ir.Delete: _delete,
}
