"""Joins the edits that suit any language with those that a language makes itself."""

import re
from collections.abc import Sequence

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.lines import Cut, cut_lines
from deburr.languages.spec import Language, Part, Removal


def edits_for(language: Language, source: Source, removals: Sequence[Removal]) -> list[Edit]:
    """Of two edits that clash, the language's own or else the outer one is made."""
    own = [removal for removal in removals if removal.part is not Part.TEXT]
    edits = language.remove(source, own) if own else []
    plain = [removal for removal in removals if removal.part is Part.TEXT]
    for edit in _plain_edits(source, plain):
        clashes = [old for old in edits if old.start < edit.end and edit.start < old.end]
        if not clashes:
            edits.append(edit)
        elif not edit.text and not any(old.text for old in clashes):
            start, end = min(edit, *clashes).start, max(old.end for old in (edit, *clashes))
            edits = [*(old for old in edits if old not in clashes), Edit(start, end)]
    return edits


def _plain_edits(source: Source, removals: Sequence[Removal]) -> list[Edit]:
    edits: list[Edit] = []
    cuts: list[Cut] = []
    for _, span, text in removals:
        if text:
            edits.append(Edit(*span, text))
        elif cut := _whole_lines(source, span):
            cuts.append(cut)
        else:
            edits.append(_from_its_line(source, span))
    edits += cut_lines(source, cuts, b"//")
    return sorted(edits, key=lambda edit: (edit.start, -edit.end))


def _whole_lines(source: Source, span: Span) -> Cut | None:
    first, last = source.line_of(span.start), source.line_of(span.end - 1)
    above, below = source.line_start(first), source.line_start(last + 1)
    if source.data[above : span.start].strip() or source.data[span.end : below].strip(b"; \t\r\n"):
        return None
    following = re.compile(rb"(?:[ \t\r]*\n)*([ \t]*)").match(source.parsable, below)
    return Cut(
        first,
        last,
        [],
        opens_block=source.data[:above].rstrip().endswith((b"{", b"(", b"[", b":")),
        closes_block=bool(following and len(following[1]) < span.start - above),
    )


def _from_its_line(source: Source, span: Span) -> Edit:
    line = source.line_of(span.start)
    before = source.data[source.line_start(line) : span.start]
    after = source.data[span.end : source.line_start(source.line_of(span.end) + 1)].rstrip()
    if rest := after.lstrip(b"; \t"):
        return Edit(span.start, span.end + len(after) - len(rest))
    kept = before.rstrip() if source.data[span.end - 1 : span.end] == b";" else before.rstrip(b"; ")
    return Edit(source.line_start(line) + len(kept), span.end + len(after))
