"""Lists the code actions. It reads what is published, and waits for no analysis.

An action carries a command, not an edit: VS Code applies a resolved edit however stale it is, so
the server checks the text itself just before it sends one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from deburr.core.finding import Applicability, Finding, Fix
from deburr.core.wording import counted
from deburr.editor.quick_fix import cluster_members
from deburr.editor.view import View
from deburr.fix.file_removal import is_removable
from deburr.goal.questions import can_be_asked
from deburr.languages.registry import language_of
from deburr.ledger.rules import rule_of
from deburr.rules.registry import DETECTORS
from deburr.server.documents import Document, MarkedFinding
from deburr.server.folder_session import FolderSession
from deburr.server.session import Session

FIX_CLUSTER = "deburr.fixCluster"
FIX_FINDING = "deburr.fixFinding"
REMOVE_FILES = "deburr.removeFiles"
EXPLAIN = "deburr.explain"
WONTFIX = "deburr.wontfix"
IGNORE_HERE = "deburr.ignoreHere"
SHOW_QUESTIONS = "deburr.showQuestions"

# Of a large selection, only the first findings get actions.
_MAX_FINDINGS = 4


class _Offer(NamedTuple):
    title: str
    command: str
    arguments: list[str | None]
    marks: Sequence[MarkedFinding]
    preferred: bool = False


def assessed(view: View, marks: Sequence[MarkedFinding]) -> list[MarkedFinding]:
    findings = view.snapshot.assessed(mark.finding for mark in marks)
    return [
        MarkedFinding(finding, mark.span) for finding, mark in zip(findings, marks, strict=True)
    ]


def code_actions(
    session: Session, document: Document, where: types.Range
) -> list[types.CodeAction]:
    source = document.source
    places = session.places()
    start = source.line_start(where.start.line)
    end = source.line_start(where.end.line + 1)
    cursor = places.positions.offset(source, where.start)
    here = [m for m in document.marks if m.span.start < max(end, 1) and start <= m.span.end]
    here.sort(key=lambda mark: not mark.span.start <= cursor <= mark.span.end)
    here = assessed(session.view, here[:_MAX_FINDINGS])
    offers = [*_fixes(session.view, here, document.uri), *_refusals(session, here, document.uri)]
    if language_of(document.path) is None:
        offers = [offer for offer in offers if offer.command in (EXPLAIN, WONTFIX)]
        if asked := [mark for mark in here if can_be_asked(mark.finding)]:
            title = "Decide whether to remove it…"
            offers.insert(0, _Offer(title, SHOW_QUESTIONS, [document.uri], asked))
    return [
        types.CodeAction(
            title=offer.title,
            kind=types.CodeActionKind.QuickFix,
            is_preferred=offer.preferred or None,
            diagnostics=[
                places.diagnostic(finding, places.positions.range(source, span))
                for finding, span in offer.marks
            ],
            command=types.Command(
                title=offer.title, command=offer.command, arguments=offer.arguments
            ),
        )
        for offer in offers
    ]


def _fixes(view: View, here: list[MarkedFinding], uri: str) -> Iterator[_Offer]:
    for mark in here:
        if mark.finding.fix is not Fix.MANUAL and not rule_of(mark.finding.detector).fixed_on_disk:
            sure = mark.finding.unattended_fix is Fix.MECHANICAL
            yield _Offer(_title(mark.finding), FIX_FINDING, [mark.finding.id, uri], [mark], sure)
    for cluster in dict.fromkeys(mark.finding.cluster for mark in here):
        members = cluster_members(view, cluster)
        ids = {member.id for member in members}
        if fixed := [mark for mark in here if mark.finding.id in ids]:
            yield _Offer(_cluster_title(members), FIX_CLUSTER, [cluster, uri], fixed)
    for mark in here:
        if mark.finding.file in view.snapshot.sources and is_removable(view.snapshot, mark.finding):
            title = _removal_title(view, mark.finding)
            yield _Offer(title, REMOVE_FILES, [mark.finding.id, uri], [mark])


def _refusals(session: Session, here: list[MarkedFinding], uri: str) -> Iterator[_Offer]:
    for name in dict.fromkeys(mark.finding.detector for mark in here):
        if name in DETECTORS:
            marks = [mark for mark in here if mark.finding.detector == name]
            yield _Offer(f"Explain {name}", EXPLAIN, [name], marks)
            # One comment covers all of a detector's findings on its line.
            title = f"Ignore {name} here, with a comment"
            yield _Offer(title, IGNORE_HERE, [marks[0].finding.id, uri], marks[:1])
    if isinstance(session, FolderSession):
        for mark in here:
            title = f"Won't fix {_subject(mark.finding)}…"
            yield _Offer(title, WONTFIX, [mark.finding.id, None, uri], [mark])


def _subject(finding: Finding) -> str:
    return f"{finding.detector}: {finding.symbol}" if finding.symbol else finding.detector


def _title(finding: Finding) -> str:
    if finding.fix is Fix.MODEL:
        return f"Fix {_subject(finding)}, with Claude"
    if finding.applicability is Applicability.UNSAFE:
        return f"Fix {_subject(finding)} (unsafe: {finding.applicability_reason})"
    return f"Fix {_subject(finding)}"


def _cluster_title(members: Sequence[Finding]) -> str:
    detectors = {f.detector for f in members}
    files = {f.file for f in members}
    what = f"{members[0].detector} finding" if len(detectors) == 1 else "finding"
    where = counted(len(files), "file") if len(files) > 1 else "this file"
    model = "with Claude" if any(f.fix is Fix.MODEL for f in members) else "no model"
    return f"Fix cluster: {counted(len(members), what)} in {where}, {model}"


def _removal_title(view: View, finding: Finding) -> str:
    analysis = view.snapshot.graph.file_analyses.get(finding.file)
    membership = analysis.membership if analysis else None
    if membership is None or membership.feature.is_single_file:
        return f"Remove {finding.symbol}…"
    feature = membership.feature
    tests = f" and {counted(len(feature.tests), 'test file')}" if feature.tests else ""
    return f"Remove dead feature: {len(feature.files)} files{tests}…"
