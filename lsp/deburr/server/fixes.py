"""Code actions, and the commands behind them.

An action carries a command, not an edit: VS Code applies a resolved edit however stale it is, so
the server checks the text itself just before it sends one.
"""

import asyncio
from collections.abc import Callable, Sequence

from lsprotocol import types

from deburr.app.live import View
from deburr.app.mending import Mended, cluster_members, mend
from deburr.fixing.file_removal import is_removable
from deburr.fixing.hunks import line_edits
from deburr.fixing.stopping import CancelledError, Stopper
from deburr.schema.errors import DeburrError
from deburr.schema.finding import Finding, Fix
from deburr.schema.span import Span
from deburr.server.messages import progress, tell
from deburr.server.removals import REMOVE_FILES, removal_title
from deburr.server.session import Session

FIX_CLUSTER = "deburr.fixCluster"
FIX_FINDING = "deburr.fixFinding"


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    document, view = session.documents.get(params.text_document.uri), session.view
    kinds = params.context.only or [types.CodeActionKind.QuickFix]
    if not document or not document.path or not view or types.CodeActionKind.QuickFix not in kinds:
        return []
    first, last = params.range.start.line + 1, params.range.end.line + 1
    here = [f for f in view.shown(document.path) if f.line <= last and first <= f.end_line]

    def action(title: str, command: str, argument: str, fixed: list[Finding]) -> types.CodeAction:
        source = view.snapshot.sources[fixed[0].file]
        return types.CodeAction(
            title=title,
            kind=types.CodeActionKind.QuickFix,
            diagnostics=session.publisher.diagnostics(fixed, source, view),
            command=types.Command(title=title, command=command, arguments=[argument]),
        )

    actions = [action(_title(f), FIX_FINDING, f.id, [f]) for f in here if f.fix is not Fix.MANUAL]
    for cluster in dict.fromkeys(finding.cluster for finding in here):
        members = cluster_members(view, cluster)
        if fixed := [finding for finding in here if finding in members]:
            actions.append(action(_cluster_title(members), FIX_CLUSTER, cluster, fixed))
    actions += [
        action(removal_title(view, finding), REMOVE_FILES, finding.id, [finding])
        for finding in here
        if is_removable(view.snapshot, finding)
    ]
    return actions


def _title(finding: Finding) -> str:
    if finding.fix is Fix.MODEL:
        return f"Refactor `{finding.symbol}` with Claude"
    unsure = " (deburr can't be sure that it is unused)" * (finding.unattended_fix is Fix.MANUAL)
    return f"Fix {finding.detector}: `{finding.symbol}`{unsure}"


def _cluster_title(members: Sequence[Finding]) -> str:
    detector, _, folder = members[0].cluster.partition(":")
    model = ", with Claude" if members[0].fix is Fix.MODEL else ""
    findings = f"{len(members)} {detector} finding{'s' * (len(members) != 1)}"
    return f"Fix cluster: {findings} in {folder}/{model}"


async def fix(session: Session, select: Callable[[View], list[Finding]]) -> dict[str, object]:
    view = await session.settled(rescan=True)
    findings = select(view)
    if not findings:
        raise DeburrError("there is nothing left to fix there")
    stop = Stopper()
    try:
        if any(finding.fix is Fix.MODEL for finding in findings):
            mended = await _mend_with_progress(session, view, findings, stop)
            now = await session.settled(rescan=True)
        else:
            mended = await asyncio.to_thread(mend, view, findings, stop, lambda message: None)
            now = await session.settled()
    except CancelledError:
        return {"fixed": 0, "refused": []}
    finally:
        stop.cancel()
    if mended.refusals:
        more = f" (and {len(mended.refusals) - 1} more)" * (len(mended.refusals) > 1)
        tell(session.server, f"not fixed: {mended.refusals[0]}{more}", types.MessageType.Warning)
    if mended.texts:
        await _apply(session, mended, now, any(f.fix is Fix.MECHANICAL for f in findings))
    return {"fixed": mended.fixed, "refused": mended.refusals}


async def _mend_with_progress(
    session: Session, view: View, findings: list[Finding], stop: Stopper
) -> Mended:
    loop = asyncio.get_running_loop()
    async with progress(session.server, "deburr: asking Claude", stop.cancel) as report:

        def report_from_thread(message: str) -> None:
            loop.call_soon_threadsafe(report, message)

        return await asyncio.to_thread(mend, view, findings, stop, report_from_thread)


async def _apply(session: Session, mended: Mended, now: View, deletes: bool) -> None:
    before = mended.before.sources
    # Text typed in any file may use what a deletion takes away.
    for path in {*before, *now.snapshot.sources} if deletes else mended.texts:
        if now.snapshot.sources.get(path) != before.get(path):
            raise DeburrError(f"{path} changed while the fix was being made; nothing was applied")
    edits = {
        path: [
            types.TextEdit(session.positions.range(before[path], Span(start, end)), text.decode())
            for start, end, text in line_edits(before[path].data, new.data)
        ]
        for path, new in mended.texts.items()
    }
    request = types.ApplyWorkspaceEditParams(_workspace_edit(session, edits), label="deburr fix")
    answer = await session.server.workspace_apply_edit_async(request)
    if not answer.applied:
        raise DeburrError(f"the editor did not apply the fix. {answer.failure_reason or ''}")


def _workspace_edit(
    session: Session, edits: dict[str, list[types.TextEdit]]
) -> types.WorkspaceEdit:
    changes = []
    for path, text_edits in edits.items():
        document = session.document_at(path)
        identifier = types.OptionalVersionedTextDocumentIdentifier(
            uri=session.uri_of(path), version=document.version if document else None
        )
        changes.append(types.TextDocumentEdit(identifier, text_edits))
    return types.WorkspaceEdit(document_changes=changes)
