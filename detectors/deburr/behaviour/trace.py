"""Records what a run does that the rest of the program could notice."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from deburr.behaviour.values import (
    UNDEFINED,
    Cut,
    Element,
    LocalClass,
    Method,
    Rest,
    Special,
    Table,
    Term,
    Terms,
    Value,
    sort_key,
)

_DEEPEST_VALUE = 50
_LARGEST_VALUE = 20_000


# An async function that returns a promise may await it or not, to the same effect.
OPTIONAL_AWAIT = "optional await"


class Event(NamedTuple):
    # "call", "await", "yield", "write", "enter", "exit", "return", "raise" and a few others.
    kind: str
    value: Value = None


class Callback(NamedTuple):
    """A function or a generator that the code has handed to the outside."""

    value: Value
    # What it was given to, for messages.
    receiver: str = ""
    result_is_used: bool = True


@dataclass
class Trace:
    """The events of one call from the outside: of the function itself, or of a callback."""

    events: list[Event] = field(default_factory=list)
    callbacks: list[Callback] = field(default_factory=list)
    receiver: str = ""
    # The ids of the nodes that ran.
    reached: set[int] = field(default_factory=set)
    cut: Cut | None = None
    # How many faults no handler expected, and the one that ended the call, if any.
    faults: int = 0
    crash: str = ""
    # The long sequences of which only some items were visited.
    shortened: set[Term] = field(default_factory=set)
    # The slice bounds that lay past the end of a list.
    unmet_bounds: set[int] = field(default_factory=set)
    # For each outside attribute: how many calls had been given its object, at each read.
    reads: dict[Term, set[int]] = field(default_factory=dict)
    # The subscripts and conversions that would raise an error on some input.
    may_fail: set[Term] = field(default_factory=set)
    # The `key` of each JSX element.
    keys: set[Value] = field(default_factory=set)
    # The React hooks whose order does not matter.
    hooks: Counter[Term] = field(default_factory=Counter)
    # The outside values that it tested, and found to be true by default.
    found_true: list[Term] = field(default_factory=list)


class Recorder:
    def __init__(self, terms: Terms, render: Callable[[Element], Value]) -> None:
        self._terms, self._render = terms, render
        self._room = _LARGEST_VALUE
        # Every function that has been handed to the outside in this run.
        self.escaped: set[Value] = set()
        self.start("")

    def start(self, receiver: str) -> None:
        self.trace = Trace(receiver=receiver)
        # What the code has stored in outside objects and global variables.
        self.heap: dict[Term, Value] = {}
        # Writes with no other event between them may come in any order.
        self._unflushed: dict[Term, Value] = {}
        self._shared: dict[int, tuple[Value, Value]] = {}
        self.call_counts: Counter[Value] = Counter()
        # For each outside object, the number of calls that may have changed it.
        self.versions: Counter[Term] = Counter()
        # The number of calls that take time, which is what a clock shows.
        self.time = 0
        # What is being given the values that are frozen now.
        self.receiver = ""

    def emit(self, kind: str, frozen: Value = None) -> None:
        if self._unflushed and kind != OPTIONAL_AWAIT:
            self._flush()
        self.trace.events.append(Event(kind, frozen))

    def write(self, place: Term, value: Value) -> None:
        self.heap[place] = self._unflushed[place] = value

    def _flush(self) -> None:
        writes, self._unflushed = self._unflushed, {}
        for place in sorted(writes, key=sort_key):
            self.receiver = place.name
            written = self._terms("entry", place, self.freeze(writes[place], shared=True))
            self.trace.events.append(Event("write", written))

    def finish(self, kind: str, value: Value) -> None:
        self.receiver = ""
        frozen = self.freeze(value)
        self._flush()
        for container, earlier in list(self._shared.values()):
            if earlier != _contents(container):
                self.emit("change", self.freeze(container))
        self.emit(kind, frozen)

    def share(self, value: Value) -> None:
        """Notes the containers in a value that outlives the call, to notice if they change."""
        for container in containers_in(value):
            if id(container) not in self._shared:
                self._shared[id(container)] = container, _contents(container)

    def freeze(self, value: Value, *, shared: bool = False) -> Value:
        """The value as it is now: a constant or a term, which both versions can compare."""
        if isinstance(value, Term | str):
            return value
        if shared:
            self.share(value)
        self._room = _LARGEST_VALUE
        return self._frozen(value, 0)

    def _frozen(self, value: Value, depth: int) -> Value:
        if isinstance(value, bool):
            return Special.TRUE if value else Special.FALSE
        if value is None or isinstance(value, Term | str | int | Special):
            return value
        if isinstance(value, float):
            # Constants may be added up in another order.
            return round(value, 9) if value == value else self._terms("builtin", "NaN")
        self._room -= 1
        if depth > _DEEPEST_VALUE or self._room < 0:
            raise Cut
        return self._frozen_object(value, depth + 1)

    def _frozen_object(self, value: Value, depth: int) -> Value:
        if isinstance(value, Table):
            return self._frozen_table(value, depth)
        if isinstance(value, LocalClass):
            return self._terms("global", *value.definition.key)
        if isinstance(value, Method):
            return self._terms("attribute", self._frozen(value.receiver, depth), value.name)
        if isinstance(value, list | tuple):
            kind = "list" if isinstance(value, list) else "tuple"
            return self._terms(kind, *[self._frozen(item, depth) for item in value])
        if isinstance(value, Element):
            return self._render(value)
        if isinstance(value, range | slice):
            bounds = (self._frozen(one, depth) for one in (value.start, value.stop, value.step))
            return self._terms(type(value).__name__, *bounds)
        return self.escape(Callback(value, self.receiver))

    def escape(self, callback: Callback) -> Term:
        """A callback is compared by calling it later. Until then it is known by its number."""
        self.trace.callbacks.append(callback)
        self.escaped.add(callback.value)
        return self._terms("callback", len(self.trace.callbacks))

    def _frozen_table(self, table: Table, depth: int) -> Term:
        """The order of the keys is ignored, except across a spread."""
        parts: list[Value] = []
        run: list[Value] = []
        for key in [*table.entries, Rest(self._terms("end"))]:
            if not isinstance(key, Rest):
                if table.entries[key] is not UNDEFINED or any(map(_is_spread, parts)):
                    run.append(key)
                continue
            for one in sorted(run, key=sort_key):
                value = self._frozen(table.entries[one], depth)
                parts.append(self._terms("entry", self._frozen(one, depth), value))
            parts.append(self._terms("spread", key.source))
            run = []
        return self._terms(table.of_class.name if table.of_class else table.kind, *parts[:-1])


def containers_in(value: Value) -> Iterator[Value]:
    """The lists and tables in a value, each once."""
    waiting, seen = [value], set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, tuple):
            waiting += value
        elif isinstance(value, list | Table) and id(value) not in seen:
            seen.add(id(value))
            yield value
            waiting += value if isinstance(value, list) else value.entries.values()


def _is_spread(part: Term) -> bool:
    return part.kind == "spread"


def _contents(container: Value) -> Value:
    return list(container) if isinstance(container, list) else dict(container.entries)
