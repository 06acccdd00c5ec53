"""Writes a first `deburr.toml`. What deburr has guessed is in comments, so no finding changes."""

import json
import os
from pathlib import Path

from msgspec.structs import asdict

from deburr.core.errors import DeburrError
from deburr.core.settings import Settings, Thresholds
from deburr.fix.suggestions import suggested_checks
from deburr.report.workspace_map import Overview
from deburr.workspace.config import read_settings

_TEMPLATE = """\
# Nothing here is needed. `deburr map` shows what deburr makes of the workspace.

# Files that get no findings and no edits. They still keep code alive.
exclude = []

# What is started from outside and missing from `deburr map`: "worker.py", "jobs/*.py:run".
entry-points = []

# A fix is kept only if these pass. They run only after `deburr trust`.
# checks = [{checks}]

# The most that a function may have before `complexity` reports it.
[thresholds]
{thresholds}
# As recognised. A library's public names are alive; in an application only what is reached is.
[projects]
{projects}"""


def write_starter_config(root: Path, overview: Overview) -> Path:
    file = root / "deburr.toml"
    if os.path.lexists(file):
        raise DeburrError(f"{file} exists already, and is left as it is")
    if read_settings(root) != Settings():
        raise DeburrError("a deburr.toml would take the place of [tool.deburr] in pyproject.toml")
    kinds = {p.folder: p.kind for p in overview.projects if p.kind != "unknown"}
    text = _TEMPLATE.format(
        checks=", ".join(map(_quoted, suggested_checks(root))),
        thresholds="".join(f"# {name} = {most}\n" for name, most in asdict(Thresholds()).items()),
        projects="".join(f"# {_quoted(folder)} = {_quoted(k)}\n" for folder, k in kinds.items()),
    )
    with file.open("x", encoding="utf-8") as written:
        written.write(text)
    return file


def _quoted(text: str) -> str:
    """JSON's escapes are TOML's too. TOML has no place for a bare DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
