"""A finding as the protocol's diagnostic."""

from collections.abc import Callable
from typing import NamedTuple

from lsprotocol import types

from deburr.core.finding import Finding, Related
from deburr.editor.view import View
from deburr.ledger.rules import rule_of
from deburr.server.positions import Positions

_SEVERITIES = {1: types.DiagnosticSeverity.Hint, 2: types.DiagnosticSeverity.Information}
# A function with 2,000 copies would otherwise cost four million locations.
_MAX_RELATED = 20


class Locator(NamedTuple):
    """Converts the findings of one view into LSP locations and diagnostics."""

    view: View
    positions: Positions
    uri_of: Callable[[str], str]
    link_of: Callable[[str], str | None]

    def location(self, place: Finding | Related) -> types.Location:
        source = self.view.snapshot.sources.get(place.file)
        return types.Location(self.uri_of(place.file), self.positions.range_of(source, place))

    def diagnostic(self, finding: Finding, where: types.Range) -> types.Diagnostic:
        faded = rule_of(finding.detector).unnecessary
        link = self.link_of(finding.detector)
        related = [
            types.DiagnosticRelatedInformation(self.location(place), place.message)
            for place in finding.related[:_MAX_RELATED]
        ]
        return types.Diagnostic(
            range=where,
            message=f"T{finding.tier} · impact {finding.impact:.2f} · {finding.message}",
            severity=_SEVERITIES.get(finding.tier, types.DiagnosticSeverity.Warning),
            code=finding.detector,
            code_description=types.CodeDescription(link) if link else None,
            source="deburr",
            tags=[types.DiagnosticTag.Unnecessary] if faded else None,
            related_information=related or None,
            data={
                "id": finding.id,
                "tier": finding.tier,
                "impact": finding.impact,
                "confidence": finding.confidence,
                "cluster": finding.cluster,
            },
        )
