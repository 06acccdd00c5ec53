"""The scores and the report, for a status bar and a tab."""

import asyncio

from deburr.core.source import content_hash
from deburr.report.html.page import Theme, report_page
from deburr.server.folder_session import FolderSession
from deburr.server.pages import write_page
from deburr.server.sessions import Sessions


def status_of(session: FolderSession) -> dict[str, object]:
    """The status of the saved files, as `deburr scan` reports it."""
    scanned = session.scanned
    return {
        "uri": session.folder.uri(),
        "name": session.root.name,
        "score": scanned.score._asdict() if scanned else None,
        "findings": scanned.findings if scanned else None,
        "bugs": scanned.bugs if scanned else 0,
        "hints": scanned.hints if scanned else 0,
        "withheld": session.publisher.withheld,
        "activity": session.activity,
        "fault": session.client.reworded(session.fault),
        "revision": session.revision,
    }


async def status(sessions: Sessions) -> object:
    return [status_of(session) for session in sessions.folders.values()]


async def report(sessions: Sessions, uri: str = "", theme: Theme | None = None) -> object:
    """An editor with dialogs of its own shows the page itself."""
    session = sessions.folder(uri)
    page = await asyncio.to_thread(report_page, session.root, await session.report(), theme)
    file = write_page(f"report-{content_hash(bytes(session.root))}.html", page)
    if not session.client.options.dialogs:
        await session.client.show_file(file, external=True)
    return {"html": page, "file": str(file)}
