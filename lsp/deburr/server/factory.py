"""Creates the server, and registers the LSP handlers."""

import asyncio
import logging
from collections.abc import Sequence
from importlib.metadata import version

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from deburr.core.errors import DeburrError
from deburr.server import commands, fixes, hover, model_setup, schedules, watcher
from deburr.server.actions import code_actions
from deburr.server.client import Client
from deburr.server.options import KNOWN_CLIENTS, Options, Preferences, updated
from deburr.server.overview import status_of
from deburr.server.protocol import StrictProtocol
from deburr.server.save_hooks import SaveHooks
from deburr.server.sessions import Sessions

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_log = logging.getLogger(__name__)


class DeburrServer(LanguageServer):
    protocol: StrictProtocol
    # The protocol lets no other message through before `initialize` has set these.
    sessions: Sessions
    save_hooks: SaveHooks

    def __init__(self) -> None:
        super().__init__("deburr", version("deburr"), protocol_cls=StrictProtocol)
        self.exited = asyncio.Event()
        self._announced: object = None
        _add_lifecycle(self)
        _add_synchronization(self)
        _add_requests(self)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Only logs the error, since the user can do nothing about it."""
        _log.error("%s", error)

    def start(self, options: Options) -> None:
        model_setup.adopt(options.model)
        self.sessions = Sessions(Client(self, options), self._announce)
        self.save_hooks = SaveHooks(self.sessions)
        self.protocol.initialized = True

    def follow_folders(self) -> None:
        self.sessions.set_folders(self.workspace.folders)

    def end(self) -> None:
        if self.protocol.initialized:
            self.sessions.end()

    def _announce(self) -> None:
        client = self.sessions.client
        if client.options.announce_status:
            folders = [status_of(session) for session in self.sessions.folders.values()]
            if folders != self._announced:
                self._announced = folders
                client.notify("deburr/status", {"folders": folders})


def _add_lifecycle(server: DeburrServer) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        root = server.workspace.root_uri
        if root and not server.workspace.folders:
            server.workspace.add_folder(types.WorkspaceFolder(root, ""))
        try:
            usual = KNOWN_CLIENTS.get(
                params.client_info.name if params.client_info else "", Options()
            )
            server.start(updated(usual, params.initialization_options, Options))
        except DeburrError as error:
            raise JsonRpcInvalidParams(str(error)) from error

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.follow_folders()
        for session in server.sessions.folders.values():
            session.tasks.start(schedules.announce_paused(session))
        if watcher.watches_files(server.sessions.client):
            server.sessions.tasks.start(watcher.ask_to_watch(server.sessions.client))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        server.follow_folders()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
        client = server.sessions.client
        given = params.settings.get("deburr") if isinstance(params.settings, dict) else None
        try:
            old, client.options = client.options, updated(client.options, given, Preferences)
        except DeburrError as error:
            client.warn(str(error))
            return
        if client.options != old:
            server.sessions.refresh()

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        server.end()

    @server.feature(types.EXIT)
    def leave(params: None) -> None:
        server.exited.set()


def _add_synchronization(server: DeburrServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        server.sessions.open(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        server.sessions.change(params)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        server.save_hooks.saved(params.text_document.uri)
        server.sessions.save(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.sessions.close(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        server.sessions.files_changed([change.uri for change in params.changes])


def _add_requests(server: DeburrServer) -> None:
    kinds = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, fixes.FIX_ALL])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)
    async def code_action(
        params: types.CodeActionParams,
    ) -> Sequence[types.CodeAction | types.Command]:
        uri, client = params.text_document.uri, server.sessions.client
        if client.options.restricted:
            return []
        wanted = tuple(f"{getattr(k, 'value', k)}." for k in params.context.only or [_QUICK_FIX])
        actions: list[types.CodeAction] = []
        if f"{_QUICK_FIX}." in wanted:
            actions += client.prompts.actions()
            if found := server.sessions.with_findings(uri):
                actions += code_actions(*found, params.range)
        if f"{fixes.FIX_ALL}.".startswith(wanted) and (found := server.sessions.at(uri)):
            actions += await fixes.fix_all(*found)
        if client.can("text_document.code_action.code_action_literal_support"):
            return actions
        return [action.command for action in actions if action.command]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def on_hover(params: types.HoverParams) -> types.Hover | None:
        found = server.sessions.with_findings(params.text_document.uri)
        return hover.hover(*found, params.position) if found else None

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        found = server.sessions.at(params.text_document.uri)
        return hover.code_lenses(found[0].client, found[1]) if found else []

    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute(params: types.ExecuteCommandParams) -> object:
        return await commands.execute(server.sessions, params)

    # pygls lists these among the server's capabilities.
    server.protocol.fm.commands.update(commands.COMMANDS)
