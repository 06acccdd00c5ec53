"""Deletes statements and unread names. Comments among them stay."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.lines import Cut, cut_lines
from deburr.languages.common.nodes import ancestors, descendants, node_at, span
from deburr.languages.spec import Part, Removal
from deburr.languages.syntax_only.nodes import is_comment
from deburr.languages.syntax_only.reading import Read, read
from deburr.languages.syntax_only.table import Table
from deburr.languages.syntax_only.unread import declared_by

_OPENERS = (b"{", b" do", b" then", b"else")
_CLOSERS = (b"}", b"end", b"fi", b"done", b"else", b"elif", b"elsif", b";;")


def remove(table: Table, marker: str, source: Source, removals: Sequence[Removal]) -> list[Edit]:
    found = read(table, source)
    edits: list[Edit] = []
    cuts: list[Cut] = []
    for edit in _outermost([_planned(found, source, removal) for removal in removals]):
        if edit.text or not (cut := _whole_lines(found.root, source, edit, marker.encode())):
            edits.append(edit if edit.text else _within_line(source, edit))
        else:
            cuts.append(cut)
    return edits + cut_lines(source, cuts, marker.encode())


def _planned(found: Read, source: Source, removal: Removal) -> Edit:
    rules = found.table.locals
    if removal.part is not Part.BINDING or rules is None:
        return Edit(*removal.span)
    statement = next(
        n for n in ancestors(node_at(found.root, removal.span)) if n.type in rules.kinds
    )
    declared = declared_by(statement, found.table, source)
    if declared is None or declared.call is None:
        return Edit(*span(statement))
    kept = rules.discard.encode() + source.data[declared.call.start : statement.end_byte]
    return Edit(*span(statement), kept)


def _outermost(edits: list[Edit]) -> Iterator[Edit]:
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= done:
            done = edit.end
            yield edit


def _whole_lines(root: Node, source: Source, edit: Edit, marker: bytes) -> Cut | None:
    data = source.data
    end = edit.start + len(data[edit.start : edit.end].rstrip())
    first, last = source.line_of(edit.start), source.line_of(end - 1)
    indent = data[source.line_start(first) : edit.start]
    after = data[end : source.line_start(last + 1)].strip().removeprefix(b";").strip()
    if indent.strip() or (after and not after.startswith(marker)):
        return None
    comments = [*_comments_in(root, source, Span(edit.start, end)), after]
    cut = Cut(first, last, [indent + text for text in comments if text and b"deburr:" not in text])
    cut.opens_block = data[: edit.start].rstrip().endswith(_OPENERS)
    following = data[source.line_start(last + 1) :].split(None, 1)
    cut.closes_block = bool(following) and following[0] in _CLOSERS
    return cut


def _comments_in(root: Node, source: Source, where: Span) -> list[bytes]:
    inside = (node for node in node_at(root, where).named_children if where.contains(span(node)))
    comments = sorted(span(n) for node in inside for n in descendants(node) if is_comment(n))
    return [source.data[start:end].rstrip() for start, end in comments]


def _within_line(source: Source, edit: Edit) -> Edit:
    """With the separator that follows, unless that ends a shell's case."""
    data = source.data
    rest = data[edit.end :].lstrip(b" \t")
    if rest.startswith(b";") and not rest.startswith((b";;", b";&")):
        rest = rest[1:].lstrip(b" \t")
    before = data[: edit.start].rstrip(b" \t")
    if rest.startswith(b";") and before.endswith(b";"):
        return Edit(len(before) - 1, edit.end)
    at_line_end = rest[:1] in (b"", b"\r", b"\n")
    return Edit(len(before) if at_line_end else edit.start, len(data) - len(rest))
