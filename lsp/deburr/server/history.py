"""Finished runs: their summary, their diff, and undo."""

import asyncio

from lsprotocol import types

from deburr.core.errors import DeburrError
from deburr.core.source import Source
from deburr.goal.event_text import describe_event
from deburr.goal.goal import Outcome, Result
from deburr.goal.history import RunSummary, last_undoable, past_runs, run_changes, run_diff
from deburr.goal.undo import Undone, undo
from deburr.server.consent import CANCEL
from deburr.server.edits import FileChange, show_changes
from deburr.server.folder_session import FolderSession
from deburr.server.pages import write_page
from deburr.server.sessions import Sessions
from deburr.workspace.extraction import decode

_REVIEW, _UNDO = "Review changes", "Undo"
_MAX_LISTED = 50


async def summarize(sessions: Sessions, session: FolderSession, result: Result) -> None:
    client = session.client
    named = result.reason.startswith(result.outcome)
    text = result.reason if named else describe_event(result)
    if result.run is None:
        grave = result.outcome in (Outcome.BLOCKED, Outcome.IMPOSSIBLE)
        client.tell(text, types.MessageType.Warning if grave else types.MessageType.Info)
        return
    if hint := client.options.summary_hint:
        client.tell(f"{text}. {hint}")
        return
    uri = session.folder.uri()
    info = types.MessageType.Info
    try:
        choice = await client.choose(text, _REVIEW, _UNDO, kind=info)
        if choice == _REVIEW:
            await show_run(sessions, result.run, uri)
            choice = await client.choose("keep these changes?", "Keep", _UNDO, kind=info)
        if choice == _UNDO:
            await undo_goal(sessions, result.run, uri)
    except (DeburrError, OSError) as error:
        client.warn(str(error))


async def runs(sessions: Sessions, uri: str = "") -> object:
    return (await asyncio.to_thread(past_runs, sessions.folder(uri).root))[:_MAX_LISTED]


async def show_run(sessions: Sessions, run: str | None = None, uri: str = "") -> None:
    """By default the latest run that can be undone."""
    session = sessions.folder(uri)
    known = await asyncio.to_thread(past_runs, session.root)
    found = next((one for one in known if one.id == run or (one.undoable and not run)), None)
    chosen, title = (found.id, f"Changes by {found.describe()}") if found else ("", "")
    if written := await asyncio.to_thread(run_changes, session.root, chosen):
        changes = {
            path: FileChange(_text(path, old), _text(path, new))
            for path, (old, new) in written.items()
        }
        await show_changes(session, title, changes, ask=False)
    elif undone := await asyncio.to_thread(run_diff, session.root, chosen):
        await session.client.show_file(write_page("changes.diff", undone))
    else:
        session.client.tell("there are no changes to show")


def _text(path: str, raw: bytes | None) -> Source | None:
    return None if raw is None else decode(path, raw)[0]


async def undo_goal(sessions: Sessions, run: str | None = None, uri: str = "") -> object:
    """Without a run's id, it asks before undoing any run but the latest."""
    session = sessions.folder(uri)
    if run is None and (found := await asyncio.to_thread(last_undoable, session.root)):
        is_earlier = session.last_goal_idle or not found.is_last
        if is_earlier and not await _confirmed(session, found.run):
            return Undone(None, [], [])._asdict()
        run = found.run.id
    await session.settled(rescan=True)
    await sessions.listing.run()
    undone = await asyncio.to_thread(undo, session.root, run)
    await session.after_writes()
    # A notification shows one line, which the run's id would fill.
    session.client.tell(undone.describe().replace(f" {undone.run}", ""))
    return undone._asdict()


async def _confirmed(session: FolderSession, run: RunSummary) -> bool:
    nothing = "the last goal left nothing to undo"
    question = f"{nothing}. Undo an earlier run?\n{run.describe()}"
    answer = await session.client.choose(question, _UNDO, CANCEL)
    if answer is None and not session.client.options.dialogs:
        # The editor may be unable to ask.
        session.client.tell(f"{nothing}; `deburr undo {run.id}` undoes {run.describe()}")
    return answer == _UNDO
