"""The verdict on each function that a change touches. docs/behaviour.md describes the method."""

import logging
from collections.abc import Callable, Collection
from functools import cache

from deburr.behaviour import ir
from deburr.behaviour.changes import Change, Pair
from deburr.behaviour.front_ends import FrontEnd, front_end_for
from deburr.behaviour.modules import Definition, Key, Module
from deburr.behaviour.pair_check import PairCheck, PairResult
from deburr.behaviour.program import Program
from deburr.behaviour.results import Results
from deburr.behaviour.structure import (
    doubt_about,
    has_moved_state,
    signature_difference,
)
from deburr.core.source import Source
from deburr.core.verdict import FunctionVerdict, Verdict, overall
from deburr.languages.common.parsed_file import MODULE
from deburr.languages.common.parsing import parse
from deburr.languages.registry import source_language
from deburr.rules.detector import Code

_LARGEST_FILE = 400_000
# For a whole change. The functions that come after it get the verdict `unknown`.
_MOST_STEPS = 15_000_000
_log = logging.getLogger(__name__)


def compare(
    before: Code, after: Code, paths: Collection[str], check_stop: Callable[[], None] = lambda: None
) -> list[FunctionVerdict]:
    """`paths` are the source files that differ. It is empty if only formatting or types do."""
    verdicts: list[FunctionVerdict] = []
    by_front_end: dict[FrontEnd, list[str]] = {}
    for path in sorted(paths):
        front_end = front_end_for(path)
        reason = _why_not_lowered(before, path) or _why_not_lowered(after, path)
        if front_end and not reason:
            by_front_end.setdefault(front_end, []).append(path)
        else:
            verdicts += _unknown(before, after, path, reason)
    for front_end, some in by_front_end.items():
        try:
            verdicts += _Comparison(front_end, before, after, some, check_stop).verdicts()
        except RecursionError:
            reason = "it is nested too deeply"
        except (ArithmeticError, LookupError, AttributeError, TypeError, ValueError):
            # The interpreted code may misuse a built-in in any way.
            _log.debug("the comparison failed", exc_info=True)
            reason = "it does something that deburr can't interpret"
        else:
            continue
        verdicts += (one for path in some for one in _unknown(before, after, path, reason))
    return sorted(verdicts, key=lambda one: (one.file, one.symbol))


def _why_not_lowered(code: Code, path: str) -> str:
    if front_end_for(path) is None:
        return f"deburr can't compare behaviour in {source_language(path).name}"
    if path not in code.sources:
        return ""
    if len(code.sources[path].data) > _LARGEST_FILE:
        return f"its file is larger than {_LARGEST_FILE // 1000} kB"
    return code.facts[path].problem


def _unknown(before: Code, after: Code, path: str, reason: str) -> list[FunctionVerdict]:
    old, new = (
        {
            (one.symbol, code.sources[path].data[slice(*one.place.whole)])
            for one in code.facts[path].functions
        }
        if path in code.sources
        else set()
        for code in (before, after)
    )
    symbols = {symbol for symbol, _ in old ^ new} or {MODULE}
    return [FunctionVerdict(path, symbol, Verdict.UNKNOWN, reason) for symbol in symbols]


class _Comparison:
    def __init__(
        self,
        front_end: FrontEnd,
        before: Code,
        after: Code,
        paths: list[str],
        check_stop: Callable[[], None],
    ) -> None:
        self._front_end, self._after = front_end, after
        self._paths, self._check_stop = paths, check_stop
        self._steps = 0

        # An unchanged file is lowered once, so that both versions have the same nodes.
        @cache
        def lowered(path: str, source: Source) -> Module:
            return front_end.lower(path, parse(source_language(path), source))

        def program(code: Code) -> Program:
            def module(path: str) -> Module | None:
                is_readable = path in code.sources and front_end_for(path) is front_end
                return (
                    lowered(path, code.sources[path])
                    if is_readable and not _why_not_lowered(code, path)
                    else None
                )

            return Program(code.graph, module)

        self._old, self._new = program(before), program(after)

    def verdicts(self) -> list[FunctionVerdict]:
        """A private function may change, if the change to its callers makes up for that."""
        results = self._results(set())
        first = results.verdicts()
        differing = [pair for pair, result in results.by_pair.items() if result.example]
        unpaired = {pair.old.key for pair in differing if self._has_only_changed_users(pair.old)}
        edited = [
            pair for pair in results.by_pair if pair.old.node != pair.new.node or pair.has_moved
        ]
        if not unpaired or (len(edited) == 1 and not edited[0].has_moved):
            return first
        second = self._results(unpaired).verdicts()
        return first if overall(second) is Verdict.DIFFERS else second

    def _has_only_changed_users(self, definition: Definition) -> bool:
        if definition.name == MODULE:
            return False
        if definition.name not in self._new.module(definition.path).definitions:
            return True
        others = (source for path, source in self._after.sources.items() if path not in self._paths)
        # Python does not enforce privacy.
        is_enforced = self._old.module(definition.path).exports is not None
        is_named = not is_enforced and any(one.has_word(definition.short_name) for one in others)
        return definition.is_private and not is_named

    def _results(self, unpaired: set[Key]) -> Results:
        change = Change(self._old, self._new, self._paths, unpaired)
        results = Results(change)
        for pair in (*change.pairs, *change.statement_pairs()):
            if pair.has_moved or change.differs(pair):
                self._check_stop()
                results.by_pair[pair] = self._result(change, pair)
        return results

    def _result(self, change: Change, pair: Pair) -> PairResult:
        machine = self._front_end.machine
        if doubt := doubt_about(change, pair):
            return PairResult(doubt=doubt)
        if isinstance(pair.old.node, ir.Class) or not change.differs(pair):
            return PairResult()
        if example := signature_difference(pair, has_keywords=machine.empty_is_false):
            return PairResult(example)
        if self._steps > _MOST_STEPS:
            return PairResult(doubt="the change is too large to compare it all")
        check = PairCheck(change, pair, machine)
        result = check.result()
        self._steps += check.steps
        if result.example and has_moved_state(change, pair):
            return PairResult(doubt="its class now keeps its state in another object")
        return result
