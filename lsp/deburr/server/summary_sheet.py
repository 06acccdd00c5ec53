"""A run's summary: what was done, what verified it, what is left, and each change."""

from collections.abc import Iterator
from datetime import datetime

from deburr.core.finding import Status
from deburr.core.verdict import Verifier, verified_in_words
from deburr.core.wording import counted
from deburr.goal.change_list import Change, ChangedFile, changed_files
from deburr.goal.event_text import evidence_in_words, headline, outcome_label
from deburr.goal.goal import Goal, Outcome, Result, Summary
from deburr.goal.history import RunSummary, past_runs, record_of, run_changes, run_diff
from deburr.goal.questions import questions_for
from deburr.goal.records import FixRecord
from deburr.server.folder_session import FolderSession
from deburr.server.question_sheet import question_sections
from deburr.server.sheets import Button, Place, Section, abridged
from deburr.workspace.report import Report

# With more files than this, each is folded.
_MAX_UNFOLDED = 5
_UNDONE = "This run was undone. None of its changes is left in your files."
_ENDINGS = {
    Outcome.MET: "The goal is met",
    Outcome.NO_PROGRESS: "Stopped",
    Outcome.BOUND: "Stopped at a limit",
    Outcome.IMPOSSIBLE: "The goal can't be met",
    Outcome.BLOCKED: "Blocked",
}


def summary_sheet(session: FolderSession, run: str, report: Report) -> Section:
    found = next((one for one in past_runs(session.root) if one.id == run), None)
    # A removal has no record, so nothing is left of one that was undone.
    return _Summary(session, found, report).sheet() if found else Section("Undone", "", [_UNDONE])


