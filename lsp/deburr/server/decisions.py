"""Commands on a finding other than fixing it: explain, review, decline, reopen and ignore."""

import asyncio
from functools import partial

from deburr.core.errors import DeburrError
from deburr.editor.fix_all import with_ignore_comment
from deburr.review.run import review
from deburr.rules.registry import DETECTORS
from deburr.server import edits
from deburr.server.client import with_progress
from deburr.server.fixes import locate
from deburr.server.folder_session import FolderSession
from deburr.server.history import present_summary
from deburr.server.pages import detector_page
from deburr.server.sessions import Sessions
from deburr.system.stopping import CancelledError
from deburr.tracking import plan as planning
from deburr.tracking.scan import decline, open_disk

_USUAL_REASONS = ("It is intended", "The finding is wrong", "Not worth the change")


async def explain(sessions: Sessions, detector: str) -> object:
    if detector not in DETECTORS:
        raise DeburrError(f"there is no page about {detector}")
    page = detector_page(detector)
    await sessions.client.show_file(page)
    return {"markdown": page.read_text(encoding="utf-8")}


async def review_file(sessions: Sessions, uri: str) -> object:
    session, document = sessions.at(uri) or (None, None)
    if not isinstance(session, FolderSession) or document is None:
        raise DeburrError("only a source file in an open folder can be reviewed")
    if document.unsaved:
        raise DeburrError(f"save {document.path} first: a review reads saved code")
    root = session.root
    paths = [document.path]
    try:
        reviewed = await with_progress(
            session.client,
            "Claude is reviewing",
            lambda stop, _: review(open_disk(root), paths, stop),
        )
    except CancelledError:
        return None
    await session.settled(rescan=True)
    session.client.tell(reviewed.describe())
    return reviewed


async def wontfix(
    sessions: Sessions, finding_id: str, reason: str | None = None, uri: str = ""
) -> object:
    session, _, [finding, *_] = await locate(sessions, lambda view: view.finding(finding_id), uri)
    if not isinstance(session, FolderSession) or session.scanned is None:
        raise DeburrError("decisions are stored in the workspace; open the file's folder")
    if not session.scanned.view.finding(finding_id):
        raise DeburrError(f"save {finding.file} first: a decision applies to saved code")
    question = f"Why will this {finding.detector} finding not be fixed?"
    if reason := reason or await session.client.ask_reason(question, *_USUAL_REASONS):
        record = partial(decline, finding_id=finding_id, reason=reason)
        await asyncio.to_thread(session.files.using, record)
        await session.settled(rescan=True)
    return {"declined": bool(reason)}


async def reopen(sessions: Sessions, finding_id: str, uri: str = "") -> object:
    session = sessions.folder(uri)
    withdraw = partial(planning.reopen, finding_id=finding_id)
    finding = await asyncio.to_thread(session.files.using, withdraw)
    await session.settled(rescan=True)
    session.client.tell(f"reopened {finding.detector} in {finding.file}:{finding.line}")
    if session.summarized:
        await present_summary(session, session.summarized, reveal=False)
    return {"reopened": finding.id}


async def ignore_here(sessions: Sessions, finding_id: str, uri: str = "") -> object:
    reason = ""
    if sessions.client.options.dialogs:
        reason = await sessions.client.ask_reason("Why is it ignored? The comment will say so.")
        if not reason:
            return {"ignored": False}
    session, view, [finding, *_] = await locate(sessions, lambda v: v.finding(finding_id), uri)
    old = view.snapshot.sources[finding.file]
    if unfit := edits.why_not_editable(session, finding.file, old):
        raise DeburrError(unfit)
    change = edits.FileChange(
        old, await asyncio.to_thread(with_ignore_comment, view, finding, reason)
    )
    await edits.apply(session, {finding.file: change}, f"Ignore {finding.detector}")
    return {"ignored": True}
