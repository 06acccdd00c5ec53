"""Finds the workspace's root, and reads its settings."""

import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from deburr.detectors.registry import DETECTORS
from deburr.schema.errors import DeburrError
from deburr.schema.settings import Settings, Thresholds
from deburr.workspace.discovery import is_ignored

_ROOT_MARKERS = ("deburr.toml", "pyproject.toml", "setup.py", ".git")


def find_root(folder: Path) -> Path:
    """The project around this folder. A scan of a part would miss the code that uses it."""
    if not folder.is_dir():
        raise DeburrError(f"{folder} is not a folder")
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if root == Path.home().resolve() and root != folder:
            break
        if any((root / marker).exists() for marker in _ROOT_MARKERS):
            return folder if is_ignored(root, folder) else root
    return folder


def globs(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except (ValueError, re.error) as error:
        raise DeburrError(f"bad glob: {error}") from error


def check_detector_names(names: Iterable[str]) -> None:
    for name in names:
        if name not in DETECTORS:
            raise DeburrError(f"unknown detector `{name}`{_suggestion(name, DETECTORS)}")


def read_settings(root: Path) -> Settings:
    name = "deburr.toml" if (root / "deburr.toml").is_file() else "pyproject.toml"
    try:
        settings = msgspec.convert(_table(root / name), Settings)
        check_detector_names(settings.disable)
        globs(settings.exclude + settings.protect)
    except (OSError, ValueError, DeburrError) as error:
        raise DeburrError(f"{name}: {_explained(str(error))}") from error
    return settings


def _table(path: Path) -> object:
    text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    if path.name == "deburr.toml":
        return tomllib.loads(text)
    # A manifest that does not mention deburr is not its config, and may be as broken as it likes.
    tools = tomllib.loads(text).get("tool", {}) if "deburr" in text else {}
    return tools.get("deburr", {}) if isinstance(tools, dict) else {}


def _explained(message: str) -> str:
    if unknown := re.search(r"unknown field `(.*?)`", message):
        table = Thresholds if "thresholds" in message[unknown.end() :] else Settings
        return (
            f"unknown key `{unknown[1]}`{_suggestion(unknown[1], table.__struct_encode_fields__)}"
        )
    return message.replace("`$.", "`")


def _suggestion(word: str, known: Iterable[str]) -> str:
    near = get_close_matches(word, list(known), n=1)
    return f"; did you mean `{near[0]}`?" if near else f"; choose from {', '.join(known)}"
