"""Looks for choices under which the two versions differ, as a coverage-guided fuzzer does.

The first run makes no choices. Each later one adds a choice that an earlier run offered, and offers
from a place that has not been tried come first. The work is counted in steps, so the result is
repeatable.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Set
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from deburr.behaviour.differences import Difference, counts, first_difference
from deburr.behaviour.inputs import Choices, Offer, is_plausible
from deburr.behaviour.modules import Key
from deburr.behaviour.runs import Run
from deburr.behaviour.trace import Trace
from deburr.behaviour.values import Term, sort_key

# Every first offer is tried, up to the most. Combinations of them are tried for the fewest.
_FEWEST_STEPS, _STEPS_WITH_GAPS, _MOST_STEPS = 120_000, 500_000, 1_500_000
# What a run costs beyond its steps.
_STEPS_TO_START = 300
_RUNS_BETWEEN_CHECKS = 40
_LAST_OFFERS = 8


class Counterexample(NamedTuple):
    choices: Choices
    difference: Difference
    old: Run
    new: Run


@dataclass
class Coverage:
    """The nodes that ran in calls which ended alike, and in which a difference would count."""

    old: set[int] = field(default_factory=set)
    new: set[int] = field(default_factory=set)
    # The inlined definitions that were used.
    entered: set[Key] = field(default_factory=set)


RunBoth = Callable[[Choices], tuple[Run, Run]]


class Search:
    def __init__(
        self, run_both: RunBoth, has_gaps: Callable[[Coverage], bool], changed_sites: Set[int]
    ) -> None:
        self._run_both, self._has_gaps, self._changed_sites = run_both, has_gaps, changed_sites
        self.counterexample: Counterexample | None = None
        self.coverage = Coverage()
        # Why the versions may differ although no trace does.
        self.doubt = ""
        self.moved_read: Term | None = None
        # A subscript or a conversion that only the new code evaluates on some input.
        self.new_risk: Term | None = None
        self.has_finished_once = False
        self.steps = 0
        self._next_check = _FEWEST_STEPS
        self._random = Random(0)
        self._queue: list[tuple[float, int, Choices, Offer]] = []
        self._queued = 0
        self._tried: set[Hashable] = set()
        self._offered: set[Offer] = set()
        self._times_offered: Counter[Hashable] = Counter()
        self._seen: set[Hashable] = set()
        # The offers that only runs with a fault have made.
        self._offered_after_fault: set[Offer] = set()
        # The runs that reached something new, and the last of a random walk from one of them.
        self._corpus: list[tuple[Choices, list[Offer]]] = []
        self._walk: tuple[Choices, list[Offer]] = ({}, [])

    def run(self) -> "Search":
        self._try({})
        runs = 0
        while self._offered and not self.counterexample and self._goes_on(runs):
            runs += 1
            if self._has_first_offers or (self._queue and runs % 2):
                _, _, choices, (_, _, key, choice) = heapq.heappop(self._queue)
                self._try({**choices, key: choice})
            else:
                self._wander()
        if self._has_first_offers:
            self.doubt = self.doubt or "it has more branches than deburr has time to try"
        return self

    @property
    def _has_first_offers(self) -> bool:
        return bool(self._queue) and self._queue[0][0] == 0

    def _goes_on(self, runs: int) -> bool:
        if self._has_first_offers or self.steps < self._next_check:
            return self.steps < _MOST_STEPS
        self._next_check = self.steps + self.steps // (runs + 1) * _RUNS_BETWEEN_CHECKS
        return self.steps < _STEPS_WITH_GAPS and self._has_gaps(self.coverage)

    def check(self, choices: Choices) -> Counterexample | None:
        """Tries just these choices."""
        self._compare(choices, *self._run_both(choices))
        return self.counterexample

    def _wander(self) -> None:
        """Combines several choices, since one branch may set what only another one uses."""
        random = self._random
        choices, offers = self._walk if random.random() < 0.8 else random.choice(self._corpus)
        if 2 * len(offers) < len(self._corpus[0][1]):
            choices, offers = random.choice(self._corpus)
        picked = random.sample(offers, min(len(offers), random.randint(1, 4)))
        choices = {**choices, **{key: choice for _, _, key, choice in picked}}
        self._walk = choices, self._try(choices)

    def _try(self, choices: Choices) -> list[Offer]:
        """Returns what the run offers."""
        signature = frozenset((key, choice, type(choice)) for key, choice in choices.items())
        self.steps += _STEPS_TO_START
        if signature in self._tried or not is_plausible(choices):
            return []
        self._tried.add(signature)
        old, new = self._run_both(choices)
        self.steps += old.machine.steps + new.machine.steps
        known, covered = len(self._seen), len(self.coverage.old) + len(self.coverage.new)
        self._compare(choices, old, new)
        for run in (old, new):
            self._seen |= run.machine.inputs.outcomes
            self._seen.update(*(trace.reached for trace in run.traces.values()))
        is_new = (
            len(self._seen) > known or len(self.coverage.old) + len(self.coverage.new) > covered
        )
        offers = list(old.machine.inputs.offers | new.machine.inputs.offers)
        if is_new or not self._corpus:
            self._corpus.append((choices, offers))
        if any(one.faults for one in old.traces.values()):
            self._offered_after_fault.update(
                offer for offer in offers if offer not in self._offered
            )
        else:
            self._offer_again(offers)
        self._enqueue(choices, offers, is_new=is_new)
        # Its new coverage does not count until a run gets past what stopped it.
        if len(self._seen) > known and any(one.cut or one.faults for one in old.traces.values()):
            for offer in list(old.machine.inputs.offers)[-_LAST_OFFERS:]:
                self._push(1, choices, offer)
        return offers

    def _offer_again(self, offers: list[Offer]) -> None:
        """A fault hides what an offer changes, so it is tried again on a path that has none."""
        for offer in filter(self._offered_after_fault.__contains__, offers):
            self._offered_after_fault.remove(offer)
            self._offered.remove(offer)
            self._times_offered[offer[:2]] = 0

    def _enqueue(self, choices: Choices, offers: list[Offer], *, is_new: bool) -> None:
        for offer in offers:
            if is_new or offer not in self._offered:
                self._offered.add(offer)
                place = offer[:2]
                times = self._times_offered[place]
                # A changed test is tried on as many different paths as possible.
                is_urgent = times and offer[0] in self._changed_sites
                self._push(1 - self._random.random() if is_urgent else times, choices, offer)
                self._times_offered[place] += 1

    def _push(self, priority: float, choices: Choices, offer: Offer) -> None:
        self._queued += 1
        heapq.heappush(self._queue, (priority, self._queued, choices, offer))

    def _compare(self, choices: Choices, old_run: Run, new_run: Run) -> None:
        """A call's callbacks are compared only if the call itself went the same way."""
        self.coverage.entered |= old_run.machine.entered | new_run.machine.entered
        alike = set()
        for label, old in old_run.traces.items():
            new = new_run.traces.get(label)
            if new is None or (label and label[:-1] not in alike):
                continue
            difference = first_difference(old, new)
            if difference and counts(difference):
                self.counterexample = Counterexample(choices, difference, old_run, new_run)
                return
            if difference is None and self._ended_alike(old, new):
                alike.add(label)
                self.has_finished_once |= not old.crash
                if not old.faults:
                    self.coverage.old |= old.reached
                    self.coverage.new |= new.reached

    def _ended_alike(self, old: Trace, new: Trace) -> bool:
        for cut in filter(None, (old.cut, new.cut)):
            self.doubt = self.doubt or cut.reason
        if old.shortened != new.shortened or old.cut:
            return False
        if new.cut:
            if not (old.faults or old.shortened):
                self.doubt = self.doubt or "the new code may not end where the old code does"
            return False
        self._note_doubts(old, new)
        return True

    def _note_doubts(self, old: Trace, new: Trace) -> None:
        if old.unmet_bounds != new.unmet_bounds:
            self.doubt = self.doubt or "a slice has other bounds, which only a long list would show"
        if old.keys - new.keys:
            self.doubt = self.doubt or "an element has lost its `key`"
        if not old.crash:
            added = new.may_fail - old.may_fail - old.reads.keys()
            self.new_risk = self.new_risk or min(added, key=sort_key, default=None)
        if old.reads != new.reads:
            moved = (
                place for place, when in old.reads.items() if new.reads.get(place, when) != when
            )
            self.moved_read = self.moved_read or next(moved, None)
