"""The goal loop: rescan, test the condition, propose, gate, write, check, keep or roll back."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.core.wording import counted
from deburr.fix.submission import SubmittedEdit
from deburr.goal.backlog import Backlog
from deburr.goal.batch_applier import BatchApplier
from deburr.goal.condition import Condition
from deburr.goal.context import RunContext
from deburr.goal.drafter import Drafter
from deburr.goal.goal import EndedError, Outcome, Refused, Result, TurnStarted
from deburr.goal.scan_state import ScanState
from deburr.goal.summary import (
    RUN_ENDING_ERRORS,
    ending_of,
    next_command,
    summary_of,
    what_is_left,
    what_was_done,
)
from deburr.goal.turn_recorder import TurnRecorder
from deburr.model.errors import DeclinedError, UnavailableError
from deburr.model.work import Task

EDITS_TRIED = "the agent's fix was tried"
_NOT_ROLLED_BACK = "a refused fix could not be rolled back"
_IDLE_TURNS = 3


class Loop:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._goal = context.goal
        self._loop_state = context.loop_state
        self._scan = ScanState(context)
        self._recorder = TurnRecorder(context, self._scan)
        self._applier = BatchApplier(context, self._scan, self._recorder)
        self._condition = Condition(context, self._scan)
        self._drafter = Drafter(context, self._scan)

    def run(self, edits: Sequence[SubmittedEdit] = ()) -> Result:
        """With `edits`, the run tries that one fix of the goal's findings, and makes no other."""
        try:
            ending = self._try_edits(edits) if edits else self._work_until_met()
        except RUN_ENDING_ERRORS as error:
            ending = ending_of(error, self._goal)
        return self._result(ending)

    def _work_until_met(self) -> EndedError:
        self._condition.prepare()
        self._loop_state.states.add(self._scan.state)
        repeated = False
        while work := self._next_work():
            self._check_bounds(repeated=repeated)
            repeated = self._turn(work)
        return EndedError(Outcome.MET, self._condition.proof())

    def _try_edits(self, edits: Sequence[SubmittedEdit]) -> EndedError:
        """The gates come before the checks' first run, so that most refusals are quick."""
        if draft := self._drafter.from_edits(edits):
            self._condition.prepare()
            self._turn(partial(self._applier.apply_drafts, [draft]))
        if self._context.tree.unverified:
            return EndedError(Outcome.BLOCKED, _NOT_ROLLED_BACK)
        return EndedError(Outcome.MET if self._scan.holds else Outcome.NO_PROGRESS, EDITS_TRIED)

    def _next_work(self) -> Callable[[], None] | None:
        """Mechanical fixes cost nothing, so they come first.

        Then failing commands, then model fixes. The user's plan can put a model's fix first.
        """
        context, scan = self._context, self._scan
        context.monitor.check()
        if context.tree.unverified:
            raise EndedError(Outcome.BLOCKED, _NOT_ROLLED_BACK)
        scan.run_linters()
        backlog = scan.backlog()
        task = self._condition.failing_commands()
        top = None if scan.holds else backlog.top()
        is_placed = top and top.fix is Fix.MODEL and top.id in scan.report.ledger.plan.places
        if top and (task or not is_placed) and (batch := backlog.mechanical_batch()):
            return partial(self._applier.fix_mechanically, batch)
        if top and not task:
            return self._work_for_model(backlog)
        if task := task or self._condition.next_objection():
            if not (
                context.model and any(map(context.may_change_behaviour, scan.snapshot.sources))
            ):
                cause = f"a model is needed to {task.words} ({context.why_no_model})"
                raise EndedError(Outcome.NO_PROGRESS, f"{cause}\n{task.evidence[-2000:]}")
            return partial(self._do_task, task)
        return None

    def _work_for_model(self, backlog: Backlog) -> Callable[[], None]:
        """If deburr can add a missing import by itself, it tries that before the model."""
        scan, attempts = self._scan, self._loop_state.attempts
        imports = [
            finding
            for finding in filter(scan.needs_only_import, backlog.ready_for_model())
            if not (attempts.count(finding) and self._context.model)
        ]
        if imports:
            return partial(self._applier.add_imports, imports)
        return partial(self._fix_clusters, self._drafter.next_clusters(backlog))

    def _check_bounds(self, *, repeated: bool) -> None:
        if self._loop_state.idle_turns >= _IDLE_TURNS:
            self._loop_state.attempts.give_up()
            cause = f"no fix was kept in {_IDLE_TURNS} turns\n{self._loop_state.hint}"
            raise EndedError(Outcome.NO_PROGRESS, cause.strip())
        if repeated:
            raise EndedError(
                Outcome.NO_PROGRESS, "the code has returned to its state in an earlier turn"
            )
        if self._loop_state.turns >= self._goal.max_turns:
            limit = counted(self._goal.max_turns, "turn")
            raise EndedError(Outcome.BOUND, f"the limit of {limit} was reached")

    def _turn(self, work: Callable[[], None]) -> bool:
        """Returns whether the code is back in the state of an earlier turn."""
        monitor = self._context.monitor
        loop_state = self._loop_state
        scan = self._scan
        self._recorder.open_turn()
        monitor.emit(TurnStarted(loop_state.turns, len(scan.wanted), monitor.tokens()))
        try:
            try:
                work()
            finally:
                self._recorder.run_turn_end_hooks()
        finally:
            seen_before = scan.state in loop_state.states
            loop_state.states.add(scan.state)
            self._recorder.close_turn()
        return seen_before and not loop_state.idle_turns

    def _fix_clusters(self, clusters: Sequence[Sequence[Finding]]) -> None:
        """Drafts that were finished before the tokens or the credit ran out are still applied."""
        with self._context.tree.working_on(chain(*clusters)):
            drafts, error = self._drafter.for_clusters(clusters)
        self._scan.rescan()
        self._applier.apply_drafts(drafts)
        if error and not self._scan.holds:
            raise error

    def _do_task(self, task: Task) -> None:
        try:
            self._applier.apply_task(task, self._drafter.for_task(task))
        except DeclinedError as refusal:
            raise EndedError(Outcome.NO_PROGRESS, str(refusal)) from refusal
        except RefusedError as refusal:
            if not isinstance(refusal, UnavailableError) or not self._loop_state.hint:
                self._loop_state.hint = str(refusal)
            self._context.monitor.emit(Refused((), str(refusal)))
        else:
            self._loop_state.hint = ""
            self._condition.note_kept()

    def _result(self, ending: EndedError) -> Result:
        context, scan = self._context, self._scan
        self._recorder.commit()
        scan.rescan(store=True)
        if ending.outcome is Outcome.MET and not scan.holds:
            ending = EndedError(Outcome.NO_PROGRESS, "the code changed while it was being verified")
        resolved = len(scan.resolved - self._applier.unverified)
        cause, newline, output = ending.cause.partition("\n")
        backlog = scan.backlog()
        left = tuple(what_is_left(context, backlog))
        reason = f"{cause}: {'; '.join([what_was_done(context, resolved), *left])}{newline}{output}"
        summary = summary_of(context, scan, ending, left, next_command(context, backlog, ending))
        counts = self._loop_state.turns, resolved, len(scan.wanted), context.monitor.tokens()
        cost = context.model.cost if context.model and context.model.tokens else None
        return Result(ending.outcome, reason, *counts, context.tree.run, cost=cost, summary=summary)
