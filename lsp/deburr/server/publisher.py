"""Turns findings into diagnostics, and sends those that the editor does not have yet."""

from collections.abc import Callable, Sequence

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from deburr.app.live import View, carried_over
from deburr.detectors.registry import DETECTORS
from deburr.schema.finding import Finding
from deburr.server.documents import Document
from deburr.server.positions import Positions
from deburr.syntax.source import Source

_SEVERITIES = {1: types.DiagnosticSeverity.Hint, 2: types.DiagnosticSeverity.Information}


class Publisher:
    def __init__(
        self, server: LanguageServer, positions: Positions, uri_of: Callable[[str], str]
    ) -> None:
        self._server, self._positions, self._uri_of = server, positions, uri_of
        self._sent: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}

    def document(self, document: Document, view: View) -> None:
        """Does nothing if the view is of an older text: a newer view is on its way."""
        path, snapshot = document.path or "", view.snapshot
        if path not in snapshot.sources or snapshot.sources[path].data != document.source.data:
            return
        if snapshot.facts[path].problem:
            self.half_typed(document)
            return
        findings = view.shown(path)
        document.last_parsed = document.source, findings
        self._send(
            document.uri, document.version, self.diagnostics(findings, document.source, view)
        )

    def half_typed(self, document: Document) -> None:
        old, findings = document.last_parsed or (document.source, [])
        self.alone(document, carried_over(findings, old, document.source))

    def alone(self, document: Document, findings: Sequence[Finding]) -> None:
        self._send(document.uri, document.version, self.diagnostics(findings, document.source))

    def unopened(self, path: str, view: View) -> None:
        findings, uri = view.shown(path), self._uri_of(path)
        if findings:
            self._send(uri, None, self.diagnostics(findings, view.snapshot.sources[path], view))
        else:
            self.clear(uri)

    def clear(self, uri: str) -> None:
        if self._sent.pop(uri, (None, []))[1]:
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def forget(self, uri: str) -> None:
        """An editor that opens a document is told of it afresh, whatever it was told before."""
        if uri in self._sent:
            self._sent[uri] = -1, self._sent[uri][1]

    def _send(self, uri: str, version: int | None, diagnostics: list[types.Diagnostic]) -> None:
        if self._sent.get(uri) != (version, diagnostics):
            self._sent[uri] = version, diagnostics
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri=uri, version=version, diagnostics=diagnostics)
            )

    def diagnostics(
        self, findings: Sequence[Finding], source: Source, view: View | None = None
    ) -> list[types.Diagnostic]:
        return [
            types.Diagnostic(
                range=self._positions.range_of(source, finding),
                message=f"T{finding.tier} · impact {finding.impact:.2f} · {finding.message}",
                severity=_SEVERITIES.get(finding.tier, types.DiagnosticSeverity.Warning),
                code=finding.detector,
                source="deburr",
                tags=[types.DiagnosticTag.Unnecessary]
                if DETECTORS[finding.detector].unnecessary
                else None,
                related_information=self._related(finding, view) if view else None,
                data={
                    "id": finding.id,
                    "tier": finding.tier,
                    "impact": finding.impact,
                    "confidence": finding.confidence,
                    "cluster": finding.cluster,
                },
            )
            for finding in findings
        ]

    def _related(
        self, finding: Finding, view: View
    ) -> list[types.DiagnosticRelatedInformation] | None:
        return [
            types.DiagnosticRelatedInformation(
                types.Location(
                    self._uri_of(place.file),
                    self._positions.range_of(view.snapshot.sources[place.file], place),
                ),
                place.message,
            )
            for place in finding.related
        ] or None
