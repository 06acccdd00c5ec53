"""The editor's goal or removal: runs it in a worker, shows how it goes, and cancels it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from pygls.exceptions import JsonRpcInvalidParams

from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal, Outcome, Result
from deburr.goal.history import cancel_runs
from deburr.goal.worker import Job
from deburr.server.consent import ask_consent
from deburr.server.folder_session import FolderSession
from deburr.server.history import summarize
from deburr.server.run_progress import RunProgress
from deburr.server.sessions import Sessions
from deburr.server.uris import file_of
from deburr.server.worker import work

GoalOptions = dict[str, Any] | None


def goal_from(sessions: Sessions, options: GoalOptions) -> tuple[FolderSession, Goal]:
    """Besides the goal's keys, `folder` is the workspace's URI, and `within` is the scope's URI."""
    given = dict(options or {})
    folder, within = (str(given.pop(key, None) or "") for key in ("folder", "within"))
    session = sessions.folder(within or folder)
    if within:
        scope = (file := file_of(within)) and file.resolve()
        if not (scope and scope.is_relative_to(session.root)):
            raise DeburrError(f"{scope or within} is not part of {session.root}")
        given["paths"] = (
            [] if scope == session.root else [scope.relative_to(session.root).as_posix()]
        )
    try:
        return session, msgspec.convert(given, Goal)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(str(error)) from error


async def run_goal(sessions: Sessions, options: GoalOptions = None) -> Result:
    session, goal = goal_from(sessions, options)
    return await run(sessions, session, "goal", lambda: ask_consent(session, goal))


async def cancel_goal(sessions: Sessions) -> bool:
    """Cancels this server's runs or, if it has none, those of other processes."""
    own = [session.cancelled for session in sessions.folders.values() if session.cancelled]
    for cancelled in own:
        cancelled.set()
    if not (found := bool(own or [run for root in sessions.folders for run in cancel_runs(root)])):
        sessions.client.tell("no goal is running")
    return found


async def run(
    sessions: Sessions, session: FolderSession, title: str, ask: Callable[[], Awaitable[Job | None]]
) -> Result:
    """`ask` returns the job, or None if the user cancels."""
    if session.cancelled is not None:
        raise DeburrError("a goal is already running")
    session.cancelled = cancelled = asyncio.Event()
    session.last_goal_idle = True

    async def ask_and_work() -> Result:
        try:
            await session.settled(rescan=True)
            if (job := await _unless(cancelled, ask())) is None:
                return Result(Outcome.CANCELLED, "nothing was started")
            await sessions.listing.run()
            async with session.client.progress(title, cancelled.set) as report:
                with RunProgress(session, report) as progress:
                    result = await work(session.root, job, cancelled, progress.tell)
        finally:
            session.cancelled = None
        session.last_goal_idle = result.run is None
        await session.after_writes()
        sessions.tasks.start(summarize(sessions, session, result))
        return result

    try:
        # If the request is cancelled, the run still rolls back and says so.
        return await asyncio.shield(session.tasks.start(ask_and_work()))
    finally:
        cancelled.set()


async def _unless(cancelled: asyncio.Event, asking: Awaitable[Job | None]) -> Job | None:
    """Awaits the answer unless cancelled, so that an open question can't block later goals."""
    answer = asyncio.ensure_future(asking)
    cancel = asyncio.create_task(cancelled.wait())
    try:
        await asyncio.wait([answer, cancel], return_when=asyncio.FIRST_COMPLETED)
        return None if cancelled.is_set() else answer.result()
    finally:
        answer.cancel()
        cancel.cancel()
