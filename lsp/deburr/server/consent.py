"""The one question before a run first sends code to the model, or runs a project's commands."""

import asyncio

from deburr.core.finding import Fix
from deburr.editor.live import View
from deburr.goal.goal import Goal
from deburr.goal.start import Needs, needs
from deburr.server.answers import Answer, recall, remember
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.workspace import trust
from deburr.workspace.config import read_settings

TRUST, CANCEL = "Trust and run", "Cancel"
_WITHOUT = "Run without Claude"


async def agreed(session: FolderSession, goal: Goal, *, scheduled: bool = False) -> Goal | None:
    """The goal as the user allows it, or None if they cancel."""
    root, client = session.root, session.client
    need, answer = await asyncio.to_thread(needs, root, goal), recall(root)
    asks_model = _is_unanswered(need, answer) and (scheduled or _has_work(session.view, goal))
    if asks_model or need.untrusted:
        choices = _choices(need) if asks_model else {TRUST: answer}
        chosen = await client.choose(_question(need, asks_model=asks_model), *choices, CANCEL)
        if chosen in choices:
            trust.grant(root, need.untrusted)
            remember(root, answer := choices[chosen])
        elif chosen or client.options.dialogs:
            # An editor that can't ask gives no answer, and gets what needs none.
            return None
    return answer.applied_to(goal, unchecked=need.untested) if need.model or need.untested else goal


def _is_unanswered(need: Needs, answer: Answer) -> bool:
    """A yes that relied on the config's checks lapses with them."""
    if answer.model is None:
        return need.model or need.untested
    return answer.model and need.untested and not (answer.check or answer.untested)


def _has_work(view: View, goal: Goal) -> bool:
    hooks = view.snapshot.settings.hooks
    if goal.condition or goal.until or any(hook.asks_model for hook in hooks):
        return True
    return any(f.unattended_fix is Fix.MODEL and goal.covers(f) for f in view.everything())


def _choices(need: Needs) -> dict[str, Answer]:
    without = {_WITHOUT: Answer(model=False)}
    if not need.untested:
        return {TRUST if need.untrusted else "Use Claude": Answer(model=True), **without}
    checked = {
        "Use Claude and this check": Answer(model=True, check="\n".join(need.suggested_checks))
    }
    untested = {"Use Claude untested": Answer(model=True, untested=True)}
    return (checked if need.suggested_checks else {}) | untested | without


def _question(need: Needs, *, asks_model: bool) -> str:
    deeds = ["send code to Claude"] * asks_model + ["run the project's commands"] * bool(
        need.untrusted
    )
    lines = [f"may this goal {' and '.join(deeds)}?", *_listed(need.untrusted)]
    if asks_model:
        lines.append("Claude gets the code around each finding that has no mechanical fix.")
    if asks_model and need.untested:
        named = " and ".join(f"`{command}`" for command in need.suggested_checks)
        offer = f" {named} could do that." if named else ""
        lines.append(f"No check is configured to test its edits.{offer}")
    return "\n".join([*lines, "Your answer is kept for this project."])


def _listed(runnables: list[trust.Runnable]) -> list[str]:
    return [f"Runs: {found.describe()}." for found in runnables]


async def offer_trust(session: FolderSession, runnables: list[trust.Runnable]) -> bool:
    """Says whether all of them may run now."""
    if untrusted := trust.untrusted(session.root, runnables):
        question = "\n".join(["do you trust this project's config?", *_listed(untrusted)])
        if await session.client.choose(question, TRUST, CANCEL) != TRUST:
            return False
        trust.grant(session.root, untrusted)
    return True


async def trust_project(sessions: Sessions, uri: str = "") -> object:
    """For linters and save hooks, which never ask by themselves."""
    session = sessions.folder(uri)
    runnables = trust.everything(session.root, read_settings(session.root))
    if trusted := await offer_trust(session, runnables):
        session.client.tell(
            "all that it runs is trusted" if runnables else "its config runs nothing"
        )
        await session.linting.run()
    return {"trusted": trusted}


async def forget_answers(sessions: Sessions, uri: str = "") -> None:
    remember(sessions.folder(uri).root, Answer())
    sessions.client.tell("the next goal will ask before it uses Claude")
