"""The goal loop: rescan, test the condition, propose, gate, write, check, keep or roll back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deburr.fixing.gates import pass_gates, protected_globs
from deburr.fixing.hunks import diff
from deburr.fixing.obstacles import Obstacles
from deburr.fixing.proposals import Proposal, propose_by_model, propose_mechanically
from deburr.fixing.stopping import CancelledError, OutOfTimeError
from deburr.goal.backlog import Attempts, Backlog, sort_backlog
from deburr.goal.goal import AnyEvent, Ending, Goal, Kept, Outcome, Refused, Result, TurnStarted
from deburr.goal.tree import DryTree, SavedTree
from deburr.ledger.score import score_of
from deburr.model.client import Model, ModelBlockedError, OutOfTokensError
from deburr.schema.errors import RefusedError
from deburr.schema.finding import Finding, Fix, Status
from deburr.schema.stop import Stop

_IDLE_TURNS = 3


@dataclass(frozen=True)
class Means:
    """What a run has to work with."""

    tree: SavedTree | DryTree
    model: Model | None
    why_no_model: str
    tested: bool
    # The words of each file that has unsaved changes, as they are now.
    unsaved: Callable[[], dict[str, frozenset[str]]]
    stop: Stop
    emit: Callable[[AnyEvent], None]


@dataclass
class _Tally:
    turns: int = 0
    idle_turns: int = 0
    kept: int = 0
    untested: int = 0
    # The ids of the findings in scope that the run has seen open, and the states of the code.
    seen: set[str] = field(default_factory=set)
    states: set[int] = field(default_factory=set)
    # The ids of the findings whose fix was not kept, and could not be taken back either.
    unverified: set[str] = field(default_factory=set)


class Loop:
    def __init__(self, goal: Goal, means: Means) -> None:
        self._goal, self._means = goal, means
        self._attempts, self._tally = Attempts(), _Tally()
        self._report = means.tree.scan({})
        self._protected = protected_globs(self._report.snapshot, goal.protect)
        # Frozen, so that padding earns nothing.
        self._size = self._report.snapshot.live_lines()

    def run(self) -> Result:
        try:
            ending = self._turns()
        except CancelledError:
            ending = Ending(Outcome.CANCELLED, "cancelled")
        except OutOfTimeError:
            ending = Ending(Outcome.BOUND, f"{self._goal.max_minutes:g} minutes ran out")
        except OutOfTokensError:
            ending = Ending(Outcome.BOUND, f"{self._goal.max_tokens:,} tokens ran out")
        except ModelBlockedError as error:
            ending = Ending(Outcome.BLOCKED, str(error))
        return self._result(ending)

    def _turns(self) -> Ending:
        means, tally = self._means, self._tally
        if failure := means.tree.failure(means.stop):
            return Ending(Outcome.IMPOSSIBLE, f"a check fails before any edit: {failure}")
        while True:
            self._rescan()
            backlog = self._backlog()
            if ending := self._ending(backlog):
                return ending
            tally.turns += 1
            means.emit(TurnStarted(tally.turns, len(backlog), self._tokens))
            kept_before = tally.kept
            batch = backlog.next_batch()
            for part in [[f] for f in batch] if batch[0].fix is Fix.MODEL else [batch]:
                self._attempt(part)
            tally.idle_turns = 0 if tally.kept > kept_before else tally.idle_turns + 1

    def _ending(self, backlog: Backlog) -> Ending | None:
        goal, tally = self._goal, self._tally
        self._means.stop.check()
        if self._means.tree.unverified:
            return Ending(Outcome.BLOCKED, "a refused fix could not be taken back")
        if self._holds(backlog):
            if failure := self._means.tree.failure(self._means.stop):
                return Ending(Outcome.NO_PROGRESS, f"a check fails after another edit: {failure}")
            return Ending(Outcome.MET, "clean" if goal.min_score is None else "score reached")
        if not backlog.ready:
            return Ending(Outcome.NO_PROGRESS, "nothing more can be fixed")
        if tally.idle_turns >= _IDLE_TURNS:
            return Ending(Outcome.NO_PROGRESS, f"no fix was kept in {_IDLE_TURNS} turns")
        state = hash(frozenset((p, s.digest) for p, s in self._report.snapshot.sources.items()))
        if state in tally.states and not tally.idle_turns:
            return Ending(Outcome.NO_PROGRESS, "the code is as it was in an earlier turn")
        tally.states.add(state)
        if tally.turns >= goal.max_turns:
            return Ending(Outcome.BOUND, f"the limit of {goal.max_turns} turns was reached")
        return None

    def _holds(self, backlog: Backlog) -> bool:
        if self._goal.min_score is None:
            return not backlog
        return score_of(self._report.debt, self._size).strict >= self._goal.min_score

    def _rescan(self) -> None:
        blocked = {
            finding.id: self._attempts.last_refusal(finding)
            for finding in self._report.actionable
            if self._attempts.spent(finding)
        }
        self._report = self._means.tree.scan(blocked)
        self._tally.seen.update(f.id for f in self._report.findings if self._goal.covers(f))

    def _obstacles(self) -> Obstacles:
        report = self._report
        staying = [
            finding
            for finding in report.findings
            if finding.status is Status.WONTFIX
            or (finding.actionable and self._attempts.spent(finding))
        ]
        return Obstacles(
            report.snapshot, self._protected, staying, self._goal.covers_file, self._means.unsaved()
        )

    def _backlog(self) -> Backlog:
        findings = filter(self._goal.covers, self._report.findings)
        has_model = self._means.model is not None
        return sort_backlog(findings, self._attempts, self._obstacles().of, has_model=has_model)

    def _attempt(self, findings: Sequence[Finding]) -> None:
        """A batch that is refused is halved, until the guilty finding stands alone."""
        self._means.stop.check()
        keys = {finding.key for finding in findings}
        backlog = self._backlog()
        batch = [finding for finding in backlog.ready if finding.key in keys]
        if not batch or self._holds(backlog) or self._means.tree.unverified:
            return
        try:
            self._land(self._propose(batch))
        except RefusedError as refusal:
            self._means.emit(Refused(tuple(finding.id for finding in batch), str(refusal)))
            if len(batch) == 1:
                self._attempts.refuse(batch[0], str(refusal))
            self._rescan()
            if len(batch) > 1:
                self._attempt(batch[: len(batch) // 2])
                self._attempt(batch[len(batch) // 2 :])
        else:
            self._rescan()

    def _propose(self, batch: Sequence[Finding]) -> Proposal:
        snapshot, model = self._report.snapshot, self._means.model
        if batch[0].fix is Fix.MECHANICAL or model is None:
            return propose_mechanically(snapshot, batch)
        hint = self._attempts.last_refusal(batch[0])
        return propose_by_model(snapshot, batch[0], model, hint, self._means.stop)

    def _land(self, proposal: Proposal) -> None:
        means, before = self._means, proposal.before.sources
        pass_gates(proposal, self._protected)
        # The user may have started typing while the fix was made.
        if reason := next(filter(None, map(self._obstacles().of, proposal.targets)), ""):
            raise RefusedError(reason)
        try:
            means.tree.apply(proposal, means.stop)
        finally:
            if means.tree.unverified:
                self._tally.unverified.update(finding.id for finding in proposal.targets)
        untested = not proposal.only_deletes and not means.tested
        self._tally.kept += 1
        self._tally.untested += untested
        changes = (diff(path, before[path].data, new.data) for path, new in proposal.texts.items())
        ids = tuple(finding.id for finding in proposal.targets)
        means.emit(Kept(ids, tuple(proposal.texts), "".join(changes), untested))

    @property
    def _tokens(self) -> int:
        return self._means.model.tokens if self._means.model else 0

    def _result(self, ending: Ending) -> Result:
        self._rescan()
        tree, tally, backlog = self._means.tree, self._tally, self._backlog()
        gone = {f.id for f in self._report.findings if f.status is Status.RESOLVED}
        resolved = len(tally.seen & gone - tally.unverified)
        parts = [f"{'would fix' if self._goal.dry_run else 'fixed'} {resolved}"]
        if tally.untested:
            parts[0] += f" ({tally.untested} by the model, untested)"
        parts += backlog.summary(self._means.why_no_model)
        if tree.unverified:
            parts.append(f"edited meanwhile, and left unverified: {', '.join(tree.unverified)}")
        cause, newline, output = ending.cause.partition("\n")
        reason = f"{cause}: {'; '.join(parts)}{newline}{output}"
        return Result(
            ending.outcome, reason, tally.turns, resolved, len(backlog), self._tokens, tree.run
        )
