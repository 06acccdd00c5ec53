"""Deletes code in any language, and leaves the file laid out as its author would have."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.comments import may_be_code
from deburr.languages.common.comments_left import (
    DOC_COMMENT,
    FOR_THE_FILE,
    HEADING,
    RULER,
    blank_lines,
    comment_ending,
    first_line_left_alone,
    indentation,
)
from deburr.languages.common.nodes import is_comment
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.pragmas import is_about_next_line, is_pragma
from deburr.languages.spec import Part

# Above a definition, these belong to the file or to a section of it.
_NOT_ITS_OWN = re.compile(f"{RULER}|{FOR_THE_FILE}|{HEADING}")
# In a shell's `case`, `;;` and `;&` are no separators.
_SEPARATOR = rb"[ \t]*(?:;(?![;&])[ \t]*)?"


class Deletion(NamedTuple):
    span: Span
    # The comments in and after code go with it, and so do those above a definition. After text,
    # a comment stays.
    part: Part = Part.STATEMENTS
    # A statement to leave in its place, where a block can't be empty.
    filler: bytes = b""


@dataclass
class _Cut:
    """Whole lines to delete, counted from 0, and the lines to leave in their place."""

    first: int
    last: int
    left: list[bytes]
    # The most blank lines that parted two of the cuts from which it was joined.
    gap: int = 0


def delete(file: ParsedFile, deletions: Iterable[Deletion]) -> list[Edit]:
    """Whole lines go where a span has them to itself. One span may lie inside another."""
    marker = re.escape(file.language.comments.marker)
    comment = rf"({marker}[^\n]*|/\*(?:(?!\*/)[^\n])*\*/)?"
    rest_of_line = byte_pattern(rf"{_SEPARATOR.decode()}{comment}[ \t\r]*(?:\n|\Z)")
    edits: list[Edit] = []
    cuts: list[_Cut] = []
    for span, part, filler in _outermost(file, deletions):
        indent, trailing = file.before(span.start), rest_of_line.match(file.data, span.end)
        if indent.strip() or not trailing:
            edits.append(_cut_from_line(file, span))
            continue
        kept = [(trailing[1] or b"").rstrip()] if part is Part.TEXT else []
        # A pragma would pass to another line, or on a line of its own silence the whole file.
        kept = [text for text in kept if not is_pragma(text.decode())]
        left = [indent + text for text in (*kept, filler) if text]
        cuts.append(_Cut(_first_line(file, span, part), file.source.line_of(span.end - 1), left))
    return edits + [_as_edit(file, cut) for cut in _with_comments_left_alone(file, cuts)]


def delete_items(file: ParsedFile, items: Sequence[Node], gone: Collection[Node]) -> list[Edit]:
    """Takes some items out of a list with commas, of which at least one stays."""
    deletions = [Deletion(_with_comma(item)) for item in items if item in gone]
    last_kept = [item for item in items if item not in gone][-1]
    if _comma_after(items[-1]) or items[-1] is last_kept:
        return delete(file, deletions)
    tail = Span(last_kept.end_byte, items[-1].end_byte)
    if _comma_after(last_kept) and file.comments(*tail):
        return delete(file, deletions)
    return [*delete(file, [one for one in deletions if one.span.start < tail.start]), Edit(*tail)]


def outside(edits: Iterable[Edit], spans: Collection[Span]) -> list[Edit]:
    """Those edits that no deletion of the spans makes needless."""
    return [e for e in edits if not any(span.contains(Span(e.start, e.end)) for span in spans)]


def _comma_after(item: Node) -> Node | None:
    following = item.next_sibling
    while following and is_comment(following):
        following = following.next_sibling
    return following if following and following.type == "," else None


def _with_comma(item: Node) -> Span:
    return Span(item.start_byte, (_comma_after(item) or item).end_byte)


def _outermost(file: ParsedFile, deletions: Iterable[Deletion]) -> list[Deletion]:
    """Neighbours on one line become one."""
    merged: list[Deletion] = []
    for one in sorted(deletions, key=lambda one: (one.span.start, -one.span.end)):
        start = one.span.start
        end = start + len(file.data[start : one.span.end].rstrip())
        last = merged[-1].span if merged else None
        if last and re.fullmatch(_SEPARATOR, file.data[last.end : start]):
            merged[-1] = merged[-1]._replace(span=Span(last.start, max(last.end, end)))
        else:
            merged.append(one._replace(span=Span(start, end)))
    return merged


def _cut_from_line(file: ParsedFile, span: Span) -> Edit:
    """For a span that shares its line with other code."""
    data = file.data
    has_semicolon = data[span.end - 1 : span.end] == b";"
    separator = re.compile(rb"[ \t]*" if has_semicolon else _SEPARATOR).match(data, span.end)
    end = separator.end() if separator else span.end
    before = data[: span.start].rstrip(b" \t")
    if data.startswith(b";", end) and before.endswith(b";") and not has_semicolon:
        return Edit(len(before) - 1, span.end)
    if not file.before(span.start).strip() or data[end : end + 1] not in (b"", b"\r", b"\n"):
        return Edit(span.start, end)
    # The last statement of a line takes the semicolon before it along, unless it has its own.
    if end == span.end and not has_semicolon:
        before = before.removesuffix(b";")
    return Edit(len(before), end)


# Comments.


def _with_comments_left_alone(file: ParsedFile, cuts: list[_Cut]) -> list[_Cut]:
    while True:
        cuts = _joined(file.source, cuts)
        firsts = [
            cut.first if cut.left else first_line_left_alone(file, cut.first, cut.last)
            for cut in cuts
        ]
        if firsts == [cut.first for cut in cuts]:
            return cuts
        for cut, first in zip(cuts, firsts, strict=True):
            cut.first = first


def _first_line(file: ParsedFile, span: Span, part: Part) -> int:
    """The line from which the comments above are about this span alone."""
    first = certain = file.source.line_of(span.start)
    while part is not Part.TEXT and first and (comment := comment_ending(file, first - 1)):
        text = file.text(comment).rstrip()
        is_directive, is_doc = is_about_next_line(text), text.startswith(DOC_COMMENT)
        if not is_directive and (part is not Part.DEFINITION or _NOT_ITS_OWN.search(text)):
            return certain
        if not (is_directive or is_doc or _describes(file, comment, span)):
            return certain
        first = file.source.line_of(comment.start_byte)
        # A documentation comment is whole in itself. Plain ones go as a block, or not at all.
        if is_directive or is_doc:
            certain = first
    return first


def _describes(file: ParsedFile, comment: Node, definition: Span) -> bool:
    """A comment above several statements in a row is about all of them, unless it names one."""
    source = file.source
    if comment.start_byte == 0 or may_be_code(file.language.comments, file.text(comment).rstrip()):
        return False
    first, last = source.line_of(definition.start), source.line_of(definition.end - 1)
    named = re.match(rb"\s*(?://|#) (\w+) ", source.line(first - 1))
    if named and re.search(rb"\b%s\b" % named[1], source.line(first)):
        return True
    return not re.match(re.escape(file.before(definition.start)) + rb"\w", source.line(last + 1))


# Blank lines.


def _joined(source: Source, cuts: list[_Cut]) -> list[_Cut]:
    """Cuts with only blank lines between them become one."""
    joined: list[_Cut] = []
    for cut in sorted(cuts, key=lambda cut: cut.first):
        previous = joined[-1] if joined else None
        gap = blank_lines(source, previous.last + 1, 1) if previous else 0
        if previous and not previous.left and previous.last + 1 + gap >= cut.first:
            previous.last, previous.left, previous.gap = cut.last, cut.left, max(gap, previous.gap)
        else:
            joined.append(cut)
    return joined


def _as_edit(file: ParsedFile, cut: _Cut) -> Edit:
    source = file.source
    if cut.left:
        start, end = source.line_start(cut.first), source.line_start(cut.last + 1)
        ending = source.data[source.line_start(cut.last) + len(source.line(cut.last)) : end]
        return Edit(start, end, (ending or source.newline).join(cut.left) + ending)
    first, last, text = cut.first, cut.last, b""
    before, after = blank_lines(source, first - 1, -1), blank_lines(source, last + 1, 1)
    depth = indentation(source.line(first))
    opens_block = first == before or indentation(source.line(first - before - 1)) < depth
    at_end = source.line_start(last + 1 + after) >= len(source.data)
    closes_block = at_end or indentation(source.line(last + 1 + after)) < depth
    if opens_block and (first == before or not closes_block):
        last += after
    elif closes_block:
        first -= before
    elif cut.gap and not (before or after):
        text = source.newline
    else:
        last += min(before, after)
    return Edit(source.line_start(first), source.line_start(last + 1), text)
