"""Finishes a turn: runs the turn-end hooks, saves the run's record and makes the commits.

Saving the record is the commit point. A run that resumes after a crash rolls back whatever came
after the last record. Mechanical edits wait in the run's folder, to be committed together.
"""

from collections.abc import Iterable
from itertools import groupby

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.fix.checks.runner import CheckBaseline
from deburr.fix.proposals import Proposal
from deburr.fix.verification import verifiers_of
from deburr.goal.cluster_edits import ClusterEdit, Stage, commits_of, split_by_cluster
from deburr.goal.context import RunContext
from deburr.goal.edits import Changes, joined, line_hash, lines_changed, shown_diff
from deburr.goal.event_text import first_line
from deburr.goal.git.commits import Commit, make_commit
from deburr.goal.git.grouping import combined, grouped
from deburr.goal.git.head_check import held_back
from deburr.goal.goal import Committed, Emit, Kept, Notice, RolledBack
from deburr.goal.hooks import HookInput
from deburr.goal.records import FixRecord, LoopState
from deburr.goal.scan_state import ScanState
from deburr.goal.store import GoalStore
from deburr.goal.tree import SavedTree
from deburr.ledger.rules import rule_of
from deburr.system.git import GitError, GitRepository
from deburr.workspace.redaction import redacted


class TurnRecorder:
    def __init__(self, context: RunContext, scan: ScanState) -> None:
        self._context, self._scan = context, scan
        self._edits: list[ClusterEdit] = []
        self._fixes: list[FixRecord] = []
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
            by_safety = sorted(proposal.targets, key=_applicability)
            stages = [
                Stage(list(some), {}, proposal) for _, some in groupby(by_safety, _applicability)
            ]
        self._fixes += (_record_of(proposal, one, checked=tested) for one in proposal.targets)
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
        self._edits, self._fixes, self._diffs = [], [], 0
        context.monitor.emit(RolledBack(tuple(changes), reason))
        self._scan.rescan()

    def close_turn(self) -> None:
        context = self._context
        loop_state = self._context.loop_state
        edits = self._edits
        loop_state.idle_turns = 0 if edits else loop_state.idle_turns + 1
        loop_state.steps, loop_state.diffs = context.tree.steps, loop_state.diffs + self._diffs
        loop_state.fixes += self._fixes
        self._edits, self._fixes, self._diffs = [], [], 0
        for edit in edits:
            _count(loop_state, edit)
        context.monitor.metrics.resolved = len(self._scan.resolved)
        if context.folder is None:
            return
        for number, commit in enumerate(commits_of(edits) if context.repository else ()):
            context.folder.add_commit(loop_state.turns, number, commit)
        context.folder.save_record(context.record)
        if not all(edit.is_mechanical for edit in edits):
            self.commit()

    def commit(self) -> None:
        context = self._context
        if context.repository and context.folder:
            make_commits(
                context.repository, context.folder, context.loop_state, context.monitor.emit
            )


def _applicability(finding: Finding) -> str:
    return finding.applicability


def _record_of(proposal: Proposal, finding: Finding, *, checked: bool) -> FixRecord:
    line = line_hash(proposal.old(finding.file).line(finding.line - 1))
    removed = proposal.deleted if rule_of(finding.detector).whole_file else ()
    return FixRecord(
        finding.id,
        *finding.subject,
        finding.marks.scope,
        line,
        line=finding.line,
        message=redacted(finding.message),
        verified_by=verifiers_of(proposal, checked=checked, of=[finding]),
        reason=redacted(finding.applicability_reason) if finding.fix is Fix.MECHANICAL else "",
        also_removed=tuple(one.file for one in finding.related if one.file in removed),
    )


def _count(loop_state: LoopState, edit: ClusterEdit) -> None:
    loop_state.files.update(edit.changes)
    loop_state.removed_files.update(path for path, (_, new) in edit.changes.items() if new is None)
    loop_state.detectors.update(finding.detector for finding in edit.findings)
    removed, added = lines_changed(edit.changes)
    loop_state.lines_removed += removed
    loop_state.lines_added += added
    fixes = len(edit.findings) or 1
    loop_state.untested += 0 if edit.verified_by else fixes
    for verifier in edit.verified_by:
        loop_state.verified[verifier] = loop_state.verified.get(verifier, 0) + fixes


def make_commits(
    repository: GitRepository, folder: GoalStore, loop_state: LoopState, emit: Emit
) -> None:
    """Makes the waiting commits, as far as they are valid without the user's own changes."""
    while waiting := folder.waiting_commits():
        files, parts = list(waiting), list(waiting.values())
        reasons = held_back(repository, parts)
        valid = {number: part for number, part in enumerate(parts) if number not in reasons}
        for group in grouped(valid):
            commit = combined([parts[number] for number in group])
            try:
                made = make_commit(repository, commit)
            except GitError as error:
                # The later ones were validated together with this one, so check them again.
                reasons = dict.fromkeys(group, str(error))
                break
            if made:
                loop_state.commits.append((made, first_line(commit.message)))
                emit(Committed(*loop_state.commits[-1]))
            # Without its first part, the rest of a group that is made again is no change either.
            for number in group:
                files[number].unlink()
        for number, reason in reasons.items():
            loop_state.uncommitted += 1
            emit(Notice(f"left uncommitted: {_subject(parts[number])}: {reason}"))
            files[number].unlink()


def _subject(part: Commit) -> str:
    subject = first_line(combined([part]).message)
    return f"{subject} in {', '.join(list(part.changes)[:3])}" if part.kind else subject
