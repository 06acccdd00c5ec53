"""The editor's goal or removal: starts the worker, relays its events, and cancels it."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from deburr.app.goals import undo
from deburr.app.removing import Order
from deburr.goal.goal import (
    AnyEvent,
    Checking,
    Goal,
    Kept,
    Outcome,
    Refused,
    Result,
    TurnStarted,
    Writing,
)
from deburr.schema.errors import DeburrError
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.server.worker import work
from deburr.workspace import trust
from deburr.workspace.config import read_settings


async def run_goal(sessions: Sessions, options: dict[str, Any] | None = None) -> Result:
    given = dict(options or {})
    session = sessions.folder(str(given.pop("folder", "")))
    try:
        goal = msgspec.convert(given, Goal)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(str(error)) from error
    return await run(sessions, session, goal)


async def cancel_goal(sessions: Sessions) -> bool:
    running = [session.cancelled for session in sessions.folders.values() if session.cancelled]
    for cancelled in running:
        cancelled.set()
    return bool(running)


async def undo_goal(sessions: Sessions, run: str | None = None, uri: str = "") -> object:
    session = sessions.folder(uri)
    await sessions.listing.run()
    undone = await asyncio.to_thread(undo, session.root, run)
    await session.settled(rescan=True)
    session.client.tell(undone.describe())
    return undone._asdict()


async def run(sessions: Sessions, session: FolderSession, job: Goal | Order) -> Result:
    if session.cancelled is not None:
        raise DeburrError("a goal is already running")
    session.cancelled = cancelled = asyncio.Event()
    try:
        # If the request is cancelled, the run still rolls back and says so.
        return await asyncio.shield(session.tasks.start(_run(sessions, session, job, cancelled)))
    finally:
        cancelled.set()


async def _run(
    sessions: Sessions, session: FolderSession, job: Goal | Order, cancelled: asyncio.Event
) -> Result:
    client = session.client
    try:
        await session.settled(rescan=True)
        await sessions.listing.run()
        if not job.checks and not (isinstance(job, Goal) and job.dry_run):
            await _offer_trust(session)
        title = "goal" if isinstance(job, Goal) else "removing files"
        async with client.progress(title, cancelled.set) as report:
            result = await work(session.root, job, cancelled, partial(_relay, session, report))
    finally:
        session.cancelled = None
    await session.settled(rescan=True)
    calm = result.outcome not in (Outcome.BLOCKED, Outcome.IMPOSSIBLE)
    kind = types.MessageType.Info if calm else types.MessageType.Warning
    client.tell(f"{result.outcome} · {result.reason}", kind)
    return result


async def _offer_trust(session: FolderSession) -> None:
    root = session.root
    if untrusted := trust.untrusted(root, trust.configured(read_settings(root))):
        listed = ", ".join(found.describe() for found in untrusted)
        question = f"this project's config runs {listed}. Do you trust it?"
        if await session.client.choose(question, "Trust and run", "Cancel") == "Trust and run":
            trust.grant(root, untrusted)


def _relay(session: FolderSession, report: Callable[[str], None], event: AnyEvent) -> None:
    match event:
        case TurnStarted():
            report(f"turn {event.turn}, {event.remaining} left, {event.tokens:,} tokens")
        case Checking():
            report("running the checks")
        case Writing():
            for path, digests in event.files.items():
                if document := session.documents.get(path):
                    document.expected.update(digests)
        case Kept() | Refused():
            session.rescan()
