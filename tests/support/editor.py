"""An editor that drives the server through pytest-lsp, as a process or within the test's own."""

import asyncio
import json
import re
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import reduce
from types import SimpleNamespace

from lsprotocol import types
from pygls.exceptions import JsonRpcMethodNotFound
from pygls.uris import from_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

from deburr.server.factory import DeburrServer

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_ONLY_NOTED = [
    types.CLIENT_REGISTER_CAPABILITY,
    types.WORKSPACE_CODE_LENS_REFRESH,
    *(f"deburr/{name}" for name in ("status", "filesChanged", "input", "showChanges", "showSheet")),
]


async def eventually(condition):
    async with asyncio.timeout(60):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value


class Editor:
    def __init__(self, project, encoding):
        self.project, self.encoding = project, encoding
        self.texts, self.versions, self.published, self.edits, self.questions = {}, {}, [], [], []
        # The button that the user presses, where a question has it.
        self.answer, self.offers = None, []
        self.can_ask = True
        # While it is cleared, the user answers nothing.
        self.attention = asyncio.Event()
        self.attention.set()
        # Every message but the diagnostics that the server has sent of itself, by method.
        self.heard = defaultdict(list)
        # What the user does with deburr's own dialogs: a function of the parameters, by method.
        self.dialogs = {}
        self.client = client = make_test_lsp_client()
        # lsprotocol takes any action that has a command for a bare `Command`.
        client.protocol._converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda action, _: client.protocol._converter.structure(action, types.CodeAction),
        )
        del client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]

        @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published.append(params)

        @client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.apply(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

        @client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        async def ask(params):
            if not self.can_ask:
                raise JsonRpcMethodNotFound
            asked = params.type == types.MessageType.Warning
            (self.questions if asked else self.offers).append(params.message)
            await self.attention.wait()
            return next((item for item in params.actions if item.title == self.answer), None)

        for method in _ONLY_NOTED:
            client.feature(method)(self._listener(method))

    def _listener(self, method):
        def listen(params):
            self.heard[method].append(params)
            return self.dialogs[method](params) if method in self.dialogs else None

        return listen

    def uri(self, path):
        return path if ":" in path else from_fs_path(str(self.project.root / path))

    def open(self, path, text=None, language="python"):
        saved = self.project.root / path
        self.texts[path] = saved.read_bytes().decode("utf-8-sig") if text is None else text
        self.versions[path] = 1
        item = types.TextDocumentItem(self.uri(path), language, 1, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def close(self, path):
        del self.texts[path], self.versions[path]
        document = types.TextDocumentIdentifier(self.uri(path))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def save(self, path):
        (self.project.root / path).write_bytes(self.texts[path].encode())
        document = types.TextDocumentIdentifier(self.uri(path))
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(document))

    def type(self, path, old, new):
        start = self.texts[path].index(old)
        self.replace(path, start, start + len(old), new)

    def replace(self, path, start, end, new):
        text = self.texts[path]
        where = types.Range(self._position(text, start), self._position(text, end))
        self.texts[path] = text[:start] + new + text[end:]
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], self.uri(path))
        change = types.TextDocumentContentChangePartial(range=where, text=new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def _position(self, text, index):
        codec, width = _CODECS[self.encoding]
        *above, line = re.split(r"\r\n|\r|\n", text[:index])
        return types.Position(len(above), len(line.encode(codec)) // width)

    def _index(self, text, position):
        codec, width = _CODECS[self.encoding]
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][position.line]
        return start + len(text[start:].encode(codec)[: position.character * width].decode(codec))

    def text_at(self, path, where):
        text = self.texts[path]
        return text[self._index(text, where.start) : self._index(text, where.end)]

    def apply(self, edit):
        self.edits.append(edit)
        paths = {self.uri(path): path for path in (*self.project.files(), *self.texts)}
        for change in edit.document_changes:
            if isinstance(change, types.CreateFile):
                paths[change.uri] = change.uri.removeprefix(f"{self.uri('.')}/")
                self.project.write(f"#- {paths[change.uri]}\n")
                continue
            path = paths[change.text_document.uri]
            assert change.text_document.version == self.versions.get(path)
            if path not in self.texts:
                self.open(path)
            for part in reversed(change.edits):
                ends = (
                    self._index(self.texts[path], p) for p in (part.range.start, part.range.end)
                )
                self.replace(path, *ends, part.new_text)

    def latest(self, path):
        """The diagnostics for the text as it is now, or None while they are on their way."""
        last = next((p for p in reversed(self.published) if p.uri == self.uri(path)), None)
        if last is None and path not in self.texts:
            return []
        return list(last.diagnostics) if last and last.version == self.versions.get(path) else None

    def everything(self):
        latest = {sent.uri: sent.diagnostics for sent in self.published}
        return [diagnostic for diagnostics in latest.values() for diagnostic in diagnostics]

    async def finds(self, path, detector):
        """Waits for a diagnostic of this detector."""
        return await eventually(
            lambda: next((d for d in self.latest(path) or () if d.code == detector), None)
        )

    async def hover(self, path, position):
        params = types.HoverParams(types.TextDocumentIdentifier(self.uri(path)), position)
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def shows(self, path, *symbols):
        """Waits until the file's diagnostics are about just these symbols."""

        def named():
            found = self.latest(path)
            return found is not None and sorted(d.message.split("`")[1] for d in found)

        try:
            await eventually(lambda: named() == sorted(symbols))
        except TimeoutError:
            raise AssertionError(f"{path} shows {named()}, not {symbols}") from None
        return self.latest(path)

    def report_changed(self, *paths):
        changes = [types.FileEvent(self.uri(path), types.FileChangeType.Changed) for path in paths]
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(changes))

    async def actions(self, path, diagnostic, only=None):
        return await self.client.text_document_code_action_async(
            types.CodeActionParams(
                types.TextDocumentIdentifier(self.uri(path)),
                diagnostic.range,
                types.CodeActionContext([diagnostic], only),
            )
        )

    async def choose(self, path, diagnostic, title):
        [action] = [a for a in await self.actions(path, diagnostic) if a.title.startswith(title)]
        return await self.command(action.command.command, *action.command.arguments)

    def command(self, name, *arguments):
        params = types.ExecuteCommandParams(name, list(arguments) or None)
        return asyncio.create_task(self.client.workspace_execute_command_async(params))

    @property
    def messages(self):
        return [message.message for message in self.client.messages]

    async def sheet(self, title):
        """Waits until one of the sheets that an editor would have open has this in its title."""

        def titled():
            latest = {sent.name: sent.sheet for sent in self.heard["deburr/showSheet"]}
            return next((sheet for sheet in latest.values() if title in sheet.title), None)

        return await eventually(titled)

    async def initialize(self, folders, watches, options):
        capabilities = client_capabilities("visual-studio-code")
        for name in options.pop("lacks", ()):
            *owners, last = name.split(".")
            setattr(reduce(getattr, owners, capabilities), last, None)
        capabilities.general.position_encodings = [self.encoding]
        capabilities.workspace.did_change_watched_files.dynamic_registration = watches
        params = types.InitializeParams(
            capabilities=capabilities,
            workspace_folders=[types.WorkspaceFolder(self.uri(name), name) for name in folders],
            initialization_options={"watchesDisk": watches, **options},
        )
        await self.client.initialize_session(params)


@asynccontextmanager
async def open_editor(project, encoding="utf-16", *, watches=True, **options):
    editor = Editor(project, encoding)
    await editor.client.start_io("deburr", "server", "--stdio", cwd=project.root)
    await editor.initialize(["."], watches, options)
    try:
        yield editor
    finally:
        if not editor.client.stopped:
            await editor.client.shutdown_session()
        await editor.client.stop()


def connect(protocol, receive):
    """Hands what a protocol sends to `receive`, later, as a pipe would."""
    loop = asyncio.get_running_loop()
    pipe = SimpleNamespace(write=lambda body: loop.call_soon(receive, body))
    protocol.set_writer(pipe, include_headers=False)


@asynccontextmanager
async def embedded_editor(project, encoding="utf-16", *, folders=(".",), watches=True, **options):
    """The same server and messages, without the second that a process takes to start."""
    editor, server = Editor(project, encoding), DeburrServer()
    near = editor.client.protocol

    def receive(body):
        near.handle_message(json.loads(body, object_hook=near.structure_message))

    connect(near, server.protocol.receive)
    connect(server.protocol, receive)
    await editor.initialize(folders, watches, options)
    try:
        yield editor
    finally:
        server.end()
