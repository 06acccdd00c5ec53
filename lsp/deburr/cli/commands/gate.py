"""`deburr gate`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

import msgspec

from deburr.cli.ci_formats import annotations, sarif
from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import REF_HELP, add_format_option
from deburr.cli.render import finding_json, finding_row
from deburr.cli.scanning import scanned
from deburr.cli.terminal import BAD, BOLD, GOOD, Row, progress_bar, show
from deburr.core.wording import counted
from deburr.ledger.changes import DebtIncrease
from deburr.ledger.state import Entry
from deburr.tracking import since
from deburr.tracking.since import GateReport

DESCRIPTION = """\
Exits 1 if there is a new probable bug since a git ref, or if the strict debt
has risen. Both sides are scanned with the ref's config, so a change can't pass
by loosening it.
"""
EXAMPLES = """\
deburr gate --since origin/main
deburr gate --since HEAD~1 --format github  # annotations in GitHub Actions
deburr gate --since HEAD --tracked          # as a pre-commit hook
"""


_MARGIN = "│ "

_ADVICE = (
    "Fix them. For all but probable bugs, you can remove as much debt elsewhere instead. "
    "If a finding is false, run "
    "`deburr wontfix ID --reason TEXT` and commit .deburr/decisions.json."
)
_CONFIG_ADVICE = (
    "The ref's config applies until the new one is accepted: `deburr accept-scope --reason TEXT`."
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--since", required=True, metavar="REF", help=REF_HELP)
    add("--tracked", action="store_true", help="ignore the files that git does not track")
    add_format_option(parser, "sarif", "github")


def run(arguments: Namespace) -> int:
    root, report = scanned(arguments, lint=True)
    with progress_bar():
        verdict = since.gate(root, report, arguments.since, tracked_only=arguments.tracked)
    risen = [rise.finding for rise in verdict.rises]
    if arguments.format == "json":
        print(_json(verdict))
    elif arguments.format == "sarif":
        print(sarif(root, report, risen))
    elif arguments.format == "github":
        level = "warning" if verdict.passed else "error"
        # GitHub runs any line that starts with `::` as a command, and a file name could.
        rows = ([_MARGIN, *row] for row in _rows(verdict, arguments.since))
        show([*annotations(root, risen, level), *rows])
    else:
        show(_rows(verdict, arguments.since))
    return ExitStatus.OK if verdict.passed else ExitStatus.FAILED


def _reason(entry: Entry) -> str:
    return entry.decision.reason if entry.decision else "an ignore comment"


def _json(verdict: GateReport) -> str:
    def rises(found: Iterable[DebtIncrease]) -> list[dict[str, object]]:
        return [
            finding_json(r.finding) | {"before": r.before, "after": r.after, "reason": r.reason}
            for r in found
        ]

    document = {
        "passed": verdict.passed,
        "commit": verdict.commit,
        "debt": {"before": verdict.before, "after": verdict.after, "rise": verdict.rise},
        "findings": rises(verdict.rises),
        "accepted": rises(verdict.accepted),
        "suppressions": [
            finding_json(entry.finding) | {"reason": _reason(entry)}
            for entry in verdict.suppressions
        ],
        "stale": [finding_json(e.finding) | {"reason": e.why_stale} for e in verdict.stale],
        "loosened": verdict.loosened,
        "scope": msgspec.to_builtins(verdict.scope),
        "skipped": [{"file": path, "reason": reason} for path, reason in verdict.unread.items()],
    }
    return json.dumps(document)


def _rise_row(rise: DebtIncrease) -> Row:
    change = f"new, +{rise.after:.2f}" if rise.is_new else f"{rise.before:.2f} → {rise.after:.2f}"
    return finding_row(rise.finding, change, *filter(None, [rise.reason]))


def _rows(verdict: GateReport, ref: str) -> Iterator[Row]:
    sections: dict[str, list[Row]] = {
        "New or worse": list(map(_rise_row, verdict.rises)),
        "New or worse, and accepted in decisions.json": list(map(_rise_row, verdict.accepted)),
        "New suppressions": [finding_row(e.finding, _reason(e)) for e in verdict.suppressions],
        "Hidden, and still counted as debt": [
            finding_row(e.finding, e.why_stale) for e in verdict.stale
        ],
        "Loosened config": [[f"  {line}"] for line in verdict.loosened],
        "Accepted changes of scope": [[f"  {c.who}: {c.reason}"] for c in verdict.scope],
        "Changed, and not analysed": [[f"  {path}: {why}"] for path, why in verdict.unread.items()],
    }
    for title, rows in sections.items():
        if rows:
            yield from ([(title, BOLD)], *rows, [])
    debt = f"strict debt {verdict.before:.2f} → {verdict.after:.2f} since {ref}"
    excused = sum(rise.amount for rise in verdict.accepted)
    if verdict.accepted:
        debt += f", of which {excused:.2f} is accepted"
    if verdict.passed:
        yield [("Passed", GOOD), f": {debt}"]
        return
    bugs = f"{counted(len(verdict.new_bugs), 'new probable bug')}; " if verdict.new_bugs else ""
    yield [("Failed", BAD), f": {bugs}{debt}"]
    yield [_ADVICE]
    if verdict.loosened:
        yield [_CONFIG_ADVICE]
