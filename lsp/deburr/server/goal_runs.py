"""The editor's goal or removal: starts the worker, relays its events, and cancels it."""

import asyncio
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec
from lsprotocol import types

from deburr.app.goal_worker import command_for
from deburr.app.goals import undo, untrusted_checks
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
from deburr.server.messages import confirm, progress, tell
from deburr.server.session import Session
from deburr.workspace.trust import trust

FILES_CHANGED = "deburr/filesChanged"

_EVENTS: msgspec.json.Decoder[AnyEvent] = msgspec.json.Decoder(AnyEvent)


class GoalRuns:
    def __init__(self, session: Session, *, announce_writes: bool) -> None:
        self._session = session
        # For an editor that does not reload a changed file by itself.
        self._announce_writes = announce_writes
        self._cancelled: asyncio.Event | None = None

    def cancel(self) -> bool:
        if self._cancelled is not None:
            self._cancelled.set()
        return self._cancelled is not None

    async def root(self) -> Path:
        """Waits until every unsaved file is listed where a writer looks."""
        await self._session.settled(rescan=True)
        if self._session.folder is None:
            raise DeburrError(self._session.fault)
        return self._session.folder.root

    async def run(self, job: Goal | Order) -> Result:
        if self._cancelled is not None:
            raise DeburrError("a goal is already running")
        self._cancelled = cancelled = asyncio.Event()
        server = self._session.server
        try:
            root = await self.root()
            if not job.checks and not (isinstance(job, Goal) and job.dry_run):
                await self._offer_trust(root)
            title = "deburr: goal" if isinstance(job, Goal) else "deburr: removing files"
            async with progress(server, title, cancelled.set) as report:
                result = await self._work(root, job, cancelled, report)
        finally:
            self._cancelled = None
        await self._files_changed()
        calm = result.outcome not in (Outcome.BLOCKED, Outcome.IMPOSSIBLE)
        kind = types.MessageType.Info if calm else types.MessageType.Warning
        tell(server, f"{result.outcome} · {result.reason}", kind)
        return result

    async def undo(self) -> dict[str, object]:
        undone = await asyncio.to_thread(undo, await self.root())
        await self._files_changed()
        tell(self._session.server, undone.describe())
        return undone._asdict()

    async def _offer_trust(self, root: Path) -> None:
        if checks := untrusted_checks(root):
            listed = ", ".join(f"`{command}`" for command in checks)
            question = f"this project's config runs {listed} to verify each fix. Do you trust it?"
            if await confirm(self._session.server, question, "Trust and run"):
                trust(root, checks)

    async def _work(
        self, root: Path, job: Goal | Order, cancelled: asyncio.Event, report: Callable[[str], None]
    ) -> Result:
        result = Result(Outcome.BLOCKED, "the goal's process died; see the server's log")
        worker = subprocess.Popen(
            command_for(root, job),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert worker.stdin is not None and worker.stdout is not None
        worker.stdin.write(msgspec.json.encode(job) + b"\n")
        worker.stdin.flush()
        watcher, end_input = asyncio.create_task(cancelled.wait()), worker.stdin.close
        watcher.add_done_callback(lambda _: end_input())
        try:
            while line := await asyncio.to_thread(worker.stdout.readline):
                event = _EVENTS.decode(line)
                result = event if isinstance(event, Result) else result
                self._relay(event, report)
            await asyncio.to_thread(worker.wait)
        finally:
            end_input()
            watcher.cancel()
        return result

    def _relay(self, event: AnyEvent, report: Callable[[str], None]) -> None:
        match event:
            case TurnStarted():
                report(f"turn {event.turn}, {event.remaining} left, {event.tokens:,} tokens")
            case Checking():
                report("running the checks")
            case Writing():
                self._note_saved(event.files.items())
            case Kept() | Refused():
                self._session.rescan()

    def _note_saved(self, files: Iterable[tuple[str, tuple[str, str]]]) -> None:
        """A buffer that the editor reloads in mid-run is not the user's typing."""
        for path, digests in files:
            if document := self._session.document_at(path):
                document.saved_as.update(digests)

    async def _files_changed(self) -> None:
        if self._announce_writes:
            self._session.server.protocol.notify(FILES_CHANGED, {})
        await self._session.settled(rescan=True)
