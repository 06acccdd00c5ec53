"""Finished runs: their summary, their diff, and undoing all or a part of one."""

import asyncio
from functools import partial

from lsprotocol import types
from msgspec.structs import replace

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.finding import Fix
from deburr.core.wording import counted
from deburr.goal.event_text import describe_event, first_line
from deburr.goal.goal import Outcome, Result
from deburr.goal.history import (
    RunSummary,
    last_undoable,
    past_runs,
    run_changes,
    run_diff,
    run_with_result,
)
from deburr.goal.partial_undo import Part
from deburr.goal.undo import Undone, undo
from deburr.server.client import CANCEL
from deburr.server.edits import show_written
from deburr.server.folder_session import FolderSession
from deburr.server.pages import write_new_page
from deburr.server.sessions import Sessions
from deburr.server.sheets import show_sheet
from deburr.server.summary_sheet import summary_sheet
from deburr.tracking.scan import decline_all

_SUMMARY, _REVIEW, _UNDO = "Show summary", "Review changes", "Undo"
_MAX_LISTED = 50


async def summarize(
    sessions: Sessions, session: FolderSession, result: Result, *, scheduled: bool = False
) -> None:
    """Nobody waits for a loop's round, so its summary does not open by itself."""
    client = session.client
    named = result.reason.startswith(result.outcome)
    text = client.reworded(result.reason if named else describe_event(result))
    is_plain = result.run is None and result.outcome in (Outcome.MET, Outcome.CANCELLED)
    try:
        run = result.run or await asyncio.to_thread(run_with_result, session.root, result)
        if client.options.sheets and run and not (is_plain or scheduled):
            await present_summary(session, run)
        elif result.run is None:
            grave = result.outcome in (Outcome.BLOCKED, Outcome.IMPOSSIBLE)
            client.tell(text, types.MessageType.Warning if grave else types.MessageType.Info)
        elif hint := client.options.summary_hint:
            client.tell(f"{text}. {hint}")
        else:
            await _offer_review(sessions, session, result.run, text)
    except (DeburrError, OSError) as error:
        client.warn(str(error))


async def _offer_review(sessions: Sessions, session: FolderSession, run: str, text: str) -> None:
    client, uri = session.client, session.folder.uri()
    instead = f"To go on, use {client.options.names.summary} or {client.options.names.undo}."
    choice = await client.offer(first_line(text), _SUMMARY, _REVIEW, _UNDO, instead=instead)
    if choice == _SUMMARY:
        await present_summary(session, run)
    elif choice == _REVIEW:
        await show_run(sessions, run, uri)
        choice = await client.offer("keep these changes?", "Keep", _UNDO, instead=instead)
    if choice == _UNDO:
        await undo_goal(sessions, run, uri)


async def show_summary(sessions: Sessions, run: str | None = None, uri: str = "") -> None:
    """By default that of the latest run, but not of a loop's idle round."""
    session = sessions.folder(uri)
    known = await asyncio.to_thread(past_runs, session.root)
    noted = [one for one in known if one.files or one.id == session.summarized] or known
    if not (chosen := [one for one in known if one.id == run] if run else noted):
        raise DeburrError(f"there is no run {run}" if run else "no goal has run here yet")
    await present_summary(session, chosen[0].id)


async def present_summary(session: FolderSession, run: str, *, reveal: bool = True) -> None:
    """Without `reveal`, it only refreshes the summary if that was the last one shown."""
    # A sheet stays open while the server restarts, which then does not know it.
    if not (reveal or (session.client.options.sheets and session.summarized in (None, run))):
        return
    async with session.summarizing:
        report = await session.report()
        sheet = await asyncio.to_thread(summary_sheet, session, run, report)
        session.summarized = run
        await show_sheet(session.client, "summary", sheet, reveal=reveal)


async def runs(sessions: Sessions, uri: str = "") -> object:
    known = await asyncio.to_thread(past_runs, sessions.folder(uri).root)
    worded = sessions.client.reworded
    return [replace(run, reason=worded(run.reason)) for run in known[:_MAX_LISTED]]


