"""Quick fixes, "Fix cluster" and the fix on save. They edit buffers, and write nothing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from lsprotocol import types

from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Fix
from deburr.core.verdict import Verifier, verified_in_words
from deburr.core.wording import counted
from deburr.editor.fix_all import without_leftover_imports
from deburr.editor.quick_fix import FixResult, cluster_members, quick_fix
from deburr.editor.view import View
from deburr.goal.edits import lines_changed
from deburr.server import edits
from deburr.server.client import Client, with_progress
from deburr.server.documents import Document
from deburr.server.edits import FileChange
from deburr.server.folder_session import FolderSession
from deburr.server.session import Session
from deburr.server.sessions import Sessions
from deburr.server.sheets import Section, show_sheet
from deburr.system.stopping import CancelledError, Stopper

FIX_ALL = "source.fixAll.deburr"
_MAX_NAMED = 3

Selector = Callable[[View], list[Finding]]


async def fix_cluster(sessions: Sessions, cluster: str, uri: str = "") -> object:
    return await _fix(sessions, lambda view: cluster_members(view, cluster), uri, is_cluster=True)


async def fix_finding(sessions: Sessions, finding_id: str, uri: str = "") -> object:
    return await _fix(sessions, lambda view: view.finding(finding_id), uri)


async def locate(
    sessions: Sessions, select: Selector, uri: str
) -> tuple[Session, View, list[Finding]]:
    """The first workspace that has such findings, as it is now."""
    for session in sessions.candidates(uri):
        view = await session.settled(rescan=True)
        if findings := select(view):
            return session, view, findings
        for finding in select(session.view):
            if finding.file in session.layers.half_typed:
                raise DeburrError(f"{finding.file} has a syntax error; fix that first")
    raise DeburrError("there is nothing left to fix there")


async def _fix(
    sessions: Sessions, select: Selector, uri: str, *, is_cluster: bool = False
) -> object:
    session, view, findings = await locate(sessions, select, uri)
    unfit = _not_editable(session, view, findings)
    findings = [finding for finding in findings if finding.file not in unfit]
    client = session.client
    by_model = any(finding.fix is Fix.MODEL for finding in findings)
    try:
        result = await _make_fixes(session, view, findings, by_model=by_model)
    except CancelledError:
        return {"fixed": 0, "refused": []}
    result.refusals += sorted(unfit.values())
    before = result.before.sources
    changes = {path: FileChange(before.get(path), new) for path, new in result.texts.items()}
    is_in_view = len(changes) == 1 and changes.keys() <= session.documents.keys()
    try:
        if changes and not await _deliver(sessions, session, findings, result, changes):
            return {"fixed": 0, "refused": result.refusals}
        # After the editor's own preview, the server does not know what was accepted.
        is_known = not (by_model and edits.previews_edits(client))
        if changes and is_known and (is_cluster or by_model or not is_in_view):
            client.tell(_what_changed(result.fixed, changes))
    finally:
        # Last, since some editors show only the latest message.
        await _report_refusals(client, result.refusals)
    return {"fixed": result.fixed, "refused": result.refusals}


def _not_editable(session: Session, view: View, findings: list[Finding]) -> dict[str, str]:
    sources = view.snapshot.sources
    return {
        path: reason
        for path in sources.keys() & {finding.file for finding in findings}
        if (reason := edits.why_not_editable(session, path, sources[path]))
    }


async def _deliver(
    sessions: Sessions,
    session: Session,
    findings: list[Finding],
    result: FixResult,
    changes: edits.Changes,
) -> bool:
    """Returns False if the user discards the preview, which a model's fix always gets."""
    fixers = {finding.fix for finding in findings}
    by_model, deletes = Fix.MODEL in fixers, Fix.MECHANICAL in fixers
    edits.check_supported(session.client, changes)
    title = _title(result, by_model=by_model)
    await _check_current(sessions, session, result, rescan=by_model, everywhere=deletes)
    confirm = by_model and edits.previews_edits(session.client)
    if by_model and not confirm:
        if not await edits.show_changes(session, title, changes, ask=True):
            return False
        await _check_current(sessions, session, result, rescan=True, everywhere=deletes)
    await edits.apply(session, changes, title, confirm=confirm)
    return True


def _what_changed(fixed: int, changes: edits.Changes) -> str:
    removed, added = lines_changed({path: change.texts for path, change in changes.items()})
    where = ", ".join(changes) if len(changes) <= _MAX_NAMED else counted(len(changes), "file")
    sizes = f"{counted(removed, 'line')} removed" + (f", {added:,} added" if added else "")
    return f"fixed {counted(fixed, 'finding')} in {where}: {sizes}; save to keep it"


def _title(result: FixResult, *, by_model: bool) -> str:
    what = f"fix of {counted(result.fixed, 'finding')}"
    if not by_model:
        return f"deburr's {what}"
    verified = verified_in_words([] if result.doubts else [Verifier.BEHAVIOUR])
    return f"Claude's {what} ({': '.join([verified, *result.doubts[:1]])})"


async def _report_refusals(client: Client, refusals: list[str]) -> None:
    if len(refusals) > 1 and client.options.sheets:
        paragraphs = [client.reworded(refusal) for refusal in refusals]
        await show_sheet(client, "not-fixed", Section("Not fixed", paragraphs=paragraphs))
    elif refusals:
        client.warn("not fixed: " + ";\n".join(refusals))


async def _make_fixes(
    session: Session, view: View, findings: list[Finding], *, by_model: bool
) -> FixResult:
    job = partial(
        quick_fix, view, findings, root=session.root if isinstance(session, FolderSession) else None
    )
    if by_model:
        return await with_progress(session.client, "asking Claude", job)
    return await asyncio.to_thread(job, Stopper(), lambda message: None)


async def _check_current(
    sessions: Sessions, session: Session, result: FixResult, *, rescan: bool, everywhere: bool
) -> None:
    """Raises if the code has changed.

    A deletion checks `everywhere`, since any file may now use it.
    """
    before, now = result.before.sources, (await session.settled(rescan=rescan)).snapshot.sources
    paths = {*before, *now} if everywhere else result.texts
    for path in paths:
        if now.get(path) != before.get(path):
            raise edits.changed_meanwhile(path)
    if isinstance(session, FolderSession):
        # A workspace inside this one may have the file open.
        unsaved = {document.file for document in sessions.documents.values() if document.unsaved}
        for path in result.texts.keys() - session.documents.keys():
            if session.root / path in unsaved:
                raise DeburrError(f"{path} has unsaved changes; nothing was applied")


async def fix_all(session: Session, document: Document) -> list[types.CodeAction]:
    """The editor asks for it on save, and applies it at once. A save never waits for a scan."""
    source = document.source
    with suppress(DeburrError):
        if not (session.view.partial or edits.why_not_editable(session, document.path, source)):
            new = await asyncio.to_thread(
                without_leftover_imports, await session.settled(), document.path
            )
            if new and document.source is source:
                edit = edits.workspace_edit(session, {document.path: FileChange(source, new)})
                return [types.CodeAction("Remove leftover imports", kind=FIX_ALL, edit=edit)]
    return []
