"""Runs the `save` hooks. They can object, but they never revert a save."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from deburr.core.errors import RefusedError
from deburr.core.hooks import Hook
from deburr.core.settings import Settings
from deburr.core.stop import Stop
from deburr.goal.hooks import HookInput, Hooks, matching_files
from deburr.model.client import Model
from deburr.model.errors import ModelBlockedError, OutOfTokensError
from deburr.workspace import trust
from deburr.workspace.config import read_settings
from deburr.workspace.disk import Disk
from deburr.workspace.listing import is_ignored

_TOKENS_A_SAVE = 100_000


def save_hooks(settings: Settings, path: str) -> list[Hook]:
    return [h for h in settings.hooks if h.event == "save" and matching_files(h, [path])]


def run_save_hooks(
    root: Path,
    path: str,
    stop: Stop,
    before: bytes | None = None,
    status: Callable[[str], None] = lambda text: None,
    allow_model: bool = True,
) -> list[str]:
    """The objections of the trusted hooks. With no `before`, the whole file counts as new."""
    settings = read_settings(root)
    chosen = [
        hook
        for hook in save_hooks(settings, path)
        if not trust.untrusted(root, [trust.of_hook(hook)]) and (allow_model or not hook.asks_model)
    ]
    if not chosen or is_ignored(root, root / path):
        return []
    snapshot = cache(Disk(root, settings).refresh)
    findings = snapshot().findings_in(path) if any(hook.detectors for hook in chosen) else ()
    detectors = {finding.detector for finding in findings if finding.actionable}
    hook_input = HookInput({path: (before, (root / path).read_bytes())}, detectors, snapshot)
    hooks = Hooks(root, chosen, Model.configured(_TOKENS_A_SAVE), stop, status)
    objections = []
    for hook in chosen:
        try:
            hooks.enforce([hook], hook_input)
        except (RefusedError, ModelBlockedError) as refusal:
            objections.append(str(refusal))
        except OutOfTokensError:
            objections.append(f"the {hook.label} would take over {_TOKENS_A_SAVE:,} tokens")
    return objections
