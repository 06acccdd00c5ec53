"""Opens and scans the workspace for a command, and resolves the paths that the user typed."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from deburr.cli.terminal import progress_bar
from deburr.core.errors import DeburrError
from deburr.core.finding import FindingFilter
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.config import check_detector_names, find_root
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report


def workspace_path(root: Path, folder: Path, given: str) -> str | None:
    """Resolves a file from the current folder or, as `deburr scan` prints it, from the root."""
    for file in (folder / given, root / given):
        if os.path.isfile(file) and (found := file.parent.resolve() / file.name).is_relative_to(
            root
        ):
            return found.relative_to(root).as_posix()
    return None


def workspace_prefix(root: Path, folder: Path, given: str) -> str:
    """The path from the root with a trailing slash, or "" for the root itself."""
    for path in (folder / given, root / given):
        if os.path.exists(path):
            if not path.resolve().is_relative_to(root):
                raise DeburrError(f"{given} is outside the workspace {root}")
            return "".join(f"{step}/" for step in path.resolve().relative_to(root).parts)
    raise DeburrError(f"{given}: there is no such file or folder")


def finding_filter(root: Path, report: Report, arguments: Namespace) -> FindingFilter:
    """From the options `--path` and `--detector`."""
    paths, detectors = arguments.paths or (), arguments.detectors or ()
    return filter_for(root, arguments.folder, report, paths, detectors)


def filter_for(
    root: Path, folder: Path, report: Report, given: Sequence[str], detectors: Sequence[str]
) -> FindingFilter:
    reported = {finding.detector for finding in report.findings}
    check_detector_names(set(detectors) - reported - set(report.snapshot.settings.linters))
    paths = [workspace_prefix(root, folder, path) for path in given]
    return FindingFilter(tuple(path[:-1] for path in paths) if all(paths) else (), tuple(detectors))


@contextmanager
def opened(arguments: Namespace) -> Iterator[Disk]:
    """Opens the workspace, and shows a progress bar during the block."""
    use_cache = not getattr(arguments, "no_cache", False)
    with progress_bar():
        yield open_disk(find_root(arguments.folder), use_cache=use_cache)


def scanned(arguments: Namespace, *, lint: bool = False) -> tuple[Path, Report]:
    with opened(arguments) as disk:
        _leave_to_the_collector(disk)
        return disk.root, scan(disk, lint=lint)


def _leave_to_the_collector(disk: Disk) -> None:
    """Freeing a snapshot takes a tenth of a warm scan, which a process that is ending can skip."""
    cycle: list[object] = [disk]
    cycle.append(cycle)
