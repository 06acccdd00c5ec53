"""Whether a goal holds. The scan and the commands speak first, and no model overrules them."""

from deburr.core.errors import RefusedError
from deburr.fix.checks import Check
from deburr.goal.edits import joined
from deburr.goal.git.probe import why_blind
from deburr.goal.goal import EndedError, Outcome
from deburr.goal.hooks import Occasion
from deburr.goal.judging import Judge
from deburr.goal.means import Means
from deburr.goal.survey import Survey
from deburr.goal.telling import first_line
from deburr.goal.tree import SavedTree
from deburr.goal.until import said
from deburr.model.faults import UnavailableError
from deburr.model.work import Task

# After this many kept edits, the same objection shows that the fixer can't answer it.
_SAME_DEMANDS = 3


class Condition:
    def __init__(self, means: Means, survey: Survey) -> None:
        self._means, self._survey, self._goal = means, survey, means.goal
        self._demand = ""
        self._judge, watch, terms = None, means.watch, means.goal.terms
        if terms and terms.judged and means.model:
            record = means.folder.save_evidence if means.folder else lambda text: None
            self._judge = Judge(means.goal, means.model, watch, watch.emit, record)

    def prepare(self) -> None:
        """Ends a run whose fixes nothing could verify."""
        means, state = self._means, self._survey.state
        if failure := means.tree.failure(means.watch):
            where = " in the worktree, which has only committed files" * self._goal.worktree
            raise EndedError(Outcome.IMPOSSIBLE, f"a check fails before any edit{where}: {failure}")
        if failure := means.targets.unrunnable(state):
            raise EndedError(Outcome.IMPOSSIBLE, f"the command can't be run: {failure}")
        if self._goal.worktree:
            ran = {Check("", command): one for command, one in means.targets.results(state).items()}
            ran |= means.tree.baseline.results if means.tree.baseline else {}
            if reason := why_blind(means.targets.shell, self._survey.snapshot, ran, means.watch):
                raise EndedError(Outcome.BLOCKED, reason)
        if means.checks.selected() or means.targets.commands:
            self._survey.rescan()

    def failing_commands(self) -> Task | None:
        failing = self._means.targets.failing(self._survey.state)
        self._demand = ""
        listed = " and ".join(f"`{command}`" for command in failing)
        evidence = "\n\n".join(said(*one) for one in failing.items())
        return Task(f"make {listed} exit 0", evidence) if failing else None

    def other_demand(self) -> Task | None:
        """For when no finding can be fixed and no command fails. None if the goal is met."""
        means = self._means
        task = self._judges_demand()
        if task is None:
            if not self._survey.holds:
                raise EndedError(Outcome.NO_PROGRESS, "nothing more can be fixed")
            if problem := self._survey.linter_problem:
                raise EndedError(Outcome.BLOCKED, problem)
            if failure := means.tree.failure(means.watch):
                raise EndedError(Outcome.NO_PROGRESS, f"a check now fails by itself: {failure}")
            task = self._hooks_demand()
        if task and means.tally.demands == [task.evidence] * _SAME_DEMANDS:
            cause = f"{_SAME_DEMANDS} edits have not answered the same objection"
            raise EndedError(Outcome.NO_PROGRESS, f"{cause}\n{task.evidence}")
        self._demand = task.evidence if task else ""
        return task

    def note_kept(self) -> None:
        """An edit was kept for the last task."""
        tally = self._means.tally
        if self._demand:
            tally.demands = [*tally.demands, self._demand][-_SAME_DEMANDS:]

    def _judges_demand(self) -> Task | None:
        if self._judge is None or self._goal.terms is None:
            return None
        passing = (f"`{command}` exits 0" for command in self._means.targets.commands)
        proven = "; ".join([f"{len(self._survey.wanted)} findings are left in scope", *passing])
        try:
            verdict, files = self._judge.rule(self._survey.snapshot, proven)
        except RefusedError as fault:
            raise EndedError(Outcome.NO_PROGRESS, f"the judge gave no verdict: {fault}") from fault
        if verdict.verdict == "impossible":
            raise EndedError(Outcome.IMPOSSIBLE, f"the judge says: {first_line(verdict.reason)}")
        if verdict.verdict == "met":
            return None
        named_first = sorted(files, key=lambda path: path.rpartition("/")[2] not in verdict.reason)
        return Task(
            f"make this hold: {self._goal.terms.judged}", verdict.reason, tuple(named_first)
        )

    def _hooks_demand(self) -> Task | None:
        means = self._means
        if not (hooks := means.hooks.of("stop")) or not isinstance(means.tree, SavedTree):
            return None
        changes = joined(means.tree.journal.changes())
        occasion = Occasion(changes, means.tally.detectors, lambda: self._survey.snapshot)
        try:
            means.hooks.hold(hooks, occasion)
        except UnavailableError as fault:
            raise EndedError(Outcome.NO_PROGRESS, str(fault)) from fault
        except RefusedError as refusal:
            return Task("answer a stop hook's objection", str(refusal), tuple(changes))
        return None

    def proof(self) -> str:
        goal = self._goal
        scanned = "clean" if goal.min_score is None else "score reached"
        passing = [f"`{command}` exits 0" for command in self._means.targets.commands]
        judged = ["the judge agrees"] * (self._judge is not None)
        return ", ".join([scanned] * bool(goal.aims) + passing + judged)
