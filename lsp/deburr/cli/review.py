"""`deburr review`."""

import json
from argparse import Namespace
from collections.abc import Iterator, Sequence

import msgspec

from deburr.cli.places import workspace_prefix
from deburr.cli.render import finding_json, finding_row, labelled, score_row
from deburr.cli.scan import opened
from deburr.cli.terminal import Row, show
from deburr.core.finding import Finding
from deburr.fix.stopping import Stopper
from deburr.report.explanation import narrative_of
from deburr.review import run as reviewing
from deburr.tracking import scan as scanning

UNFINISHED, BLOCKED = 1, 3


def review(arguments: Namespace) -> int:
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
            "findings": [finding_json(f) | {"narrative": _told(f)} for f in findings],
            "score": report.score._asdict(),
            "debt": report.debt._asdict(),
        }
        print(json.dumps(document))
    else:
        show([*_rows(findings), reviewed.describe(), score_row(report)])
    return BLOCKED if reviewed.blocked else UNFINISHED if reviewed.left else 0


def _told(finding: Finding) -> dict[str, str]:
    return msgspec.structs.asdict(narrative_of(finding))


def _rows(findings: Sequence[Finding]) -> Iterator[Row]:
    """Findings in a row that have the same narrative share it."""
    told = list(map(_told, findings))
    for number, finding in enumerate(findings):
        yield finding_row(finding)
        if told[number + 1 : number + 2] != [told[number]]:
            yield from (*labelled(told[number], "    "), "")
