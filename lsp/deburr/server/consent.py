"""Asks for the user's consent before a run first uses the model or runs the project's commands."""

import asyncio

from msgspec.structs import replace

from deburr.core.finding import Finding, Fix
from deburr.editor.view import View
from deburr.fix.fixer import Fixer
from deburr.goal.consent import Consent, read_consent, save_consent
from deburr.goal.estimate import Estimator
from deburr.goal.event_text import describe_event
from deburr.goal.goal import Goal
from deburr.goal.parsing.terms import parse_condition
from deburr.goal.setup import model_for
from deburr.goal.start import Requirements, requirements
from deburr.server.client import CANCEL
from deburr.server.folder_session import FolderSession
from deburr.server.sessions import Sessions
from deburr.workspace import trust
from deburr.workspace.config import read_settings

TRUST = "Trust and run"
_WITHOUT = "Run without Claude"
_WITH_TESTS, _WITHOUT_TESTS = "Run with this check", "Run without it"
_KEPT = "Your answer is kept for this project."


async def ask_consent(
    session: FolderSession, goal: Goal, *, is_loop: bool = False, may_find_work: bool = False
) -> Goal | None:
    """The goal as the user allows it, or None if they cancel."""
    root, client = session.root, session.client
    need = await asyncio.to_thread(requirements, root, goal)
    answer = read_consent(root)
    asks_model = _is_unanswered(need, answer) and (
        may_find_work or await asyncio.to_thread(_has_work, session.view, goal)
    )
    if asks_model or need.untrusted:
        choices = _choices(need, answer) if asks_model else {TRUST: answer}
        about = (
            await asyncio.to_thread(_about_model, session, goal, need, answer) if asks_model else []
        )
        chosen = await client.choose(_question(need, about, is_loop), *choices, CANCEL)
        if chosen in choices:
            trust.grant(root, need.untrusted)
            save_consent(root, answer := choices[chosen])
        elif chosen or client.options.dialogs:
            return None
        else:
            # Some editors dismiss every question. The goal then runs with what needs no consent.
            return answer.applied_to(goal, need)
    if need.suggested_checks and not (answer.covers_tests or answer.no_check or goal.resume):
        offered = await _offer_check(session, need, answer)
        return offered.applied_to(goal, need) if offered else None
    return answer.applied_to(goal, need)


async def _offer_check(
    session: FolderSession, need: Requirements, answer: Consent
) -> Consent | None:
    question = [
        "test each fix with the project's own check?",
        *(f"Runs: `{command}`." for command in need.suggested_checks),
        "A fix that makes it fail is rolled back.",
        _KEPT,
    ]
    choices = {
        _WITH_TESTS: replace(answer, check="\n".join(need.suggested_checks)),
        _WITHOUT_TESTS: replace(answer, no_check=True),
    }
    chosen = await session.client.choose("\n".join(question), *choices, CANCEL)
    if chosen not in choices:
        return None if chosen or session.client.options.dialogs else answer
    save_consent(session.root, choices[chosen])
    return choices[chosen]


def _is_unanswered(need: Requirements, answer: Consent) -> bool:
    """Whether to ask. Consent that relied on the config's checks expires when they are removed."""
    if answer.model is None:
        return need.model
    return answer.model and need.untested and not answer.covers_tests


def _has_work(view: View, goal: Goal) -> bool:
    hooks = view.snapshot.settings.hooks
    if goal.condition or goal.until or any(hook.asks_model for hook in hooks):
        return True
    return bool(_for_model(view, goal))


def _for_model(view: View, goal: Goal) -> list[Finding]:
    return [f for f in view.everything() if f.unattended_fix is Fix.MODEL and goal.covers(f)]


def _choices(need: Requirements, answer: Consent) -> dict[str, Consent]:
    agreed = replace(answer, model=True)
    without = {_WITHOUT: replace(answer, model=False)}
    if answer.check or not need.untested:
        return {TRUST if need.untrusted else "Use Claude": agreed, **without}
    checked = {"Use Claude and this check": replace(agreed, check="\n".join(need.suggested_checks))}
    untested = {"Use Claude untested": replace(agreed, untested=True)}
    verified = {"Use Claude for verified refactorings": replace(agreed, verified_only=True)}
    return (checked if need.suggested_checks else {}) | verified | untested | without


def _about_model(
    session: FolderSession, goal: Goal, need: Requirements, answer: Consent
) -> list[str]:
    snapshot, model = session.view.snapshot, model_for(goal)
    lines = ["Claude gets the code around each finding that has no mechanical fix."]
    goal = parse_condition(session.root, goal, snapshot.settings.linters)
    if model and (findings := _for_model(session.view, goal)):
        estimate = Estimator(Fixer(model, session.root)).estimate(snapshot, findings, goal)
        lines.append(f"The {describe_event(estimate)}.")
    if need.untested and not answer.check:
        named = " and ".join(f"`{command}`" for command in need.suggested_checks)
        offer = f" {named} could do that." if named else ""
        lines.append(f"No check is configured to test its edits.{offer}")
        lines.append("Without one, deburr can verify refactorings of Python and JavaScript itself.")
    return lines


def _question(need: Requirements, about_model: list[str], is_loop: bool) -> str:
    actions = ["send code to Claude"] if about_model else []
    if need.untrusted:
        actions.append("run the project's commands")
    asker = "each round of this loop" if is_loop else "this goal"
    heading = f"may {asker} {' and '.join(actions)}?"
    return "\n".join([heading, *_listed(need.untrusted), *about_model, _KEPT])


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
    sessions.client.tell("the next goal will ask again about Claude and the project's tests")
