"""React: JSX becomes a tree of terms, with the change's own components expanded, and hooks."""

import re
from collections.abc import Iterator

from deburr.behaviour.arithmetic import text_parts
from deburr.behaviour.calls import apply
from deburr.behaviour.containers import table_update
from deburr.behaviour.javascript.lowering import FRAGMENT
from deburr.behaviour.machine import Machine
from deburr.behaviour.outside import call_of, call_outside
from deburr.behaviour.trace import Callback
from deburr.behaviour.values import (
    UNDEFINED,
    Arguments,
    Closure,
    Element,
    Partial,
    Table,
    Term,
    Value,
    is_nullish,
    is_term,
)

HOOK = re.compile(r"use[A-Z]\w*")
_EVENT_HANDLER = re.compile(r"on[A-Z]\w*")
# Each call makes a state of its own, and has no other effect.
_STATE_HOOKS = frozenset({"useState", "useRef"})


def call_hook(machine: Machine, hook: Term, arguments: Arguments) -> Value:
    if hook.name not in _STATE_HOOKS:
        return call_outside(machine, hook, arguments)
    call, recorder = call_of(machine, hook, arguments), machine.recorder
    variable = arguments.call.variable if arguments.call and machine.names_states else ""
    recorder.trace.hooks[call] += 1
    recorder.call_counts[call, variable] += 1
    state = machine.terms("result", call, variable, recorder.call_counts[call, variable])
    return machine.inputs.value(state)


def render(machine: Machine, element: Element) -> Value:
    was_rendering, machine.is_rendering = machine.is_rendering, True
    try:
        return _children(machine, element)
    finally:
        machine.is_rendering = was_rendering


def _children(machine: Machine, value: Value) -> Value:
    """Without what renders nothing, and with adjacent text joined."""
    parts = text_parts(machine, list(_flattened(machine, value)))
    return parts[0] if len(parts) == 1 else machine.terms("children", *parts)


def _flattened(machine: Machine, value: Value) -> Iterator[Value]:
    machine.spend()
    if isinstance(value, list):
        for item in value:
            yield from _flattened(machine, item)
    elif isinstance(value, Element):
        yield from _expanded(machine, value)
    elif is_term(value, "children"):
        yield from value.arguments
    elif not _renders_nothing(machine, value):
        yield value


def _renders_nothing(machine: Machine, value: Value) -> bool:
    if isinstance(value, Term):
        return machine.inputs.is_empty(value)
    return is_nullish(value) or isinstance(value, bool)


def _expanded(machine: Machine, element: Element) -> Iterator[Value]:
    """A `key` is ignored, since a list that replaces repeated markup needs one."""
    tag, properties = element.tag, table_update(machine, Table(), element.properties)
    properties.entries.pop("key", None)
    if tag == FRAGMENT or getattr(tag, "path", "") == "react.Fragment":
        yield from _flattened(machine, properties.entries.get("children"))
    elif not isinstance(tag, Closure):
        yield machine.terms("element", machine.freeze(tag), _properties(machine, properties))
    elif tag.scope.parent is None:
        yield from _flattened(machine, apply(machine, tag, properties))
    else:
        # A component that is defined inside another loses its state at each render.
        inner = _children(machine, apply(machine, tag, properties))
        yield machine.terms("element", "a component that is defined inside another", inner)


def _properties(machine: Machine, properties: Table) -> Value:
    frozen = {}
    for name in sorted(one for one in properties.entries if isinstance(one, str)):
        machine.recorder.receiver = name
        frozen[name] = _property(machine, name, properties.entries[name])
    properties.entries.update(frozen)
    return machine.freeze(properties)


def _property(machine: Machine, name: str, value: Value) -> Value:
    if isinstance(value, Closure | Partial):
        is_handler = bool(_EVENT_HANDLER.fullmatch(name))
        return machine.recorder.escape(Callback(value, name, result_is_used=not is_handler))
    if name == "children":
        children = _children(machine, value)
        return UNDEFINED if children is machine.terms("children") else children
    if name == "className" and (isinstance(value, str) or is_term(value, "text")):
        return _class_names(machine, value)
    return machine.freeze(value)


def _class_names(machine: Machine, value: Value) -> Value:
    """Whitespace only separates them."""
    parts = [
        re.sub(r"\s+", " ", one) if isinstance(one, str) else one
        for one in text_parts(machine, [value])
    ]
    for end, trim in ((0, str.lstrip), (-1, str.rstrip)):
        if parts and isinstance(parts[end], str):
            parts[end] = trim(parts[end])
    parts = [part for part in parts if part != ""]
    return parts[0] if len(parts) == 1 else machine.terms("text", *parts)
