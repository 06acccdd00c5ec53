"""The goal loop: rescan, test the condition, propose, gate, write, check, keep or roll back."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.core.wording import counted
from deburr.goal.condition import Condition
from deburr.goal.drafting import Drafter
from deburr.goal.ending import ENDINGS, account, ending_of
from deburr.goal.goal import EndedError, Outcome, Refused, Result, TurnStarted
from deburr.goal.keeping import Keeper
from deburr.goal.landing import Landing
from deburr.goal.means import Means
from deburr.goal.survey import Survey
from deburr.model.faults import UnavailableError
from deburr.model.work import Task

_IDLE_TURNS = 3


class Loop:
    def __init__(self, means: Means) -> None:
        self._means, self._goal, self._tally = means, means.goal, means.tally
        self._survey = Survey(means)
        self._keeper = Keeper(means, self._survey)
        self._landing = Landing(means, self._survey, self._keeper)
        self._condition = Condition(means, self._survey)
        self._drafter = Drafter(means, self._survey)

    def run(self) -> Result:
        try:
            self._condition.prepare()
            self._tally.states.add(self._survey.state)
            repeated = False
            while work := self._next_work():
                self._check_bounds(repeated=repeated)
                repeated = self._turn(work)
            ending = EndedError(Outcome.MET, self._condition.proof())
        except ENDINGS as error:
            ending = ending_of(error, self._goal)
        return self._result(ending)

    def _next_work(self) -> Callable[[], None] | None:
        """Deleting is free, so it comes first; a failing command would verify no other fix."""
        means, survey = self._means, self._survey
        means.watch.check()
        if means.tree.unverified:
            raise EndedError(Outcome.BLOCKED, "a refused fix could not be taken back")
        survey.run_linters()
        backlog, task = survey.backlog(), self._condition.failing_commands()
        top = None if survey.holds else backlog.top()
        if top and (task or top.fix is Fix.MECHANICAL) and (batch := backlog.mechanical_batch()):
            return partial(self._landing.fix_mechanically, batch)
        if top and not task:
            clusters = backlog.model_clusters(self._goal.jobs, self._tally.attempts)
            return partial(self._fix_clusters, clusters)
        if task := task or self._condition.other_demand():
            if not any(map(means.model_may_edit, survey.snapshot.sources)):
                cause = f"a model is needed to {task.words} ({means.why_no_model})"
                raise EndedError(Outcome.NO_PROGRESS, f"{cause}\n{task.evidence[-2000:]}")
            return partial(self._do_task, task)
        return None

    def _check_bounds(self, *, repeated: bool) -> None:
        if self._tally.idle_turns >= _IDLE_TURNS:
            self._tally.attempts.give_up()
            cause = f"no fix was kept in {_IDLE_TURNS} turns\n{self._tally.hint}"
            raise EndedError(Outcome.NO_PROGRESS, cause.strip())
        if repeated:
            raise EndedError(Outcome.NO_PROGRESS, "the code is as it was in an earlier turn")
        if self._tally.turns >= self._goal.max_turns:
            limit = counted(self._goal.max_turns, "turn")
            raise EndedError(Outcome.BOUND, f"the limit of {limit} was reached")

    def _turn(self, work: Callable[[], None]) -> bool:
        """Returns whether it has led back to an earlier state."""
        watch, tally, survey = self._means.watch, self._tally, self._survey
        self._keeper.open_turn()
        watch.emit(TurnStarted(tally.turns, len(survey.wanted), watch.tokens()))
        try:
            try:
                work()
            finally:
                self._keeper.hear_hooks()
        finally:
            seen_before = survey.state in tally.states
            tally.states.add(survey.state)
            self._keeper.close_turn()
        return seen_before and not tally.idle_turns

    def _fix_clusters(self, clusters: Sequence[Sequence[Finding]]) -> None:
        """What was paid for before the tokens or the credit ran out still lands."""
        with self._means.tree.working_on(chain(*clusters)):
            drafts, fault = self._drafter.for_clusters(clusters)
        self._survey.rescan()
        self._landing.apply_drafts(drafts)
        if fault and not self._survey.holds:
            raise fault

    def _do_task(self, task: Task) -> None:
        try:
            self._landing.apply_task(task, self._drafter.for_task(task))
        except RefusedError as refusal:
            if not isinstance(refusal, UnavailableError) or not self._tally.hint:
                self._tally.hint = str(refusal)
            self._means.watch.emit(Refused((), str(refusal)))
        else:
            self._tally.hint = ""
            self._condition.note_kept()

    def _result(self, ending: EndedError) -> Result:
        means, survey = self._means, self._survey
        survey.rescan(store=True)
        if ending.outcome is Outcome.MET and not survey.holds:
            ending = EndedError(Outcome.NO_PROGRESS, "the code changed while it was being verified")
        resolved = len(survey.resolved - self._landing.unverified)
        cause, newline, output = ending.cause.partition("\n")
        reason = f"{cause}: {'; '.join(account(means, survey, resolved))}{newline}{output}"
        counts = self._tally.turns, resolved, len(survey.wanted), means.watch.tokens()
        cost = means.model.cost if means.model and means.model.tokens else None
        return Result(ending.outcome, reason, *counts, means.tree.run, cost=cost)
