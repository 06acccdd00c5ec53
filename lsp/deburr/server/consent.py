"""Asks for the user's consent before a run first uses the model or runs the project's commands."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from deburr.core.finding import Fix
from deburr.core.source import content_hash
from deburr.editor.view import View
from deburr.goal.goal import Goal
from deburr.goal.start import Requirements, requirements
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.system.records import RecordFile, Stored
from deburr.system.storage import user_folder
from deburr.workspace import trust
from deburr.workspace.config import read_settings

TRUST, CANCEL = "Trust and run", "Cancel"
_WITHOUT = "Run without Claude"


class Consent(Stored):
    # None until the user has been asked.
    model: bool | None = None
    # For a project without checks: the commands to use, one per line, or permission to use none.
    check: str = ""
    untested: bool = False
    # Or that the model makes only the refactorings that deburr can verify by itself.
    verified_only: bool = False

    def applied_to(self, goal: Goal, *, unchecked: bool) -> Goal:
        """The goal, restricted to what the user has allowed."""
        if not self.model:
            return replace(goal, no_model=True)
        if unchecked and self.check:
            return replace(goal, checks=tuple(self.check.splitlines()))
        return replace(goal, allow_untested=goal.allow_untested or self.untested)


def read_consent(root: Path) -> Consent:
    return _file(root).read_or_set_aside() or Consent()


def save_consent(root: Path, answer: Consent) -> None:
    _file(root).write(answer)


def _file(root: Path) -> RecordFile[Consent]:
    return RecordFile(user_folder("answers") / f"{content_hash(bytes(root))}.json", Consent)


async def ask_consent(
    session: FolderSession, goal: Goal, *, scheduled: bool = False
) -> Goal | None:
    """The goal as the user allows it, or None if they cancel."""
    root, client = session.root, session.client
    need = await asyncio.to_thread(requirements, root, goal)
    answer = read_consent(root)
    asks_model = _is_unanswered(need, answer) and (scheduled or _has_work(session.view, goal))
    if asks_model or need.untrusted:
        choices = _choices(need) if asks_model else {TRUST: answer}
        chosen = await client.choose(_question(need, asks_model=asks_model), *choices, CANCEL)
        if chosen in choices:
            trust.grant(root, need.untrusted)
            save_consent(root, answer := choices[chosen])
        elif chosen or client.options.dialogs:
            # An editor without dialogs may be unable to ask. The goal then runs without the model.
            return None
    return answer.applied_to(goal, unchecked=need.untested) if need.model else goal


def _is_unanswered(need: Requirements, answer: Consent) -> bool:
    """Whether to ask. Consent that relied on the config's checks expires when they are removed."""
    if answer.model is None:
        return need.model
    return (
        answer.model
        and need.untested
        and not (answer.check or answer.untested or answer.verified_only)
    )


def _has_work(view: View, goal: Goal) -> bool:
    hooks = view.snapshot.settings.hooks
    if goal.condition or goal.until or any(hook.asks_model for hook in hooks):
        return True
    return any(f.unattended_fix is Fix.MODEL and goal.covers(f) for f in view.everything())


def _choices(need: Requirements) -> dict[str, Consent]:
    without = {_WITHOUT: Consent(model=False)}
    if not need.untested:
        return {TRUST if need.untrusted else "Use Claude": Consent(model=True), **without}
    checked = {
        "Use Claude and this check": Consent(model=True, check="\n".join(need.suggested_checks))
    }
    untested = {"Use Claude untested": Consent(model=True, untested=True)}
    verified = {"Use Claude for verified refactorings": Consent(model=True, verified_only=True)}
    return (checked if need.suggested_checks else {}) | verified | untested | without


def _question(need: Requirements, *, asks_model: bool) -> str:
    actions = []
    if asks_model:
        actions.append("send code to Claude")
    if need.untrusted:
        actions.append("run the project's commands")
    lines = [f"may this goal {' and '.join(actions)}?", *_listed(need.untrusted)]
    if asks_model:
        lines.append("Claude gets the code around each finding that has no mechanical fix.")
    if asks_model and need.untested:
        named = " and ".join(f"`{command}`" for command in need.suggested_checks)
        offer = f" {named} could do that." if named else ""
        lines.append(f"No check is configured to test its edits.{offer}")
        lines.append("Without one, deburr can verify refactorings of Python and JavaScript itself.")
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
            "all of the project's commands are trusted"
            if runnables
            else "the project's config has no commands to trust"
        )
        await session.linting.run()
    return {"trusted": trusted}


async def forget_answers(sessions: Sessions, uri: str = "") -> None:
    save_consent(sessions.folder(uri).root, Consent())
    sessions.client.tell("the next goal will ask before it uses Claude")
