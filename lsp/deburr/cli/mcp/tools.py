"""What each tool does. Every answer is plain text, with no secret in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from deburr.cli.commands.why import explanation
from deburr.cli.mcp.backlog import AgentBacklog
from deburr.cli.scanning import filter_for
from deburr.cli.terminal import abridged, printable
from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Fix
from deburr.core.stop import Stop
from deburr.core.verdict import verified_in_words
from deburr.core.wording import counted
from deburr.fix.fixer import brief_text
from deburr.fix.submission import SubmittedEdit
from deburr.goal.event_text import describe_event, evidence_in_words, headline
from deburr.goal.goal import AnyEvent, Goal, Kept, Notice, Refused, Result, RolledBack
from deburr.goal.loop import EDITS_TRIED
from deburr.goal.start import run_goal
from deburr.goal.undo import undo
from deburr.ledger.ranking import by_concern, clusters
from deburr.model.secrets import Secrets
from deburr.tracking.plan import upcoming
from deburr.tracking.scan import finding_with_id, open_disk, scan
from deburr.workspace.report import Report

_BRIEF_BYTES = 20_000
_HOW_TO_SUBMIT = (
    "Do not edit the files yourself. Send your edits to `propose_fix`, with the findings: {ids}."
)


@dataclass(frozen=True)
class Tools:
    root: Path
    # From the command line. An agent can name no command.
    checks: tuple[str, ...]
    allow_untested: bool

    def findings(self, path: str, detector: str, offset: int, limit: int) -> str:
        report = self._scan()
        selected = filter(self._goal(report, path, detector).covers, report.findings)
        ranked = by_concern(clusters(selected), report.removable_lines)
        found = [finding for cluster in ranked for finding in cluster.findings]
        backlog = self._backlog(report)
        lines = [f"{counted(len(found), 'finding')}; score {report.score.lenient:g}"]
        lines += (_row(one, backlog.fixer_of(one)) for one in found[offset : offset + limit])
        if offset + limit < len(found):
            lines.append(f"For more, pass offset={offset + limit}.")
        return _answer(report, lines)

    def next_brief(self, path: str, detector: str, skip: int) -> str:
        report = self._scan()
        queue = upcoming(report, self._goal(report, path, detector).covers)
        backlog = self._backlog(report)
        requests = backlog.requests(queue)
        others = backlog.left_to_others(queue)
        if skip >= len(requests):
            return _answer(report, ["There is nothing more for `propose_fix`.", *others])
        findings = requests[skip]
        ending = _HOW_TO_SUBMIT.format(ids=", ".join(finding.id for finding in findings))
        brief = brief_text(self.root, report.snapshot, findings, ending, _BRIEF_BYTES)
        title = f"Brief {skip + 1} of {len(requests)}, from the cluster {findings[0].cluster}"
        return _answer(report, [title, *others, "", brief])

    def why(self, target: str) -> str:
        report = self._scan()
        return _answer(report, [explanation(report, self.root, self.root, target)])

    def propose_fix(self, ids: Sequence[str], edits: Sequence[SubmittedEdit], stop: Stop) -> str:
        report = self._scan()
        findings = [finding_with_id(report, given) for given in ids]
        for finding in findings:
            if not finding.actionable:
                raise DeburrError(f"{finding.id} is no longer open")
            if finding.fix is not Fix.MODEL:
                fixer = self._backlog(report).fixer_of(finding)
                raise DeburrError(f"{finding.id} takes no edit of yours: it is {fixer}")
        goal = Goal(
            findings=tuple(finding.id for finding in findings),
            checks=self.checks,
            no_model=True,
            allow_untested=self.allow_untested,
        )
        events: list[AnyEvent] = []
        result = run_goal(self.root, goal, stop, events.append, edits)
        return _answer(report, [*_verdict(result, events), *_notices(events)])

    def run_goal(
        self, path: str, detector: str, max_minutes: float, stop: Stop, *, dry_run: bool
    ) -> str:
        report = self._scan()
        goal = replace(self._goal(report, path, detector), max_minutes=max_minutes, dry_run=dry_run)
        events: list[AnyEvent] = []
        result = run_goal(self.root, goal, stop, events.append)
        if summary := result.summary:
            lines = [f"{headline(summary)} ({evidence_in_words(summary)}).", summary.cause]
        else:
            lines = [describe_event(result)]
        if result.remaining:
            lines.append(f"{counted(result.remaining, 'finding')} left; call `next`.")
        return _answer(report, [*lines, *_files(events), *_run(result), *_notices(events)])

    def undo(self, run: str) -> str:
        undone = undo(self.root, run)
        if undone.stuck:
            raise DeburrError(undone.describe())
        return undone.describe()

    def _scan(self) -> Report:
        return scan(open_disk(self.root))

    def _backlog(self, report: Report) -> AgentBacklog:
        return AgentBacklog(self.root, report, self.checks, allow_untested=self.allow_untested)

    def _goal(self, report: Report, path: str, detector: str) -> Goal:
        paths, detectors = [path] if path else [], [detector] if detector else []
        selected = filter_for(self.root, self.root, report, paths, detectors)
        return Goal(selected.paths, selected.detectors, checks=self.checks, no_model=True)


def _answer(report: Report, lines: Sequence[str]) -> str:
    # Trusting a command is the user's decision.
    text = "\n".join(lines).replace("; run `deburr trust`", "; ask the user to run `deburr trust`")
    return Secrets(report.snapshot).hidden(text)


def _row(finding: Finding, fixer: str) -> str:
    place = f"{finding.file}:{finding.line}"
    # After `hardcoded-secret:`, the message would be masked as if it were the secret.
    return printable(f"{finding.id} {place} ({finding.detector}) {finding.message} [{fixer}]")


def _verdict(result: Result, events: Sequence[AnyEvent]) -> list[str]:
    if result.run is None:
        reasons = [event.reason for event in events if isinstance(event, Refused | RolledBack)]
        if not result.reason.startswith(EDITS_TRIED):
            reasons.append(result.reason)
        return ["Refused.", *reasons]
    kept = [f"Kept ({verified_in_words(e.verified_by)})." for e in events if isinstance(e, Kept)]
    left = f"Smaller, but still open: {counted(result.remaining, 'finding')}."
    return [*kept, *([left] if result.remaining else []), *_files(events), *_run(result)]


def _files(events: Sequence[AnyEvent]) -> list[str]:
    files = sorted({path for event in events if isinstance(event, Kept) for path in event.files})
    return [f"Files: {abridged(files)}"] if files else []


def _run(result: Result) -> list[str]:
    return [f"To revert this, call `undo` with the run {result.run}"] if result.run else []


def _notices(events: Sequence[AnyEvent]) -> list[str]:
    return [event.text for event in events if isinstance(event, Notice)]
