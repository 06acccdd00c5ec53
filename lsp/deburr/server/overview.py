"""The scores and the queue, for a status bar and a side view."""

import asyncio
from collections import defaultdict

from deburr.schema.finding import Finding, Fix
from deburr.server.diagnostics import Places
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions

_MOST_LISTED = 2000


def status_of(session: FolderSession) -> dict[str, object]:
    """Of the saved files, as `deburr scan` would give it."""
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
    return await asyncio.to_thread(_clusters, session.places())


def _clusters(places: Places) -> list[dict[str, object]]:
    clusters: dict[str, list[Finding]] = defaultdict(list)
    for finding in places.view.queue():
        clusters[finding.cluster].append(finding)
    listed: list[dict[str, object]] = []
    room = _MOST_LISTED
    for name, findings in clusters.items():
        if room <= 0:
            break
        fixers = {finding.unattended_fix for finding in findings}
        listed.append(
            {
                "name": name,
                "detector": findings[0].detector,
                "place": name.partition(":")[2],
                "tier": min(finding.tier for finding in findings),
                "fix": next(
                    fix for fix in (Fix.MODEL, Fix.MECHANICAL, Fix.MANUAL) if fix in fixers
                ),
                "size": len(findings),
                "findings": [_entry(finding, places) for finding in findings[:room]],
            }
        )
        room -= len(findings)
    return listed


def _entry(finding: Finding, places: Places) -> dict[str, object]:
    location = places.location(finding)
    start = location.range.start
    keys = ("id", "detector", "tier", "impact", "file", "symbol", "message", "fix")
    return {key: getattr(finding, key) for key in keys} | {
        "uri": location.uri,
        "position": {"line": start.line, "character": start.character},
    }
