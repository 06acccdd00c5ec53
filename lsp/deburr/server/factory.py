"""Makes the server, and ties the protocol's methods to a session."""

from collections.abc import Awaitable, Callable, Generator, Sequence
from importlib.metadata import version
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcServerNotInitialized
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from deburr.app.mending import cluster_members
from deburr.goal.goal import Goal
from deburr.languages.registry import LANGUAGES
from deburr.schema.errors import DeburrError
from deburr.server import fixes, removals
from deburr.server.documents import Folder, file_of
from deburr.server.goal_runs import GoalRuns
from deburr.server.messages import CLIENT_TOKEN, tell
from deburr.server.positions import Positions
from deburr.server.session import Session
from deburr.workspace.config import find_root

_WATCHED = """
    *.toml *.cfg *.yml *.yaml *.html *.md *.sh Dockerfile .gitignore decisions.json
    package.json tsconfig*.json jsconfig*.json vercel.json go.mod go.work
"""

Steps = Generator[Any, Any, Any]


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Steps:
        """The session keeps the text, so pygls need not."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Steps:
        CLIENT_TOKEN.set(params.work_done_token)
        return (yield from super().lsp_workspace__execute_command(params))


class DeburrServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("deburr", version("deburr"), protocol_cls=_Protocol)
        self._started: tuple[Session, GoalRuns] | None = None

    def _parts(self) -> tuple[Session, GoalRuns]:
        if self._started is None:
            raise JsonRpcServerNotInitialized
        return self._started

    @property
    def session(self) -> Session:
        return self._parts()[0]

    @property
    def goals(self) -> GoalRuns:
        return self._parts()[1]

    def start_session(self, params: types.InitializeParams) -> None:
        uris = [folder.uri for folder in params.workspace_folders or ()]
        opened = file_of(next(iter(uris), self.workspace.root_uri) or "")
        folder = Folder(find_root(opened), opened) if opened and opened.is_dir() else None
        encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
        session = Session(self, folder, Positions(types.PositionEncodingKind(encoding).value))
        options = params.initialization_options
        announce = isinstance(options, dict) and options.get("announceWrites") is True
        self._started = session, GoalRuns(session, announce_writes=announce)

    def end_session(self) -> None:
        if self._started is not None:
            self.session.end()


def create_server() -> DeburrServer:
    server = DeburrServer()
    _add_document_features(server)
    _add_commands(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.start_session(params)

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.session.rescan()
        _watch_files(server)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        # A scan writes to `.deburr/`, which must not cause the next scan.
        uris = [change.uri for change in params.changes if "/node_modules/" not in change.uri]
        if any("/.deburr" not in uri or uri.endswith("/decisions.json") for uri in uris):
            server.session.rescan()

    return server


def _watch_files(server: DeburrServer) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if watching and watching.dynamic_registration:
        sources = (f"*{suffix}" for language in LANGUAGES for suffix in language.suffixes)
        pattern = f"**/{{{','.join([*sources, *_WATCHED.split()])}}}"
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(pattern)])
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        registration = types.Registration("deburr-files", method, options)
        server.client_register_capability(types.RegistrationParams([registration]))


def _add_document_features(server: DeburrServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        server.session.open(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        server.session.change(params)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        server.session.save(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.session.close(params.text_document.uri)

    options = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)
    def code_action(params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
        actions = fixes.code_actions(server.session, params)
        document = server.client_capabilities.text_document
        if document and document.code_action and document.code_action.code_action_literal_support:
            return actions
        return [action.command for action in actions if action.command]


def _add_commands(server: DeburrServer) -> None:
    async def answer(work: Callable[[], Awaitable[object]]) -> object:
        """What the user can mend is a message, not a protocol error."""
        try:
            return msgspec.to_builtins(await work())
        except (DeburrError, OSError) as error:
            tell(server, str(error), types.MessageType.Warning)
            return {"error": str(error)}

    @server.command(fixes.FIX_CLUSTER)
    async def fix_cluster(cluster: str) -> object:
        return await answer(
            lambda: fixes.fix(server.session, lambda v: cluster_members(v, cluster))
        )

    @server.command(fixes.FIX_FINDING)
    async def fix_finding(finding_id: str) -> object:
        return await answer(lambda: fixes.fix(server.session, lambda v: v.finding(finding_id)))

    @server.command(removals.REMOVE_FILES)
    async def remove_files(target: str) -> object:
        return await answer(lambda: removals.remove(server.session, server.goals, target))

    @server.command("deburr.runGoal")
    async def run_goal(ls: DeburrServer, *arguments: object) -> object:
        try:
            goal = msgspec.convert(next(filter(None, arguments), {}), Goal)
        except msgspec.ValidationError as error:
            raise JsonRpcInvalidParams(str(error)) from error
        return await answer(lambda: ls.goals.run(goal))

    @server.command("deburr.cancelGoal")
    def cancel_goal(ls: DeburrServer, *arguments: object) -> bool:
        return ls.goals.cancel()

    @server.command("deburr.undoGoal")
    async def undo_goal(ls: DeburrServer, *arguments: object) -> object:
        return await answer(ls.goals.undo)
