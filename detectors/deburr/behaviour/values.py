"""What the interpreter computes with.

A value is a constant, a list, a tuple, one of the classes here, or a `Term`. A term stands for a
value from outside the changed code, and records how it was obtained.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from deburr.behaviour import ir
from deburr.behaviour.modules import Definition

Value = Any


class Special(Enum):
    UNDEFINED = "undefined"
    # A key, an attribute or an argument that is not there.
    MISSING = "missing"
    # A variable that has no value yet.
    UNBOUND = "unbound"
    # Booleans in a trace, where they must not equal 0 and 1.
    TRUE = "true"
    FALSE = "false"


UNDEFINED, MISSING, UNBOUND = Special.UNDEFINED, Special.MISSING, Special.UNBOUND


class Term:
    """Such as `attribute(input(0), "total")`. Equal terms are the same object."""

    __slots__ = (
        "arguments",
        "has_fields",
        "has_items",
        "is_global",
        "kind",
        "name",
        "nesting",
        "path",
        "serial",
    )

    def __init__(self, kind: str, arguments: tuple[Value, ...], serial: int) -> None:
        self.kind, self.arguments, self.serial = kind, arguments, serial
        # Its last name, and its dotted path if it is a built-in or comes from a package.
        self.name: str = ""
        self.path: str = ""
        self.is_global: bool = kind in ("builtin", "global", "module")
        # How any run has used it.
        self.has_fields = self.has_items = False
        # How many items of items it takes to get to it.
        self.nesting: int = 0
        if kind in ("item", "attribute") and isinstance(arguments[0], Term):
            self.nesting = arguments[0].nesting + isinstance(arguments[1], int)
        if kind == "builtin":
            self.name = self.path = arguments[0]
        elif kind == "global":
            self.name = arguments[1]
        elif kind == "attribute" and isinstance(arguments[1], str):
            owner, self.name = arguments
            if isinstance(owner, Term):
                self.is_global = owner.is_global
                self.path = owner.path and f"{owner.path}.{self.name}"


class Terms:
    """Makes the terms of one comparison. Both versions of the code share it."""

    def __init__(self) -> None:
        self._known: dict[tuple[Hashable, ...], Term] = {}

    def __call__(self, *parts: Value) -> Term:
        term = self._known.get(parts)
        if term is None:
            term = self._known[parts] = Term(parts[0], parts[1:], len(self._known))
        return term


def is_term(value: Value, kind: str) -> bool:
    return isinstance(value, Term) and value.kind == kind


def is_number(value: Value) -> bool:
    return isinstance(value, int | float)


def is_nullish(value: Value) -> bool:
    return value is None or value is UNDEFINED


def sort_key(value: Value) -> tuple[int, str]:
    """An order that is the same in both versions."""
    return (value.serial, "") if isinstance(value, Term) else (-1, str(value))


class Scope:
    __slots__ = ("constants", "parent", "path", "variables")

    def __init__(
        self,
        path: str,
        variables: dict[str, Value],
        parent: "Scope | None" = None,
        constants: frozenset[str] = frozenset(),
    ) -> None:
        self.path, self.variables, self.parent, self.constants = path, variables, parent, constants

    def inner(self, names: tuple[str, ...], constants: frozenset[str] = frozenset()) -> "Scope":
        return Scope(self.path, dict.fromkeys(names, UNBOUND), self, constants) if names else self


class Rest(NamedTuple):
    """The key under which a table holds all the entries of an outside value, as in `{...x}`."""

    source: Term


@dataclass(eq=False, slots=True)
class Table:
    """A dict, an object, a map, a set, or an instance of a class that the change adds."""

    kind: str = "dict"
    entries: dict[Value, Value] = field(default_factory=dict)
    of_class: Definition | None = None
    # For a `defaultdict`.
    factory: Value = None
    # Some key is a `Rest`.
    is_open: bool = False


@dataclass(eq=False, slots=True)
class Closure:
    function: ir.Function
    scope: Scope
    # By the parameter's position.
    defaults: dict[int, Value]
    this: Value = MISSING


@dataclass(eq=False, slots=True)
class Partial:
    """A function with its first arguments, such as a bound method."""

    callee: Value
    arguments: list[Value]
    keywords: Table | None = None


class Method(NamedTuple):
    """A built-in method of a list or a table."""

    receiver: Value
    name: str


class LocalClass(NamedTuple):
    definition: Definition


Consumer = Callable[[Value], object]


@dataclass(eq=False, slots=True)
class Generator:
    """It pushes its items to a consumer, so that their effects interleave as they really would."""

    feed: Callable[[Consumer], object]
    started: bool = False
    finished: bool = False


@dataclass(eq=False, slots=True)
class Awaitable:
    """A coroutine or a promise. `settle` returns its result, or throws."""

    settle: Callable[[], Value]
    rejection: "Thrown | None" = None


@dataclass(eq=False, slots=True)
class Element:
    tag: Value
    properties: Table


class Arguments(NamedTuple):
    positional: list[Value]
    keywords: Table | None = None
    # The call's node, if it is written in the code.
    call: ir.Call | None = None

    def get(self, position: int, keyword: str = "", default: Value = MISSING) -> Value:
        if position < len(self.positional):
            return self.positional[position]
        return self.keywords.entries.get(keyword, default) if self.keywords else default


# Control flow.


class Unwind(BaseException):
    """Leaves the interpreted code."""


class Returning(Unwind):
    def __init__(self, value: Value) -> None:
        self.value = value


class Breaking(Unwind):
    pass


class Continuing(Unwind):
    pass


class Thrown(Unwind):
    def __init__(self, value: Value, fault: str = "") -> None:
        # A fault is an error that the language raises by itself, such as a read from null.
        self.value, self.fault = value, fault


class Cut(BaseException):
    """Ends a run that the interpreter can't finish. With a reason, the verdict is `unknown`."""

    def __init__(self, reason: str = "") -> None:
        self.reason = reason
