"""What the server says to the user: messages, questions and progress."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

# The token that the client sent with the command that is running.
CLIENT_TOKEN: ContextVar[types.ProgressToken | None] = ContextVar("client_token", default=None)

_CREATE_PATIENCE_SECONDS = 5


def _inert(text: str) -> str:
    """VS Code turns `[label](command:...)` in a notification into a link that runs the command."""
    return f"deburr: {text}".replace("](", "] (")


def tell(
    server: LanguageServer, text: str, kind: types.MessageType = types.MessageType.Info
) -> None:
    server.window_show_message(types.ShowMessageParams(type=kind, message=_inert(text)))


async def confirm(server: LanguageServer, question: str, yes: str) -> bool:
    actions = [types.MessageActionItem(yes), types.MessageActionItem("Cancel")]
    request = types.ShowMessageRequestParams(types.MessageType.Warning, _inert(question), actions)
    try:
        answer = await server.window_show_message_request_async(request)
    except JsonRpcException:
        return False
    return answer is not None and answer.title == yes


@asynccontextmanager
async def progress(
    server: LanguageServer, title: str, on_cancel: Callable[[], None]
) -> AsyncIterator[Callable[[str], None]]:
    """Yields a function that reports, which does nothing where the editor shows no progress."""
    token, tracker = CLIENT_TOKEN.get(), server.work_done_progress
    if token is None:
        token = await _new_token(server)
    if token is None:
        yield lambda message: None
        return
    tracker.begin(token, types.WorkDoneProgressBegin(title=title, cancellable=True))
    tracker.tokens[token].add_done_callback(lambda _: on_cancel())
    try:
        yield lambda message: tracker.report(
            token, types.WorkDoneProgressReport(message=message, cancellable=True)
        )
    finally:
        tracker.end(token, types.WorkDoneProgressEnd())


async def _new_token(server: LanguageServer) -> str | None:
    window = server.client_capabilities.window
    if window is None or not window.work_done_progress:
        return None
    token = f"deburr-{secrets.token_hex(4)}"
    try:
        await asyncio.wait_for(
            server.work_done_progress.create_async(token), _CREATE_PATIENCE_SECONDS
        )
    except (JsonRpcException, TimeoutError):
        return None
    return token
