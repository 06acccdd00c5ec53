"""`deburr fix`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import UNTESTED_HELP, add_check_option, add_format_option, bounded_number
from deburr.cli.runs import event_printer, exit_status, gate_line, run_interruptibly
from deburr.cli.terminal import printable, printable_lines
from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Fix
from deburr.core.verdict import verified_in_words
from deburr.core.wording import counted
from deburr.fix.fixer import brief_text, requests_for
from deburr.fix.gates import GATES
from deburr.fix.missing_imports import has_known_import
from deburr.goal.goal import AnyEvent, Goal, Kept, Refused, Result, TurnStarted
from deburr.model.client import HOW_TO_SET_UP, Model
from deburr.model.secrets import Secrets
from deburr.model.work import keeps_behaviour
from deburr.tracking.scan import finding_with_id, open_disk, scan
from deburr.workspace.config import find_root
from deburr.workspace.report import Report

DESCRIPTION = """\
Fixes one finding or cluster, even a blocked one, and keeps the fix only if it
passes the gates and your checks. It prints each diff and each gate's result.
`deburr undo` reverts it.

It exits like `deburr goal`. If the findings need a model and no API key is
set, it prints the prompt for your own agent and exits 3.
"""
EXAMPLES = """\
deburr fix 49f1c2d07a3e --check "pytest -q"
deburr fix unused-import:src --dry-run
"""

_MAX_BRIEFS = 5


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="ID|CLUSTER", help="a finding's id or a cluster's name")
    add("--dry-run", action="store_true", help="show the diff; write no file and run no check")
    add("--prompt", action="store_true", help="only print the prompt, for your own agent")
    add_check_option(parser)
    add("--allow-untested", action="store_true", help=UNTESTED_HELP)
    add(
        "--max-minutes",
        type=bounded_number(float, 0),
        default=30,
        metavar="X",
        help="time limit; default: 30",
    )
    add(
        "--max-tokens",
        type=bounded_number(int, 0),
        default=1_000_000,
        metavar="N",
        help="token limit; default: 1,000,000",
    )
    add_format_option(parser, "stream-json")


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    report = scan(open_disk(root))
    named = _named(report, arguments.target)
    if arguments.prompt:
        print(printable_lines(_brief(root, report, named)))
        return ExitStatus.OK
    is_chosen = named[0].cluster != arguments.target
    findings = [f for f in named if (f.fix if is_chosen else f.unattended_fix) is not Fix.MANUAL]
    if not findings:
        how = named[0].narrative.how if named[0].narrative else ""
        print(
            printable(f"deburr: this needs a manual fix: {named[0].message}. {how}"),
            file=sys.stderr,
        )
        return ExitStatus.FAILED
    needs_model = all(
        f.fix is Fix.MODEL and not has_known_import(report.snapshot, f) for f in findings
    )
    if needs_model and not Model.configured(0):
        print(printable_lines(_brief(root, report, findings)))
        advice = f"{HOW_TO_SET_UP}, or give the brief above to your own agent"
        print(f"deburr: these findings need a model: {advice}", file=sys.stderr)
        return ExitStatus.BLOCKED
    return _fix(root, report, findings, arguments)


def _named(report: Report, target: str) -> list[Finding]:
    findings = [found for found in report.actionable if target in (found.id, found.cluster)]
    if not findings and any(found.id.startswith(target) for found in report.actionable):
        finding = finding_with_id(report, target)
        findings = [finding] if finding.actionable else []
    if not findings:
        raise DeburrError(
            f"no open finding or cluster is called {target}; `deburr scan` lists them"
        )
    return findings


def _brief(root: Path, report: Report, findings: list[Finding]) -> str:
    requests = requests_for(report.snapshot, findings)
    shown = [finding for request in requests[:_MAX_BRIEFS] for finding in request]
    left = len(findings) - len(shown)
    more = f"\n\nThe cluster has {counted(left, 'more finding')}, for later." if left else ""
    return brief_text(root, report.snapshot, shown) + more


def _fix(root: Path, report: Report, findings: list[Finding], arguments: Namespace) -> int:
    goal = Goal(
        findings=tuple(finding.id for finding in findings),
        checks=tuple(arguments.checks or ()),
        max_minutes=arguments.max_minutes,
        max_tokens=arguments.max_tokens,
        allow_untested=arguments.allow_untested or arguments.dry_run,
        dry_run=arguments.dry_run,
    )
    account = _FixPrinter(report, findings, dry_run=arguments.dry_run)
    show = (
        account.show
        if arguments.format == "text"
        else event_printer(arguments.format, show_diffs=True)
    )
    return exit_status(run_interruptibly(root, goal, show))


class _FixPrinter:
    def __init__(self, report: Report, findings: list[Finding], *, dry_run: bool) -> None:
        self._findings = {finding.id: finding for finding in findings}
        self._secrets = Secrets(report.snapshot)
        self._dry_run = dry_run
        self._usual = event_printer("text", show_diffs=False)

    def show(self, event: AnyEvent) -> None:
        if isinstance(event, Kept | Refused):
            lines = self._kept(event) if isinstance(event, Kept) else self._refused(event)
            print(printable_lines(self._secrets.hidden("\n".join(lines))))
        elif not isinstance(event, TurnStarted):
            self._usual(event)
        if isinstance(event, Result) and event.tokens:
            cost = "price unknown" if event.cost is None else f"about ${event.cost:.4f}"
            print(f"{counted(event.tokens, 'token')}, {cost}")

    def _stages(self, ids: tuple[str, ...]) -> list[str]:
        by_model = any(self._findings[id].fix is Fix.MODEL for id in ids if id in self._findings)
        findings = [self._findings[id] for id in ids if id in self._findings]
        gates = [
            name
            for name in GATES
            if name != "behaviour" or (by_model and keeps_behaviour(findings))
        ]
        return [*gates, "judge"] if by_model else gates

    def _title(self, ids: tuple[str, ...]) -> str:
        finding = self._findings.get(ids[0]) if len(ids) == 1 else None
        return f"`{finding.symbol}` in {finding.file}" if finding else counted(len(ids), "finding")

    def _kept(self, event: Kept) -> Iterator[str]:
        yield event.diff.rstrip("\n")
        verb = "would keep" if self._dry_run else "kept"
        verified = verified_in_words(event.verified_by)
        yield f"{verb} the fix of {self._title(event.findings)} ({verified})"
        yield from (gate_line(name, ()) for name in self._stages(event.findings))

    def _refused(self, event: Refused) -> Iterator[str]:
        yield f"refused a fix of {self._title(event.findings)}"
        stage, _, reason = event.reason.partition(": ")
        stages = [*self._stages(event.findings), "check"]
        if stage not in stages:
            yield f"  {event.reason}"
            return
        yield from (gate_line(name, ()) for name in stages[: stages.index(stage)])
        yield gate_line(stage, (reason,))
