"""Makes a proposal of the edits that the user's own agent submits, within the fixer's limits."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding
from deburr.fix.fixer import proposal_from
from deburr.fix.proposals import Proposal
from deburr.model.finding_context import context_for_findings
from deburr.model.reply import ReplyEdit, Verb
from deburr.workspace.excerpts import secrets_in
from deburr.workspace.snapshot import Snapshot


class SubmittedEdit(NamedTuple):
    path: str
    # Whole lines, or "" for a new file.
    old: str
    new: str


def submitted_proposal(
    root: Path, snapshot: Snapshot, findings: Sequence[Finding], edits: Sequence[SubmittedEdit]
) -> Proposal:
    """It has not passed the gates yet. Raises `RefusedError`."""
    context = context_for_findings(snapshot, findings, folds=False)
    proposal = proposal_from(root, context, [_as_reply(root, snapshot, edit) for edit in edits])
    _refuse_if_secret_removed(proposal)
    return proposal


def _refuse_if_secret_removed(proposal: Proposal) -> None:
    """The agent was not shown a secret, so it can't write one back that `[...]` has skipped."""
    before, after = proposal.before, proposal.after
    for path in sorted(proposal.texts.keys() & before.sources.keys()):
        secrets = secrets_in(path, before.sources[path], before.facts[path])
        if any(secret.encode() not in after.sources[path].data for secret in secrets):
            raise RefusedError(f"an edit would remove a secret from {path}; edit around that line")


def _as_reply(root: Path, snapshot: Snapshot, edit: SubmittedEdit) -> ReplyEdit:
    # Agents often give absolute paths. One outside the root is left for the gates to refuse.
    file = root / edit.path
    path = file.relative_to(root).as_posix() if file.is_relative_to(root) else edit.path
    old, new = (text.replace("\r\n", "\n") for text in (edit.old, edit.new))
    # Filling it in would let an agent move a secret to a place where it is not masked.
    if "<withheld-" in old + new:
        raise RefusedError("an edit has a placeholder for a secret; edit around that line")
    if old:
        return ReplyEdit(Verb.EDIT, path, [old, new])
    if path in snapshot.sources:
        raise RefusedError(f"{path} exists, so quote the lines to replace")
    return ReplyEdit(Verb.CREATE, path, [new])
