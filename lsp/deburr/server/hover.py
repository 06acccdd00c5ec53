"""Hover text for findings, and code lenses above complex functions."""

from collections.abc import Sequence

from lsprotocol import types

from deburr.core.finding import Finding, Fix
from deburr.report.explanation import narrative_of
from deburr.server.actions import EXPLAIN, FIX_FINDING, assessed
from deburr.server.client import Client
from deburr.server.documents import Document
from deburr.server.markdown import escaped, plain
from deburr.server.session import Session

_TIERS = {1: "mechanical", 2: "a local fix", 3: "needs judgment", 4: "structural"}
_FIXERS = {
    Fix.MECHANICAL: "deburr can fix it, with no model.",
    Fix.MODEL: "deburr can fix it with Claude.",
    Fix.MANUAL: "It needs your judgment.",
}
_MAX_FINDINGS = 3


def _fixer(finding: Finding) -> str:
    if finding.fix is not Fix.MECHANICAL:
        return _FIXERS[finding.unattended_fix]
    verdict = f"The fix is **{finding.applicability}**: {escaped(finding.applicability_reason)}."
    return f"{_FIXERS[finding.unattended_fix]} {verdict}"


def _section(finding: Finding) -> str:
    story = narrative_of(finding)
    doubt = f" · confidence {finding.confidence:.2f}" if finding.confidence < 1 else ""
    return (
        f"**{escaped(finding.detector)}** · T{finding.tier}, {_TIERS[finding.tier]} · "
        f"impact {finding.impact:.2f}{doubt}\n\n"
        f"**Why it matters.** {escaped(story.why)}\n\n"
        f"**How to fix it.** {escaped(story.how)} {_fixer(finding)}"
    )


def hover(session: Session, document: Document, position: types.Position) -> types.Hover | None:
    client = session.client
    offset = client.positions.offset(document.source, position)
    marks = [mark for mark in document.marks if mark.span.start <= offset <= mark.span.end]
    if not marks:
        return None
    marks.sort(key=lambda mark: mark.span.end - mark.span.start)
    marks = assessed(session.view, marks[:_MAX_FINDINGS])
    text = "\n\n---\n\n".join(_section(mark.finding) for mark in marks)
    formats = client.capability("text_document.hover.content_format")
    if isinstance(formats, Sequence) and types.MarkupKind.Markdown in formats:
        content = types.MarkupContent(types.MarkupKind.Markdown, text)
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, plain(text))
    return types.Hover(content, client.positions.range(document.source, marks[0].span))


def code_lenses(client: Client, document: Document) -> list[types.CodeLens]:
    if not client.options.code_lens or client.options.restricted:
        return []
    return [
        types.CodeLens(client.positions.range(document.source, span), command)
        for finding, span in document.marks
        if finding.detector == "complexity"
        for command in _lens_commands(finding, document.uri)
    ]


def _lens_commands(finding: Finding, uri: str) -> list[types.Command]:
    measures = finding.message.rpartition(": ")[2]
    commands = [types.Command(title=measures, command=EXPLAIN, arguments=[finding.detector])]
    if finding.fix is Fix.MODEL:
        title = "Untangle with Claude"
        arguments = [finding.id, uri]
        commands.append(types.Command(title=title, command=FIX_FINDING, arguments=arguments))
    return commands
