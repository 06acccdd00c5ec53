"""The server's commands by name, and what all of them share."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from deburr.core.errors import DeburrError
from deburr.server import (
    actions,
    consent,
    decisions,
    fixes,
    goal_runs,
    history,
    overview,
    removals,
    schedules,
)
from deburr.server.client import CLIENT_TOKEN
from deburr.server.sessions import Sessions

# Each takes the sessions, and then its arguments by position.
Command = Callable[..., Awaitable[object]]

_READING: dict[str, Command] = {
    actions.EXPLAIN: decisions.explain,
    "deburr.status": overview.status,
    "deburr.queue": overview.queue,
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
    "deburr.reorder": overview.reorder,
    "deburr.runGoal": goal_runs.run_goal,
    "deburr.cancelGoal": goal_runs.cancel_goal,
    "deburr.undoGoal": history.undo_goal,
    "deburr.showRun": history.show_run,
    "deburr.startLoop": schedules.start,
    "deburr.resumeLoops": schedules.resume,
    "deburr.cancelLoop": schedules.cancel,
    "deburr.trust": consent.trust_project,
    "deburr.forgetAnswers": consent.forget_answers,
    "deburr.reviewFile": decisions.review_file,
}


async def execute(sessions: Sessions, params: types.ExecuteCommandParams) -> object:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"there is no command {params.command}")
    command = COMMANDS[params.command]
    arguments = _converted(command, params.arguments or ())
    CLIENT_TOKEN.set(params.work_done_token)
    try:
        if sessions.client.options.restricted and params.command not in _READING:
            raise DeburrError("until you trust this workspace, deburr only shows its findings")
        return msgspec.to_builtins(await command(sessions, *arguments))
    except (DeburrError, OSError) as error:
        # An error that the user can fix is shown as a message, not returned as a protocol error.
        sessions.client.warn(str(error))
        return {"error": str(error)}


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
