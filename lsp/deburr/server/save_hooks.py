"""Runs the project's trusted `save` hooks, and shows their objections."""

import asyncio

from deburr.goal.goal import Outcome
from deburr.goal.save_hooks import save_hooks
from deburr.goal.worker import SavedFile
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.server.worker import work
from deburr.workspace import trust


class SaveHooks:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        # By URI. A later save cancels the hooks of an earlier one.
        self._running: dict[str, asyncio.Event] = {}

    def saved(self, uri: str) -> None:
        """Call it before the rescan that the save triggers, which discards the old text."""
        session, document = self._sessions.at(uri) or (None, None)
        if (
            not isinstance(session, FolderSession)
            or not document
            or session.client.options.restricted
        ):
            return
        hooks = [
            trust.of_hook(h) for h in save_hooks(session.view.snapshot.settings, document.path)
        ]
        if len(trust.untrusted(session.root, hooks)) < len(hooks):
            before = session.on_disk(document.path)
            job = SavedFile(document.path, before.encoded() if before else None)
            session.tasks.start(self._run(session, uri, job))

    async def _run(self, session: FolderSession, uri: str, job: SavedFile) -> None:
        if earlier := self._running.get(uri):
            earlier.set()
        self._running[uri] = cancelled = asyncio.Event()
        result = await work(session.root, job, cancelled, lambda event: None)
        if result.outcome is Outcome.BLOCKED:
            session.client.warn(f"{job.path}: {result.reason}")
