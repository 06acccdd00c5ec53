"""React: JSX becomes a tree of terms, with the change's own components expanded, and hooks."""

import re
from collections.abc import Iterator

from deburr.behaviour.arithmetic import text_parts
from deburr.behaviour.calls import apply
from deburr.behaviour.containers import table_update
from deburr.behaviour.javascript.lowering import FRAGMENT
from deburr.behaviour.machine import Machine
from deburr.behaviour.outside import call_of, call_outside
from deburr.behaviour.trace import Callback, containers_in
from deburr.behaviour.values import (
    UNDEFINED,
    Arguments,
    Closure,
    Cut,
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
# Components that read the elements of their children, or add properties to them. The second names
# are also those of components that projects copy in, which use a context instead.
_INSPECTS_CHILDREN = re.compile(
    r"Routes?|Switch|Navigator|\w*Chart|ResponsiveContainer|FormControl|Slot|AnimatePresence"
    r"|\w*Transition(?:Group)?|Picker|Trans"
)
_INSPECTS_IN_PACKAGES = re.compile(
    r"Tabs|Stack|Select|Tooltip|Stepper|Menu|Breadcrumbs?|\w+Group|Swiper|Carousel|Item|Table"
)
_UNMOUNTS_CHILDREN = re.compile(
    r"(?!Card)\w*(?:Content|Panel|Pane|Dialog|Modal|Drawer|Sheet|Popover|Collapse)|Route|Suspense"
)


def call_hook(machine: Machine, hook: Term, arguments: Arguments) -> Value:
    if hook.name not in _STATE_HOOKS:
        if len(given := arguments.positional) > 1 and isinstance(given[-1], list):
            dependencies = [_dependency(machine, one) for one in given[-1]]
            arguments = arguments._replace(positional=[*given[:-1], dependencies])
        return call_outside(machine, hook, arguments)
    call, recorder = call_of(machine, hook, arguments), machine.recorder
    variable = arguments.call.variable if arguments.call and machine.names_states else ""
    recorder.trace.hooks[call] += 1
    recorder.call_counts[call, variable] += 1
    state = machine.terms("result", call, variable, recorder.call_counts[call, variable])
    return machine.inputs.value(state)


def _dependency(machine: Machine, value: Value) -> Value:
    """React compares them by identity, so an object that is made in each render always differs."""
    is_constant = any(value is one for one in machine.globals.values())
    if isinstance(value, list | Table) and not is_constant:
        return machine.terms("list", "a new object in each render", machine.freeze(value))
    return value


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
    """A new `key` is no difference, since a list that replaces repeated markup needs one."""
    tag, properties = element.tag, table_update(machine, Table(), element.properties)
    if "key" in properties.entries:
        machine.recorder.trace.keys.add(machine.freeze(properties.entries.pop("key")))
    if tag == FRAGMENT or getattr(tag, "path", "") == "react.Fragment":
        yield from _flattened(machine, properties.entries.get("children"))
    elif not isinstance(tag, Closure):
        yield _outside_element(machine, tag, properties)
    elif "ref" in properties.entries:
        raise Cut("a new component is given `ref`, which React may not pass to it")
    elif tag.scope.parent is None:
        yield from _flattened(machine, apply(machine, tag, properties))
    else:
        # A component that is defined inside another loses its state at each render.
        inner = _children(machine, apply(machine, tag, properties))
        yield machine.terms("element", "a component that is defined inside another", inner)


def _outside_element(machine: Machine, tag: Value, properties: Table) -> Term:
    """Expanding the change's components is right only if their parent can't tell."""
    name, trace = getattr(tag, "name", ""), machine.recorder.trace
    is_of_package = bool(getattr(tag, "path", ""))
    inspects = _INSPECTS_CHILDREN.fullmatch(name) or (
        is_of_package and _INSPECTS_IN_PACKAGES.fullmatch(name)
    )
    children = containers_in([properties.entries.get("children")])
    direct = (item for one in children if isinstance(one, list) for item in one)
    has_own = any(isinstance(one, Element) and isinstance(one.tag, Closure) for one in direct)
    if has_own and (inspects or "asChild" in properties.entries):
        raise Cut(f"`<{name}>` reads or clones its children, and one of them is a new component")
    hooks = trace.hooks.total() + len(trace.events)
    frozen = _properties(machine, properties)
    if _UNMOUNTS_CHILDREN.fullmatch(name) and trace.hooks.total() + len(trace.events) > hooks:
        raise Cut(f"a state or an effect is now inside `<{name}>`, which may unmount it")
    return machine.terms("element", machine.freeze(tag), frozen)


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
