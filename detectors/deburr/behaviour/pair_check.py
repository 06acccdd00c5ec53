"""Compares one definition with its counterpart."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deburr.behaviour import ir
from deburr.behaviour.changes import Change, Pair
from deburr.behaviour.differences import Difference, differing_parts
from deburr.behaviour.examples import Wording
from deburr.behaviour.inputs import Choices
from deburr.behaviour.machine import Machine
from deburr.behaviour.modules import Definition, Key
from deburr.behaviour.reach import Gap, Version, changed_gaps, changed_sites, gaps_in
from deburr.behaviour.runs import Harness, Run
from deburr.behaviour.search import Counterexample, Coverage, Search
from deburr.behaviour.values import Term, Value, is_term

_MOST_SEARCHES = 5
_DEEPEST_SUSPECT = 3


@dataclass
class PairResult:
    example: str = ""
    doubt: str = ""
    coverage: Coverage = field(default_factory=Coverage)


class PairCheck:
    """A difference may be only apparent: the new code may call an unchanged function in place of
    a copy of it, say. So such functions are inlined too, and the search is repeated."""

    def __init__(self, change: Change, pair: Pair, machine: type[Machine]) -> None:
        self._change, self._pair, self._machine = change, pair, machine
        self._inlined: set[Key] = set()
        self._harness = Harness(machine, pair.old)
        old, new = [pair.old, *change.removed], [pair.new, *change.added]
        self._changed_sites = changed_sites(old, new)
        self._old_names, self._new_names = _names_in(old), _names_in(new)
        self.steps = 0

    def result(self) -> PairResult:
        try:
            return self._result()
        finally:
            self._change.inline(set())

    def _result(self) -> PairResult:
        search = self._search()
        if search.counterexample is None:
            return PairResult(doubt=self._doubt(search), coverage=search.coverage)
        example = self._example(search.counterexample)
        differs = PairResult(example, coverage=Coverage(entered=search.coverage.entered))
        for _ in range(_MOST_SEARCHES - 1):
            if search.counterexample and self._widen(search.counterexample):
                search = self._search()
        if search.counterexample:
            return differs
        doubt = self._doubt(search) or self._gap_in_inlined(search.coverage)
        names = {name.rpartition(".")[2] for _, name in self._inlined}
        reuses_code = not names.isdisjoint(self._new_names - self._old_names)
        if doubt and self._inlined and not reuses_code:
            return differs
        return PairResult(doubt=doubt, coverage=search.coverage)

    def _widen(self, found: Counterexample) -> bool:
        """Returns whether there is another way to compare."""
        uses_states = any(trace.hooks for trace in found.old.traces.values())
        names_states, searches_items = self._harness.names_states, self._harness.searches_items
        if not searches_items and _searches_in_two_ways(found):
            self._harness = Harness(self._machine, self._pair.old, names_states, True)
            return True
        more = set(filter(self._can_be_inlined, self._suspects(found))) - self._inlined
        if not more and (names_states or not uses_states):
            return False
        self._inlined |= more
        self._change.inline(self._inlined)
        names_states = names_states or not more
        self._harness = Harness(self._machine, self._pair.old, names_states, searches_items)
        return True

    def _suspects(self, found: Counterexample) -> Iterator[Key]:
        """The unchanged definitions that may explain the difference."""
        moved_to, difference = self._change.old.moved_to, found.difference
        old = {moved_to.get(key, key) for key in found.old.machine.referred_to}
        new = found.new.machine.referred_to
        # A pure function may be called more often, or in another order, to the same effect.
        parts = differing_parts(difference.old_event.value, difference.new_event.value)
        called = {name for part in parts for name in _callees(part, _DEEPEST_SUSPECT)}
        if _passes_other_arguments(difference, *parts):
            called.discard(next(_callees(parts[0], 1)))
        # A name that both versions use may merely be in a branch that only one of them took.
        shared = (self._old_names & self._new_names) - self._change.rebound_names(self._pair)
        for key in old | new:
            name = key[1].rpartition(".")[2]
            if name in called or (key in old ^ new and name not in shared):
                yield key

    def _can_be_inlined(self, key: Key) -> bool:
        definition = self._change.new.module(key[0]).definitions.get(key[1])
        if definition is None or isinstance(definition.node, ir.Class | ir.Unsupported):
            return False
        # A subclass may override a method.
        return not (definition.owner and self._change.new.relative_with(definition))

    def _new_search(self) -> Search:
        return Search(self._run_both, self._has_gaps, self._changed_sites)

    def _search(self) -> Search:
        search = self._new_search().run()
        self.steps += search.steps
        return search

    def _run_both(self, choices: Choices) -> tuple[Run, Run]:
        harness, change, pair = self._harness, self._change, self._pair
        harness.renders.clear()
        old = Run(harness, change.old, pair.old, pair.old_class, choices)
        return old, Run(harness, change.new, pair.new, pair.new_class, choices)

    def _has_gaps(self, coverage: Coverage) -> bool:
        gaps = unreached(self._change, [self._pair], coverage)
        return any(gaps) or bool(self._gap_in_inlined(coverage))

    def _gap_in_inlined(self, coverage: Coverage) -> str:
        """The difference that led to inlining a function could lie in any part of it."""
        programs, reached = (self._change.old, self._change.new), coverage.old | coverage.new
        for path, name in sorted(self._inlined & coverage.entered):
            versions = filter(None, (one.module(path).definitions.get(name) for one in programs))
            gaps = [next(gaps_in(definition, reached), None) for definition in versions]
            if all(gaps) and (gap := gaps[-1]):
                return f"it depends on {path}:{gap.line}, which no input reached"
        return ""

    def _doubt(self, search: Search) -> str:
        if search.doubt:
            return search.doubt
        if not search.has_finished_once:
            return "deburr found no input for which it ends"
        if search.new_risk:
            risk = self._wording().code(search.new_risk)
            return f"`{risk}` may fail, and is now evaluated where the old code did not need it"
        if search.moved_read:
            read = self._wording().code(search.moved_read)
            return f"`{read}` is now read on the other side of a call that may change it"
        return ""

    def _wording(self) -> Wording:
        return Wording(self._harness.term_names, is_python=self._machine.empty_is_false)

    def _example(self, found: Counterexample) -> str:
        """With only the choices that the difference needs."""
        for key in list(found.choices):
            fewer = {other: choice for other, choice in found.choices.items() if other != key}
            found = self._new_search().check(fewer) or found
        return self._wording().example(found)


def unreached(change: Change, pairs: list[Pair], coverage: Coverage) -> tuple[list[Gap], list[Gap]]:
    """The changed code of these pairs and their helpers that did not run, in each version."""
    removed = (one for one in change.removed if one.key in coverage.entered)
    added = (one for one in change.added if one.key in coverage.entered)
    old = Version(change.old, [*(pair.old for pair in pairs), *removed], coverage.old)
    new = Version(change.new, [*(pair.new for pair in pairs), *added], coverage.new)
    return changed_gaps(old, new)


def _names_in(definitions: list[Definition]) -> set[str]:
    nodes = (node for definition in definitions for node in ir.walk(definition.node))
    return {node.name for node in nodes if isinstance(node, ir.Name | ir.Attribute)}


def _searches_in_two_ways(found: Counterexample) -> bool:
    """Whether one version tests `x in values`, where the other goes through those values."""
    old, new = found.old.machine, found.new.machine
    return any(
        not (one.searched - other.searched).isdisjoint(other.inputs.iterated)
        for one, other in ((old, new), (new, old))
    )


def _passes_other_arguments(difference: Difference, old: Value, new: Value) -> bool:
    """Whether both versions call one function, with arguments that the other never gives it.

    If inlining that function hid the difference, it would be by chance.
    """
    if not (is_term(old, "call") and is_term(new, "call") and isinstance(old.arguments[0], Term)):
        return False
    is_alike = old.arguments[:2] == new.arguments[:2] and len(old.arguments) == len(new.arguments)
    is_reordered = any(one.value is old for one in difference.new.events) or any(
        one.value is new for one in difference.old.events
    )
    return is_alike and not is_reordered


def _callees(value: Value, depth: int) -> Iterator[str]:
    if isinstance(value, Term) and depth:
        if value.kind == "call" and isinstance(value.arguments[0], Term):
            yield value.arguments[0].name
        for part in value.arguments:
            yield from _callees(part, depth - 1)
