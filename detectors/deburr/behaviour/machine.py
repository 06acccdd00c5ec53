"""The interpreter's state for one run of one version, and what each language must supply."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Set
from typing import Any, ClassVar, NamedTuple

from deburr.behaviour import ir
from deburr.behaviour.inputs import Choices, Inputs, Sampled
from deburr.behaviour.modules import Definition, Key
from deburr.behaviour.program import Namespace, Program
from deburr.behaviour.trace import Recorder
from deburr.behaviour.values import (
    UNDEFINED,
    Arguments,
    Awaitable,
    Closure,
    Cut,
    Element,
    Method,
    Rest,
    Scope,
    Table,
    Term,
    Terms,
    Thrown,
    Value,
)

Rule = Callable[["Machine", Any, Scope], Value]
LibraryFunction = Callable[["Machine", Arguments], Value]


class Catcher(NamedTuple):
    """A handler or a `finally` around the running code, and one class that it catches."""

    site: int
    of_class: Value


class Machine(ABC):
    rules: ClassVar[Mapping[type[ir.Node], Rule]]
    # What a function with no `return` gives, and what a variable holds before it is assigned.
    nothing: ClassVar[Value]
    unassigned: ClassVar[Value]
    empty_is_false: ClassVar[bool]
    # The members of strings, numbers and containers.
    built_in_members: ClassVar[Set[str]]

    def __init__(self, program: Program, terms: Terms, choices: Choices) -> None:
        self.program, self.terms = program, terms
        self.inputs = Inputs(choices, empty_is_false=self.empty_is_false)
        self.recorder = Recorder(terms, self.render)
        self.steps = self.step_limit = self.call_depth = 0
        self.catchers: list[Catcher] = []
        self.handling: list[Thrown] = []
        # The values of inlined definitions, and those that are being worked out as a file loads.
        self.globals: dict[Hashable, Value] = {}
        self.loading: list[Definition] = []
        # What some terms stand for. That of `self` stands for its class.
        self.referents: dict[Term, Definition | Namespace] = {}
        # The methods that are read from `self` or from a class of the workspace.
        self.methods: dict[Term, Definition] = {}
        # For messages: the variables that first held some terms.
        self.term_names: dict[Term, str] = {}
        # The workspace's definitions that the run has referred to, and those that it evaluated.
        self.referred_to: set[Key] = set()
        self.entered: set[Key] = set()
        # A React component is rendering, and so the functions that it calls must be pure.
        self.is_rendering = False
        # React states are told apart by their variables, and not by their order.
        self.names_states = False
        # The outside values that `in` has searched, and whether it compares their items one by one.
        self.searched: set[Term] = set()
        self.searches_items = False
        # The promises of async functions that the code has started and not awaited.
        self.unawaited: list[Awaitable] = []
        self.awaits = 0

    def run(self, node: ir.Node, scope: Scope) -> Value:
        self.steps += 1
        return self.rules[type(node)](self, node, scope)

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.step_limit:
            raise Cut

    def freeze(self, value: Value) -> Value:
        return self.recorder.freeze(value)

    def emit(self, kind: str, frozen: Value = None) -> None:
        self.note_unawaited()
        self.recorder.emit(kind, frozen)

    def note_unawaited(self) -> None:
        unawaited, self.unawaited = self.unawaited, []
        for promise in unawaited:
            self.recorder.emit("go on", promise.rejection and self.freeze(promise.rejection.value))

    def truth(self, value: Value) -> bool:
        if isinstance(value, Term):
            return self.inputs.truth(value)
        if isinstance(value, Sampled):
            self.inputs.offer(value.key, "" if isinstance(value, str) else 0, "empty")
        elif isinstance(value, list | Table) and not self.empty_is_false:
            return True
        elif isinstance(value, Table) and value.of_class is None:
            return any(not isinstance(key, Rest) or self.truth(key.source) for key in value.entries)
        return value is not UNDEFINED and bool(value)

    def test(self, value: Value, node: ir.Node) -> bool:
        self.inputs.site = id(node)
        return self.inputs.decided(self.truth(value))

    def fault(self, cause: str, error: str = "TypeError") -> Thrown:
        self.recorder.trace.faults += 1
        return Thrown(self.terms("error", None, self.terms("builtin", error)), cause)

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def index(self, owner: Value, key: Value) -> Value: ...

    @abstractmethod
    def lookup(self, owner: Term, key: Value) -> Value:
        """An entry of an outside value, or `MISSING`."""

    @abstractmethod
    def store(self, owner: Value, key: Value, value: Value, *, is_attribute: bool) -> None:
        """`MISSING` deletes."""

    @abstractmethod
    def operate(self, operator: str, operands: list[Value]) -> Value: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def call_term(self, callee: Term, arguments: Arguments) -> Value:
        """Calls a library function, or a method of a constant or of an outside value."""

    @abstractmethod
    def call_method(self, method: Method, arguments: Arguments) -> Value: ...

    @abstractmethod
    def construct(self, definition: Definition, arguments: Arguments) -> Value: ...

    @abstractmethod
    def bound(self, member: Definition, receiver: Value) -> Value:
        """The value of an inlined member of a class."""

    @abstractmethod
    def decorated(self, closure: Closure, *, is_inner: bool) -> Value: ...

    @abstractmethod
    def start_async(self, body: Callable[[], Value]) -> Awaitable: ...

    @abstractmethod
    def is_caught(self, error: Value, of_class: Value) -> bool: ...

    @abstractmethod
    def spelled(self, constant: Value) -> str:
        """The constant as the language converts it to a string."""

    @abstractmethod
    def render(self, element: Element) -> Value:
        """The element, frozen."""
