"""The editor at the other end: its messages, questions and progress."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound
from pygls.lsp.server import LanguageServer

from deburr.core.markdown import fenced
from deburr.core.stop import Stop
from deburr.server.options import Options
from deburr.server.pages import detector_link, write_new_page
from deburr.server.positions import Positions
from deburr.server.prompts import OpenPrompts
from deburr.server.remedies import reworded
from deburr.system.stopping import Stopper

# The token that the client sent with the command that is running.
CLIENT_TOKEN: ContextVar[types.ProgressToken | None] = ContextVar("client_token", default=None)
# Answers the running command's request now, and lets the command go on.
ANSWER_NOW: ContextVar[Callable[[], None]] = ContextVar("answer_now", default=lambda: None)

CANCEL = "Cancel"
_CREATE_TIMEOUT_SECONDS = 5
_log = logging.getLogger(__name__)

Value = TypeVar("Value")


def _without_links(text: str) -> str:
    """VS Code turns `[label](command:...)` in a notification into a link that runs the command."""
    return text.replace("](", "] (")


class Client:
    def __init__(self, server: LanguageServer, options: Options) -> None:
        self.server, self.options = server, options
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        self.positions = Positions(types.PositionEncodingKind(encoding).value)
        # Cached, so that each detector's page is written once.
        self.link_of = cache(detector_link)
        self.prompts = OpenPrompts()

    def capability(self, path: str) -> object:
        """Takes a path into the client's capabilities, such as `window.work_done_progress`."""
        found: object = self.server.client_capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return found

    def can(self, capability: str) -> bool:
        return bool(self.capability(capability))

    def notify(self, method: str, params: object) -> None:
        self.server.protocol.notify(method, msgspec.to_builtins(params))

    async def request(self, method: str, params: object) -> object:
        """None if the editor can't answer."""
        try:
            return await self.server.protocol.send_request_async(method, params)
        except JsonRpcException:
            return None

    def reworded(self, text: str) -> str:
        return reworded(text, self.options.names)

    def tell(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._show(self.reworded(text), kind)

    def _show(self, text: str, kind: types.MessageType) -> None:
        self.server.window_show_message(
            types.ShowMessageParams(kind, _without_links(f"deburr: {text}"))
        )

    def warn(self, text: str) -> None:
        self.tell(text, types.MessageType.Warning)

    async def _ask(
        self, question: str, choices: Sequence[str], kind: types.MessageType
    ) -> str | None:
        """Raises `JsonRpcException` if the editor can't ask."""
        actions = [types.MessageActionItem(choice) for choice in choices]
        params = types.ShowMessageRequestParams(
            kind, _without_links(f"deburr: {question}"), actions
        )
        answer = await self.server.window_show_message_request_async(params)
        return answer.title if answer and answer.title in choices else None

    async def choose(
        self, question: str, *choices: str, kind: types.MessageType = types.MessageType.Warning
    ) -> str | None:
        """Work waits for the answer. Where the editor can't ask, code actions take it."""
        try:
            return await self._ask(question, choices, kind)
        except JsonRpcMethodNotFound:
            ANSWER_NOW.get()()
        except JsonRpcException:
            return None
        text = f"answer with a code action: {question} ({' / '.join(choices)})"
        if "\n" in question:
            # A message may be cut to one line, and the user must see what they agree to.
            answers = "".join(f"- {choice}\n" for choice in choices)
            page = f"{fenced(question)}\n\nAnswer with a code action:\n\n{answers}"
            await self.open_file(write_new_page("question.md", page))
        self._show(text, kind)
        return await self.prompts.wait(question, choices)

    async def offer(self, news: str, *choices: str, instead: str) -> str | None:
        """Nothing waits for the answer. Where the editor can't ask, `instead` says how to go on."""
        try:
            return await self._ask(news, choices, types.MessageType.Info)
        except JsonRpcMethodNotFound:
            self.tell(f"{news}. {instead}")
        except JsonRpcException as error:
            _log.info("the editor did not answer: %s", error)
        return None

    async def ask_reason(self, question: str, *usual_answers: str) -> str:
        """Empty if none is given.

        LSP has no text input, so most editors offer a choice of `usual_answers`.
        """
        if not self.options.dialogs:
            chosen = await self.choose(
                question, *usual_answers, CANCEL, kind=types.MessageType.Info
            )
            return chosen if chosen and chosen != CANCEL else ""
        answer = await self.request("deburr/input", {"prompt": _without_links(question)})
        if isinstance(answer, str) and not answer.strip():
            self.warn("nothing was recorded without a reason. Try again, and type a few words.")
        return " ".join(answer.split()) if isinstance(answer, str) else ""

    async def open_file(self, file: Path, *, external: bool = False) -> bool:
        """Returns whether the editor shows it."""
        if not (self.options.shows_documents or self.can("window.show_document.support")):
            return False
        params = types.ShowDocumentParams(file.as_uri(), external=external, take_focus=True)
        shown = await self.request(types.WINDOW_SHOW_DOCUMENT, params)
        return isinstance(shown, types.ShowDocumentResult) and shown.success

    async def show_file(self, file: Path, *, external: bool = False) -> None:
        if not await self.open_file(file, external=external):
            self.tell(f"see {file}")

    @asynccontextmanager
    async def progress(
        self, title: str, on_cancel: Callable[[], None]
    ) -> AsyncIterator[Callable[[str], None]]:
        """Yields a function that reports, which does nothing where the editor shows no progress."""
        token = CLIENT_TOKEN.get()
        tracker = self.server.work_done_progress
        if token is None:
            token = await self._new_token()
        if token is None:
            yield lambda message: None
            return

        def report(message: str) -> None:
            if token in tracker.tokens:
                step = types.WorkDoneProgressReport(
                    message=_without_links(message), cancellable=True
                )
                tracker.report(token, step)

        begin = types.WorkDoneProgressBegin(title=f"deburr: {title}", cancellable=True)
        tracker.begin(token, begin)
        tracker.tokens[token].add_done_callback(lambda _: on_cancel())
        try:
            yield report
        finally:
            tracker.end(token, types.WorkDoneProgressEnd())

    async def _new_token(self) -> str | None:
        if not self.can("window.work_done_progress"):
            return None
        token = f"deburr-{secrets.token_hex(4)}"
        try:
            async with asyncio.timeout(_CREATE_TIMEOUT_SECONDS):
                await self.server.work_done_progress.create_async(token)
        except (JsonRpcException, TimeoutError):
            return None
        return token


async def with_progress(
    client: Client, title: str, job: Callable[[Stop, Callable[[str], None]], Value]
) -> Value:
    loop = asyncio.get_running_loop()
    stop = Stopper()
    try:
        async with client.progress(title, stop.cancel) as report:

            def report_from_thread(message: str) -> None:
                loop.call_soon_threadsafe(report, message)

            return await asyncio.to_thread(job, stop, report_from_thread)
    finally:
        stop.cancel()