class _Summary:
    def __init__(self, session: FolderSession, run: RunSummary, report: Report) -> None:
        self._session, self._run, self._report = session, run, report
        self._folder = session.folder.uri()
        record = record_of(session.root, run.id)
        self._goal = record.goal if record else None
        self._result = record.result if record else None
        self._summary = self._result.summary if self._result else None
        fixes = {fix.id: fix for fix in record.loop_state.fixes} if record else {}
        back = {one.id for one in report.findings if one.status in (Status.OPEN, Status.WONTFIX)}
        self._dropped = [fix for fix in fixes.values() if fix.id in back]
        self._kept = [fix for fix in fixes.values() if fix.id not in back]

    def sheet(self) -> Section:
        run = self._run
        title = headline(self._summary) if self._summary else _files_changed(run)
        note = f"Goal: {run.condition}" if self._goal else "A removal"
        note += f" · started {datetime.fromisoformat(run.started).astimezone():%Y-%m-%d %H:%M}"
        if run.undone:
            diff = abridged(run_diff(self._session.root, run.id))
            changes = Section("What it had changed", diff=diff, folded=True)
            return Section(f"Undone · {title}", note, [_UNDONE], sections=[changes])
        if run.partly_undone:
            title = f"Partly undone · {title}"
        sections = [*self._left(), *self._questions(), *self._dropped_fixes(), *self._changes()]
        return Section(title, note, list(self._facts()), list(self._buttons()), sections=sections)

    def _worded(self, text: str) -> str:
        return self._session.client.reworded(text)

    def _facts(self) -> Iterator[str]:
        result, summary = self._result, self._summary
        if result:
            yield self._worded(_ending(result))
        elif self._goal:
            yield f"This run is {self._run.state}."
        if summary:
            yield from _figures(summary, self._report.score.lenient)
        elif self._goal:
            yield f"Score: {self._report.score.lenient:g}."
        if self._dropped:
            yield f"Dropped since: {len(self._dropped):,} of these fixes."
        if result and result.tokens:
            cost = "" if result.cost is None else f", about ${result.cost:,.2f}"
            yield f"Claude: {counted(result.tokens, 'token')}{cost}."
        if self._run.branch:
            yield f"The commits are on the branch `{self._run.branch}`."

    def _buttons(self) -> Iterator[Button]:
        arguments = [self._run.id, self._folder]
        if self._run.undoable:
            yield Button("Compare side by side", "deburr.showRun", arguments)
            yield Button("Undo the run", "deburr.undoGoal", arguments)
        if not (self._goal and self._result):
            return
        resume = {"resume": self._run.id, "folder": self._folder}
        outcome = self._result.outcome
        if outcome in (Outcome.BLOCKED, Outcome.CANCELLED):
            yield Button("Continue", "deburr.runGoal", [resume])
        elif outcome is Outcome.BOUND:
            doubled = resume | _doubled_limits(self._goal)
            yield Button("Continue with twice the limits", "deburr.runGoal", [doubled])
        if outcome is Outcome.IMPOSSIBLE or (self._goal.no_model and self._result.remaining):
            yield Button("Ask again about Claude and tests", "deburr.forgetAnswers", [self._folder])

    def _left(self) -> Iterator[Section]:
        if self._summary and self._summary.left:
            yield Section("What is left", paragraphs=list(map(self._worded, self._summary.left)))

    def _questions(self) -> Iterator[Section]:
        if self._goal is None or self._goal.worktree:
            return
        if questions := questions_for(self._report, self._goal):
            sections = question_sections(self._session, questions, self._run.id)
            yield Section("Questions", "answer one, and the goal goes on", sections=sections)

    def _dropped_fixes(self) -> Iterator[Section]:
        declined = {one.id for one in self._report.findings if one.status is Status.WONTFIX}
        sections = [
            Section(
                _title(fix),
                f"{fix.file} · {'declined' if fix.id in declined else 'open again'}",
                buttons=[Button("Reopen", "deburr.reopen", [fix.id, self._folder])]
                if fix.id in declined
                else [],
                place=Place(self._session.uri_of(fix.file), fix.line - 1),
            )
            for fix in self._dropped
        ]
        if sections:
            yield Section("Dropped", counted(len(sections), "fix"), sections=sections)

    def _changes(self) -> Iterator[Section]:
        files = changed_files(run_changes(self._session.root, self._run.id), self._kept)
        sections = [self._file(one, folded=len(files) > _MAX_UNFOLDED) for one in files]
        if sections:
            yield Section("Changes", counted(len(files), "file"), sections=sections)

    def _file(self, file: ChangedFile, *, folded: bool) -> Section:
        uri = None if file.is_removed else self._session.uri_of(file.path)
        run = self._run.id
        return Section(
            file.path,
            "deleted" if file.is_removed else counted(len(file.changes), "change"),
            buttons=[
                Button("Compare", "deburr.showRun", [run, self._folder, file.path]),
                self._drop("Restore file" if file.is_removed else "Drop all", "paths", [file.path]),
            ],
            place=Place(uri, file.changes[0].line - 1) if uri and file.changes else None,
            sections=[self._change(change, uri) for change in file.changes],
            folded=folded,
        )

    def _change(self, change: Change, uri: str | None) -> Section:
        fixes = change.fixes
        return Section(
            "; ".join(map(_title, fixes)) or "Lines that go with the other changes",
            ", ".join(dict.fromkeys(fix.detector for fix in fixes)),
            list(dict.fromkeys(_evidence(fix) for fix in fixes if fix.message)),
            [self._drop("Drop", "findings", [fix.id for fix in fixes])] if fixes and uri else [],
            Place(uri, change.line - 1) if uri else None,
            abridged(change.diff),
        )

    def _drop(self, title: str, kind: str, names: list[str]) -> Button:
        return Button(title, "deburr.dropChanges", [self._run.id, {kind: names}, self._folder])


def _files_changed(run: RunSummary) -> str:
    return f"Changed {counted(len(run.files), 'file')}" if run.files else "Nothing was changed"


def _ending(result: Result) -> str:
    cause = result.summary.cause if result.summary else result.reason
    label = "Finished" if outcome_label(result) == "finished" else _ENDINGS.get(result.outcome)
    return f"{label}: {cause}" if label else "Cancelled. The fixes that were verified are kept."


def _figures(summary: Summary, score_now: float) -> Iterator[str]:
    since = "" if score_now == summary.score_after else f" It is now {score_now:g}."
    yield f"Score: from {summary.score_before:g} to {summary.score_after:g}.{since}"
    if summary.fixes:
        yield f"Fixes: {', '.join(f'{count:,} {name}' for name, count in summary.fixes.items())}."
    yield f"Evidence: {evidence_in_words(summary)}."
    if summary.checks:
        yield f"Checks that passed: {', '.join(f'`{check}`' for check in summary.checks)}."


def _doubled_limits(goal: Goal) -> dict[str, float]:
    return {
        "maxTurns": 2 * goal.max_turns,
        "maxMinutes": 2 * goal.max_minutes,
        "maxTokens": 2 * goal.max_tokens,
    }


def _title(fix: FixRecord) -> str:
    return fix.message or f"`{fix.symbol}`"


def _evidence(fix: FixRecord) -> str:
    how = verified_in_words(fix.verified_by).capitalize()
    if not fix.reason:
        return f"{how}."
    despite = "although" if Verifier.DECISION in fix.verified_by else "since"
    return f"{how}, {despite} {fix.reason}."
