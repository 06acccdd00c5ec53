"""Adds deburr's hooks to Claude Code's settings, or removes them. Other settings are kept."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec

from deburr.core.errors import DeburrError
from deburr.system.storage import read_if_there, replace_file

SETTINGS = ".claude/settings.json"
_ENTRY = {"type": "command", "command": "deburr hook", "timeout": 120}
_MATCHERS = {"UserPromptSubmit": "", "PostToolUse": "Edit|MultiEdit|Write|Bash", "Stop": ""}
# The user may have put a path or a launcher before it.
_OURS = re.compile(r"\bdeburr['\"]? hook\s*$")

Groups = list[dict[str, Any]]


def install(root: Path) -> bool:
    """Returns whether anything had to change."""
    text, settings = _read(root)
    hooks: dict[str, Groups] = settings.setdefault("hooks", {})
    for event, matcher in _MATCHERS.items():
        groups = hooks.setdefault(event, [])
        if not any(_is_ours(hook) for group in groups for hook in group.get("hooks", ())):
            groups.append({**({"matcher": matcher} if matcher else {}), "hooks": [_ENTRY]})
    return _write(root, text, settings)


def uninstall(root: Path) -> bool:
    text, settings = _read(root)
    hooks: dict[str, Groups] = settings.get("hooks", {})
    for event, groups in list(hooks.items()):
        for group in [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
            if not group["hooks"]:
                groups.remove(group)
            if not groups:
                del hooks[event]
            if not hooks:
                del settings["hooks"]
    return _write(root, text, settings)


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
