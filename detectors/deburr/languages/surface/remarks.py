"""Finds the comments of a piece, with those on neighbouring lines taken as one."""

import re
from collections.abc import Iterator

from msgspec import Struct

from deburr.core.span import Span
from deburr.languages.surface.page import Page, byte_pattern


class Remark(Struct, frozen=True):
    """Text that looks like a comment. `is_real` tells, and is slower than a look at the text."""

    span: Span
    text: str
    # No code stands before it on its line.
    alone: bool
    is_block: bool = False

    def is_real(self, page: Page) -> bool:
        last = page.data.rfind(b"\n", *self.span) + 1 or self.span.start
        last = self.span.start if self.is_block else page.data.find(self.text[0].encode(), last)
        return bool(page.comment_at(self.span.start) and page.comment_at(last))


def remarks_in(page: Page, within: Span) -> list[Remark]:
    return [*_line_remarks(page, within), *_block_remarks(page, within)]


def _line_remarks(page: Page, within: Span) -> Iterator[Remark]:
    mark = re.escape(page.table.line_comment)
    opener, position = byte_pattern(rf"{mark}[^\r\n]*"), within.start
    while match := opener.search(page.data, position, within.end):
        start, position = match.span()
        indent = page.before(start)
        if alone := not indent.strip():
            more = byte_pattern(rf"(?:\r?\n[ \t]{{{len(indent)}}}{mark}[^\r\n]*+)*+")
            position = (more.match(page.data, position, within.end) or match).end()
        yield Remark(Span(start, position), page.between(start, position), alone)


def _block_remarks(page: Page, within: Span) -> Iterator[Remark]:
    for match in page.matches([r"/\*"] * page.table.block_comments, within):
        if node := page.comment_at(match.start()):
            alone = not page.before(node.start_byte).strip(b" \t{")
            yield Remark(Span(*node.byte_range), page.text(node), alone, is_block=True)
