"""Makes a turn whole: its hooks have agreed, its record is stored, and its commits are made.

The record is the turn's point of no return. A run that goes on after a crash takes back what came
after the last record, and makes the commits that were still waiting.
"""

from collections.abc import Iterable

from deburr.core.errors import RefusedError
from deburr.fix.checks import Baseline
from deburr.fix.proposals import Proposal
from deburr.goal.edits import Changes, joined, shown_diff
from deburr.goal.folders import GoalStore
from deburr.goal.git.commits import make_commit
from deburr.goal.git.soundness import held_back
from deburr.goal.goal import Committed, Emit, Kept, Notice, RolledBack
from deburr.goal.hooks import Occasion
from deburr.goal.means import Means
from deburr.goal.pieces import Piece, Stage, commits_of, pieces_of
from deburr.goal.survey import Survey
from deburr.goal.telling import first_line
from deburr.goal.tree import SavedTree
from deburr.system.git import GitError, GitRepository


class Keeper:
    def __init__(self, means: Means, survey: Survey) -> None:
        self._means, self._survey = means, survey
        self._pieces: list[Piece] = []
        self._diffs = 0
        self._baseline: Baseline | None = None

    def open_turn(self) -> None:
        self._means.tally.turns += 1
        self._baseline = self._means.tree.baseline

    def kept(
        self, proposal: Proposal, changes: Changes, stages: Iterable[Stage], task: str
    ) -> None:
        means = self._means
        checked = all(means.checks.selected([path]) for path in changes)
        tested = (checked or means.targets.ran_to_the_end) and not means.goal.dry_run
        untested = not proposal.only_deletes and not tested
        stages = stages if means.repository else [(proposal.targets, {})]
        self._pieces += pieces_of(stages, changes, task, untested=untested)
        ids = tuple(finding.id for finding in proposal.targets)
        event = Kept(ids, tuple(changes), shown_diff(changes), untested)
        self._diffs += 1
        if means.folder:
            means.folder.add_diff(means.tally.diffs + self._diffs, event)
        means.watch.emit(event)

    def hear_hooks(self) -> None:
        """Takes the turn back if a hook refuses it, or has no time left to speak."""
        means, pieces = self._means, self._pieces
        if not pieces or not (hooks := means.hooks.of("turn-end")):
            return
        findings = [finding for piece in pieces for finding in piece.findings]
        changes, detectors = joined(p.changes for p in pieces), {f.detector for f in findings}
        try:
            means.hooks.hold(hooks, Occasion(changes, detectors, lambda: self._survey.snapshot))
        except RefusedError as refusal:
            self._take_back(changes, str(refusal))
            means.tally.hint = str(refusal)
            for finding in findings:
                means.tally.attempts.refuse(finding, refusal, lasting=False)
        except BaseException:
            self._take_back(changes, "the run ended before the turn-end hooks had agreed")
            raise

    def _take_back(self, changes: Changes, reason: str) -> None:
        means = self._means
        assert isinstance(means.tree, SavedTree) and means.folder is not None
        means.tree.take_back(means.tally.steps, self._baseline, means.unsaved())
        means.folder.forget_after(means.tally)
        self._pieces, self._diffs = [], 0
        means.watch.emit(RolledBack(tuple(changes), reason))
        self._survey.rescan()

    def close_turn(self) -> None:
        means, tally, pieces = self._means, self._means.tally, self._pieces
        tally.idle_turns = 0 if pieces else tally.idle_turns + 1
        tally.steps, tally.diffs = means.tree.steps, tally.diffs + self._diffs
        self._pieces, self._diffs = [], 0
        for piece in pieces:
            tally.files.update(piece.changes)
            tally.detectors.update(finding.detector for finding in piece.findings)
            tally.untested += piece.untested * (len(piece.findings) or 1)
        means.watch.meter.resolved = len(self._survey.resolved)
        if means.folder is None:
            return
        for number, commit in enumerate(commits_of(pieces) if means.repository else ()):
            means.folder.add_commit(tally.turns, number, commit)
        means.folder.save_record(means.record)
        if means.repository:
            tally.uncommitted += make_commits(means.repository, means.folder, means.watch.emit)


def make_commits(repository: GitRepository, folder: GoalStore, emit: Emit) -> int:
    """Makes those that are waiting. Returns how many could not be made."""
    waiting = folder.waiting_commits()
    reasons = held_back(repository, list(waiting.values()))
    for number, (file, commit) in enumerate(waiting.items()):
        subject = first_line(commit.message)
        try:
            if number not in reasons and (made := make_commit(repository, commit)):
                emit(Committed(made, subject))
        except GitError as error:
            reasons[number] = str(error)
            # The later ones were found sound together with this one.
            later = list(waiting.values())[number + 1 :]
            reasons |= {number + 1 + n: why for n, why in held_back(repository, later).items()}
        if number in reasons:
            emit(Notice(f"left uncommitted: {subject}: {reasons[number]}"))
        file.unlink()
    return len(reasons)
