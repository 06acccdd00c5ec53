"""Deletes Python statements, where a block can't be empty and `;` may join several on a line."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.deletion import Deletion, delete
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.python import nodes
from deburr.languages.spec import Part


def delete_statements(file: ParsedFile, doomed: list[Node], definitions: set[int]) -> list[Edit]:
    """`definitions` holds the offsets of the statements whose own comments go with them."""
    edits: list[Edit] = []
    deletions: list[Deletion] = []
    gone, filler = set(doomed), file.idioms.empty_statement.encode()
    for block in {node.parent for node in doomed if node.parent is not None}:
        statements = nodes.parts(block)
        gone.update(_attribute_docstrings(statements, gone, definitions))
        emptied = block.type != "module" and gone.issuperset(statements)
        # A string that became the first statement would be a docstring, which code can read.
        filled = statements[-1] if emptied else _before_new_docstring(block, statements, gone)
        for line in _logical_lines(file.source, statements):
            start = line[0].start_byte
            if filled and filled in line and not gone.issuperset(line):
                edits.append(Edit(start, filled.end_byte, filler))
                edits += _cut_from_line(line[line.index(filled) + 1 :], gone)
            elif not gone.issuperset(line):
                edits += _cut_from_line(line, gone)
            elif not _starts_line(file, line[0]):
                edits.append(Edit(start, line[-1].end_byte, filler))
            else:
                left = filler if filled in line else b""
                deletions.append(_whole_line(file, line, left, is_definition=start in definitions))
    return edits + delete(file, deletions)


def _whole_line(
    file: ParsedFile, line: list[Node], filler: bytes, *, is_definition: bool
) -> Deletion:
    start, end = line[0].start_byte, _code_end(line[-1])
    if is_definition:
        return Deletion(
            Span(start, _with_inner_comments(file, start, end)), Part.DEFINITION, filler
        )
    return Deletion(Span(start, end), Part.STATEMENTS, filler)


def _attribute_docstrings(body: list[Node], gone: set[Node], definitions: set[int]) -> list[Node]:
    return [
        following
        for node, following in pairwise(body)
        if node in gone
        and node.start_byte in definitions
        and node.type == "expression_statement"
        and nodes.is_string_statement(following)
        and following.start_point[0] == node.end_point[0] + 1
    ]


def _before_new_docstring(block: Node, body: list[Node], gone: set[Node]) -> Node | None:
    """The last of the statements that go from above a string, if no other stands above it."""
    documented = block.parent is None or block.parent.type in nodes.DEFINITIONS
    first = next((index for index, node in enumerate(body) if node not in gone), 0)
    promoted = documented and first > 0 and nodes.is_string_statement(body[first])
    return body[first - 1] if promoted else None


def _logical_lines(source: Source, statements: list[Node]) -> list[list[Node]]:
    lines: list[list[Node]] = []
    for node in statements:
        gap = source.parsable[lines[-1][-1].end_byte : node.start_byte] if lines else b"\n"
        if re.fullmatch(rb"(?:[ \t;]|\\\r?\n)*", gap) and b";" in gap:
            lines[-1].append(node)
        else:
            lines.append([node])
    return lines


def _cut_from_line(line: list[Node], gone: set[Node]) -> Iterator[Edit]:
    index = 0
    for doomed, group in groupby(line, gone.__contains__):
        run = list(group)
        following = index + len(run)
        if doomed and following < len(line):
            yield Edit(run[0].start_byte, line[following].start_byte)
        elif doomed:
            yield Edit(line[index - 1].end_byte, run[-1].end_byte)
        index = following


def _starts_line(file: ParsedFile, node: Node) -> bool:
    above = file.source.line_of(node.start_byte) - 1
    continued = above >= 0 and re.fullmatch(rb"[^#]*\\", file.source.line(above))
    return not file.before(node.start_byte).strip() and not continued


def _code_end(node: Node) -> int:
    """A block's node takes in the comments after it, which may belong to what follows."""
    while node.type != "string" and (code := [c for c in node.children if c.type != "comment"]):
        node = code[-1]
    return node.end_byte


def _with_inner_comments(file: ParsedFile, start: int, end: int) -> int:
    """The end of the comments after a definition's code that are indented under it."""
    inner_comment = re.escape(file.before(start)) + rb"[ \t]+#.*"
    comments = re.compile(rb".*(?:\n(?:[ \t\r]*\n)*%b)+" % inner_comment).match(file.data, end)
    return comments.end() if comments else end
