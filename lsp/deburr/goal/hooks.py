"""Runs the hooks from the config. A hook that times out counts as a refusal."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from deburr.core.errors import RefusedError
from deburr.core.hooks import Hook, HookEvent
from deburr.core.stop import Stop
from deburr.fix.checks.shell import Shell
from deburr.goal.edits import Changes, diff_of
from deburr.model.client import Model
from deburr.model.errors import UnavailableError
from deburr.model.goal.hook import objection
from deburr.model.secrets import Secrets
from deburr.model.tools import may_be_sent
from deburr.system.shell_syntax import NOT_RUNNABLE, with_files
from deburr.workspace.config import globs
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.snapshot import Snapshot

_KEPT_OUTPUT = 4000
_PAGE_CHARACTERS = 100_000


class HookInput(NamedTuple):
    """What a hook is asked about."""

    changes: Changes
    # The detectors whose findings were fixed. For a save, those that report the file.
    detectors: Collection[str]
    # The workspace with the changes in it. Only a model needs it.
    snapshot: Callable[[], Snapshot]


class _Deadline(NamedTuple):
    stop: Stop
    at: float

    def check(self) -> None:
        self.stop.check()
        if time.monotonic() >= self.at:
            raise UnavailableError("it ran out of time")


def matching_files(hook: Hook, paths: Iterable[str]) -> list[str]:
    return list(globs(hook.paths).match_files(paths) if hook.paths else paths)


@dataclass(frozen=True)
class Hooks:
    root: Path
    hooks: Sequence[Hook]
    model: Model | None
    stop: Stop
    announce: Callable[[str], None]
    environment: Mapping[str, str] = field(default_factory=dict)

    def of(self, event: HookEvent) -> list[Hook]:
        return [hook for hook in self.hooks if hook.event == event]

    def enforce(self, hooks: Iterable[Hook], hook_input: HookInput) -> None:
        """Raises the first refusal, or `UnavailableError` if a hook gave no verdict."""
        for hook in hooks:
            files = matching_files(hook, hook_input.changes)
            named = {part for name in hook_input.detectors for part in (name, name.split(":")[0])}
            if (hook.paths and not files) or (hook.detectors and named.isdisjoint(hook.detectors)):
                continue
            self.announce(hook.status or f"running the {hook.label}")
            own = hook_input._replace(changes={path: hook_input.changes[path] for path in files})
            try:
                reason = self._ask(hook, own) if hook.asks_model else self._run(hook, own)
            except RefusedError as error:
                raise UnavailableError(f"the {hook.label} gave no verdict: {error}") from error
            if reason:
                raise RefusedError(f"the {hook.label} refused: {reason}")

    def _run(self, hook: Hook, hook_input: HookInput) -> str:
        files = list(hook_input.changes)
        facts = {
            "event": hook.event,
            "files": files,
            "detectors": sorted(hook_input.detectors),
            "diff": diff_of(hook_input.changes),
        }
        names = (f"./{path}" if path.startswith("-") else path for path in files)
        command = with_files(hook.command, names)
        shell = Shell(self.root, hook.timeout, self.environment)
        try:
            ran = shell.run(command, self.stop, msgspec.json.encode(facts))
        except OSError as error:
            raise RefusedError(f"it could not be started: {error.strerror}") from error
        if ran.status is None:
            raise RefusedError("it ran out of time")
        if ran.status in NOT_RUNNABLE:
            raise RefusedError(ran.output[-_KEPT_OUTPUT:] or "it can't be run")
        if ran.status == 0:
            return ""
        return ran.output[-_KEPT_OUTPUT:] or f"it exited with {ran.status}"

    def _ask(self, hook: Hook, hook_input: HookInput) -> str:
        if self.model is None:
            raise RefusedError("no model is set up")
        now = hook_input.snapshot()
        sent = {path: texts for path, texts in hook_input.changes.items() if may_be_sent(now, path)}
        # A secret that the edit removed is in the diff too.
        earlier = now.changed({path: _content(path, old) for path, (old, _) in sent.items() if old})
        diff = Secrets(earlier, now).hidden(diff_of(sent))
        deadline = _Deadline(self.stop, time.monotonic() + hook.timeout)
        pages = [diff[at:][:_PAGE_CHARACTERS] for at in range(0, len(diff) or 1, _PAGE_CHARACTERS)]
        reasons = (objection(self.model, hook, page, now, deadline) for page in pages)
        return next(filter(None, reasons), "")


def _content(path: str, data: bytes) -> Content:
    source = decode(path, data)[0]
    return Content(source, facts_of(path, source))
