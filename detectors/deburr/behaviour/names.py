"""Variables, and the values of top-level names and of the members of classes."""

from deburr.behaviour import ir
from deburr.behaviour.machine import Machine
from deburr.behaviour.modules import Definition
from deburr.behaviour.outside import read, write
from deburr.behaviour.program import External, Namespace, Referent
from deburr.behaviour.values import (
    MISSING,
    UNBOUND,
    Closure,
    Cut,
    LocalClass,
    Scope,
    Term,
    Value,
    is_term,
)


def variable(machine: Machine, name: str, scope: Scope) -> Value:
    holder: Scope | None = scope
    while holder:
        if name in holder.variables:
            value = holder.variables[name]
            if value is UNBOUND:
                raise machine.fault(f"reads `{name}` before it has a value", "NameError")
            return value
        holder = holder.parent
    referent = machine.program.resolve(scope.path, name)
    if machine.loading and _is_defined_later(referent, machine.loading[-1]):
        raise machine.fault(f"uses `{name}` above the line that defines it", "NameError")
    return value_of(machine, referent)


def _is_defined_later(referent: Referent, user: Definition) -> bool:
    if not isinstance(referent, Definition) or referent.is_hoisted:
        return False
    return referent.path == user.path and referent.line > user.line


def set_variable(
    machine: Machine, name: str, value: Value, scope: Scope, *, declares: bool
) -> None:
    holder: Scope | None = scope
    while holder:
        if name in holder.variables:
            if name in holder.constants and not declares:
                raise machine.fault(f"assigns to the constant `{name}`")
            holder.variables[name] = value
            if isinstance(value, Term) and _has_no_short_form(value):
                machine.term_names.setdefault(value, name)
            return
        holder = holder.parent
    referent = machine.program.resolve(scope.path, name)
    is_imported = isinstance(referent, Definition) and referent.path != scope.path
    # An assignment never reaches the variable of another file.
    key = machine.program.identity(referent) if isinstance(referent, Definition) else None
    place = key if key and not is_imported else (scope.path, name)
    write(machine, machine.terms("global", *place), value)


def _has_no_short_form(term: Term) -> bool:
    return term.kind in ("result", "entered") or (
        term.kind == "item" and is_term(term.arguments[0], "result")
    )


def value_of(machine: Machine, referent: Referent) -> Value:
    program, terms = machine.program, machine.terms
    if isinstance(referent, External):
        term = terms("builtin", referent.steps[0])
        for step in referent.steps[1:]:
            term = terms("attribute", term, step)
        return machine.recorder.heap.get(term) or machine.inputs.value(term)
    if isinstance(referent, Namespace):
        term = terms("module", *program.identity(referent))
        machine.referents[term] = referent
        return term
    is_variable = referent.name in program.module(referent.path).reassigned
    if referent.key in program.inlined and not is_variable:
        return evaluated(machine, referent, Scope(referent.path, {}))
    term = terms("global", *program.identity(referent))
    machine.referents[term] = referent
    if is_variable:
        return read(machine, term)
    machine.referred_to.add(referent.key)
    return machine.inputs.value(term)


def evaluated(machine: Machine, definition: Definition, scope: Scope) -> Value:
    """The value of an inlined definition, which is worked out once, as when its file loads."""
    machine.entered.add(definition.key)
    if isinstance(definition.node, ir.Class):
        return LocalClass(definition)
    key = definition.key, scope.variables.get("this")
    if key not in machine.globals:
        if definition in machine.loading:
            raise Cut(f"`{definition.name}` is defined in terms of itself")
        machine.loading.append(definition)
        try:
            machine.globals[key] = _loaded(machine, definition.node, scope)
        finally:
            machine.loading.pop()
    machine.recorder.share(machine.globals[key])
    return machine.globals[key]


def _loaded(machine: Machine, node: ir.Node, scope: Scope) -> Value:
    if isinstance(node, ir.Function):
        return machine.decorated(closure_of(machine, node, scope), is_inner=False)
    return machine.run(node, scope)


def closure_of(machine: Machine, function: ir.Function, scope: Scope) -> Closure:
    defaults = {
        position: machine.run(parameter.default, scope)
        for position, parameter in enumerate(function.parameters)
        if parameter.default is not None
    }
    return Closure(function, scope, defaults)


def outside_attribute(machine: Machine, owner: Term, name: str) -> Value:
    """An attribute of an outside value, which may be a method that the change adds."""
    program, referent = machine.program, machine.referents.get(owner)
    if isinstance(referent, Namespace) and (found := program.exported(referent, name)):
        return value_of(machine, found)
    owner.has_fields |= name not in machine.built_in_members
    place = machine.terms("attribute", owner, program.old_names.get(name, name))
    member = program.member(referent, name) if isinstance(referent, Definition) else None
    if member:
        machine.methods[place] = member
    member = member or program.unique_methods.get(name)
    if member and place not in machine.recorder.heap:
        if member.key in program.inlined:
            return machine.bound(member, owner)
        machine.referred_to.add(member.key)
    return read(machine, place)


def class_member(machine: Machine, of_class: Definition, name: str, receiver: Value) -> Value:
    """A member of an inlined class, or `MISSING`."""
    member = machine.program.member(of_class, name)
    return machine.bound(member, receiver) if member else MISSING
