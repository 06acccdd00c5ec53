"""Decides whether a goal is met. No model can overrule the scan or the commands."""

from deburr.core.errors import RefusedError
from deburr.fix.checks.runner import Check
from deburr.goal.condition_judge import ConditionJudge
from deburr.goal.context import RunContext
from deburr.goal.edits import joined
from deburr.goal.event_text import first_line
from deburr.goal.git.worktree_probe import why_worktree_is_untested
from deburr.goal.goal import EndedError, Outcome
from deburr.goal.hooks import HookInput
from deburr.goal.scan_state import ScanState
from deburr.goal.tree import SavedTree
from deburr.goal.until import describe_result
from deburr.model.errors import UnavailableError
from deburr.model.work import Task

# The run ends if the same objection survives this many kept edits.
_MAX_SAME_OBJECTIONS = 3


class Condition:
    def __init__(self, context: RunContext, scan: ScanState) -> None:
        self._context = context
        self._scan = scan
        self._goal = context.goal
        self._objection = ""
        self._judge = None
        monitor = context.monitor
        terms = context.goal.terms
        if terms and terms.judged and context.model:
            record = context.folder.save_evidence if context.folder else lambda text: None
            self._judge = ConditionJudge(context.goal, context.model, monitor, monitor.emit, record)

    def prepare(self) -> None:
        """Runs the baseline checks, and ends the run if they could verify no fix."""
        context, state = self._context, self._scan.state
        if failure := context.tree.failure(context.monitor):
            where = (
                " in the worktree, which has only committed files" if self._goal.worktree else ""
            )
            raise EndedError(Outcome.IMPOSSIBLE, f"a check fails before any edit{where}: {failure}")
        if failure := context.targets.why_unrunnable(state):
            raise EndedError(Outcome.IMPOSSIBLE, f"the command can't be run: {failure}")
        if self._goal.worktree:
            ran = {
                Check("", command): one for command, one in context.targets.results(state).items()
            }
            ran |= context.tree.baseline.results if context.tree.baseline else {}
            if reason := why_worktree_is_untested(
                context.targets.shell, self._scan.snapshot, ran, context.monitor
            ):
                raise EndedError(Outcome.BLOCKED, reason)
        if context.checks.selected() or context.targets.commands:
            self._scan.rescan()

    def failing_commands(self) -> Task | None:
        failing = self._context.targets.failing(self._scan.state)
        self._objection = ""
        listed = " and ".join(f"`{command}`" for command in failing)
        evidence = "\n\n".join(describe_result(*one) for one in failing.items())
        return Task(f"make {listed} exit 0", evidence) if failing else None

    def next_objection(self) -> Task | None:
        """The judge's or a stop hook's objection as a task, or None if the goal is met.

        Call it only when no finding can be fixed and no command fails.
        """
        context = self._context
        task = self._judge_objection()
        if task is None:
            if not self._scan.holds:
                raise EndedError(Outcome.NO_PROGRESS, "nothing more can be fixed")
            if problem := self._scan.linter_problem:
                raise EndedError(Outcome.BLOCKED, problem)
            if failure := context.tree.failure(context.monitor):
                raise EndedError(
                    Outcome.NO_PROGRESS, f"a check now fails without any fix: {failure}"
                )
            task = self._hook_objection()
        if task and context.loop_state.demands == [task.evidence] * _MAX_SAME_OBJECTIONS:
            cause = f"{_MAX_SAME_OBJECTIONS} edits have not resolved the same objection"
            raise EndedError(Outcome.NO_PROGRESS, f"{cause}\n{task.evidence}")
        self._objection = task.evidence if task else ""
        return task

    def note_kept(self) -> None:
        """Records that an edit was kept for the last objection."""
        loop_state = self._context.loop_state
        if self._objection:
            loop_state.demands = [*loop_state.demands, self._objection][-_MAX_SAME_OBJECTIONS:]

    def _judge_objection(self) -> Task | None:
        if self._judge is None or self._goal.terms is None:
            return None
        passing = (f"`{command}` exits 0" for command in self._context.targets.commands)
        proven = "; ".join([f"{len(self._scan.wanted)} findings are left in scope", *passing])
        try:
            verdict, files = self._judge.rule(self._scan.snapshot, proven)
        except RefusedError as error:
            raise EndedError(Outcome.NO_PROGRESS, f"the judge gave no verdict: {error}") from error
        if verdict.verdict == "impossible":
            raise EndedError(Outcome.IMPOSSIBLE, f"the judge says: {first_line(verdict.reason)}")
        if verdict.verdict == "met":
            return None
        named_first = sorted(files, key=lambda path: path.rpartition("/")[2] not in verdict.reason)
        return Task(
            f"make this hold: {self._goal.terms.judged}", verdict.reason, tuple(named_first)
        )

    def _hook_objection(self) -> Task | None:
        context = self._context
        if not (hooks := context.hooks.of("stop")) or not isinstance(context.tree, SavedTree):
            return None
        changes = joined(context.tree.journal.changes())
        hook_input = HookInput(changes, context.loop_state.detectors, lambda: self._scan.snapshot)
        try:
            context.hooks.enforce(hooks, hook_input)
        except UnavailableError as error:
            raise EndedError(Outcome.NO_PROGRESS, str(error)) from error
        except RefusedError as refusal:
            return Task("answer a stop hook's objection", str(refusal), tuple(changes))
        return None

    def proof(self) -> str:
        goal = self._goal
        scanned = "clean" if goal.min_score is None else "score reached"
        passing = [f"`{command}` exits 0" for command in self._context.targets.commands]
        proofs = [scanned, *passing] if goal.aims else passing
        if self._judge:
            proofs.append("the judge agrees")
        return ", ".join(proofs)
