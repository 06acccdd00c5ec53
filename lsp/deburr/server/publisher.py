"""Sends the diagnostics that the editor does not have yet, and not more than it can use."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lsprotocol import types

from deburr.core.finding import Finding
from deburr.core.source import Source
from deburr.server.client import Client
from deburr.server.diagnostics import Locator
from deburr.server.documents import Document, MarkedFinding

# Findings that typing uncovers in other files may exceed the limit by this many.
_RESERVE = 500


class _Unopened(NamedTuple):
    uri: str
    source: Source | None
    findings: list[Finding]


class Publisher:
    def __init__(self, client: Client, is_elsewhere: Callable[[str], bool]) -> None:
        self._client = client
        # Whether a file gets its diagnostics as an open document, or from another workspace.
        self._is_elsewhere = is_elsewhere
        self._documents: dict[str, tuple[int, list[MarkedFinding]]] = {}
        self._unopened: dict[str, _Unopened] = {}
        self._count = 0
        # How many findings of unopened files were left out when the panel was last filled.
        self.withheld = 0

    def document(self, document: Document, places: Locator) -> None:
        if (old := self._take(document.path)) and old.uri != document.uri:
            self._send(old.uri, [])
        if self._documents.get(document.uri) != (document.version, document.marks):
            self._documents[document.uri] = document.version, document.marks
            diagnostics = [
                places.diagnostic(finding, places.positions.range(document.source, span))
                for finding, span in document.marks
            ]
            self._send(document.uri, diagnostics, document.version)

    def closed(self, uri: str) -> None:
        if self._documents.pop(uri, (0, []))[1]:
            self._send(uri, [])

    def changed(self, paths: Iterable[str], places: Locator) -> None:
        most = self._client.options.max_unopened
        for path in paths:
            mine = len(self._unopened[path].findings) if path in self._unopened else 0
            self._file(path, places, most + min(most, _RESERVE) - self._count + mine)

    async def worst_files(self, places: Locator) -> None:
        """Republishes the unopened files with the most debt, up to the limit."""
        view, room = places.view, self._client.options.max_unopened
        debts = {path: sum(f.debt for f in view.shown(path)) for path in view.paths}
        ranked = sorted(debts, key=debts.__getitem__, reverse=True)
        unopened = sum(len(view.shown(path)) for path in ranked if not self._is_elsewhere(path))
        self.withheld = max(unopened - room, 0)
        for path in [*(self._unopened.keys() - debts.keys()), *ranked]:
            if room > 0 or path in self._unopened:
                room -= self._file(path, places, room)
                await asyncio.sleep(0)

    def withdraw(self) -> None:
        for path in [*self._unopened]:
            if old := self._take(path):
                self._send(old.uri, [])
        for uri in [*self._documents]:
            self.closed(uri)

    def _file(self, path: str, places: Locator, room: int) -> int:
        """Publishes one unopened file. Returns how many findings the editor now has for it."""
        if self._is_elsewhere(path):
            return 0
        old = self._take(path)
        findings = places.view.shown(path)[: max(room, 0)]
        if not findings:
            if old:
                self._send(old.uri, [])
            return 0
        source = places.view.snapshot.sources.get(path)
        new = self._unopened[path] = _Unopened(places.uri_of(path), source, findings)
        self._count += len(findings)
        if new != old:
            where = places.positions.range_of
            self._send(new.uri, [places.diagnostic(f, where(source, f)) for f in findings])
        return len(findings)

    def _take(self, path: str) -> _Unopened | None:
        old = self._unopened.pop(path, None)
        self._count -= len(old.findings) if old else 0
        return old

    def _send(
        self, uri: str, diagnostics: Sequence[types.Diagnostic], version: int | None = None
    ) -> None:
        self._client.server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri=uri, version=version, diagnostics=diagnostics)
        )
