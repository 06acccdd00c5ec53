"""Calls of the compared code's own functions, and assignment to patterns."""

from deburr.behaviour import ir
from deburr.behaviour.containers import items, table_get, table_set, table_update
from deburr.behaviour.machine import Machine
from deburr.behaviour.names import set_variable
from deburr.behaviour.values import (
    MISSING,
    UNDEFINED,
    Arguments,
    Closure,
    Consumer,
    Cut,
    Generator,
    LocalClass,
    Method,
    Partial,
    Rest,
    Returning,
    Scope,
    Table,
    Term,
    Value,
    is_nullish,
)

# The variable that holds a generator's consumer.
CONSUMER = "<yield>"
_DEEPEST_CALL = 14


def call(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    match callee:
        case Term():
            return machine.call_term(callee, arguments)
        case Closure():
            return _invoke(machine, callee, arguments)
        case Method():
            return machine.call_method(callee, arguments)
        case LocalClass():
            return machine.construct(callee.definition, arguments)
        case Partial():
            keywords = table_update(machine, Table(), callee.keywords)
            table_update(machine, keywords, arguments.keywords)
            positional = [*callee.arguments, *arguments.positional]
            return call(machine, callee.callee, Arguments(positional, keywords, arguments.call))
    raise machine.fault("calls a value that is not a function")


def apply(machine: Machine, callee: Value, *positional: Value) -> Value:
    return call(machine, callee, Arguments(list(positional)))


def _invoke(machine: Machine, closure: Closure, arguments: Arguments) -> Value:
    function = closure.function
    variables = dict.fromkeys(function.names, machine.unassigned)
    if function.binds_this and closure.this is not MISSING:
        variables["this"] = closure.this
    scope = Scope(closure.scope.path, variables, closure.scope)
    if machine.nothing is UNDEFINED:
        _bind_loosely(machine, function, arguments.positional, scope)
    else:
        _bind_strictly(machine, closure, arguments, scope)

    def feed(consumer: Consumer) -> None:
        variables[CONSUMER] = consumer
        _body(machine, function, scope)

    if function.is_generator:
        return Generator(feed)
    if function.is_async:
        return machine.start_async(lambda: _body(machine, function, scope))
    return _body(machine, function, scope)


def _body(machine: Machine, function: ir.Function, scope: Scope) -> Value:
    if machine.call_depth >= _DEEPEST_CALL:
        raise Cut
    machine.call_depth += 1
    try:
        machine.run(function.body, scope)
    except Returning as returned:
        return returned.value
    finally:
        machine.call_depth -= 1
    return machine.nothing


def _bind_loosely(
    machine: Machine, function: ir.Function, given: list[Value], scope: Scope
) -> None:
    """As in JavaScript, where any number of arguments will do."""
    for position, parameter in enumerate(function.parameters):
        value: Value
        if parameter.passing is ir.Passing.OTHER_POSITIONS:
            value = given[position:]
        else:
            value = given[position] if position < len(given) else UNDEFINED
        assign(machine, parameter.target, value, scope, declares=True)


def _bind_strictly(machine: Machine, closure: Closure, arguments: Arguments, scope: Scope) -> None:
    positional = list(arguments.positional)
    keywords = table_update(machine, Table(), arguments.keywords)
    for position, parameter in enumerate(closure.function.parameters):
        value: Value
        if parameter.passing is ir.Passing.OTHER_POSITIONS:
            value, positional = tuple(positional), []
        elif parameter.passing is ir.Passing.OTHER_KEYWORDS:
            value, keywords = keywords, Table()
        elif parameter.passing is ir.Passing.POSITION and positional:
            value = positional.pop(0)
        elif parameter.is_positional_only:
            value = MISSING
        elif (value := table_get(machine, keywords, parameter.name)) is not MISSING:
            table_set(machine, keywords, parameter.name, MISSING)
        if value is MISSING:
            value = closure.defaults.get(position, MISSING)
            machine.recorder.share(value)
        if value is MISSING:
            raise machine.fault(f"calls a function without its argument `{parameter.name}`")
        scope.variables[parameter.name] = value
    if positional or not all(isinstance(key, Rest) for key in keywords.entries):
        raise machine.fault("calls a function with an argument that it does not take")


def standard_form(parameters: tuple[ir.Parameter, ...], arguments: Arguments) -> Arguments:
    """Python arguments, by position where they can be, and with no default passed explicitly."""
    keywords = dict(arguments.keywords.entries) if arguments.keywords else {}
    has_spread = any(isinstance(key, Rest) for key in keywords)
    if has_spread or any(one.is_positional_only for one in parameters):
        return arguments
    positional = list(arguments.positional)
    by_position = [one for one in parameters if one.passing is ir.Passing.POSITION]
    for parameter in parameters:
        is_given_twice = parameter in by_position[: len(positional)]
        if not is_given_twice and _is_default(parameter, keywords.get(parameter.name, MISSING)):
            del keywords[parameter.name]
    for parameter in by_position[len(positional) :]:
        if parameter.name not in keywords:
            break
        positional.append(keywords.pop(parameter.name))
    while 0 < len(positional) <= len(by_position):
        if not _is_default(by_position[len(positional) - 1], positional[-1]):
            break
        positional.pop()
    return Arguments(positional, Table(entries=keywords), arguments.call)


def _is_default(parameter: ir.Parameter, value: Value) -> bool:
    default = parameter.default
    if not isinstance(default, ir.Constant):
        return False
    return isinstance(value, type(default.value)) and bool(value == default.value)


def assign(
    machine: Machine, target: ir.Node, value: Value, scope: Scope, *, declares: bool = False
) -> None:
    match target:
        case ir.Name(name):
            set_variable(machine, name, value, scope, declares=declares)
        case ir.Attribute(owner, name):
            machine.store(machine.run(owner, scope), name, value, is_attribute=True)
        case ir.Index(owner, key):
            container = machine.run(owner, scope)
            machine.store(container, machine.run(key, scope), value, is_attribute=False)
        case ir.Default(inner, default):
            machine.inputs.site = id(target)
            if isinstance(value, Term):
                machine.inputs.offer(value, UNDEFINED, None)
            if machine.inputs.decided(value is UNDEFINED):
                value = machine.run(default, scope)
            assign(machine, inner, value, scope, declares=declares)
        case ir.Sequence(parts):
            for part, item in zip(parts, _unpacked(machine, parts, value), strict=True):
                inner = part.value if isinstance(part, ir.Spread) else part
                assign(machine, inner, item, scope, declares=declares)
        case ir.Mapping():
            _destructure(machine, target, value, scope, declares=declares)
        case _:
            machine.run(target, scope)


def _unpacked(machine: Machine, parts: tuple[ir.Node, ...], value: Value) -> list[Value]:
    rest = next((at for at, part in enumerate(parts) if isinstance(part, ir.Spread)), None)
    if isinstance(value, Term) and rest is None:
        return [machine.index(value, position) for position in range(len(parts))]
    found, needed = items(machine, value), len(parts) - (rest is not None)
    if machine.nothing is UNDEFINED:
        found = (found + [UNDEFINED] * (needed - len(found)))[: needed if rest is None else None]
    if len(found) < needed or (rest is None and len(found) > needed):
        raise machine.fault(f"unpacks {len(found)} values into {needed}", "ValueError")
    if rest is None:
        return found
    end = rest + len(found) - needed
    return [*found[:rest], found[rest:end], *found[end:]]


def _destructure(
    machine: Machine, pattern: ir.Mapping, value: Value, scope: Scope, *, declares: bool
) -> None:
    if is_nullish(value):
        raise machine.fault(f"destructures {machine.spelled(value)}")
    taken = []
    for entry in pattern.entries:
        if isinstance(entry, ir.Entry):
            taken.append(machine.run(entry.key, scope))
            part = machine.index(value, taken[-1])
        else:
            part = table_update(machine, Table(), value)
            for key in sorted(taken, key=str):
                table_set(machine, part, key, MISSING)
        assign(machine, entry.value, part, scope, declares=declares)
