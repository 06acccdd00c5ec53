"""`deburr map`."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import asdict

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option
from deburr.cli.terminal import abridged, printable
from deburr.core.errors import DeburrError
from deburr.core.settings import Settings, Thresholds
from deburr.core.wording import counted
from deburr.fix.checks.suggestions import suggested_checks
from deburr.report.workspace_map import Overview, Project, overview
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.config import find_root, read_settings

DESCRIPTION = """\
Shows how deburr reads the workspace: its projects, entry points, zones
(production, test, generated and so on), unresolved imports and unparsable
files. Look here first when a finding surprises you.
"""
EXAMPLES = """\
deburr map
deburr map --write-config
"""


_STARTER_CONFIG = """\
# Every key is optional. `deburr map` shows how deburr reads the workspace.

# Files that get no findings and no edits. They still keep code alive.
exclude = []

# Code that is started from outside and is missing from `deburr map`: "worker.py", "jobs/*.py:run".
entry-points = []

# A fix is kept only if these pass. They run only after `deburr trust`.
# checks = [{checks}]

# The limits above which `complexity` reports a function.
[thresholds]
{thresholds}
# As detected. A library's public names count as used. An application's must be reachable.
[projects]
{projects}"""


def add_arguments(parser: ArgumentParser) -> None:
    add_format_option(parser)
    parser.add_argument(
        "--write-config", action="store_true", help="also write a starter deburr.toml"
    )


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    found = overview(scan(open_disk(root)))
    written = _write_starter_config(root, found) if arguments.write_config else None
    if arguments.format == "json":
        print(json.dumps(msgspec.to_builtins(found)))
    else:
        print("\n".join(map(printable, _lines(found))))
    if written:
        print(printable(f"wrote {written}"), file=sys.stderr)
    return ExitStatus.OK


def _size(files: int, lines: int) -> str:
    return f"{counted(files, 'file')}, {counted(lines, 'line')}"


def _lines(found: Overview) -> Iterator[str]:
    for project in found.projects:
        yield from _project(project)
    yield "Zones:" if found.zones else "No source files."
    for zone, extent in found.zones.items():
        yield f"  {zone} ({_size(extent.files, extent.lines)}): {abridged(extent.paths)}"
    yield "Unresolved imports:" if found.unresolved_imports else "Unresolved imports: none"
    yield from (f"  {lost.file}:{lost.line} {lost.module}" for lost in found.unresolved_imports)
    yield "Unparsable files:" if found.unparsable else "Unparsable files: none"
    yield from (f"  {skipped['file']}: {skipped['reason']}" for skipped in found.unparsable)


def _project(project: Project) -> Iterator[str]:
    size = _size(project.files, project.lines)
    yield f"Project {project.folder}/ ({', '.join(project.languages)}; {size})"
    yield f"  {project.kind}: {project.reason}"
    by_reason: dict[str, list[str]] = {}
    for entry in project.entry_points:
        by_reason.setdefault(entry.reason, []).append(entry.file)
    for reason, files in by_reason.items():
        yield f"  entry point, because {reason}: {abridged(files)}"
    yield ""


def _write_starter_config(root: Path, overview: Overview) -> Path:
    file = root / "deburr.toml"
    if os.path.lexists(file):
        raise DeburrError(f"{file} already exists, and was not changed")
    if read_settings(root) != Settings():
        raise DeburrError("a deburr.toml would override [tool.deburr] in pyproject.toml")
    kinds = {p.folder: p.kind for p in overview.projects if p.kind != "unknown"}
    text = _STARTER_CONFIG.format(
        checks=", ".join(map(_quoted, suggested_checks(root))),
        thresholds="".join(f"# {name} = {most}\n" for name, most in asdict(Thresholds()).items()),
        projects="".join(f"# {_quoted(folder)} = {_quoted(k)}\n" for folder, k in kinds.items()),
    )
    with file.open("x", encoding="utf-8") as written:
        written.write(text)
    return file


def _quoted(text: str) -> str:
    """Quotes a TOML string. JSON's escapes are valid TOML, but DEL must be escaped too."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
