"""`deburr why`."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option
from deburr.cli.scanning import workspace_path
from deburr.cli.terminal import abridged, printable
from deburr.core.errors import DeburrError
from deburr.core.finding import Fix
from deburr.core.wording import counted
from deburr.languages.registry import language_of
from deburr.report.subjects import Subject, subjects_at, subjects_named
from deburr.report.why import Answer, Searched, Step, explain
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.config import find_root
from deburr.workspace.report import Report
from deburr.workspace.snapshot import Snapshot

DESCRIPTION = """\
Explains why deburr considers a piece of code used, possibly used or dead. For
used code it shows a chain of references from an entry point. For dead code it
shows what was searched.
"""
EXAMPLES = """\
deburr why cart.py:5
deburr why Cart.total
deburr why cart.py:tax
"""

# A column is accepted and ignored, since `deburr scan` prints one.
_IN_FILE = re.compile(r"(.+?):(?:([0-9]{1,9})(?::[0-9]+)?|([^:/]+))", re.DOTALL)
# For each state: how to describe the subject, and the first step of its chain.
_WORDING = {
    "alive": ("is alive", "an entry point"),
    "doubted": ("may be in use, although no entry point reaches it", "in doubt"),
    "held": ("looks dead, with some doubt", "held"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="FILE:LINE|FILE|SYMBOL|FILE:SYMBOL", help="the code to explain"
    )
    add_format_option(parser)


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    report = scan(open_disk(root))
    if arguments.format == "json":
        subjects = _subjects(report.snapshot, root, arguments.folder, arguments.target)
        print(json.dumps({"answers": msgspec.to_builtins(explain(report, subjects))}))
    else:
        print(explanation(report, root, arguments.folder, arguments.target))
    return ExitStatus.OK


def explanation(report: Report, root: Path, folder: Path, target: str) -> str:
    answers = explain(report, _subjects(report.snapshot, root, folder, target))
    return "\n\n".join("\n".join(map(printable, _lines(answer))) for answer in answers)


def _subjects(snapshot: Snapshot, root: Path, folder: Path, target: str) -> list[Subject]:
    if path := workspace_path(root, folder, target):
        return subjects_at(snapshot, path, None)
    match = _IN_FILE.fullmatch(target)
    if match and (path := workspace_path(root, folder, match[1])):
        if match[2]:
            return subjects_at(snapshot, path, int(match[2]))
        return subjects_named(snapshot, match[3], path)
    file = match[1] if match else target
    if "/" in file or (match and language_of(file)):
        raise DeburrError(f"there is no file {file} in the workspace")
    return subjects_named(snapshot, target.replace("::", "."))


def _spelled(step: Step) -> str:
    return f"{step.file}:{step.line} {step.kind} `{step.symbol}`" if step.symbol else step.file


def _lines(answer: Answer) -> Iterator[str]:
    verdict, first = _WORDING.get(answer.state, (f"is dead: {answer.reason}", ""))
    yield f"{_spelled(answer.subject)} {verdict}"
    for step in answer.chain[:1]:
        yield f"  {_spelled(step)} is {first}: {answer.reason}"
    for step in answer.chain[1:]:
        by_name = " (matched by its name)" if step.by_name else ""
        yield f"  → {_spelled(step)}{by_name}"
    if answer.signs:
        signs = [f"{file} {sign}" for file, sign in answer.signs.items()]
        yield f"  signs: {abridged(signs, '; ')}"
    if answer.users:
        yield f"  referred to only by: {abridged(list(map(_spelled, answer.users)))}"
    if answer.searched:
        yield from _searched(answer.searched)
    for finding in answer.findings:
        if finding.actionable:
            yield f"  {finding.detector} [{finding.id}]: {finding.message}"
            if finding.fix is Fix.MECHANICAL:
                yield f"    its fix is {finding.applicability}: {finding.applicability_reason}"


def _searched(searched: Searched) -> Iterator[str]:
    yield (
        f"  searched: what {counted(searched.entry_points, 'entry point')} and the tests reach; "
        f"names, strings, lookups and comments in {counted(searched.source_files, 'source file')}; "
        f"mentions in {counted(searched.other_files, 'other file')}"
    )
    if searched.unparsed:
        yield f"  not parsed, so searched only as text: {abridged(searched.unparsed)}"
