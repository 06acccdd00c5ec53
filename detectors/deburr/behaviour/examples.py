"""Says in words when and how two versions differ."""

from collections.abc import Hashable, Mapping

from deburr.behaviour.differences import Difference, differing_parts
from deburr.behaviour.inputs import Trait, Typed
from deburr.behaviour.search import Counterexample
from deburr.behaviour.trace import Event, Trace
from deburr.behaviour.values import MISSING, Special, Term, Value, is_nullish

_DEEPEST = 4
_MOST_PARTS = 5
_MOST_WORDS = 40
_MOST_CONDITIONS = 6
_LAST_TESTS = 2
_BRACKETS = {"list": "[]", "tuple": "()", "dict": "{}", "set": "{}", "map": "{}"}
_SIGNS = {"sum": " + ", "product": " * ", "text": " + "}
_VERBS = {
    "call": "calls",
    "await": "awaits",
    "write": "sets",
    "enter": "enters",
    "await entry": "enters, with `async with`,",
    "exit": "leaves",
    "exit by error": "leaves, with an error,",
    "return": "returns",
    "raise": "raises",
    "yield": "yields",
    "chain": "raises an error from",
    "change": "changes a shared value to",
    "take": "takes",
    "have the decorator": "has the decorator",
    "have the default": "has the default",
    "use the states": "uses the states",
}
_QUESTIONS = {
    "empty": "is empty, zero or false",
    "lacks": "has none of the keys",
    "raises": "raises",
    "rejects": "raises when it is awaited",
}


class Wording:
    def __init__(self, term_names: Mapping[Term, str], *, is_python: bool) -> None:
        self._term_names, self._is_python = term_names, is_python

    def example(self, found: Counterexample) -> str:
        trace = found.difference.old
        conditions = [self._condition(key, choice) for key, choice in found.choices.items()]
        tested = list(dict.fromkeys(reversed(trace.found_true)))[:_LAST_TESTS]
        conditions += dict.fromkeys(f"`{self.code(term)}` is true" for term in reversed(tested))
        when = f"when {' and '.join(conditions[:_MOST_CONDITIONS])}, " if conditions else ""
        where = f"in the function that is given to `{trace.receiver}`, " if trace.receiver else ""
        return f"{where}{when}{self._contrast(found.difference)}"

    def _contrast(self, difference: Difference) -> str:
        old, new, old_event, new_event = difference
        if new.crash and not old.crash:
            return f"the new code fails: it {new.crash}"
        was, now = differing_parts(old_event.value, new_event.value)
        if old_event.kind == new_event.kind and was is not old_event.value:
            action = self._action(old_event, old, depth=_DEEPEST - 1)
            return f"the code {action}, with `{self.code(was)}` before and `{self.code(now)}` now"
        actions = self._action(old_event, old), self._action(new_event, new)
        return "the old code {}; the new code {}".format(*actions)

    def _action(self, event: Event, trace: Trace, depth: int = 0) -> str:
        if event.kind == "go on":
            return "goes on without waiting for an async function"
        if event.kind == "raise" and trace.crash:
            return f"fails: it {trace.crash}"
        if event.kind == "return" and is_nullish(event.value):
            return "returns" if self._is_python else f"returns {self.code(event.value)}"
        if event.kind == "write":
            place, value = (self.code(part, depth) for part in event.value.arguments)
            return (
                f"deletes `{place}`"
                if event.value.arguments[1] is MISSING
                else f"sets `{place}` to `{value}`"
            )
        return f"{_VERBS[event.kind]} `{self.code(event.value, depth)}`"

    def _condition(self, key: Hashable, choice: Value) -> str:
        if isinstance(key, tuple):
            question, subject = key
            if question == "converts":
                return "two values of different types are `==`"
            if question == "length":
                return f"`{self.code(subject)}` {f'has length {choice}' if choice else 'is empty'}"
            error = f" `{self.code(choice.of_class)}`" if getattr(choice, "of_class", None) else ""
            return f"`{self.code(subject)}` {_QUESTIONS[question]}{error}"
        if isinstance(choice, Typed):
            return f"`{self.code(key)}` is a `{self.code(choice.of_class)}`"
        if choice is MISSING or isinstance(choice, Trait):
            return f"`{self.code(key)}` is {choice.value}"
        if choice is key:
            return f"`{self.code(key)}` is there"
        return f"`{self.code(key)}` is `{self.code(choice)}`"

    def code(self, value: Value, depth: int = 0) -> str:
        """Roughly as it would be written."""
        if isinstance(value, Term):
            return self._term(value, depth)
        if isinstance(value, str):
            # It is cut between words, since half of a secret would escape masking.
            words = value.split(" ")
            return repr(" ".join(words[:_MOST_WORDS]) + " …" * (len(words) > _MOST_WORDS))
        written = value.value if isinstance(value, Special) else str(value)
        if self._is_python:
            return written.capitalize()
        return "null" if value is None else written.lower()

    def _listed(self, values: tuple[Value, ...], depth: int, separator: str = ", ") -> str:
        if depth >= _DEEPEST and values:
            return "…"
        shown = [self.code(value, depth + 1) for value in values[:_MOST_PARTS]]
        return separator.join([*shown, "…"] if len(values) > _MOST_PARTS else shown)

    def _term(self, term: Term, depth: int) -> str:
        kind, parts = term.kind, term.arguments
        if term in self._term_names:
            return self._term_names[term]
        if kind in _BRACKETS:
            return f"{_BRACKETS[kind][0]}{self._listed(parts, depth)}{_BRACKETS[kind][1]}"
        if kind in _SIGNS:
            return (
                self._listed(parts, depth, _SIGNS[kind])
                if len(parts) > 1
                else f"str({self._listed(parts, depth)})"
            )
        if kind in ("result", "at load"):
            return self.code(parts[0], depth) + " (made as the file loads)" * (kind == "at load")
        if term.name and kind != "attribute":
            return term.name
        return self._compound(term, depth)

    def _compound(self, term: Term, depth: int) -> str:
        match term.kind, *term.arguments:
            case "attribute", owner, str(name):
                return f"{self.code(owner, depth)}.{name}"
            case "item", owner, key:
                return f"{self.code(owner, depth)}[{self.code(key, depth + 1)}]"
            case "call", callee, keywords, *positional:
                named = getattr(keywords, "arguments", ())
                return f"{self.code(callee, depth)}({self._listed((*positional, *named), depth)})"
            case "entry", key, value:
                return f"{self.code(key, depth)}: {self.code(value, depth)}"
            case "element", tag, properties:
                name = tag if isinstance(tag, str) else self.code(tag)
                return f"<{name} {self.code(properties, depth + 1)}>"
            case "operation", sign, left, right:
                return f"({self._listed((left, right), depth, f' {sign} ')})"
            case "new", of_class:
                return f"new {self.code(of_class, depth)}"
            case "slice", owner, *bounds:
                limits = ("" if one is None else self.code(one, depth + 1) for one in bounds[:2])
                return f"{self.code(owner, depth)}[{':'.join(limits)}]"
            case "callback", number:
                return f"function {number}"
            case "error", _, of_class:
                return "an error" if of_class is None else self.code(of_class)
        return f"{term.kind}({self._listed(term.arguments, depth)})"
