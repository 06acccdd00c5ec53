"""Cuts a file into pieces of whole lines, each about one member, that can be read apart."""

from msgspec import Struct
from tree_sitter import Node

from deburr.languages.surface.page import Page

_DEEPEST = 8


class Owner(Struct, frozen=True):
    """The type or namespace that a member is in."""

    name: str = ""
    is_type: bool = False
    head: str = ""
    # Its head and those around it: all that a reader may know of the text outside a piece.
    context: str = ""


class Member(Struct, frozen=True):
    node: Node
    # Where its head starts.
    start: int
    owner: Owner


class Piece(Struct, frozen=True):
    start: int
    context: str
    definitions: list[Member]


class _Cutter:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._holding = page.containers | page.table.functions | page.table.wrappers
        self.pieces = [Piece(0, "", [])]
        # The end of the line after which the next piece may start.
        self._end: int | None = None

    def cut(self, parent: Node, owner: Owner, depth: int) -> None:
        table, head = self._page.table, None
        for node in parent.named_children:
            start, kind = node.start_byte, node.type
            if self._end is not None and start > self._end:
                self.pieces.append(Piece(self._end + 1, owner.context, []))
                self._end = None
            first = start if head is None else head
            if "comment" in kind:
                self._end = None if self._end is None else self._line_end(node)
            elif kind in table.attributes:
                head, self._end = first, None
            else:
                if kind in self._holding:
                    self._member(node, first, owner, depth)
                head, self._end = None, self._line_end(node)

    def _line_end(self, node: Node) -> int:
        return self._page.line_end((node.end_byte or 1) - 1)

    def _member(self, node: Node, start: int, owner: Owner, depth: int) -> None:
        page, table = self._page, self._page.table
        while node.type in table.wrappers and (count := node.named_child_count):
            node = node.named_child(count - 1) or node
        if node.type in table.functions or node.type in table.types:
            self.pieces[-1].definitions.append(Member(node, start, owner))
        if node.type in page.containers and depth < _DEEPEST and (body := table.body_of(node)):
            head = page.between(start, body.start_byte)
            name, is_type = page.text(table.name_of(node)), node.type not in table.namespaces
            self._end = None
            self.cut(body, Owner(name * is_type, is_type, head, owner.context + head), depth + 1)
            self._close(node, owner.context + head)

    def _close(self, container: Node, context: str) -> None:
        """The lines after the last member are still the container's."""
        if self._end is not None and self._end < self._line_end(container):
            self.pieces.append(Piece(self._end + 1, context, []))


def pieces_of(page: Page) -> list[Piece]:
    cutter = _Cutter(page)
    cutter.cut(page.root, Owner(), 0)
    return cutter.pieces
