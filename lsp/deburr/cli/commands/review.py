"""`deburr review`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

import msgspec

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_format_option, bounded_number
from deburr.cli.render import finding_json, finding_row, labelled, score_row
from deburr.cli.scanning import opened, workspace_prefix
from deburr.cli.terminal import Row, show
from deburr.core.finding import Finding
from deburr.report.explanation import narrative_of
from deburr.review import run as reviewing
from deburr.system.stopping import Stopper
from deburr.tracking import scan as scanning

DESCRIPTION = """\
Sends the code to the model, which explains the existing findings and adds
findings of its own. Code that has not changed since its last review is not
sent again.

It exits 0 if everything was reviewed or no API key is set, 1 if the tokens ran
out or a request failed, and 3 if you must act, for example because the key was
rejected.
"""
EXAMPLES = """\
deburr review
deburr review src/billing --max-tokens 50000
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders; default: all, worst first")
    add(
        "--max-tokens",
        type=bounded_number(int, 0),
        metavar="N",
        help="token limit; default: 200,000",
    )
    add_format_option(parser)


def run(arguments: Namespace) -> int:
    with opened(arguments) as disk:
        paths = [workspace_prefix(disk.root, arguments.folder, path) for path in arguments.paths]
        tokens = reviewing.DEFAULT_TOKENS if arguments.max_tokens is None else arguments.max_tokens
        reviewed = reviewing.review(disk, paths, Stopper(), tokens)
        report = scanning.scan(disk)
    findings = [
        finding
        for cluster in report.by_concern
        for finding in cluster.in_reading_order()
        if f"{finding.file}/".startswith((*paths,) or "")
    ]
    if arguments.format == "json":
        document = {
            "review": msgspec.to_builtins(reviewed),
            "findings": [finding_json(f) | {"narrative": _narrative_fields(f)} for f in findings],
            "score": report.score._asdict(),
            "debt": report.debt._asdict(),
        }
        print(json.dumps(document))
    else:
        show([*_rows(findings), reviewed.describe(), score_row(report)])
    if reviewed.blocked:
        return ExitStatus.BLOCKED
    return ExitStatus.FAILED if reviewed.left else ExitStatus.OK


def _narrative_fields(finding: Finding) -> dict[str, str]:
    return msgspec.structs.asdict(narrative_of(finding))


def _rows(findings: Sequence[Finding]) -> Iterator[Row]:
    """Consecutive findings with the same narrative print it once."""
    narrative = list(map(_narrative_fields, findings))
    for index, finding in enumerate(findings):
        yield finding_row(finding)
        if narrative[index + 1 : index + 2] != [narrative[index]]:
            yield from (*labelled(narrative[index], "    "), "")
