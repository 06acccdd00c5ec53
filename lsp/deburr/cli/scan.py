"""`deburr scan`, and the commands that decide about findings."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from deburr.cli import render
from deburr.cli.ending import kept_to_the_end
from deburr.cli.terminal import Row, is_terminal, progress_bar, show
from deburr.core.finding import Finding, Status
from deburr.core.wording import counted
from deburr.tracking import scan as scanning
from deburr.workspace.config import find_root
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report

_CLUSTERS_ON_A_SCREEN = 5


@contextmanager
def opened(arguments: Namespace) -> Iterator[Disk]:
    """With a progress bar for what is done inside."""
    use_cache = not getattr(arguments, "no_cache", False)
    with progress_bar():
        yield scanning.open_disk(find_root(arguments.folder), use_cache=use_cache)


def scanned(arguments: Namespace, *, lint: bool = False) -> tuple[Path, Report]:
    with opened(arguments) as disk:
        return disk.root, scanning.scan(kept_to_the_end(disk), lint=lint)


def scan(arguments: Namespace) -> int:
    root, report = scanned(arguments, lint=True)
    findings = report.findings
    if arguments.since is not None:
        from deburr.tracking.since import new_or_worse

        with progress_bar():
            findings = new_or_worse(root, report, arguments.since)
    findings = [finding for finding in findings if arguments.all or finding.actionable]
    if arguments.format == "text":
        show(_rows(report, findings, arguments))
    elif arguments.format == "json":
        print(render.scan_json(report, findings))
    else:
        from deburr.cli.exchange import annotations, sarif

        if arguments.format == "sarif":
            print(sarif(root, report, findings))
        elif present := [f for f in findings if f.status is not Status.RESOLVED]:
            show(annotations(root, present))
    return 0


def _rows(report: Report, findings: Sequence[Finding], arguments: Namespace) -> Iterator[Row]:
    usual = _CLUSTERS_ON_A_SCREEN if is_terminal() and not arguments.all else 0
    limit = usual if arguments.limit is None else arguments.limit
    yield from render.scan_rows(report, findings, limit, frames=is_terminal())
    if arguments.since is None:
        yield from render.total_rows(report)
    else:
        yield f"New or worse since {arguments.since}: {counted(len(findings), 'finding')}"
        yield render.score_row(report)


def wontfix(arguments: Namespace) -> int:
    with opened(arguments) as disk:
        finding = scanning.decline(disk, arguments.id, arguments.reason)
    show([f"won't fix: {finding.file}:{finding.line} {finding.message}"])
    return 0


def reopen(arguments: Namespace) -> int:
    from deburr.tracking import plan as planning

    with opened(arguments) as disk:
        finding = planning.reopen(disk, arguments.id)
    show([f"{finding.status}: {finding.file}:{finding.line} {finding.message}"])
    return 0


def accept_scope(arguments: Namespace) -> int:
    with opened(arguments) as disk:
        change = scanning.accept_scope(disk, arguments.reason)
    if change is None:
        show(["Nothing is stale, and this config was accepted before."])
        return 0
    dropped = f"{counted(len(change.dropped), 'stale finding')} (strict debt {change.debt:.1f})"
    show([f"Dropped {dropped}, and accepted the config. Commit .deburr/decisions.json."])
    return 0
