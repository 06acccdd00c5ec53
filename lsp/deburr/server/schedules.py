"""Scheduled loops. Each has a worker, and pauses when the editor closes."""

import asyncio
import time

from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.core.wording import counted
from deburr.goal.goal import Goal, Outcome
from deburr.goal.schedule.scheduler import RoundEnded, Scheduled
from deburr.goal.schedule.start import LoopRequest, cancel_loop, list_loops
from deburr.goal.schedule.timing import read_timing
from deburr.goal.worker import WorkerEvent
from deburr.server.consent import ask_consent, offer_trust
from deburr.server.folder_session import FolderSession
from deburr.server.goal_runs import GoalOptions, goal_from
from deburr.server.history import summarize
from deburr.server.run_progress import RunProgress
from deburr.server.sessions import Sessions
from deburr.server.worker import work
from deburr.workspace import trust


async def start(sessions: Sessions, when: str = "", options: GoalOptions = None) -> object:
    session, goal = goal_from(sessions, options)
    # A bad interval is refused before any question is asked.
    read_timing(when, time.time())
    await session.settled(rescan=True)
    words = trust.read_loop_file(session.root) if goal == Goal() else ""
    if words and not await offer_trust(session, [trust.of_loop_file(words)]):
        return None
    may_find_work = bool(words) or options is not None
    allowed = await ask_consent(session, goal, is_loop=True, may_find_work=may_find_work)
    if allowed is None:
        return None
    # The user's consent has settled it. Otherwise a loop with no condition would use no model.
    goal = replace(goal, no_model=allowed.no_model, explicit=(*goal.explicit, "no_model"))
    request = LoopRequest(when=when, goal=goal, follows_consent=True)
    return await _Loop(sessions, session).start(request)


async def announce_paused(session: FolderSession) -> None:
    loops = await asyncio.to_thread(list_loops, session.root)
    if paused := [loop for loop in loops if not loop.running]:
        scopes = "; ".join(loop.scope for loop in paused)
        resume = session.client.options.names.resume_loops
        session.client.tell(f"{counted(len(paused), 'loop')} paused ({scopes}); use {resume}")


async def resume(sessions: Sessions, uri: str = "") -> object:
    return await _Loop(sessions, sessions.folder(uri)).start(LoopRequest(resume=True))


async def listed(sessions: Sessions, uri: str = "") -> object:
    return await asyncio.to_thread(list_loops, sessions.folder(uri).root)


async def cancel(sessions: Sessions, loop_id: str, uri: str = "") -> None:
    session = sessions.folder(uri)
    await asyncio.to_thread(cancel_loop, session.root, loop_id)
    session.rescan()


class _Loop:
    def __init__(self, sessions: Sessions, session: FolderSession) -> None:
        self._sessions, self._session = sessions, session
        self._progress = RunProgress(session, lambda message: None)
        self._first: asyncio.Future[Scheduled] = asyncio.get_running_loop().create_future()

    async def start(self, request: LoopRequest) -> Scheduled:
        """Answers once it is scheduled, and goes on in the background."""
        await self._sessions.listing.run()
        self._session.tasks.start(self._run(request))
        first = await self._first
        self._session.client.tell(f"the loop is scheduled ({first.reason}); next round {first.due}")
        return first

    async def _run(self, request: LoopRequest) -> None:
        session = self._session
        result = await work(session.root, request, asyncio.Event(), self._on_event)
        if not self._first.done():
            self._first.set_exception(DeburrError(result.reason))
            return
        self._round_ended()
        if result.outcome is Outcome.BLOCKED:
            session.client.warn(f"the loop is paused: {result.reason}")
        else:
            session.client.tell(f"the loop has ended: {result.reason}")

    def _on_event(self, event: WorkerEvent) -> None:
        if isinstance(event, Scheduled) and not self._first.done():
            self._first.set_result(event)
        if isinstance(event, Scheduled):
            self._session.rescan()
        elif isinstance(event, RoundEnded):
            self._round_ended()
            # A round that changed nothing is not worth an interruption.
            if event.result.run:
                self._session.last_goal_idle = False
                self._session.tasks.start(
                    summarize(self._sessions, self._session, event.result, scheduled=True)
                )
            if event.result.outcome is Outcome.CANCELLED:
                self._session.tasks.start(self._say_if_scheduled(event.task))
        else:
            self._progress.tell(event)

    async def _say_if_scheduled(self, task: str) -> None:
        loops = await asyncio.to_thread(list_loops, self._session.root)
        if any(loop.id == task for loop in loops):
            self._session.client.tell("the round was cancelled; the loop keeps its schedule")

    def _round_ended(self) -> None:
        if self._session.cancelled is None:
            self._progress.rest()
            self._session.tasks.start(self._session.after_writes())
