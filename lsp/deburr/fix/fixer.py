"""Asks the model for a fix, and the judge model for its opinion.

The caller decides what is kept.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Related
from deburr.core.stop import Stop
from deburr.core.zone import Zone
from deburr.fix.proposals import Proposal, without_new_unused_imports
from deburr.fix.reply_edits import apply_reply
from deburr.languages.zones import zone_by_path
from deburr.model import judge, prompts
from deburr.model.client import Model
from deburr.model.conventions import conventions
from deburr.model.errors import TooLongError, UnavailableError
from deburr.model.excerpts import function_at
from deburr.model.prompt_context import DEFAULT_CONTEXT_BYTES, PromptContext
from deburr.model.reply import ReplyEdit, Verb, changes_in
from deburr.model.secrets import Secrets
from deburr.model.work import Task, Work
from deburr.workspace.listing import is_ignored
from deburr.workspace.snapshot import Snapshot

_CONTEXT_SIZES = (DEFAULT_CONTEXT_BYTES, DEFAULT_CONTEXT_BYTES // 4, DEFAULT_CONTEXT_BYTES // 16)
# The project's conventions may add one part in this many to the size of the context.
_CONVENTIONS_SHARE = 5
_MAX_READS = 2
_MAX_AT_ONCE = 8


@dataclass(frozen=True)
class Fixer:
    """Stateless, so threads can share it. Its methods raise the same errors as `Model`."""

    model: Model
    # None for a file that lies in no workspace.
    root: Path | None
    # The user's own constraints.
    instructions: str = ""

    def propose(self, snapshot: Snapshot, work: Work, last_refusal: str, stop: Stop) -> Proposal:
        """Returns an ungated proposal. A request that is too long is retried with less context."""
        asked: set[str] = set()
        for max_bytes in _CONTEXT_SIZES:
            context = PromptContext(snapshot, work, max_bytes)
            if not context.editable and not isinstance(work, Task):
                break
            try:
                return self._proposal(
                    context, self._changes(context, max_bytes, last_refusal, stop, asked)
                )
            except TooLongError:
                continue
        raise TooLongError("the code alone is too long for the model's context")

    def judge(self, proposal: Proposal, stop: Stop) -> None:
        """Raises `RefusedError` unless the judge approves. Call it after the gates."""
        changes = {path: (proposal.old(path), proposal.new(path)) for path in proposal.touched}
        prompt = judge.prompt(proposal.task or proposal.targets, changes)
        prompt = Secrets(proposal.before, proposal.after).hidden(prompt)
        try:
            opinion = self.model.ask_for(judge.Opinion, judge.SYSTEM, prompt, stop, small=True)
        except UnavailableError:
            raise
        except RefusedError as error:
            raise RefusedError(f"judge: there was no verdict: {error}") from error
        if not opinion.behaviour_kept:
            raise RefusedError(f"judge: {opinion.reason.strip() or 'behaviour would change'}")

    def _changes(
        self, context: PromptContext, max_bytes: int, last_refusal: str, stop: Stop, asked: set[str]
    ) -> list[ReplyEdit]:
        secrets = Secrets(context.snapshot)
        written = _conventions(self.root, context, max_bytes)
        system = secrets.hidden(prompts.system(context, written, self.instructions))
        for _ in range(_MAX_READS + 1):
            prompt = secrets.hidden(prompts.prompt(context, last_refusal))
            if system + prompt in asked and max_bytes < DEFAULT_CONTEXT_BYTES:
                raise TooLongError
            if system + prompt in asked:
                break
            asked.add(system + prompt)
            changes = changes_in(secrets.restored(self.model.ask(system, prompt, stop)))
            if any(change.verb is not Verb.READ for change in changes):
                return changes
            context.add_files((change.subject for change in changes), max_bytes)
        raise RefusedError("the reply asks for more files, but no more are available")

    def _proposal(self, context: PromptContext, changes: list[ReplyEdit]) -> Proposal:
        snapshot = context.snapshot
        work = context.work
        texts = apply_reply(context, changes)
        for path in texts.keys() - snapshot.sources.keys():
            self._admit(context, path)
        if isinstance(work, Task):
            return Proposal(snapshot, texts, (), only_deletes=False, task=work)
        return without_new_unused_imports(
            Proposal(snapshot, texts, tuple(work), only_deletes=False)
        )

    def _admit(self, context: PromptContext, path: str) -> None:
        if self.root is None:
            raise RefusedError("scope: no file can be added beside this one")
        file = self.root / path
        if file.resolve() != file:
            raise RefusedError(f"scope: {path} leads through a symbolic link")
        if os.path.lexists(file) or is_ignored(self.root, file):
            raise RefusedError(f"scope: {path} is not a part of the workspace")
        zones = {Zone.PRODUCTION, *map(context.snapshot.zone, context.functions)}
        if zone_by_path(path) not in zones:
            raise RefusedError(f"scope: {path} would not be production code")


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


def brief_text(root: Path, snapshot: Snapshot, findings: Sequence[Finding]) -> str:
    """The fixer's prompt, adapted for the user's own agent, which edits the files itself."""
    context = PromptContext(snapshot, findings)
    sections = [
        prompts.rules(findings),
        *prompts.described_conventions(_conventions(root, context, DEFAULT_CONTEXT_BYTES)),
        prompts.prompt(context),
        "When you are done, run `deburr verify`, and fix what it reports.",
    ]
    return Secrets(snapshot).hidden("\n\n".join(sections))
