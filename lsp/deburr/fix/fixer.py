"""Asks the model for a fix, and the judge model for its opinion.

The caller decides what is kept.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Related
from deburr.core.stop import Stop
from deburr.core.zone import Zone
from deburr.fix.attempts import NoVerdictError
from deburr.fix.missing_imports import with_missing_imports
from deburr.fix.proposals import Proposal, without_new_unused_imports
from deburr.fix.reply_edits import apply_reply
from deburr.languages.zones import zone_by_path
from deburr.model import judge, prompts
from deburr.model.client import Model
from deburr.model.conventions import conventions
from deburr.model.errors import CutOffError, TooLongError, UnavailableError
from deburr.model.excerpts import function_at
from deburr.model.finding_context import context_for_findings
from deburr.model.judge import Opinion
from deburr.model.prompt_context import DEFAULT_CONTEXT_BYTES, PromptContext
from deburr.model.reply import ReplyEdit, Verb, changes_in
from deburr.model.secrets import Secrets
from deburr.model.task_context import context_for_task
from deburr.model.work import Task, Work
from deburr.workspace.listing import is_ignored
from deburr.workspace.snapshot import Snapshot

_CONTEXT_SIZES = (DEFAULT_CONTEXT_BYTES, DEFAULT_CONTEXT_BYTES // 4, DEFAULT_CONTEXT_BYTES // 16)
# The project's conventions may add one part in this many to the size of the context.
_CONVENTIONS_SHARE = 40
_JUDGE_TRIES = 2
_MAX_READS = 2
_MAX_AT_ONCE = 8


@dataclass(frozen=True)
class Fixer:
    """For the attempts at one request. Its methods raise the same errors as `Model`."""

    model: Model
    # None for a file that lies in no workspace.
    root: Path | None
    # The user's own constraints.
    instructions: str = ""
    # The files that it has asked to read, which later attempts show from the start.
    files_read: list[str] = field(default_factory=list)

    def propose(self, snapshot: Snapshot, work: Work, last_refusal: str, stop: Stop) -> Proposal:
        """Returns an ungated proposal. A request that is too long is retried with less context."""
        asked: set[str] = set()
        for max_bytes in _CONTEXT_SIZES:
            context = context_for(snapshot, work, max_bytes)
            context.add_files(self.files_read, max_bytes)
            if not context.editable and not isinstance(work, Task):
                break
            try:
                changes = self._changes(context, max_bytes, last_refusal, stop, asked)
                return proposal_from(self.root, context, changes)
            except TooLongError:
                continue
        raise TooLongError("the code alone is too long for the model's context")

    def judge(self, proposal: Proposal, stop: Stop) -> None:
        """Raises `RefusedError` unless the judge approves. Call it after the gates."""
        changes = {path: (proposal.old(path), proposal.new(path)) for path in proposal.touched}
        prompt = judge.prompt(proposal.task or proposal.targets, changes)
        prompt = Secrets(proposal.before, proposal.after).hidden(prompt)
        opinion = self._opinion(prompt, stop)
        if not opinion.behaviour_kept:
            raise RefusedError(f"judge: {opinion.reason.strip() or 'behaviour would change'}")

    def _opinion(self, prompt: str, stop: Stop) -> Opinion:
        """With no verdict the fix is not kept, and that is not held against the finding."""
        for _ in range(_JUDGE_TRIES):
            try:
                return self.model.ask_for(Opinion, judge.SYSTEM, prompt, stop, small=True)
            except UnavailableError:
                raise
            except CutOffError:
                continue
            except RefusedError as error:
                raise NoVerdictError(f"judge: there was no verdict: {error}") from error
        raise NoVerdictError("judge: there was no verdict: it was cut off")

    def system_prompt(self, context: PromptContext, max_bytes: int = DEFAULT_CONTEXT_BYTES) -> str:
        written = _conventions(self.root, context, max_bytes)
        return prompts.system(context, written, self.instructions)

    def _changes(
        self, context: PromptContext, max_bytes: int, last_refusal: str, stop: Stop, asked: set[str]
    ) -> list[ReplyEdit]:
        secrets = Secrets(context.snapshot)
        system = secrets.hidden(self.system_prompt(context, max_bytes))
        for _ in range(_MAX_READS + 1):
            prompt = secrets.hidden(prompts.prompt(context, last_refusal))
            if system + prompt in asked and max_bytes < DEFAULT_CONTEXT_BYTES:
                raise TooLongError
            if system + prompt in asked:
                break
            asked.add(system + prompt)
            reply = self.model.ask(system, prompt, stop).replace("\r\n", "\n")
            changes = changes_in(context.folds.restored(secrets.restored(reply)))
            if any(change.verb is not Verb.READ for change in changes):
                return changes
            wanted = [change.subject for change in changes]
            self.files_read.extend(path for path in wanted if path not in self.files_read)
            context.add_files(wanted, max_bytes)
        raise RefusedError("the reply asks for more files, but no more are available")


def proposal_from(root: Path | None, context: PromptContext, changes: list[ReplyEdit]) -> Proposal:
    snapshot = context.snapshot
    work = context.work
    texts = apply_reply(context, changes)
    for path in texts.keys() - snapshot.sources.keys():
        _admit(root, context, path)
    if isinstance(work, Task):
        return with_missing_imports(Proposal(snapshot, texts, (), only_deletes=False, task=work))
    proposal = Proposal(snapshot, texts, tuple(work), only_deletes=False)
    return without_new_unused_imports(with_missing_imports(proposal))


def _admit(root: Path | None, context: PromptContext, path: str) -> None:
    if root is None:
        raise RefusedError("scope: no file can be added beside this one")
    file = root / path
    if file.resolve() != file:
        raise RefusedError(f"scope: {path} leads through a symbolic link")
    if os.path.lexists(file) or is_ignored(root, file):
        raise RefusedError(f"scope: {path} is not a part of the workspace")
    zones = {Zone.PRODUCTION, *map(context.snapshot.zone, context.functions)}
    if zone_by_path(path) not in zones:
        raise RefusedError(f"scope: {path} would not be production code")


def context_for(
    snapshot: Snapshot, work: Work, max_bytes: int = DEFAULT_CONTEXT_BYTES
) -> PromptContext:
    if isinstance(work, Task):
        return context_for_task(snapshot, work, max_bytes)
    return context_for_findings(snapshot, work, max_bytes)


def _conventions(root: Path | None, context: PromptContext, max_bytes: int) -> dict[str, str]:
    if root is None:
        return {}
    paths = list(context.editable)[:1]
    return conventions(
        root, context.snapshot.resolved_config, paths, max_bytes // _CONVENTIONS_SHARE
    )


def requests_for(snapshot: Snapshot, findings: Iterable[Finding]) -> list[list[Finding]]:
    """Splits findings into requests.

    Those in one function, or related to each other, go together.
    """
    groups: list[tuple[set[tuple[str, int]], list[Finding]]] = []
    for finding in findings:
        places = {_enclosing_function(snapshot, at) for at in finding.related} | {
            _enclosing_function(snapshot, finding)
        }
        for known, members in groups:
            if len(members) < _MAX_AT_ONCE and not known.isdisjoint(places):
                known.update(places)
                members.append(finding)
                break
        else:
            groups.append((places, [finding]))
    return [members for _, members in groups]


def _enclosing_function(snapshot: Snapshot, place: Finding | Related) -> tuple[str, int]:
    path = place.file
    if path not in snapshot.sources:
        return path, 0
    offset = snapshot.sources[path].offset(place.line, place.column)
    function = function_at(snapshot.facts[path], offset)
    return path, function.place.whole.start if function else offset


def brief_text(
    root: Path,
    snapshot: Snapshot,
    findings: Sequence[Finding],
    ending: str = "When you are done, run `deburr verify`, and fix what it reports.",
    max_bytes: int = DEFAULT_CONTEXT_BYTES,
) -> str:
    """The fixer's prompt, adapted for the user's own agent."""
    context = context_for_findings(snapshot, findings, max_bytes, folds=False)
    sections = [
        prompts.rules(findings),
        *prompts.described_conventions(_conventions(root, context, max_bytes)),
        prompts.prompt(context),
        ending,
    ]
    return Secrets(snapshot).hidden("\n\n".join(sections))
