"""The machine for Python."""

from collections.abc import Callable

from deburr.behaviour import calls, ir
from deburr.behaviour.containers import item_of, table_set, table_update
from deburr.behaviour.machine import Machine
from deburr.behaviour.modules import Definition
from deburr.behaviour.names import class_member, evaluated, outside_attribute
from deburr.behaviour.outside import call_fallible, call_outside, call_pure, read_clock, write
from deburr.behaviour.program import External
from deburr.behaviour.python import library, methods, operators
from deburr.behaviour.statements import RULES
from deburr.behaviour.values import (
    MISSING,
    UNBOUND,
    Arguments,
    Awaitable,
    Closure,
    Cut,
    Element,
    LocalClass,
    Method,
    Partial,
    Scope,
    Table,
    Term,
    Value,
    is_term,
)

# What these do is modelled where the function is bound or entered.
KNOWN_DECORATORS = frozenset(
    {"staticmethod", "classmethod", "property", "contextmanager", "asynccontextmanager"}
)
_PLAIN_BASES = frozenset({"object", "NamedTuple", "TypedDict"})
_NOT_ORDINARY_ERRORS = ("KeyboardInterrupt", "SystemExit", "CancelledError")


def decorator_names(node: ir.Node) -> set[str]:
    called = (
        one.callee if isinstance(one, ir.Call) else one for one in getattr(node, "decorators", ())
    )
    return {getattr(one, "name", "") for one in called}


