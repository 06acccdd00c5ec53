"""The scores, the queue and the report, for a status bar, a side view and a tab."""

import asyncio
from functools import partial

from deburr.core.finding import Finding, Fix
from deburr.core.source import content_hash
from deburr.editor.quick_fix import fixer_in_editor
from deburr.ledger.plan import Progress
from deburr.ledger.ranking import clusters
from deburr.report.html.page import report_page
from deburr.server.diagnostics import Locator
from deburr.server.folder_session import FolderSession
from deburr.server.pages import write_page
from deburr.server.sessions import Sessions
from deburr.tracking import plan as planning
from deburr.tracking.scan import scan

_MAX_LISTED = 2000


def status_of(session: FolderSession) -> dict[str, object]:
    """The status of the saved files, as `deburr scan` reports it."""
    scanned = session.scanned
    return {
        "uri": session.folder.uri(),
        "name": session.root.name,
        "score": scanned.score._asdict() if scanned else None,
        "findings": scanned.findings if scanned else None,
        "withheld": session.publisher.withheld,
        "activity": session.activity,
        "fault": session.fault,
        "revision": session.revision,
    }


async def status(sessions: Sessions) -> object:
    return [status_of(session) for session in sessions.folders.values()]


async def queue(sessions: Sessions, uri: str = "") -> object:
    """The clusters in the order in which a goal takes them."""
    session = sessions.folder(uri)
    await session.settled()
    return await asyncio.to_thread(_listed, session.places())


async def reorder(sessions: Sessions, target: str, position: int = 1, uri: str = "") -> object:
    session = sessions.folder(uri)
    move = partial(planning.reorder, target=target, position=position)
    await asyncio.to_thread(session.files.using, move)
    await session.settled(rescan=True)
    return await queue(sessions, uri)


async def report(sessions: Sessions, uri: str = "") -> object:
    """An editor with dialogs of its own shows the page itself."""
    session = sessions.folder(uri)
    page = await asyncio.to_thread(
        session.files.using, lambda disk: report_page(disk.root, scan(disk))
    )
    file = write_page(f"report-{content_hash(bytes(session.root))}.html", page)
    if not session.client.options.dialogs:
        await session.client.show_file(file, external=True)
    return {"html": page, "file": str(file)}


def _listed(places: Locator) -> list[dict[str, object]]:
    listed: list[dict[str, object]] = []
    room = _MAX_LISTED
    for cluster in clusters(places.view.queue()):
        if room <= 0:
            break
        fixers = set(map(fixer_in_editor, cluster.findings))
        listed.append(
            {
                "name": cluster.name,
                "title": cluster.title,
                "tier": cluster.tier,
                "fix": next(
                    fix for fix in (Fix.MODEL, Fix.MECHANICAL, Fix.MANUAL) if fix in fixers
                ),
                "size": len(cluster.findings),
                "findings": [_entry(finding, places) for finding in cluster.findings[:room]],
            }
        )
        room -= len(cluster.findings)
    return listed


def _entry(finding: Finding, places: Locator) -> dict[str, object]:
    location = places.location(finding)
    item = places.view.ledger.plan.item(finding.id)
    start = location.range.start
    keys = ("id", "detector", "tier", "impact", "file", "symbol", "message", "fix")
    return {key: getattr(finding, key) for key in keys} | {
        "blocked": item.reason if item.status is Progress.BLOCKED else "",
        "uri": location.uri,
        "position": {"line": start.line, "character": start.character},
    }
