"""The queue as a side view lists it, and the findings that were set aside from it."""

import asyncio
import math
from collections.abc import Mapping
from functools import partial

from deburr.core.finding import Finding, Fix, Status
from deburr.editor.quick_fix import fixer_in_editor
from deburr.goal.questions import can_be_asked
from deburr.ledger.ranking import Cluster, by_concern, clusters, is_probable_bug
from deburr.server.diagnostics import Locator
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.tracking import plan as planning

_MAX_LISTED = 2000
# Who can fix a finding. A cluster is labelled with the first that applies to any of its findings.
_FIXERS = ("Claude", "deburr", "a goal", "your answer", "you")


async def queue(sessions: Sessions, uri: str = "") -> object:
    """Probable bugs, and then the other clusters in the order in which a goal takes them."""
    session = sessions.folder(uri)
    await session.settled()
    return await asyncio.to_thread(_listed, session.places(), _why_blocked(session))


async def reorder(sessions: Sessions, target: str, position: int = 1, uri: str = "") -> object:
    session = sessions.folder(uri)
    move = partial(planning.reorder, target=target, position=position)
    await asyncio.to_thread(session.files.using, move)
    await session.settled(rescan=True)
    return await queue(sessions, uri)


async def set_aside(sessions: Sessions, uri: str = "") -> object:
    """The findings that were declined, or that a goal gave up on."""
    session = sessions.folder(uri)
    await session.settled()
    return await asyncio.to_thread(_set_aside, session.places(), _why_blocked(session))


def _why_blocked(session: FolderSession) -> dict[str, str]:
    blocked = session.view.ledger.plan.blocked
    return {finding: session.client.reworded(reason) for finding, reason in blocked.items()}


def _listed(places: Locator, blocked: Mapping[str, str]) -> list[dict[str, object]]:
    planned = clusters(places.view.queue())
    positions = {cluster.name: at for at, cluster in enumerate(planned, 1)}
    placed = places.view.ledger.plan.places
    bugs = by_concern((one for one in planned if one.has_bug), lambda _: 0)
    bugs.sort(key=lambda cluster: placed.get(cluster.findings[0].id, math.inf))
    listed: list[dict[str, object]] = []
    room = _MAX_LISTED
    for cluster in [*bugs, *(one for one in planned if not one.has_bug)]:
        if room <= 0:
            break
        findings = [_entry(finding, places, blocked) for finding in cluster.findings[:room]]
        listed.append(_row(cluster) | {"position": positions[cluster.name], "findings": findings})
        room -= len(cluster.findings)
    return listed


def _row(cluster: Cluster) -> dict[str, object]:
    fixes = set(map(fixer_in_editor, cluster.findings))
    return {
        "name": cluster.name,
        "title": cluster.title,
        "tier": cluster.tier,
        "bug": cluster.has_bug,
        "fix": next(fix for fix in (Fix.MODEL, Fix.MECHANICAL, Fix.MANUAL) if fix in fixes),
        "fixer": min(map(_fixer, cluster.findings), key=_FIXERS.index),
        "size": len(cluster.findings),
    }


def _fixer(finding: Finding) -> str:
    if finding.unattended_fix is Fix.MECHANICAL:
        return "deburr" if fixer_in_editor(finding) is Fix.MECHANICAL else "a goal"
    if finding.fix is Fix.MODEL:
        return "Claude" if finding.unattended_fix is Fix.MODEL else "you"
    return "your answer" if can_be_asked(finding) else "you"


def _set_aside(places: Locator, blocked: Mapping[str, str]) -> list[dict[str, object]]:
    ledger = places.view.ledger
    listed = []
    for finding in places.view.everything():
        decision = ledger.bound.get(finding.id)
        if finding.status is Status.WONTFIX and decision:
            listed.append(_entry(finding, places, blocked) | {"declined": decision.reason})
        elif finding.actionable and finding.id in blocked:
            listed.append(_entry(finding, places, blocked) | {"declined": ""})
    return listed[:_MAX_LISTED]


def _entry(finding: Finding, places: Locator, blocked: Mapping[str, str]) -> dict[str, object]:
    location = places.location(finding)
    start = location.range.start
    keys = ("id", "detector", "tier", "impact", "file", "symbol", "message", "fix")
    return {key: getattr(finding, key) for key in keys} | {
        "bug": is_probable_bug(finding),
        "fixer": _fixer(finding),
        "blocked": blocked.get(finding.id, ""),
        "uri": location.uri,
        "position": {"line": start.line, "character": start.character},
    }
