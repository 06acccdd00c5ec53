"""Deletes statements and list items, and leaves the file laid out as its author would have."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.comments import looks_like_code
from deburr.languages.common.lines import Cut, cut_lines
from deburr.languages.common.nodes import COMMENTS, descendants, node_at

# These speak of one line, and would pass to another if it went.
_LINE_PRAGMA = re.compile(
    rb"/[/*]\s*(?:@ts-(?:ignore|expect-error)|\w+lint-disable-(?:next-)?line|nolint"
    rb"|(?:prettier|biome)-ignore |(?:istanbul|c8|v8) ignore next|deburr:)"
)
# Above a definition, these belong to the file or to a section of it.
_NOT_ITS_OWN = re.compile(
    rb"[-=#~]{3}|\*{4}|/{4}|\xe2[\x94\x95]|(?i:copyright|license|spdx|\#?(?:end)?region\b)"
    rb"|^//!|^/\*!|^/// ?<|@(?:file|module|typedef|callback|import|jsx|flow|ts-(?:no)?check|vitest)"
    rb"|lint-(?:disable|enable|env)(?!-)|^/\* ?global|go:(?:build|generate)|^// ?\+build"
    # A heading: "Helpers", "Cache decorators", "CONFIG".
    rb"|^// *(?:(?:[\w/&-]+ ){0,2}\w+s:?|[A-Z &/]+:?)$"
)
_TRAILING = re.compile(rb"[ \t]*(//[^\n]*|/\*(?:(?!\*/)[^\n])*\*/)?[ \t\r]*(?:\n|\Z)")


class Doomed(NamedTuple):
    span: Span
    # A definition's comments go with it. All others stay.
    is_definition: bool = False


def delete(source: Source, root: Node, doomed: Iterable[Doomed]) -> list[Edit]:
    """Whole lines go where a span has them to itself. One span may lie inside another."""
    edits: list[Edit] = []
    cuts: list[Cut] = []
    for span, is_definition in _outermost(source, doomed):
        indent = source.data[source.line_start(source.line_of(span.start)) : span.start]
        trailing = _TRAILING.match(source.parsable, span.end)
        inner = [] if is_definition else _comments_inside(source, root, span)
        if indent.strip() or not trailing:
            edits.append(_cut_from_line(source, span, inner, alone=not indent.strip()))
            continue
        first = _first_line(source, root, span, is_definition=is_definition)
        kept = [] if is_definition else [*inner, (trailing[1] or b"").rstrip()]
        left = [indent + text for text in kept if text and not _LINE_PRAGMA.match(text)]
        cut = Cut(first, source.line_of(span.end - 1), left)
        cut.opens_block = source.data[: source.line_start(first)].rstrip().endswith((b"{", b"("))
        cut.closes_block = source.data[trailing.end() :].lstrip().startswith((b"}", b")", b"</"))
        cuts.append(cut)
    return edits + cut_lines(source, cuts, b"//")


def delete_items(
    source: Source, root: Node, items: Sequence[Node], gone: Collection[Node]
) -> list[Edit]:
    """Takes some items out of a list with commas, of which at least one stays."""
    doomed = [Doomed(_with_comma(item)) for item in items if item in gone]
    last_kept = [item for item in items if item not in gone][-1]
    if _comma_after(items[-1]) or items[-1] is last_kept:
        return delete(source, root, doomed)
    comma = _comma_after(last_kept)
    tail = Span(last_kept.end_byte, items[-1].end_byte)
    if comma and b"/" in source.data[slice(*tail)] and _comments_inside(source, root, tail):
        return delete(source, root, doomed)
    return [*delete(source, root, [d for d in doomed if d.span.start < tail.start]), Edit(*tail)]


def outside(edits: Iterable[Edit], spans: Collection[Span]) -> list[Edit]:
    """Those edits that no deletion of the spans makes needless."""
    return [e for e in edits if not any(span.contains(Span(e.start, e.end)) for span in spans)]


def _comma_after(item: Node) -> Node | None:
    following = item.next_sibling
    while following and following.type in COMMENTS:
        following = following.next_sibling
    return following if following and following.type == "," else None


def _with_comma(item: Node) -> Span:
    return Span(item.start_byte, (_comma_after(item) or item).end_byte)


def _outermost(source: Source, doomed: Iterable[Doomed]) -> list[Doomed]:
    """Neighbours on one line become one."""
    merged: list[Doomed] = []
    for one in sorted(doomed, key=lambda d: (d.span.start, -d.span.end)):
        span = Span(one.span.start, one.span.start + len(source.data[slice(*one.span)].rstrip()))
        last = merged[-1].span if merged else None
        if last and not source.data[last.end : span.start].strip(b" \t"):
            merged[-1] = merged[-1]._replace(span=Span(last.start, max(last.end, span.end)))
        else:
            merged.append(one._replace(span=span))
    return merged


def _comments_inside(source: Source, root: Node, span: Span) -> list[bytes]:
    around = node_at(root, span)
    inside = (n for n in around.named_children if span.contains(Span(*n.byte_range)))
    found = [n for node in inside for n in descendants(node, COMMENTS) if n.type in COMMENTS]
    return [source.data[start:end].rstrip() for start, end in sorted(n.byte_range for n in found)]


def _cut_from_line(source: Source, span: Span, comments: list[bytes], *, alone: bool) -> Edit:
    data = source.data
    left = b"".join(text + (source.newline if text[:2] == b"//" else b" ") for text in comments)
    after = len(data) - len(data[span.end :].lstrip(b" \t"))
    if alone or data[after : after + 1] not in (b"", b"\r", b"\n"):
        return Edit(span.start, after, left)
    start = len(data[: span.start].rstrip(b" \t"))
    return Edit(start, after, b" " * bool(left) + left.rstrip())


def _first_line(source: Source, root: Node, span: Span, *, is_definition: bool) -> int:
    """The line from which the comments above are about this span alone."""
    first = own = source.line_of(span.start)
    while first and (comment := _comment_ending(source, root, first - 1)):
        text = (comment.text or b"").rstrip()
        if not _LINE_PRAGMA.match(text):
            is_doc = text.startswith((b"/**", b"///"))
            foreign = _NOT_ITS_OWN.search(text) or (not is_doc and looks_like_code(text.decode()))
            if not is_definition or foreign or not (is_doc or comment.start_byte):
                return own
            if not is_doc and _heads_a_run(source, span):
                return own
        first = source.line_of(comment.start_byte)
        # A documentation comment is whole in itself; plain ones are judged as a block.
        if _LINE_PRAGMA.match(text) or text.startswith((b"/**", b"///")):
            own = first
    return first


def _heads_a_run(source: Source, span: Span) -> bool:
    """A comment above several statements in a row is about all of them, unless it names one."""
    first, last = source.line_of(span.start), source.line_of(span.end - 1)
    named = re.match(rb"\s*// (\w+) ", source.line(first - 1))
    if named and re.search(rb"\b%s\b" % named[1], source.line(first)):
        return False
    return bool(re.match(rb"\s*\w", source.line(last + 1)))


def _comment_ending(source: Source, root: Node, line: int) -> Node | None:
    """The comment that has this line to itself, and ends there."""
    text = source.line(line)
    start = source.line_start(line) + len(text) - len(text.lstrip())
    node: Node | None = node_at(root, Span(start, start + 1)) if text.strip() else None
    while node and node.type not in COMMENTS and "comment" in node.type:
        node = node.parent
    if node is None or node.type not in COMMENTS:
        return None
    before = source.data[source.line_start(source.line_of(node.start_byte)) : node.start_byte]
    after = source.data[node.end_byte : source.line_start(line + 1)]
    return None if before.strip() or after.strip() else node