class PythonMachine(Machine):
    rules = RULES
    nothing = None
    unassigned = UNBOUND
    empty_is_false = True
    built_in_members = frozenset(
        name for kind in (str, bytes, int, float, list, dict, set) for name in dir(kind)
    )

    def attribute(self, owner: Value, name: str) -> Value:
        value: Value
        if isinstance(owner, Term):
            value = outside_attribute(self, owner, name)
        elif isinstance(owner, LocalClass):
            value = class_member(self, owner.definition, name, owner)
        elif isinstance(owner, Table) and owner.of_class and name != "_asdict":
            value = owner.entries.get(name, MISSING)
            value = class_member(self, owner.of_class, name, owner) if value is MISSING else value
        elif isinstance(owner, list | tuple | Table):
            value = Method(owner, name)
        else:
            value = MISSING if owner is None else self.terms("attribute", self.freeze(owner), name)
        if value is MISSING:
            of_what = "None" if owner is None else "an object that lacks it"
            raise self.fault(f"reads `.{name}` of {of_what}", "AttributeError")
        return value

    def index(self, owner: Value, key: Value) -> Value:
        return operators.index(self, owner, key)

    def lookup(self, owner: Term, key: Value) -> Value:
        return operators.lookup(self, owner, key)

    def store(self, owner: Value, key: Value, value: Value, *, is_attribute: bool) -> None:
        if owner is None or isinstance(owner, tuple):
            raise self.fault("assigns to a part of None or of a tuple")
        if isinstance(owner, Table):
            table_set(self, owner, key, value)
        elif isinstance(owner, list):
            self._store_in_list(owner, key, value)
        elif is_attribute:
            write(self, self.terms("attribute", self.freeze(owner), self.freeze(key)), value)
        else:
            key = (key.start, key.stop, key.step) if isinstance(key, slice) else key
            write(self, item_of(self, self.freeze(owner), key), value)

    def _store_in_list(self, values: list[Value], key: Value, value: Value) -> None:
        if key == slice(None) and value is not MISSING:
            values[:] = operators.collection(self, "list", value)
        elif not isinstance(key, int):
            raise Cut("it assigns to an unknown part of a list, which deburr can't interpret")
        else:
            self.index(values, key)
            values[key : key + 1 or None] = [] if value is MISSING else [value]

    def operate(self, operator: str, operands: list[Value]) -> Value:
        return operators.operate(self, operator, operands)

    def call(self, callee: Value, arguments: Arguments) -> Value:
        return calls.call(self, callee, arguments)

    def call_term(self, callee: Term, arguments: Arguments) -> Value:
        if function := library.FUNCTIONS.get(callee.path):
            result = function(self, arguments)
        elif library.FALLIBLE.fullmatch(callee.path):
            return call_fallible(self, callee, arguments)
        elif library.CLOCKS.fullmatch(callee.path):
            return read_clock(self, callee, arguments)
        elif library.PURE.fullmatch(callee.path) or library.ERROR_CLASS.fullmatch(callee.name):
            return call_pure(self, callee, arguments)
        elif callee.kind == "attribute":
            result = methods.of_outside_value(self, callee, arguments)
        else:
            result = MISSING
        if result is not MISSING:
            return result
        return call_outside(self, callee, self._in_standard_form(callee, arguments))

    def _in_standard_form(self, callee: Term, arguments: Arguments) -> Arguments:
        """For a function of the workspace, so that `f(a, b=None)` is the same call as `f(a=a)`."""
        definition = self.methods.get(callee) or self.referents.get(callee)
        if not isinstance(definition, Definition) or not isinstance(definition.node, ir.Function):
            return arguments
        decorators, parameters = decorator_names(definition.node), definition.node.parameters
        if not decorators <= {"staticmethod", "classmethod"}:
            return arguments
        if callee in self.methods:
            if self.program.relative_with(definition):
                return arguments
            is_unbound = is_term(callee.arguments[0], "global") and not decorators
            if not is_unbound and "staticmethod" not in decorators:
                parameters = parameters[1:]
        return calls.standard_form(parameters, arguments)

    def call_method(self, method: Method, arguments: Arguments) -> Value:
        receiver, name = method
        known = methods.TABLE_METHODS if isinstance(receiver, Table) else methods.LIST_METHODS
        if name not in known or (isinstance(receiver, tuple) and name not in ("index", "count")):
            raise self.fault(f"calls `.{name}` on a value that lacks it", "AttributeError")
        result = known[name](self, receiver, arguments)
        if result is MISSING:
            raise Cut(f"it calls `.{name}` in a way that deburr can't interpret")
        return result

    def construct(self, definition: Definition, arguments: Arguments) -> Value:
        bases = self._outside_bases(definition)
        if bases and all(map(library.ERROR_CLASS.fullmatch, bases)):
            return call_pure(self, LocalClass(definition), arguments)
        if not (bases <= _PLAIN_BASES and decorator_names(definition.node) <= {"dataclass"}):
            raise Cut(f"deburr can't interpret the bases or decorators of `{definition.name}`")
        if "TypedDict" in bases:
            return table_update(self, Table(), arguments.keywords)
        instance = Table("instance", of_class=definition)
        if (initializer := class_member(self, definition, "__init__", instance)) is not MISSING:
            self.call(initializer, arguments)
            return instance
        self._fill_fields(definition, instance, arguments)
        if (finisher := class_member(self, definition, "__post_init__", instance)) is not MISSING:
            calls.apply(self, finisher)
        return instance

    def _outside_bases(self, definition: Definition) -> set[str]:
        program = self.program
        referents = (
            program.referent_of(ancestor.path, base)
            for ancestor in program.ancestors(definition)
            for base in getattr(ancestor.node, "bases", ())
        )
        outside = (one for one in referents if not isinstance(one, Definition))
        return {one.steps[-1] if isinstance(one, External) else "" for one in outside}

    def _fill_fields(self, definition: Definition, instance: Table, arguments: Arguments) -> None:
        """As a dataclass or a named tuple does."""
        classes = reversed(list(self.program.ancestors(definition)))
        names = [name for one in classes for name, _ in getattr(one.node, "fields", ())]
        keywords = arguments.keywords.entries if arguments.keywords else {}
        if len(arguments.positional) > len(names) or keywords.keys() - names:
            raise self.fault(f"gives `{definition.name}` an argument that it does not take")
        for position, name in enumerate(names):
            value = arguments.get(position, name)
            if value is MISSING:
                value = class_member(self, definition, name, instance)
                value = calls.apply(self, value) if isinstance(value, Partial) else value
            if value is MISSING:
                raise self.fault(f"makes a `{definition.name}` without its `{name}`")
            instance.entries[name] = value

    def bound(self, member: Definition, receiver: Value) -> Value:
        value = evaluated(self, member, Scope(member.path, {}))
        names = decorator_names(member.node)
        is_class = isinstance(receiver, LocalClass) or is_term(receiver, "global")
        if not isinstance(value, Closure) or "staticmethod" in names:
            return value
        if "property" in names:
            return calls.apply(self, value, receiver)
        if is_class and "classmethod" not in names and self._is_class(receiver):
            return value
        return Partial(value, [receiver])

    def _is_class(self, value: Value) -> bool:
        referent = value.definition if isinstance(value, LocalClass) else self.referents.get(value)
        return isinstance(referent, Definition) and isinstance(referent.node, ir.Class)

    def decorated(self, closure: Closure, *, is_inner: bool) -> Value:
        function = closure.function
        if decorator_names(function) <= KNOWN_DECORATORS:
            return closure
        if not is_inner:
            raise Cut(
                "deburr can't interpret the decorators of a function that the change involves"
            )
        value: Value = closure
        for decorator in [self.run(one, closure.scope) for one in function.decorators][::-1]:
            value = calls.apply(self, decorator, value)
        return value

    def start_async(self, body: Callable[[], Value]) -> Awaitable:
        return Awaitable(body)

    def is_caught(self, error: Value, of_class: Value) -> bool:
        if of_class is not None:
            return operators.is_instance(self, error, of_class)
        raised = error.arguments[1] if is_term(error, "error") else None
        return not (isinstance(raised, Term) and raised.name in _NOT_ORDINARY_ERRORS)

    def spelled(self, constant: Value) -> str:
        return str(constant)

    def render(self, element: Element) -> Value:
        raise AssertionError("Python has no JSX")
