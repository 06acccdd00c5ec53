"""The server's commands by name, and what all of them share."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from deburr.core.errors import DeburrError
from deburr.server import (
    actions,
    answers,
    consent,
    decisions,
    fixes,
    goal_runs,
    history,
    model_setup,
    overview,
    queue,
    removals,
    schedules,
)
from deburr.server.client import ANSWER_NOW, CLIENT_TOKEN
from deburr.server.prompts import REPLY
from deburr.server.sessions import Sessions

# Each takes the sessions, and then its arguments by position.
Command = Callable[..., Awaitable[object]]


async def _reply(sessions: Sessions, choice: str, number: int | None = None) -> None:
    sessions.client.prompts.reply(choice, number)


_READING: dict[str, Command] = {
    actions.EXPLAIN: decisions.explain,
    "deburr.status": overview.status,
    "deburr.queue": queue.queue,
    "deburr.setAside": queue.set_aside,
    "deburr.runs": history.runs,
    "deburr.loops": schedules.listed,
}
COMMANDS: dict[str, Command] = {
    **_READING,
    actions.FIX_CLUSTER: fixes.fix_cluster,
    actions.FIX_FINDING: fixes.fix_finding,
    actions.REMOVE_FILES: removals.remove,
    actions.WONTFIX: decisions.wontfix,
    actions.IGNORE_HERE: decisions.ignore_here,
    "deburr.report": overview.report,
    "deburr.reorder": queue.reorder,
    "deburr.runGoal": goal_runs.run_goal,
    "deburr.cancelGoal": goal_runs.cancel_goal,
    "deburr.undoGoal": history.undo_goal,
    "deburr.showRun": history.show_run,
    "deburr.showSummary": history.show_summary,
    "deburr.dropChanges": history.drop_changes,
    actions.SHOW_QUESTIONS: answers.show_questions,
    "deburr.previewAnswer": answers.preview,
    "deburr.answer": answers.answer,
    "deburr.reopen": decisions.reopen,
    "deburr.setKey": model_setup.set_key,
    REPLY: _reply,
    "deburr.startLoop": schedules.start,
    "deburr.resumeLoops": schedules.resume,
    "deburr.cancelLoop": schedules.cancel,
    "deburr.trust": consent.trust_project,
    "deburr.forgetAnswers": consent.forget_answers,
    "deburr.reviewFile": decisions.review_file,
}
# Their answer is all that they give, so it is never left out.
_QUICK = _READING.keys() - {actions.EXPLAIN}


async def execute(sessions: Sessions, params: types.ExecuteCommandParams) -> object:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"there is no command {params.command}")
    arguments = _converted(COMMANDS[params.command], params.arguments or ())
    answered = asyncio.Event()
    if sessions.client.options.answer_at_once and params.command not in _QUICK:
        answered.set()
    ANSWER_NOW.set(answered.set)
    # A request's token is void once the request is answered.
    CLIENT_TOKEN.set(None if answered.is_set() else params.work_done_token)
    running = sessions.tasks.start(_run(sessions, params.command, arguments))
    running.add_done_callback(lambda _: answered.set())
    try:
        await answered.wait()
    except asyncio.CancelledError:
        running.cancel()
        raise
    return running.result() if running.done() else None


async def _run(sessions: Sessions, name: str, arguments: list[object]) -> object:
    try:
        if sessions.client.options.restricted and name not in _READING:
            raise DeburrError("until you trust this workspace, deburr only shows its findings")
        return msgspec.to_builtins(await COMMANDS[name](sessions, *arguments))
    except (DeburrError, OSError) as error:
        # An error that the user can fix is shown as a message, not returned as a protocol error.
        sessions.client.warn(str(error))
        return {"error": sessions.client.reworded(str(error))}
    except JsonRpcInvalidParams as error:
        if sessions.client.options.answer_at_once:
            sessions.client.warn(str(error))
        raise


def _converted(command: Command, given: Sequence[Any]) -> list[object]:
    """A null stands for the default, as editors send one for an argument that is left out."""
    _, *parameters = inspect.signature(command).parameters.values()
    if any(value is not None for value in given[len(parameters) :]):
        raise JsonRpcInvalidParams(f"the command takes at most {len(parameters)} arguments")
    arguments = []
    for parameter, value in zip(parameters, [*given, *[None] * len(parameters)], strict=False):
        if value is None and parameter.default is not parameter.empty:
            arguments.append(parameter.default)
            continue
        try:
            arguments.append(msgspec.convert(value, parameter.annotation))
        except msgspec.ValidationError as error:
            raise JsonRpcInvalidParams(f"{parameter.name}: {error}") from error
    return arguments
