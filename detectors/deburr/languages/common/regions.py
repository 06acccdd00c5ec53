"""Cuts a file into chunks of whole lines, one for each member, so that an edit re-reads only one.

A syntax detector is given a `Region`: a run of chunks. What it finds in a chunk must depend on no
text outside that chunk, except for the headers of the types and namespaces around it.
"""

import re
from bisect import bisect_right
from functools import cached_property

from msgspec import Struct
from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.nodes import is_comment, parts
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.queries import Role

_DEEPEST_CONTAINER = 8


class Owner(Struct, frozen=True):
    """The type or namespace that a member is in."""

    name: str = ""
    is_type: bool = False
    header: str = ""
    # Its header, and those of the owners around it.
    context: str = ""


class MemberNode(Struct, frozen=True):
    """A function or a type that stands directly in a file, a type or a namespace."""

    node: Node
    # Where its header starts.
    start: int
    owner: Owner


class Chunk(Struct):
    start: int
    context: str
    members: list[MemberNode] = []
    end: int = 0


class FunctionNode(Struct, frozen=True):
    """A member that is a function with a name and a body."""

    node: Node
    name: Node
    header: str
    body: Node
    owner: Owner


class CommentBlock(Struct, frozen=True):
    """A block comment, or line comments that stand one below the other."""

    span: Span
    text: str
    # No code stands before it on its line.
    alone: bool
    is_block: bool = False


class Region:
    def __init__(self, file: ParsedFile, chunks: list[Chunk]) -> None:
        self.file, self.chunks = file, chunks
        self.span = Span(chunks[0].start, chunks[-1].end)
        self.members = [member for chunk in chunks for member in chunk.members]

    def nodes(self, role: Role) -> list[Node]:
        return self.file.nodes(role, self.span)

    def chunk_index(self, offset: int) -> int:
        return max(bisect_right(self.chunks, offset, key=lambda chunk: chunk.start) - 1, 0)

    def chunk_at(self, offset: int) -> Chunk:
        return self.chunks[self.chunk_index(offset)]

    def comments_start(self, offset: int) -> int:
        """The start of the offset's line, or of the comments that stand right above that."""
        file, first = self.file, self.chunk_at(offset).start
        start, marker = file.line_start(offset), file.language.comments.marker.encode()
        while start > first and file.before(start - 1).lstrip().startswith(marker):
            start = file.line_start(start - 1)
        return start

    @cached_property
    def functions(self) -> list[FunctionNode]:
        roles, found = self.file.roles, []
        for member in self.members:
            node = member.node
            if node.type not in roles.functions:
                continue
            name, body = roles.name_of(node), roles.body_of(node)
            if name and body:
                header = self.file.between(member.start, body.start_byte)
                found.append(FunctionNode(node, name, header, body, member.owner))
        return found

    @cached_property
    def comment_blocks(self) -> list[CommentBlock]:
        file, marker = self.file, self.file.language.comments.marker.encode()
        blocks: list[CommentBlock] = []
        for node in self.nodes(Role.COMMENT):
            start, before = node.start_byte, file.before(node.start_byte)
            if file.data.startswith(b"/*", start):
                alone = not before.strip(b" \t{")
                blocks.append(CommentBlock(Span(*node.byte_range), file.text(node), alone, True))
            elif file.data.startswith(marker, start):
                end = start + len(file.data[start : file.line_end(start)].rstrip(b"\r"))
                alone = not before.strip()
                if alone and blocks and _is_directly_below(file, blocks[-1], start):
                    start = blocks.pop().span.start
                blocks.append(CommentBlock(Span(start, end), file.between(start, end), alone))
        return blocks


def _is_directly_below(file: ParsedFile, block: CommentBlock, start: int) -> bool:
    return (
        block.alone
        and not block.is_block
        and file.line_end(block.span.end) + 1 == file.line_start(start)
        and len(file.before(block.span.start)) == len(file.before(start))
    )


def parameter_names(file: ParsedFile, function: Node) -> list[str] | None:
    """Without the receiver. None if one has a default, or is more than a name."""
    names: list[str] = []
    listed = file.roles.parameters_of(function)
    # In some grammars the parameters are the function's own children.
    for parameter in (p for p in parts(listed) if listed != function or p.type == "parameter"):
        written = file.one_line(parameter)
        if written in ("*", "/", "void"):
            continue
        if not (match := re.fullmatch(file.idioms.parameter, written)):
            return None
        names += match[1].split(", ")
    return names[1:] if names[:1] in (["self"], ["cls"], ["this"]) else names


def may_be_imposed(file: ParsedFile, function: FunctionNode) -> bool:
    """Whether its name and signature may be those of a base class or a framework."""
    naming, owner = file.language.naming, function.owner
    inherits = owner.is_type and re.search(naming.inherits, owner.header)
    return bool(inherits or re.search(naming.imposed, function.header))


def chunks_of(file: ParsedFile) -> list[Chunk]:
    cutter = _Cutter(file)
    cutter.cut(file.root, Owner(), 0)
    end = len(file.data)
    for chunk in reversed(cutter.chunks):
        chunk.end, end = end, chunk.start
    return cutter.chunks


class _Cutter:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._containers = file, file.roles.containers
        self._definitions = self._containers | file.roles.functions | file.roles.wrappers
        self.chunks = [Chunk(0, "")]
        # The end of the line after which the next chunk may start.
        self._end: int | None = None

    def cut(self, parent: Node, owner: Owner, depth: int) -> None:
        attributes_start: int | None = None
        for node in parent.named_children:
            if self._end is not None and node.start_byte > self._end:
                self.chunks.append(Chunk(self._end + 1, owner.context))
                self._end = None
            start = node.start_byte if attributes_start is None else attributes_start
            if is_comment(node):
                if self._end is not None:
                    self._end = self._line_end(node)
            elif node.type in self._file.roles.attributes:
                attributes_start, self._end = start, None
            else:
                if node.type in self._definitions:
                    self._definition(node, start, owner, depth)
                attributes_start, self._end = None, self._line_end(node)

    def _line_end(self, node: Node) -> int:
        return self._file.line_end(max(node.end_byte - 1, 0))

    def _definition(self, node: Node, start: int, owner: Owner, depth: int) -> None:
        file, roles = self._file, self._file.roles
        while node.type in roles.wrappers and node.named_child_count:
            node = node.named_children[-1]
        if node.type in roles.functions or node.type in roles.types:
            self.chunks[-1].members.append(MemberNode(node, start, owner))
        is_container = node.type in self._containers and depth < _DEEPEST_CONTAINER
        body = roles.body_of(node) if is_container else None
        if body is None:
            return
        header, is_type = file.between(start, body.start_byte), node.type not in roles.namespaces
        name = file.text(roles.name_of(node)) if is_type else ""
        inner = Owner(name, is_type, header, owner.context + header)
        self._end = None
        self.cut(body, inner, depth + 1)
        self._close(node, inner.context)

    def _close(self, container: Node, context: str) -> None:
        """The lines after the last member are still the container's."""
        if self._end is not None and self._end < self._line_end(container):
            self.chunks.append(Chunk(self._end + 1, context))
