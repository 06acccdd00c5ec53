"""`deburr scan` and `deburr wontfix`."""

from argparse import Namespace

from deburr.app import scanning
from deburr.cli import render
from deburr.cli.text import plain
from deburr.workspace.config import find_root


def scan(arguments: Namespace) -> int:
    disk = scanning.open_disk(find_root(arguments.folder), use_cache=not arguments.no_cache)
    report = scanning.scan(disk)
    findings = report.findings if arguments.all else report.actionable
    show = render.scan_json if arguments.format == "json" else render.scan_text
    print(show(report, findings))
    return 0


def wontfix(arguments: Namespace) -> int:
    disk = scanning.open_disk(find_root(arguments.folder))
    finding = scanning.decline(disk, arguments.id, arguments.reason)
    print(plain(f"won't fix: {finding.file}:{finding.line} {finding.message}"))
    return 0
