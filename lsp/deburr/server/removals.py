"""The action that removes dead files. It writes to disk as a goal does, after a question."""

import asyncio

from deburr.app import removing
from deburr.app.live import View
from deburr.fixing.file_removal import FileRemoval
from deburr.goal.goal import Outcome, Result
from deburr.schema.errors import DeburrError, RefusedError
from deburr.schema.finding import Finding
from deburr.schema.wording import counted
from deburr.server.goal_runs import GoalRuns
from deburr.server.messages import confirm
from deburr.server.session import Session

REMOVE_FILES = "deburr.removeFiles"


def removal_title(view: View, finding: Finding) -> str:
    membership = view.snapshot.graph.verdicts[finding.file].membership
    if membership is None or membership.feature.lone:
        return f"Remove `{finding.symbol}`…"
    feature = membership.feature
    tests = f" and {counted(len(feature.tests), 'test file')}" * bool(feature.tests)
    return f"Remove dead feature: {len(feature.files)} files{tests}…"


async def remove(session: Session, runs: GoalRuns, target: str) -> Result:
    root = await runs.root()
    try:
        removal = await asyncio.to_thread(removing.plan, root, await session.settled(), target)
    except RefusedError as refusal:
        raise DeburrError(f"nothing can be removed: {refusal}") from refusal
    if not await confirm(session.server, _question(removal), "Remove"):
        return Result(Outcome.CANCELLED, "nothing was removed")
    # A buffer's line ends may differ from its file's, and the worker knows only the files.
    saved = {path: source for path in removal.lines if (source := session.saved(path))}
    for path, source in saved.items():
        if source.editor_digest != removal.proposal.before.sources[path].editor_digest:
            raise DeburrError(f"{path} has changed since it was listed; nothing was removed")
    return await runs.run(removing.Order(target, {p: s.digest for p, s in saved.items()}))


def _question(removal: FileRemoval) -> str:
    staying = "".join(f" Stays: {reason}." for reason in removal.staying.values())
    listing = ", ".join(removal.lines)
    return f"remove {removing.summary(removal)}? {listing}.{staying} Undo last goal restores them."