async def show_run(
    sessions: Sessions, run: str | None = None, uri: str = "", path: str = ""
) -> None:
    """By default the latest run that can be undone, and all of its files."""
    session = sessions.folder(uri)
    known = await asyncio.to_thread(past_runs, session.root)
    found = next((one for one in known if one.id == run or (one.undoable and not run)), None)
    chosen, title = (found.id, f"Changes by {found.describe()}") if found else ("", "")
    written = await asyncio.to_thread(run_changes, session.root, chosen)
    if changes := {name: texts for name, texts in written.items() if path in ("", name)}:
        await show_written(session, "Changes" if path else title, changes)
    elif not written and (undone := await asyncio.to_thread(run_diff, session.root, chosen)):
        await session.client.show_file(write_new_page("changes.diff", undone))
    else:
        session.client.tell("there are no changes to show")


async def undo_goal(sessions: Sessions, run: str | None = None, uri: str = "") -> object:
    """Without a run's id, it asks before undoing any run but the latest."""
    session = sessions.folder(uri)
    if run is None and (found := await asyncio.to_thread(last_undoable, session.root)):
        is_earlier = session.last_goal_idle or not found.is_last
        if is_earlier and not await _confirmed(session, found.run):
            return Undone(None, [], [])._asdict()
        run = found.run.id
    undone = await _undo(sessions, session, run, None)
    # A notification shows one line, which the run's id would fill.
    text = undone.describe().replace(f" {undone.run}", "")
    session.client.tell(text, types.MessageType.Warning if undone.stuck else types.MessageType.Info)
    if undone.run:
        await present_summary(session, undone.run, reveal=False)
    return undone._asdict()


async def drop_changes(
    sessions: Sessions, run: str, chosen: dict[str, list[str]], uri: str = ""
) -> object:
    session = sessions.folder(uri)
    async with session.dropping:
        return await _drop(sessions, session, run, chosen)


async def _drop(
    sessions: Sessions, session: FolderSession, run: str, chosen: dict[str, list[str]]
) -> object:
    """Their findings are declined, or the goal would make the same changes when it goes on."""
    paths = [f"{path.rstrip('/')}/" for path in chosen.get("paths", ())]
    if not (paths or chosen.get("findings")):
        raise DeburrError("name the `paths` or the `findings` whose changes are to be dropped")
    before = {finding.id for finding in (await session.report()).actionable}
    undone = await _undo(sessions, session, run, Part(paths, chosen.get("findings", ())))
    if undone.run is None:
        raise DeburrError("that run is already undone")
    text = f"dropped the change in {', '.join(undone.restored)}"
    reopened = {finding.id for finding in undone.reopened}
    # What comes back may be a new finding, such as one file of a dead feature.
    ids = [
        finding.id
        for finding in (await session.report()).actionable
        if finding.id not in before
        and (finding.id in reopened or finding.fix is Fix.MECHANICAL)
        and finding.file in undone.restored
    ]
    if ids:
        record = partial(decline_all, ids=ids, reason="its fix was dropped in review")
        await asyncio.to_thread(session.files.using, record)
        await session.settled(rescan=True)
        text += f", and marked {counted(len(ids), 'finding')} as won't fix"
    session.client.tell(text)
    await present_summary(session, run, reveal=False)
    return undone._asdict()


async def _undo(
    sessions: Sessions, session: FolderSession, run: str | None, part: Part | None
) -> Undone:
    await session.settled(rescan=True)
    await sessions.listing.run()
    try:
        undone = await asyncio.to_thread(undo, session.root, run, part)
    except RefusedError as refusal:
        raise DeburrError(str(refusal)) from refusal
    await session.after_writes()
    return undone


async def _confirmed(session: FolderSession, run: RunSummary) -> bool:
    question = f"the last goal left nothing to undo. Undo an earlier run?\n{run.describe()}"
    return await session.client.choose(question, _UNDO, CANCEL) == _UNDO
