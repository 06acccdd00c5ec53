"""What the compared code does to the rest of the program: reads, writes, calls and awaits."""

import re

from deburr.behaviour.inputs import Typed
from deburr.behaviour.machine import Machine
from deburr.behaviour.trace import OPTIONAL_AWAIT
from deburr.behaviour.values import (
    Arguments,
    Awaitable,
    Term,
    Thrown,
    Value,
    is_term,
)

_LOG_METHODS = frozenset(
    {"debug", "info", "log", "warn", "warning", "error", "exception", "critical"}
)
_LOGGER = re.compile(r"(?i)log|console")


def read(machine: Machine, place: Term) -> Value:
    recorder = machine.recorder
    if place in recorder.heap:
        return recorder.heap[place]
    # Any call may set a global variable or a React ref, and an event loses its target.
    is_volatile = place.kind == "global" or place.name in ("current", "currentTarget")
    version = recorder.time if is_volatile else recorder.versions.get(place.arguments[0], 0)
    recorder.trace.reads.setdefault(place, set()).add(version)
    return machine.inputs.value(place)


def write(machine: Machine, place: Term, value: Value) -> None:
    is_first = place.kind == "global" and place not in machine.recorder.heap
    if is_first and value is machine.inputs.value(place):
        return
    machine.note_unawaited()
    machine.recorder.write(place, value)


def call_of(machine: Machine, callee: Value, arguments: Arguments, *, shared: bool = False) -> Term:
    recorder = machine.recorder
    recorder.receiver = callee.name if isinstance(callee, Term) else ""
    if is_term(callee, "attribute"):
        # A method does not change, so it does not matter when it is looked up.
        recorder.trace.reads.pop(callee, None)
    keywords = arguments.keywords if arguments.keywords and arguments.keywords.entries else None
    frozen = [recorder.freeze(one, shared=shared) for one in (keywords, *arguments.positional)]
    return machine.terms("call", recorder.freeze(callee), *frozen)


def call_pure(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    """The call is not recorded, since its result depends only on its arguments."""
    return machine.inputs.value(call_of(machine, callee, arguments))


def call_fallible(machine: Machine, callee: Value, arguments: Arguments) -> Value:
    """A pure call that may raise, as a parser does."""
    call = call_of(machine, callee, arguments)
    machine.recorder.trace.may_fail.add(call)
    may_raise(machine, ("raises", call))
    return machine.inputs.value(call)


def call_outside(machine: Machine, callee: Term, arguments: Arguments) -> Value:
    recorder = machine.recorder
    call = call_of(machine, callee, arguments, shared=True)
    if machine.loading:
        return machine.inputs.value(machine.terms("at load", call, machine.loading[-1].key))
    machine.emit("call", call)
    recorder.call_counts[call] += 1
    result = machine.terms("result", call, recorder.call_counts[call])
    if not (only_logs(machine, callee) or machine.is_rendering):
        recorder.time += 1
        receiver = callee.arguments[0] if callee.kind == "attribute" else None
        given = (receiver, *call.arguments[2:])
        recorder.versions.update(one for one in given if isinstance(one, Term))
        may_raise(machine, ("raises", result))
    return machine.inputs.value(result)


def only_logs(machine: Machine, callee: Term) -> bool:
    if callee.kind != "attribute" or callee.name not in _LOG_METHODS:
        return callee.path == "print"
    logger = callee.arguments[0]
    maker = logger.arguments[0] if is_term(logger, "call") else logger
    name = maker.name or machine.term_names.get(maker, "") if isinstance(maker, Term) else ""
    return bool(_LOGGER.search(name))


def read_clock(machine: Machine, callee: Term, arguments: Arguments) -> Value:
    """Time passes only in outside calls."""
    time = -1 if machine.loading else machine.recorder.time
    return machine.inputs.value(machine.terms("result", call_of(machine, callee, arguments), time))


def may_raise(machine: Machine, key: tuple[str, Term]) -> None:
    inputs, site = machine.inputs, machine.inputs.site
    for number, catcher in enumerate(reversed(machine.catchers)):
        # Each call is tried with one class, and each other class with one call.
        inputs.site = catcher.site if number else site
        inputs.offer(key, Typed(catcher.of_class), catcher.of_class)
    inputs.site = site
    raise_if_chosen(machine, key)


def raise_if_chosen(machine: Machine, key: tuple[str, Term]) -> None:
    if chosen := machine.inputs.choices.get(key):
        machine.inputs.decided(outcome=False)
        raise Thrown(machine.terms("error", key[1], chosen.of_class))


def awaited(machine: Machine, value: Value) -> Value:
    machine.awaits += 1
    if isinstance(value, Awaitable):
        if value in machine.unawaited:
            machine.unawaited.remove(value)
        return value.settle()
    # A constant here was chosen for an outside promise. Other runs see whether that is awaited.
    if isinstance(value, Term):
        machine.emit("await", value)
        may_raise(machine, ("rejects", value))
    return value


def may_await(machine: Machine, value: Value) -> Value:
    """For the result of a JavaScript function, which is awaited if it is a promise."""
    if isinstance(value, Term):
        machine.recorder.emit(OPTIONAL_AWAIT, value)
        raise_if_chosen(machine, ("rejects", value))
    return value
