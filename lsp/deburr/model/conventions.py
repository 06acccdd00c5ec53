"""Reads the project's instructions for coding agents: AGENTS.md and CLAUDE.md."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from deburr.core.zone import Zone
from deburr.workspace.listing import is_ignored
from deburr.workspace.redaction import redacted
from deburr.workspace.resolved_config import ResolvedConfig

_NAMES = ("AGENTS.md", "CLAUDE.md")
_LONGEST_FILE = 200_000
_SECTION_START = re.compile(r"(?m)^(?=#{1,3} )")
_STYLE_HEADING = re.compile(r"(?i)#+ .*(?:style|convention|naming|guideline|standard|format|rule)")


def conventions(
    root: Path, config: ResolvedConfig, paths: Iterable[str], max_bytes: int
) -> dict[str, str]:
    """By file, from the root down to the folders of these paths."""
    folders = {PurePosixPath(), *(above for path in paths for above in PurePosixPath(path).parents)}
    texts: dict[str, str] = {}
    for folder in sorted(folders):
        for path in (str(folder / name) for name in _NAMES):
            text = _read(root, path) if config.zone(path) is not Zone.EXCLUDED else ""
            if text and text not in texts.values():
                texts[path] = text
    chosen = {path: _chosen(text, max_bytes // len(texts)) for path, text in texts.items()}
    return {path: text for path, text in chosen.items() if text}


def _read(root: Path, path: str) -> str:
    file = root / path
    # A link could lead to any file of the user's.
    if not os.path.isfile(file) or file.resolve() != file or is_ignored(root, file):
        return ""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            return redacted(opened.read(_LONGEST_FILE).strip())
    except OSError:
        return ""


def _chosen(text: str, max_bytes: int) -> str:
    """A long file is mostly about building and running, so only its sections on style are taken."""
    if len(text) <= max_bytes:
        return text
    sections = _SECTION_START.split(text)
    on_style = "".join(filter(_STYLE_HEADING.match, sections))
    return _cut(on_style if len(sections) > 2 else text, max_bytes)


def _cut(text: str, max_bytes: int) -> str:
    """Cuts at a line end, since half a secret would escape masking."""
    return text if len(text) <= max_bytes else text[:max_bytes].rpartition("\n")[0]
