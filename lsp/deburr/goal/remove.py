"""Removes dead files after the user has confirmed the list."""

from pathlib import Path

from msgspec import Struct

from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.core.verdict import Verifier
from deburr.core.wording import counted
from deburr.editor.view import View
from deburr.fix.checks.runner import Checks
from deburr.fix.file_removal import FileRemoval, plan_file_removal
from deburr.fix.journal.journal import recover
from deburr.goal.event_text import first_line
from deburr.goal.git.commits import Commit, make_commit
from deburr.goal.git.head_check import held_back
from deburr.goal.git.messages import message_for_kind
from deburr.goal.goal import Committed, Emit, Notice, Outcome, Result
from deburr.goal.tree import SavedTree
from deburr.system.git import GitError, GitRepository
from deburr.system.locks import BUSY, LOCK_WAIT_SECONDS, run_lock
from deburr.system.stopping import CancelledError
from deburr.tracking.scan import open_disk
from deburr.workspace import trust
from deburr.workspace.unsaved import unsaved_files


class RemovalRequest(Struct, frozen=True):
    """The removal that the user has confirmed."""

    target: str
    # The digest of each listed file. A file that has changed since is not removed.
    files: dict[str, str]
    # Checks given as options. They replace the configured ones, and need no trust.
    checks: tuple[str, ...] = ()
    commit: bool = False


def plan(root: Path, view: View, target: str) -> FileRemoval:
    return plan_file_removal(view.snapshot, view.everything(), target, unsaved_files(root))


def summary(removal: FileRemoval) -> str:
    size = counted(sum(removal.lines.values()), "line")
    tests = f", {counted(len(removal.tests), 'test file')} among them" if removal.tests else ""
    return f"{counted(len(removal.lines), 'file')} ({size} of code{tests})"


def run_removal(root: Path, request: RemovalRequest, stop: Stop, emit: Emit) -> Result:
    disk = open_disk(root)
    settings = disk.snapshot.settings
    checks = Checks.configured(root, settings, request.checks)
    configured = [] if request.checks else trust.configured(settings, "check")
    if reason := trust.why_untrusted(root, configured):
        return Result(Outcome.BLOCKED, reason)
    if request.commit:
        GitRepository(root).check_settled()
    with run_lock(root, LOCK_WAIT_SECONDS) as locked:
        if not locked:
            return Result(Outcome.BLOCKED, BUSY)
        recover(root)
        tree = SavedTree(disk, checks, emit)
        try:
            return _remove(root, tree, request, stop, emit, tested=checks.covers(request.files))
        except CancelledError:
            outcome, reason = Outcome.CANCELLED, "cancelled"
        except RefusedError as refusal:
            outcome = Outcome.NO_PROGRESS
            reason = str(refusal)
    if tree.unverified:
        return Result(outcome, f"{', '.join(tree.unverified)} could not be put back: {reason}")
    return Result(outcome, f"nothing was removed: {reason}")


def _remove(
    root: Path, tree: SavedTree, request: RemovalRequest, stop: Stop, emit: Emit, *, tested: bool
) -> Result:
    tree.scan({})
    if failure := tree.failure(stop):
        return Result(Outcome.IMPOSSIBLE, f"a check fails before any edit: {failure}")
    # The code may have changed during the confirmation and the checks.
    before = tree.scan({})
    removal = plan(root, View(before.snapshot, before.ledger), request.target)
    if removal.digests != request.files:
        raise RefusedError("the files have changed since they were listed")
    changes = tree.apply(removal.proposal, stop)
    if request.commit:
        verifiers = (Verifier.DECISION, Verifier.CHECKS) if tested else (Verifier.DECISION,)
        findings = removal.proposal.targets
        message = message_for_kind(findings, sorted(changes), verifiers) if findings else ""
        _commit(root, Commit(message or f"Remove {summary(removal)}\n", changes), emit)
    left = tree.scan({}).actionable
    proof = "the checks pass" if tested else "no check is configured, so none was run"
    return Result(
        Outcome.MET,
        f"removed {summary(removal)}; {proof}",
        turns=1,
        resolved=len({f.id for f in before.actionable} - {f.id for f in left}),
        remaining=len(left),
        run=tree.run,
    )


def _commit(root: Path, commit: Commit, emit: Emit) -> None:
    repository, subject = GitRepository(root), first_line(commit.message)
    try:
        if reason := held_back(repository, [commit]).get(0):
            raise GitError(reason)
        if made := make_commit(repository, commit):
            emit(Committed(made, subject))
    except GitError as error:
        emit(Notice(f"left uncommitted: {subject}: {error}"))
