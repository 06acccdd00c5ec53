"""Runs one version of a definition once: the definition itself, then each callback that escapes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from deburr.behaviour import ir
from deburr.behaviour.containers import each, table_update
from deburr.behaviour.inputs import Choices
from deburr.behaviour.javascript.react import HOOK
from deburr.behaviour.machine import Machine
from deburr.behaviour.modules import Definition
from deburr.behaviour.names import closure_of
from deburr.behaviour.outside import awaited, may_await
from deburr.behaviour.program import Program
from deburr.behaviour.trace import Callback, Event, Trace, containers_in
from deburr.behaviour.values import (
    MISSING,
    Arguments,
    Awaitable,
    Closure,
    Cut,
    Generator,
    Partial,
    Scope,
    Table,
    Term,
    Terms,
    Thrown,
    Unwind,
    Value,
    sort_key,
)

# The numbers of the callbacks that lead to a call. It is empty for the definition itself.
Label = tuple[int, ...]

_DEEPEST_CALLBACK = 4
_STEPS_A_CALL = 40_000
_STEPS_A_RUN = 120_000
_CALLBACK_ARGUMENTS = 3
# Express tells an error handler by its number of parameters.
_ERROR_HANDLER = ("use", 4)
_IGNORE_RESULTS = frozenset({"setTimeout", "setInterval", "addEventListener", "on"})


@dataclass
class Harness:
    """What all the runs of one comparison share."""

    machine: type[Machine]
    # The old version's definition, whose parameters are given to both.
    original: Definition
    names_states: bool = False
    searches_items: bool = False
    terms: Terms = field(default_factory=Terms)
    # What the old version calls the inputs and the results of calls.
    term_names: dict[Term, str] = field(default_factory=dict)
    # For each call of the current run, whether the old version renders in it.
    renders: dict[Label, bool] = field(default_factory=dict)


class Run:
    def __init__(
        self,
        harness: Harness,
        program: Program,
        definition: Definition,
        owner: Definition | None,
        choices: Choices,
    ) -> None:
        """`owner` is the class of a method's receiver."""
        self._harness, self._definition, self._owner = harness, definition, owner
        self.machine = harness.machine(program, harness.terms, choices)
        self.machine.names_states = harness.names_states
        self.machine.searches_items = harness.searches_items
        self.machine.term_names = harness.term_names
        self._is_python = self.machine.empty_is_false
        self.traces: dict[Label, Trace] = {}
        waiting: deque[tuple[Label, Callback]] = deque()
        waiting += self._record((), Callback(None), self._start)
        while waiting and self.machine.steps < _STEPS_A_RUN:
            label, callback = waiting.popleft()
            waiting += self._record(label, callback, partial(self._call_back, label, callback))

    def _record(
        self, label: Label, callback: Callback, start: Callable[[], Value]
    ) -> list[tuple[Label, Callback]]:
        machine, recorder = self.machine, self.machine.recorder
        recorder.start(callback.receiver)
        trace = self.traces[label] = recorder.trace
        machine.step_limit, machine.is_rendering = machine.steps + _STEPS_A_CALL, False
        machine.unawaited, machine.inputs.found_true = [], trace.found_true
        try:
            try:
                result = self._settled(start())
                is_used = callback.result_is_used and callback.receiver not in _IGNORE_RESULTS
                recorder.finish("return", result if is_used else machine.nothing)
                if not label and self._is_shared_constant(result):
                    raise Cut("it now returns a constant that its callers share, and could change")
            except Thrown as thrown:
                trace.crash = thrown.fault
                recorder.finish("raise", thrown.value)
        except Cut as cut:
            trace.cut = cut
        except Unwind:
            trace.cut = Cut("it jumps out of a function, which deburr can't interpret")
        if trace.hooks and not trace.cut:
            hooks = sorted(trace.hooks.elements(), key=sort_key)
            trace.events.insert(-1, Event("use the states", machine.terms("list", *hooks)))
        if len(label) >= _DEEPEST_CALLBACK:
            return []
        return [((*label, number), one) for number, one in enumerate(trace.callbacks)]

    def _is_shared_constant(self, result: Value) -> bool:
        machine = self.machine
        if not isinstance(self._definition.node, ir.Function):
            return False
        constants = tuple(machine.globals.values())
        returned = set(map(id, containers_in(result)))
        return bool(returned) and not returned.isdisjoint(map(id, containers_in(constants)))

    def _settled(self, result: Value) -> Value:
        machine = self.machine
        if isinstance(result, Generator):
            each(machine, result, lambda item: machine.emit("yield", machine.freeze(item)))
            return machine.nothing
        if isinstance(result, Awaitable):
            result = awaited(machine, result)
        elif not self._is_python:
            may_await(machine, result)
        # Nothing else handles the error of a promise that was left to itself.
        for rejection in filter(None, (promise.rejection for promise in machine.unawaited)):
            raise rejection
        return result

    def _start(self) -> Value:
        machine, definition, original = self.machine, self._definition, self._harness.original
        receiver = self._input((), 0 if self._is_python else -1, "this")
        scope = Scope(definition.path, {"this": receiver} if self._owner else {})
        if self._owner and ir.Name("staticmethod") not in getattr(original.node, "decorators", ()):
            machine.referents[receiver] = self._owner
        if not (
            isinstance(definition.node, ir.Function) and isinstance(original.node, ir.Function)
        ):
            return machine.run(definition.node, scope)
        machine.loading.append(definition)
        try:
            closure = closure_of(machine, definition.node, scope)
            decorators = [machine.run(one, scope) for one in definition.node.decorators]
        finally:
            machine.loading.pop()
        for decorator in decorators:
            machine.emit("have the decorator", machine.freeze(decorator))
        self._emit_defaults(closure, len(original.node.parameters))
        machine.is_rendering = _renders(original.node) or bool(HOOK.fullmatch(original.name))
        return machine.call(closure, self._arguments((), original.node.parameters, 0))

    def _emit_defaults(self, closure: Closure, parameters: int) -> None:
        for position, default in closure.defaults.items():
            if position < parameters:
                name = closure.function.parameters[position].name
                entry = self.machine.terms("entry", name, self.machine.freeze(default))
                self.machine.emit("have the default", entry)

    def _call_back(self, label: Label, callback: Callback) -> Value:
        machine, target, given = self.machine, callback.value, 0
        if isinstance(target, Generator | Awaitable):
            return target
        while isinstance(target, Partial):
            target, given = target.callee, given + len(target.arguments)
        function = target.function if isinstance(target, Closure) else None
        parameters = function.parameters[given:] if function else ()
        if not self._is_python:
            if (callback.receiver, len(parameters)) == _ERROR_HANDLER:
                machine.emit("take", "an error, as a handler with four parameters does")
            renders = callback.receiver == "useMemo" or bool(function and _renders(function))
            machine.is_rendering = self._harness.renders.setdefault(
                label, renders and callback.result_is_used
            )
            return machine.call(
                callback.value, self._arguments(label, parameters, _CALLBACK_ARGUMENTS)
            )
        return self._call_python(label, callback, target, parameters)

    def _call_python(
        self, label: Label, callback: Callback, target: Value, parameters: tuple[ir.Parameter, ...]
    ) -> Value:
        machine = self.machine
        if isinstance(target, Closure) and target.function.decorators:
            # A framework may read the signature.
            signature = [f"{one.name}: {one.annotation}" for one in parameters]
            machine.emit("take", machine.freeze(signature))
            self._emit_defaults(target, len(parameters))
        else:
            bound = getattr(callback.value, "keywords", None) or Table()
            parameters = tuple(
                p for p in parameters if p.default is None and p.name not in bound.entries
            )
        return machine.call(callback.value, self._arguments(label, parameters, 0))

    def _arguments(
        self, label: Label, parameters: tuple[ir.Parameter, ...], fewest: int
    ) -> Arguments:
        machine, positional, keywords = self.machine, [], Table()
        for position, parameter in enumerate(parameters):
            term = self._input(label, position, parameter.name or "props")
            if parameter.passing is ir.Passing.KEYWORD:
                keywords.entries[parameter.name] = machine.inputs.value(term)
            elif parameter.passing is ir.Passing.OTHER_KEYWORDS:
                table_update(machine, keywords, term)
            else:
                positional.append(machine.inputs.value(term))
        more = (self._input(label, position, "") for position in range(len(positional), fewest))
        given = [
            one for one in (*positional, *map(machine.inputs.value, more)) if one is not MISSING
        ]
        return Arguments(given, keywords)

    def _input(self, label: Label, position: int, name: str) -> Term:
        term = self._harness.terms("input", label, position)
        if name != "this" or position < 0:
            self._harness.term_names.setdefault(term, name or f"argument {position + 1}")
        return term


def _renders(function: ir.Function) -> bool:
    return function.has_jsx and not function.is_async
