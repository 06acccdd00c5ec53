"""`deburr map`: how deburr reads the workspace."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator

import msgspec

from deburr.cli.starter_config import write_starter_config
from deburr.cli.text import abridged, plain
from deburr.core.wording import counted
from deburr.report.workspace_map import Overview, Project, overview
from deburr.tracking import scan as scanning
from deburr.workspace.config import find_root


def show_map(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    found = overview(scanning.scan(scanning.open_disk(root)))
    written = write_starter_config(root, found) if arguments.write_config else None
    if arguments.format == "json":
        print(json.dumps(msgspec.to_builtins(found)))
    else:
        print("\n".join(map(plain, _lines(found))))
    if written:
        print(plain(f"wrote {written}"), file=sys.stderr)
    return 0


def _size(files: int, lines: int) -> str:
    return f"{counted(files, 'file')}, {counted(lines, 'line')}"


def _lines(found: Overview) -> Iterator[str]:
    for project in found.projects:
        yield from _project(project)
    yield "Zones:" if found.zones else "No source files."
    for zone, extent in found.zones.items():
        yield f"  {zone} ({_size(extent.files, extent.lines)}): {abridged(extent.paths)}"
    yield f"Unresolved imports:{' none' * (not found.unresolved_imports)}"
    yield from (f"  {lost.file}:{lost.line} {lost.module}" for lost in found.unresolved_imports)
    yield f"Unparsable files:{' none' * (not found.unparsable)}"
    yield from (f"  {skipped['file']}: {skipped['reason']}" for skipped in found.unparsable)


def _project(project: Project) -> Iterator[str]:
    size = _size(project.files, project.lines)
    yield f"Project {project.folder}/ ({', '.join(project.languages)}; {size})"
    yield f"  {project.kind}: {project.reason}"
    by_reason: dict[str, list[str]] = {}
    for entry in project.entry_points:
        by_reason.setdefault(entry.reason, []).append(entry.file)
    for reason, files in by_reason.items():
        yield f"  entry, since {reason}: {abridged(files)}"
    yield ""
