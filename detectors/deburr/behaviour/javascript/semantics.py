"""The machine for JavaScript and TypeScript."""

from collections.abc import Callable
from dataclasses import replace

from deburr.behaviour import calls, ir
from deburr.behaviour.containers import is_past_the_end, item_of, table_get, table_set
from deburr.behaviour.javascript import library, methods, operators, react
from deburr.behaviour.machine import Machine
from deburr.behaviour.modules import Definition
from deburr.behaviour.names import class_member, evaluated, outside_attribute
from deburr.behaviour.outside import (
    awaited,
    call_fallible,
    call_of,
    call_outside,
    call_pure,
    may_await,
    read,
    read_clock,
    write,
)
from deburr.behaviour.statements import RULES
from deburr.behaviour.values import (
    MISSING,
    UNDEFINED,
    Arguments,
    Awaitable,
    Closure,
    Cut,
    Element,
    LocalClass,
    Method,
    Partial,
    Scope,
    Special,
    Table,
    Term,
    Thrown,
    Value,
    is_nullish,
)

_LONGEST_GAP = 100
_REMOVE_LISTENERS = frozenset({"removeEventListener", "removeListener", "off"})


class JavaScriptMachine(Machine):
    rules = RULES
    nothing = UNDEFINED
    unassigned = UNDEFINED
    empty_is_false = False
    built_in_members = methods.OF_PRIMITIVES

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Term):
            if name == "length":
                return self.inputs.length(owner)
            return _defined(outside_attribute(self, owner, name))
        if is_nullish(owner):
            raise self.fault(f"reads `.{name}` of {self.spelled(owner)}")
        if isinstance(owner, Table):
            return _defined(self._property(owner, name))
        if isinstance(owner, LocalClass):
            return _defined(class_member(self, owner.definition, name, owner))
        if name == "length" and isinstance(owner, list | str):
            return len(owner)
        if isinstance(owner, list) or (isinstance(owner, Closure) and name in ("bind", "call")):
            return Method(owner, name)
        return self.terms("attribute", self.freeze(owner), name)

    def _property(self, table: Table, key: Value) -> Value:
        if table.kind in ("map", "set"):
            return len(table.entries) if key == "size" else Method(table, key)
        value = table_get(self, table, key)
        if value is MISSING and table.of_class and isinstance(key, str):
            return class_member(self, table.of_class, key, table)
        if value is MISSING and key == "hasOwnProperty":
            return Method(table, key)
        return self._method_of(value, table) if isinstance(value, Closure) else value

    def _method_of(self, closure: Closure, receiver: Value) -> Value:
        method = replace(closure, this=receiver) if closure.function.binds_this else closure
        return (
            calls.apply(self, method) if ir.Name("get") in closure.function.decorators else method
        )

    def index(self, owner: Value, key: Value) -> Value:
        if isinstance(owner, Table):
            return _defined(self._property(owner, key))
        if isinstance(key, str) or is_nullish(owner):
            return self.attribute(owner, key if isinstance(key, str) else "[…]")
        if isinstance(owner, list | str) and not isinstance(key, Term):
            return owner[key] if isinstance(key, int) and 0 <= key < len(owner) else UNDEFINED
        term = self.freeze(owner)
        if is_past_the_end(self, term, key):
            return UNDEFINED
        return _defined(read(self, item_of(self, term, key)))

    def lookup(self, owner: Term, key: Value) -> Value:
        value = self.index(owner, key)
        if isinstance(value, Term):
            self.inputs.offer(value, UNDEFINED, "missing")
        return value if self.inputs.decided(value is not UNDEFINED) else MISSING

    def store(self, owner: Value, key: Value, value: Value, *, is_attribute: bool) -> None:
        if is_nullish(owner):
            raise self.fault(f"sets a property of {self.spelled(owner)}")
        if isinstance(owner, Table):
            table_set(self, owner, key, value)
        elif isinstance(owner, list):
            self._store_in_array(owner, key, value)
        elif isinstance(key, str):
            write(self, self.terms("attribute", self.freeze(owner), key), value)
        else:
            write(self, item_of(self, self.freeze(owner), key), value)

    def _store_in_array(self, values: list[Value], key: Value, value: Value) -> None:
        if key == "length" and isinstance(value, int):
            del values[value:]
        elif isinstance(key, int) and 0 <= key < len(values) + _LONGEST_GAP:
            values += [UNDEFINED] * (key + 1 - len(values))
            values[key] = _defined(value)
        else:
            # The array is opaque from here on, as far as this element goes.
            write(self, item_of(self, self.freeze(values), key), value)

    def operate(self, operator: str, operands: list[Value]) -> Value:
        return operators.operate(self, operator, operands)

    def call(self, callee: Value, arguments: Arguments) -> Value:
        return calls.call(self, callee, arguments)

    def call_term(self, callee: Term, arguments: Arguments) -> Value:
        given = list(arguments.positional)
        while given and given[-1] is UNDEFINED:
            given.pop()
        if callee.name in _REMOVE_LISTENERS:
            given = [self._as_listener(one) if isinstance(one, Closure) else one for one in given]
        arguments = arguments._replace(positional=given)
        if (result := self._call_library(callee, arguments)) is not MISSING:
            return result
        if react.HOOK.fullmatch(callee.name):
            return react.call_hook(self, callee, arguments)
        if self.is_rendering and not (arguments.call and arguments.call.for_effect):
            return call_pure(self, callee, arguments)
        return call_outside(self, callee, arguments)

    def _as_listener(self, function: Closure) -> Term:
        """To remove a listener takes the very function that was added."""
        is_known = function in self.recorder.escaped
        return self.terms("builtin", "the added listener" if is_known else "a new function")

    def _call_library(self, callee: Term, arguments: Arguments) -> Value:
        """`MISSING` if it is not known what the function does."""
        path, name = callee.path, callee.name
        if callee.kind == "new" and isinstance(made := callee.arguments[0], Term):
            path, name = f"new {made.path}", f"new {made.name}"
        if function := library.FUNCTIONS.get(path):
            return function(self, arguments)
        if library.PURE.fullmatch(path) or library.ERROR_CLASS.fullmatch(name):
            return call_pure(self, callee, arguments)
        if library.TESTS.fullmatch(path):
            return self.inputs.flag(call_of(self, callee, arguments))
        if library.FALLIBLE.fullmatch(path):
            return call_fallible(self, callee, arguments)
        if library.CLOCKS.fullmatch(path):
            return read_clock(self, callee, arguments)
        is_method = callee.kind == "attribute"
        return methods.of_outside_value(self, callee, arguments) if is_method else MISSING

    def call_method(self, method: Method, arguments: Arguments) -> Value:
        receiver, name = method
        if isinstance(receiver, Closure):
            this, *rest = arguments.positional or [UNDEFINED]
            bound = Partial(replace(receiver, this=this), rest)
            return bound if name == "bind" else calls.apply(self, bound)
        known = methods.TABLE_METHODS if isinstance(receiver, Table) else methods.ARRAY_METHODS
        result = known[name](self, receiver, arguments) if name in known else MISSING
        return call_outside(self, self.freeze(method), arguments) if result is MISSING else result

    def construct(self, definition: Definition, arguments: Arguments) -> Value:
        if definition.node != ir.Class(()):
            raise Cut(f"deburr can't interpret the base or the decorators of `{definition.name}`")
        instance = Table("instance", of_class=definition)
        scope = Scope(definition.path, {"this": instance})
        for member in self.program.module(definition.path).definitions.values():
            if member.owner == definition.name and not (member.is_static or member.is_hoisted):
                self.entered.add(member.key)
                instance.entries[member.short_name] = self.run(member.node, scope)
        constructor = class_member(self, definition, "constructor", instance)
        if isinstance(constructor, Closure):
            for position, parameter in enumerate(constructor.function.parameters):
                if parameter.annotation:
                    instance.entries[parameter.name] = arguments.get(position, default=UNDEFINED)
            self.call(constructor, arguments)
        return instance

    def bound(self, member: Definition, receiver: Value) -> Value:
        value = evaluated(self, member, Scope(member.path, {"this": receiver}))
        return self._method_of(value, receiver) if isinstance(value, Closure) else value

    def decorated(self, closure: Closure, *, is_inner: bool) -> Value:
        return closure

    def start_async(self, body: Callable[[], Value]) -> Awaitable:
        """The body runs at once, to its end. The trace shows if the caller does not wait for it."""
        awaits = self.awaits
        try:
            value = body()
            value = awaited(self, value) if isinstance(value, Awaitable) else value
            promise = Awaitable(lambda: may_await(self, value))
        except Thrown as thrown:
            promise = _rejected(thrown)
        if self.awaits > awaits or promise.rejection:
            self.note_unawaited()
            self.unawaited.append(promise)
        return promise

    def is_caught(self, error: Value, of_class: Value) -> bool:
        return True

    def spelled(self, constant: Value) -> str:
        if isinstance(constant, Special):
            return constant.value
        is_whole = isinstance(constant, float) and constant.is_integer()
        return "null" if constant is None else str(int(constant) if is_whole else constant).lower()

    def render(self, element: Element) -> Value:
        return react.render(self, element)


def _defined(value: Value) -> Value:
    return UNDEFINED if value is MISSING else value


def _rejected(thrown: Thrown) -> Awaitable:
    def settle() -> Value:
        raise thrown

    return Awaitable(settle, thrown)
