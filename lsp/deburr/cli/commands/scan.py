"""`deburr scan`."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from deburr.cli import render
from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import REF_HELP, add_filter_options, add_format_option, add_limit_option
from deburr.cli.scanning import finding_filter, scanned
from deburr.cli.terminal import Row, is_terminal, progress_bar, show
from deburr.core.finding import Finding, Status
from deburr.core.wording import counted
from deburr.workspace.report import Report

DESCRIPTION = """\
Analyses the saved files, runs the trusted linters, and lists the findings with
the score. It exits 0 whatever it finds; use `deburr gate` to fail a build. With a
path, it still analyses and scores the whole workspace.

The JSON is `{"findings", "score", "debt", "skipped"}`. `score` and `debt` each
have `lenient` and `strict`, and `skipped` lists `{"file", "reason"}`. Findings
are in queue order, and have these fields:

- `id`: survives line shifts, reformatting and file moves
- `detector`, `tier`, `category`, `language`: see `deburr explain`
- `file`: the path from the workspace's root, with `/`
- `line`, `column`, `end_line`, `end_column`: counted from 1
- `symbol`, `message`: a method's symbol is `Class.method`
- `confidence`, `impact`: from 0 to 1
- `count`: how many items, such as files, one finding groups together
- `status`: `open`, `resolved`, `stale` or `wontfix`
- `cluster`: the group of findings that are fixed together
- `fingerprint`: a hash of the finding's code, without its formatting
- `fix`: `mechanical`, `model` or `manual`
- `applicability`, `applicability_reason`: `safe` or `unsafe`, and why; a fix
  that is not mechanical is `unsafe`
- `related`: other places that are involved
- `narrative`: `why` it matters and `how` to fix it
"""
EXAMPLES = """\
deburr scan
deburr scan backend --detector dead-code
deburr scan --since origin/main  # only what this branch made worse
deburr scan --all --format json
"""

_CLUSTERS_ON_A_SCREEN = 5


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("places", nargs="*", metavar="PATH", help="files or folders to list, as with --path")
    add_filter_options(parser)
    add_format_option(parser, "sarif", "github")
    add("--all", action="store_true", help="include low-confidence, declined and past findings")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--since", metavar="REF", help=f"only what is new or worse since {REF_HELP}")
    add_limit_option(parser, "clusters of each kind")


def run(arguments: Namespace) -> int:
    # This process ends before its few reference cycles matter.
    gc.disable()
    root, report = scanned(arguments, lint=True)
    findings = report.findings
    if arguments.since is not None:
        from deburr.tracking.since import new_or_worse

        with progress_bar():
            findings = new_or_worse(root, report, arguments.since)
    arguments.paths = [*arguments.places, *(arguments.paths or ())]
    selected = filter(finding_filter(root, report, arguments).covers, findings)
    findings = [finding for finding in selected if arguments.all or finding.actionable]
    if arguments.format == "text":
        show(_rows(report, findings, arguments))
    elif arguments.format == "json":
        print(render.scan_json(report, findings))
    else:
        from deburr.cli.ci_formats import annotations, sarif

        if arguments.format == "sarif":
            print(sarif(root, report, findings))
        elif present := [f for f in findings if f.status is not Status.RESOLVED]:
            show(annotations(root, present))
    return ExitStatus.OK


def _rows(report: Report, findings: Sequence[Finding], arguments: Namespace) -> Iterator[Row]:
    usual = _CLUSTERS_ON_A_SCREEN if is_terminal(sys.stdout) and not arguments.all else 0
    limit = usual if arguments.limit is None else arguments.limit
    yield from render.scan_rows(report, findings, limit, frames=is_terminal(sys.stdout))
    if arguments.since is None:
        is_filtered = arguments.paths or arguments.detectors
        yield from render.total_rows(report, findings if is_filtered else report.findings)
    else:
        yield f"New or worse since {arguments.since}: {counted(len(findings), 'finding')}"
        yield render.score_row(report)
