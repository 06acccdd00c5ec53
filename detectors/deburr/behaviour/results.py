"""Turns the results of a change's pairs into verdicts, also for the helpers that they use."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deburr.behaviour import ir
from deburr.behaviour.changes import Change, Pair
from deburr.behaviour.hazards import hazards
from deburr.behaviour.modules import Definition, Key
from deburr.behaviour.pair_check import PairResult, unreached
from deburr.behaviour.search import Coverage
from deburr.behaviour.structure import doubts_about_file
from deburr.core.verdict import FunctionVerdict, Verdict
from deburr.languages.common.parsed_file import MODULE


@dataclass
class Results:
    change: Change
    by_pair: dict[Pair, PairResult] = field(default_factory=dict)

    def verdicts(self) -> list[FunctionVerdict]:
        """A symbol that is judged twice, such as a file's top level, keeps the worse verdict."""
        found = [*self._of_definitions(), *self._of_files()]
        if hazard := next(hazards(self.change), ""):
            doubted = (one for one in found if one.verdict is Verdict.SAME)
            places = [(one.file, one.symbol) for one in doubted]
            places = places or [(min(self.change.paths), MODULE)]
            found += (FunctionVerdict(*place, Verdict.UNKNOWN, hazard) for place in places)
        found.sort(key=lambda one: list(Verdict).index(one.verdict))
        return list({(one.file, one.symbol): one for one in found}.values())

    def _of_definitions(self) -> Iterator[FunctionVerdict]:
        gaps = self._unreached()
        for pair, result in self.by_pair.items():
            keys = (pair.old.key, pair.new.key, *sorted(result.coverage.entered))
            doubt = result.doubt or next(filter(None, map(gaps.get, keys)), "")
            if result.example or doubt or not isinstance(pair.new.node, ir.Class):
                yield _verdict(pair.new, result.example, doubt)
        for helper in (*self.change.removed, *self.change.added):
            users = [one for one in self.by_pair.values() if helper.key in one.coverage.entered]
            example = next((one.example for one in users if one.example), "")
            doubts = (*(one.doubt for one in users), gaps.get(helper.key, ""))
            doubt = next(filter(None, doubts), "") if users else self._why_unused_matters(helper)
            if isinstance(helper.node, ir.Function) or (doubt and not users):
                yield _verdict(helper, example, doubt)

    def _unreached(self) -> dict[Key, str]:
        searched = [pair for pair, result in self.by_pair.items() if result.coverage.old]
        total = Coverage()
        for result in self.by_pair.values():
            total.old |= result.coverage.old
            total.new |= result.coverage.new
            total.entered |= result.coverage.entered
        reasons = {}
        for age, gaps in zip(("old", "new"), unreached(self.change, searched, total), strict=True):
            for definition, _, line, *_ in reversed(gaps):
                reasons[definition.key] = (
                    f"no input reached the {age} code at {definition.path}:{line}"
                )
        return reasons

    def _why_unused_matters(self, helper: Definition) -> str:
        """For a definition that is in only one version, and that no compared code uses."""
        is_added = helper in self.change.added
        program = self.change.new if is_added else self.change.old
        if isinstance(helper.node, ir.Class):
            is_inert = is_added and not helper.node.decorators
        else:
            has_call = any(isinstance(node, ir.Call | ir.Function) for node in ir.walk(helper.node))
            # Such as a type alias, or the default of a new class's field.
            is_local = helper.is_private or isinstance(helper.node, ir.Index)
            is_inert = (helper.path, helper.owner) in program.inlined or (is_local and not has_call)
            is_inert &= not isinstance(helper.node, ir.Function)
        return (
            ""
            if is_inert
            else f"it is {'new' if is_added else 'gone'}, and none of the compared code uses it"
        )

    def _of_files(self) -> Iterator[FunctionVerdict]:
        for path in self.change.paths:
            for doubt in doubts_about_file(self.change, path):
                yield FunctionVerdict(path, MODULE, Verdict.UNKNOWN, doubt)


def _verdict(definition: Definition, example: str, doubt: str) -> FunctionVerdict:
    verdict = Verdict.DIFFERS if example else Verdict.UNKNOWN if doubt else Verdict.SAME
    return FunctionVerdict(definition.path, definition.name.rstrip("'"), verdict, example or doubt)
