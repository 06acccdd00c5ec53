"""Adds deburr's hooks to Claude Code's settings, or removes them. Other settings are kept."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from deburr.agents.protocol import EDIT_TOOLS, SHELL_TOOLS
from deburr.core.errors import DeburrError
from deburr.system.storage import read_if_there, replace_file

SETTINGS = ".claude/settings.json"
_ENTRY = {"type": "command", "command": "deburr hook", "timeout": 120}
# The tools to watch, for the events that have any. A failed command may have edited files too.
_EVENTS = {
    "UserPromptSubmit": (),
    "PostToolUse": (*EDIT_TOOLS, *SHELL_TOOLS),
    "PostToolUseFailure": SHELL_TOOLS,
    "Stop": (),
}
# The user may have put a path or a launcher before it.
_OURS = re.compile(r"\bdeburr(?:\.exe)?['\"]? hook\s*$")

Groups = list[dict[str, Any]]


def install(root: Path) -> bool:
    """Adds what is missing, and returns whether anything was."""
    text, settings = _read(root)
    hooks: dict[str, Groups] = settings.setdefault("hooks", {})
    entry = next(_our_hooks(chain(*hooks.values())), _ENTRY)
    for event, tools in _EVENTS.items():
        groups = hooks.setdefault(event, [])
        ours = [group for group in groups if any(_our_hooks([group]))]
        if missing := [tool for tool in tools if not any(_watches(one, tool) for one in ours)]:
            groups.append({"matcher": "|".join(missing), "hooks": [entry]})
        elif not ours:
            groups.append({"hooks": [entry]})
    return _write(root, text, settings)


def is_installed(folder: Path) -> bool:
    try:
        hooks: dict[str, Groups] = _read(folder)[1].get("hooks", {})
    except (DeburrError, OSError):
        return False
    return any(_our_hooks(chain(*hooks.values())))


def uninstall(root: Path) -> bool:
    text, settings = _read(root)
    hooks: dict[str, Groups] = settings.get("hooks", {})
    for event, groups in list(hooks.items()):
        for group in [group for group in groups if any(_our_hooks([group]))]:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
            if not group["hooks"]:
                groups.remove(group)
            if not groups:
                del hooks[event]
            if not hooks:
                del settings["hooks"]
    return _write(root, text, settings)


def _our_hooks(groups: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    return (hook for group in groups for hook in group.get("hooks", ()) if _is_ours(hook))


def _watches(group: dict[str, Any], tool: str) -> bool:
    return not {tool, "", "*"}.isdisjoint(str(group.get("matcher", "")).split("|"))


def _is_ours(hook: dict[str, Any]) -> bool:
    return bool(_OURS.search(str(hook.get("command"))))


class _Group(msgspec.Struct):
    hooks: list[dict[str, Any]] = []


class _Shape(msgspec.Struct):
    hooks: dict[str, list[_Group]] = {}


def _read(root: Path) -> tuple[str, dict[str, Any]]:
    file = (root / SETTINGS).resolve()
    if not file.is_relative_to(root):
        raise DeburrError(f"{SETTINGS} is a link that leads out of the workspace")
    try:
        text = (read_if_there(file) or b"").decode()
        settings = _parsed(text)
        msgspec.convert(settings, _Shape)
    except (ValueError, RecursionError) as error:
        raise DeburrError(f"{SETTINGS} was left as it is: {error}") from error
    return text, settings


def _parsed(text: str) -> dict[str, Any]:
    settings: dict[str, Any] = json.loads(text.removeprefix("\ufeff").strip() or "{}")
    return settings


def _write(root: Path, old: str, settings: dict[str, Any]) -> bool:
    if settings == _parsed(old):
        return False
    indent = match[1] if (match := re.search(r'\n([ \t]+)"', old)) else "  "
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    if "\r\n" in old:
        text = text.replace("\n", "\r\n")
    if old.startswith("\ufeff"):
        text = "\ufeff" + text
    file = (root / SETTINGS).resolve()
    file.parent.mkdir(exist_ok=True)
    replace_file(file, text.encode(errors="backslashreplace"))
    return True
