"""The action that removes dead files. It writes to disk as a goal does, after a question."""

import asyncio

from deburr.core.errors import DeburrError, RefusedError
from deburr.fix.file_removal import FileRemoval
from deburr.goal import remove as removing
from deburr.goal.goal import Result
from deburr.server import goal_runs
from deburr.server.client import CANCEL
from deburr.server.consent import offer_trust
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.workspace import trust


async def remove(sessions: Sessions, target: str, uri: str = "") -> Result:
    session = sessions.folder(uri)

    async def ask() -> removing.RemovalRequest | None:
        view = await session.settled()
        await sessions.listing.run()
        try:
            removal = await asyncio.to_thread(removing.plan, session.root, view, target)
        except RefusedError as refusal:
            raise DeburrError(f"nothing can be removed: {refusal}") from refusal
        if await session.client.choose(_question(removal), "Remove", CANCEL) != "Remove":
            return None
        if not await offer_trust(session, trust.configured(view.snapshot.settings, "check")):
            return None
        return removing.RemovalRequest(target, _digests(session, removal))

    return await goal_runs.run(sessions, session, "removing files", ask)


def _digests(session: FolderSession, removal: FileRemoval) -> dict[str, str]:
    """A buffer's line ends may differ from its file's, and the worker knows only the files."""
    saved = {path: source for path in removal.lines if (source := session.on_disk(path))}
    for path, source in saved.items():
        if source.editor_digest != removal.proposal.before.sources[path].editor_digest:
            raise DeburrError(f"{path} has changed since it was listed; nothing was removed")
    return {path: source.digest for path, source in saved.items()}


def _question(removal: FileRemoval) -> str:
    staying = "".join(f" Stays: {reason}." for reason in removal.staying.values())
    listing = ", ".join(removal.lines)
    return f"remove {removing.summary(removal)}?\n{listing}.{staying} An undo restores them."
