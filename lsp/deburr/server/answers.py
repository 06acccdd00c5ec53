"""Shows the questions about unsafe fixes, and acts on the user's answers."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.fix.checks.suggestions import suggested_checks
from deburr.goal.answers import record_no, record_yes
from deburr.goal.consent import read_consent
from deburr.goal.goal import Goal
from deburr.goal.history import past_runs, record_of
from deburr.goal.questions import Question, questions_for
from deburr.server import goal_runs
from deburr.server.consent import ask_consent
from deburr.server.edits import show_written
from deburr.server.folder_session import FolderSession
from deburr.server.history import present_summary
from deburr.server.question_sheet import question_sections
from deburr.server.sessions import Sessions
from deburr.server.sheets import Section, show_sheet

_USUAL_REASONS = ("They are in use", "They will be used", "Not worth the change")


async def show_questions(sessions: Sessions, uri: str = "") -> None:
    await _present(sessions.folder(uri), reveal=True)


async def _present(session: FolderSession, *, reveal: bool) -> None:
    questions = await _questions(session, None)
    sections = await asyncio.to_thread(question_sections, session, questions, None)
    about = (
        "deburr can't prove that these fixes are safe. After a yes it makes them, and every other "
        "fix that is safe. A no marks the findings as won't fix."
    )
    title = counted(len(sections), "question") if sections else "No questions"
    sheet = Section(title, paragraphs=[about] if sections else [], sections=sections)
    await show_sheet(session.client, "questions", sheet, reveal=reveal)


async def preview(sessions: Sessions, name: str, run: str | None = None, uri: str = "") -> None:
    session = sessions.folder(uri)
    question = await _named(session, name, run)
    await show_written(session, question.text.partition("?")[0], question.changes)


async def answer(
    sessions: Sessions, name: str, yes: bool, run: str | None = None, uri: str = ""
) -> object:
    session = sessions.folder(uri)
    try:
        question = await _named(session, name, run)
        if yes:
            return await goal_runs.run(
                sessions, session, "goal", lambda: _allow(session, question, run)
            )
        return await _decline(session, question, run)
    finally:
        if run is None:
            await _present(session, reveal=False)


async def _allow(session: FolderSession, question: Question, run: str | None) -> Goal | None:
    """It continues the run, so that one undo reverts it all."""
    goal = Goal(no_model=True)
    if run:
        latest, *_ = await asyncio.to_thread(past_runs, session.root)
        record = await asyncio.to_thread(record_of, session.root, run)
        earlier = record.goal if record else goal
        if await asyncio.to_thread(_has_withdrawn_check, session.root, earlier):
            goal = replace(earlier, no_model=True, checks=())
        elif latest.id == run and not latest.undone:
            goal = Goal(resume=run)
        else:
            goal = replace(earlier, no_model=True)
    ids = tuple(finding.id for finding in question.findings)
    if allowed := await ask_consent(session, replace(goal, approved=ids)):
        await asyncio.to_thread(record_yes, session.root, question)
    return allowed


def _has_withdrawn_check(root: Path, goal: Goal) -> bool:
    """Whether the goal ran the check that deburr offers, and the user no longer agrees to that."""
    is_offered = bool(goal.checks) and list(goal.checks) == suggested_checks(root)
    return is_offered and not read_consent(root).check


async def _decline(session: FolderSession, question: Question, run: str | None) -> object:
    reason = await session.client.ask_reason("Why do they stay?", *_USUAL_REASONS)
    if reason:
        await asyncio.to_thread(record_no, session.root, question, reason)
        await session.settled(rescan=True)
        session.client.tell(f"marked {counted(len(question.findings), 'finding')} as won't fix")
        if run:
            await present_summary(session, run, reveal=False)
    return {"declined": len(question.findings) if reason else 0}


async def _questions(session: FolderSession, run: str | None) -> list[Question]:
    record = await asyncio.to_thread(record_of, session.root, run) if run else None
    report = await session.report()
    return await asyncio.to_thread(questions_for, report, record.goal if record else Goal())


async def _named(session: FolderSession, name: str, run: str | None) -> Question:
    key, _, version = name.partition("@")
    for question in await _questions(session, run):
        if question.id == key and version in ("", question.version):
            return question
    if run:
        await present_summary(session, run, reveal=False)
    raise DeburrError("that question has changed since it was shown; read it again")
