"""Updates the diagnostics of open documents as the user types. Handlers only record changes."""

import asyncio
from collections.abc import Callable, Mapping

from deburr.core.source import Source
from deburr.editor.overlay import Buffer, Overlay
from deburr.editor.view import View
from deburr.server.background import BackgroundTasks, CoalescingJob
from deburr.server.client import Client
from deburr.server.diagnostics import Locator
from deburr.server.documents import Document, MarkedFinding
from deburr.server.positions import span_of
from deburr.server.publisher import Publisher

_PAUSE_SECONDS = 0.8


class Session:
    """The base class serves a single document that belongs to no workspace."""

    def __init__(self, client: Client, base: View, on_change: Callable[[], None]) -> None:
        self.client, self.on_change = client, on_change
        # By path.
        self.documents: dict[str, Document] = {}
        self.tasks = BackgroundTasks()
        self.publisher = Publisher(client, self._is_elsewhere)
        self._overlay = Overlay(base)
        self.layers = self._overlay.layers
        self._changed: dict[str, None] = {}
        # A new scan of the saved files, on which the buffers are not yet overlaid.
        self._new_base: View | None = None
        self._typing = CoalescingJob(self._analyse, self.tasks)

    @property
    def view(self) -> View:
        return self.layers.view

    def places(self) -> Locator:
        return Locator(self.view, self.client.positions, self.uri_of, self.client.link_of)

    def uri_of(self, path: str) -> str:
        return self.documents[path].uri if path in self.documents else path

    def open(self, document: Document) -> None:
        self.documents[document.path] = document
        known = self.view.snapshot.sources.get(document.path)
        # The editor shows these already, and may ask about them before the text has been read.
        if known and known.editor_digest == document.source.editor_digest:
            document.marks = self._marks(document)
        self.note(document.path)

    def close(self, document: Document) -> None:
        self.publisher.closed(document.uri)
        if self.documents.get(document.path) is document:
            del self.documents[document.path]
            self.note(document.path)

    def note(self, path: str) -> None:
        self._changed[path] = None
        self._typing.wake()

    def saved(self, document: Document) -> None:
        self.note(document.path)

    async def settled(self, *, rescan: bool = False) -> View:
        """The view, once it has caught up with every change so far."""
        await self._typing.run()
        return await asyncio.to_thread(self.layers.exact)

    def end(self) -> None:
        self.tasks.cancel()

    def _is_elsewhere(self, path: str) -> bool:
        return path in self.documents

    def _buffer(self, path: str) -> Buffer | None:
        document = self.documents.get(path)
        return Buffer(document.source, document.unsaved, document.first_text) if document else None

    async def _should_publish(self) -> bool:
        return True

    async def _analyse(self) -> None:
        base, self._new_base = self._new_base, None
        buffers = {path: self._buffer(path) for path in self._changed}
        self._changed.clear()
        if not (buffers or base):
            return
        old = self.view
        self.layers = await asyncio.to_thread(self._overlay.update, buffers, base)
        if await self._should_publish():
            await self._publish(buffers, None if base else old)
        self.on_change()

    async def _publish(self, edited: Mapping[str, Buffer | None], old: View | None) -> None:
        """The edited files first, then every other whose findings may have changed."""
        places = self.places()
        others = self.view.redetected_since(old) if old else [*self.documents]
        paths = dict.fromkeys([*edited, *others])
        for path in paths:
            # If it has changed again, a newer view is on its way.
            if path in self.documents and path not in self._changed:
                self._publish_document(self.documents[path], places)
        if old is None:
            await self.publisher.worst_files(places)
        elif not self.view.partial:
            self.publisher.changed(paths, places)

    def _publish_document(self, document: Document, places: Locator) -> None:
        """A document with a syntax error keeps its earlier findings, shifted by the edits."""
        if document.path not in self.layers.half_typed:
            marks = self._marks(document)
            document.marks = [mark for mark in marks if not document.is_being_typed(mark)]
            if len(document.marks) < len(marks):
                self.tasks.start(self._show_after_pause(document, document.source))
        self.publisher.document(document, places)

    def _marks(self, document: Document) -> list[MarkedFinding]:
        return [
            MarkedFinding(f, span_of(document.source, f)) for f in self.view.shown(document.path)
        ]

    async def _show_after_pause(self, document: Document, text: Source) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        if document.source is text:
            document.caret = None
            self.note(document.path)
