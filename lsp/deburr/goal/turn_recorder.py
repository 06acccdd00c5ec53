"""Finishes a turn: runs the turn-end hooks, saves the run's record and makes the commits.

Saving the record is the commit point. A run that resumes after a crash rolls back whatever came
after the last record, and makes the commits that were still waiting.
"""

from collections.abc import Iterable

from deburr.core.errors import RefusedError
from deburr.core.verdict import Verifier
from deburr.fix.checks.runner import CheckBaseline
from deburr.fix.proposals import Proposal
from deburr.fix.verification import verifiers_of
from deburr.goal.cluster_edits import ClusterEdit, Stage, commits_of, split_by_cluster
from deburr.goal.context import RunContext
from deburr.goal.edits import Changes, joined, shown_diff
from deburr.goal.event_text import first_line
from deburr.goal.git.commits import make_commit
from deburr.goal.git.head_check import held_back
from deburr.goal.goal import Committed, Emit, Kept, Notice, RolledBack
from deburr.goal.hooks import HookInput
from deburr.goal.scan_state import ScanState
from deburr.goal.store import GoalStore
from deburr.goal.tree import SavedTree
from deburr.system.git import GitError, GitRepository


class TurnRecorder:
    def __init__(self, context: RunContext, scan: ScanState) -> None:
        self._context, self._scan = context, scan
        self._edits: list[ClusterEdit] = []
        self._diffs = 0
        self._baseline: CheckBaseline | None = None

    def open_turn(self) -> None:
        self._context.loop_state.turns += 1
        self._baseline = self._context.tree.baseline

    def kept(
        self, proposal: Proposal, changes: Changes, stages: Iterable[Stage], task: str
    ) -> None:
        context = self._context
        checked = all(context.checks.selected([path]) for path in changes)
        tested = (checked or context.targets.ran_to_the_end) and not context.goal.dry_run
        # Only a commit needs a mechanical batch to be split, which is slow.
        if proposal.only_deletes and not context.repository:
            stages = [Stage(proposal.targets, {}, proposal)]
        self._edits += split_by_cluster(stages, changes, task, checked=tested)
        verifiers = verifiers_of(proposal, checked=tested)
        ids = tuple(finding.id for finding in proposal.targets)
        event = Kept(ids, tuple(changes), shown_diff(changes), not verifiers, verifiers)
        self._diffs += 1
        if context.folder:
            context.folder.add_diff(context.loop_state.diffs + self._diffs, event)
        context.monitor.emit(event)

    def run_turn_end_hooks(self) -> None:
        """Rolls the turn back if a hook refuses it, or if the run ends before the hooks finish."""
        context, edits = self._context, self._edits
        if not edits or not (hooks := context.hooks.of("turn-end")):
            return
        findings = [finding for edit in edits for finding in edit.findings]
        changes = joined(p.changes for p in edits)
        detectors = {f.detector for f in findings}
        try:
            context.hooks.enforce(hooks, HookInput(changes, detectors, lambda: self._scan.snapshot))
        except RefusedError as refusal:
            self._take_back(changes, str(refusal))
            context.loop_state.hint = str(refusal)
            for finding in findings:
                context.loop_state.attempts.refuse(finding, refusal, lasting=False)
        except BaseException:
            self._take_back(changes, "the run ended before the turn-end hooks had agreed")
            raise

    def _take_back(self, changes: Changes, reason: str) -> None:
        context = self._context
        assert isinstance(context.tree, SavedTree) and context.folder is not None
        context.tree.take_back(context.loop_state.steps, self._baseline, context.unsaved())
        context.folder.forget_after(context.loop_state)
        self._edits = []
        self._diffs = 0
        context.monitor.emit(RolledBack(tuple(changes), reason))
        self._scan.rescan()

    def close_turn(self) -> None:
        context = self._context
        loop_state = self._context.loop_state
        edits = self._edits
        loop_state.idle_turns = 0 if edits else loop_state.idle_turns + 1
        loop_state.steps, loop_state.diffs = context.tree.steps, loop_state.diffs + self._diffs
        self._edits = []
        self._diffs = 0
        for edit in edits:
            loop_state.files.update(edit.changes)
            loop_state.detectors.update(finding.detector for finding in edit.findings)
            if not edit.verified_by:
                loop_state.untested += len(edit.findings) or 1
            elif Verifier.BEHAVIOUR in edit.verified_by:
                loop_state.compared += len(edit.findings)
        context.monitor.metrics.resolved = len(self._scan.resolved)
        if context.folder is None:
            return
        for number, commit in enumerate(commits_of(edits) if context.repository else ()):
            context.folder.add_commit(loop_state.turns, number, commit)
        context.folder.save_record(context.record)
        if context.repository:
            loop_state.uncommitted += make_commits(
                context.repository, context.folder, context.monitor.emit
            )


def make_commits(repository: GitRepository, folder: GoalStore, emit: Emit) -> int:
    """Makes the waiting commits. Returns how many could not be made."""
    waiting = folder.waiting_commits()
    reasons = held_back(repository, list(waiting.values()))
    for number, (file, commit) in enumerate(waiting.items()):
        subject = first_line(commit.message)
        try:
            if number not in reasons and (made := make_commit(repository, commit)):
                emit(Committed(made, subject))
        except GitError as error:
            reasons[number] = str(error)
            # The later commits were validated together with this one, so check them again.
            later = list(waiting.values())[number + 1 :]
            reasons |= {number + 1 + n: why for n, why in held_back(repository, later).items()}
        if number in reasons:
            emit(Notice(f"left uncommitted: {subject}: {reasons[number]}"))
        file.unlink()
    return len(reasons)
