"""Schedules the analysis of one workspace. Handlers only note what changed, and return."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from deburr.app.live import LiveWorkspace, View, findings_alone
from deburr.languages.registry import language_of
from deburr.schema.errors import DeburrError
from deburr.schema.settings import Settings
from deburr.server.documents import Document, Folder, file_of
from deburr.server.messages import tell
from deburr.server.positions import Positions, utf8
from deburr.server.publisher import Publisher
from deburr.syntax.source import Source
from deburr.workspace.discovery import is_ignored
from deburr.workspace.extraction import Content
from deburr.workspace.unsaved import UnsavedListing

# How long an open file waits for the first scan before it gets what can be said of it alone.
_FIRST_SCAN_PATIENCE_SECONDS = 1.0
_HALF_TYPED_PAUSE_SECONDS = 0.4
_log = logging.getLogger(__name__)

Value = TypeVar("Value")


class Session:
    def __init__(self, server: LanguageServer, folder: Folder | None, positions: Positions) -> None:
        self.server, self.folder, self.positions = server, folder, positions
        self.documents: dict[str, Document] = {}
        self.publisher = Publisher(server, positions, self.uri_of)
        self.view: View | None = None
        # Why the workspace can't be scanned, such as bad config.
        self.fault = "" if folder else "deburr needs an open folder"
        self._live: LiveWorkspace | None = None
        self._changed: dict[Document, None] = {}
        self._changing = asyncio.Event()
        # Buffers that have been read, and are not in the view yet.
        self._buffers: dict[str, Content | None] = {}
        self._rescan_wanted = False
        self._task: asyncio.Task[None] | None = None
        self._worker = ThreadPoolExecutor(1, "deburr-analysis")
        self._listing = UnsavedListing()

    def document_at(self, path: str) -> Document | None:
        return next((doc for doc in self.documents.values() if doc.path == path), None)

    def saved(self, path: str | None) -> Source | None:
        return self._live.saved(path) if self._live and path else None

    def uri_of(self, path: str) -> str:
        document = self.document_at(path)
        return document.uri if document else self.folder.uri(path) if self.folder else path

    def open(self, item: types.TextDocumentItem) -> None:
        file = file_of(item.uri)
        if file is None or language_of(file.name) is None:
            return
        file = file.resolve()
        source = Source(utf8(item.text.removeprefix("\ufeff")))
        document = Document(item.uri, file, self._path_of(file), source, item.version)
        self.documents[item.uri] = document
        self.publisher.forget(item.uri)
        if self.folder and document.path and self.folder.uri(document.path) != item.uri:
            self.publisher.clear(self.folder.uri(document.path))
        known = self.saved(document.path)
        # Not every editor reports changes on disk. A text that is news may be one.
        self._rescan_wanted |= known is None or known.editor_digest != source.editor_digest
        self._note(document)

    def _path_of(self, file: Path) -> str | None:
        root = self.folder.root if self.folder else None
        if root is None or not file.is_relative_to(root) or is_ignored(root, file):
            return None
        return file.relative_to(root).as_posix()

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            document.change(params.content_changes, self.positions)
            document.version = params.text_document.version
            self._note(document)

    def save(self, uri: str) -> None:
        if document := self.documents.get(uri):
            document.saved_as = {document.source.editor_digest}
        self.rescan()

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._note(document)

    def rescan(self) -> None:
        self._rescan_wanted = True
        self._wake()

    async def settled(self, *, rescan: bool = False) -> View:
        """The view, once it has caught up with every change so far."""
        if rescan:
            self.rescan()
        while self._task and not self._task.done():
            await asyncio.shield(self._task)
        if self.view is None or self.fault:
            raise DeburrError(self.fault)
        return self.view

    def end(self) -> None:
        self._listing.close()
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _note(self, document: Document) -> None:
        self._changed[document] = None
        self._changing.set()
        self._wake()

    def _wake(self) -> None:
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._catch_up())

    def _in_worker(self, work: Callable[[], Value]) -> asyncio.Future[Value]:
        return asyncio.get_running_loop().run_in_executor(self._worker, work)

    async def _catch_up(self) -> None:
        """Changes that arrive during one round are taken together in the next: no timer needed."""
        while self._changed or self._rescan_wanted:
            try:
                if self._rescan_wanted and (self._live is None or not self._changed):
                    await self._rescan()
                else:
                    await self._analyse_changes()
                self._list_unsaved()
            except Exception:
                _log.exception("the analysis failed")

    async def _rescan(self) -> None:
        self._rescan_wanted = False
        if self.folder is None:
            return
        root, first = self.folder.root, self._live is None

        def scan() -> LiveWorkspace:
            live = self._live or LiveWorkspace(root)
            live.rescan()
            return live

        scanning = self._in_worker(scan)
        try:
            while first and not (await asyncio.wait([scanning], timeout=self._patience()))[0]:
                await self._publish_alone(list(self._changed))
            self._live, self.fault = await scanning, ""
        except (DeburrError, OSError) as error:
            if self.fault != str(error):
                tell(self.server, str(error), types.MessageType.Error)
            self.fault = str(error)
            return
        if first:
            self._changed.update(dict.fromkeys(self.documents.values()))
            await self._analyse_changes()
        else:
            await self._publish(self._live.view, [])

    def _patience(self) -> float:
        shown = any(document.last_parsed for document in self.documents.values())
        return 0.1 if shown else _FIRST_SCAN_PATIENCE_SECONDS

    async def _analyse_changes(self) -> None:
        changed, live = list(self._changed), self._live
        self._changed.clear()
        await self._publish_alone([doc for doc in changed if live is None or doc.path is None])
        if live is None:
            return
        for document in changed:
            if document.path:
                await self._read(live, document.path)
            respelled = self.uri_of(document.path or "") != document.uri
            if respelled and document.uri not in self.documents:
                self.publisher.clear(document.uri)
        half_typed = any(new and new.facts.problem for new in self._buffers.values())
        # The graph skips the states in which a line is half typed, unless the typist stops there.
        if half_typed and await self._changes_within(_HALF_TYPED_PAUSE_SECONDS):
            return
        buffers, self._buffers = self._buffers, {}
        await self._in_worker(partial(live.edit, buffers))
        await self._publish(live.view, list(buffers))

    async def _read(self, live: LiveWorkspace, path: str) -> None:
        document = self.document_at(path)
        if document is None:
            self._buffers[path] = None
            return
        source = document.source
        content = self._buffers[path] = await self._in_worker(partial(live.read, path, source))
        if content.facts.problem and document.source is source:
            self.publisher.half_typed(document)

    async def _changes_within(self, seconds: float) -> bool:
        self._list_unsaved()
        self._changing.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changing.wait(), 0 if self._changed else seconds)
        return bool(self._changed)

    async def _publish_alone(self, documents: list[Document]) -> None:
        for document in documents:
            source, name = document.source, document.path or document.file.name
            if document.uri not in self.documents:
                self.publisher.clear(document.uri)
            elif not document.last_parsed or document.last_parsed[0] is not source:
                findings = await asyncio.to_thread(findings_alone, name, source, Settings())
                if document.source is source:
                    document.last_parsed = source, findings
                    self.publisher.alone(document, findings)

    async def _publish(self, view: View, edited: list[str]) -> None:
        """The edited files first, then every other whose findings may have changed."""
        old, self.view = self.view, view
        before, now = old.snapshot.detections if old else {}, view.snapshot.detections
        relabelled = old is None or old.ledger is not view.ledger
        others = [
            path for path, found in now.items() if relabelled or found is not before.get(path)
        ]
        for path in dict.fromkeys([*edited, *others, *(before.keys() - now.keys())]):
            if document := self.document_at(path):
                self.publisher.document(document, view)
            elif view.snapshot.findings_in(path) or (path in before and before[path].findings):
                self.publisher.unopened(path, view)
                await asyncio.sleep(0)

    def _list_unsaved(self) -> None:
        unsaved = {}
        for document in self.documents.values():
            saved = self.saved(document.path)
            if saved and saved.editor_digest == document.source.editor_digest:
                document.saved_as.add(saved.editor_digest)
            if document.path and document.unsaved:
                unsaved[document.file] = document.source.words
        with suppress(OSError):
            self._listing.publish(unsaved)
