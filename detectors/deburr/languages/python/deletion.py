"""Deletes whole statements, and leaves the file laid out as its author would have."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit
from deburr.languages.common import nodes as syntax
from deburr.languages.common.lines import Cut, cut_lines
from deburr.languages.python import nodes
from deburr.languages.python.comments import looks_like_code

# These speak of their own line, and on a line of their own could silence a whole file.
_LINE_PRAGMA = re.compile(rb"#\s*(?:type:|noqa|pyright:|pylint:|pragma:|isort:\s*skip|nosec)")
# Above a definition, these belong to the file or to a section of it.
_NOT_ITS_OWN = re.compile(
    rb"#!|#.*(?:[-=#*~]{3}|\xe2[\x94\x95]|coding[:=]|(?i:copyright|license|spdx))"
    rb"|#\s*(?:fmt:|isort:|ruff:|flake8:|mypy:|pylint:|(?:end)?region\b|%%)"
    # A heading: "Helpers", "Cache decorators", "CONFIG".
    rb"|#+ *(?:(?:[\w/&-]+ ){0,3}\w+s:?|[A-Z &/]+:?)$"
)


def delete_statements(source: Source, doomed: list[Node], definitions: set[int]) -> list[Edit]:
    """`definitions` holds the offsets of the statements whose own comments go with them."""
    edits: list[Edit] = []
    cuts: list[Cut] = []
    gone = set(doomed)
    for block in {node.parent for node in doomed if node.parent is not None}:
        statements = nodes.parts(block)
        gone.update(_attribute_docstrings(statements, gone, definitions))
        emptied = block.type != "module" and gone.issuperset(statements)
        # A string that became the first statement would be a docstring, which code can read.
        stopper = _before_new_docstring(block, statements, gone)
        lines = _logical_lines(source, statements)
        for line in lines:
            if stopper and stopper in line and not gone.issuperset(line):
                edits.append(Edit(line[0].start_byte, stopper.end_byte, b"pass"))
                edits += _cut_from_line(line[line.index(stopper) + 1 :], gone)
            elif not gone.issuperset(line):
                edits += _cut_from_line(line, gone)
            elif not _starts_line(source, line[0]):
                edits.append(Edit(line[0].start_byte, line[-1].end_byte, b"pass"))
            else:
                cut = _cut(source, line, definitions)
                cut.opens_block, cut.closes_block = line is lines[0], line is lines[-1]
                if (emptied and cut.closes_block) or stopper in line:
                    cut.left.append(_indent(source, line[0]) + b"pass")
                cuts.append(cut)
    return edits + cut_lines(source, cuts, b"#")


def _cut(source: Source, line: list[Node], definitions: set[int]) -> Cut:
    return (_cut_definition if line[0].start_byte in definitions else _cut_statement)(source, line)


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


def _indent(source: Source, node: Node) -> bytes:
    return source.data[source.line_start(source.line_of(node.start_byte)) : node.start_byte]


def _starts_line(source: Source, node: Node) -> bool:
    before = source.line_of(node.start_byte) - 1
    continued = before >= 0 and re.fullmatch(rb"[^#]*\\", source.line(before))
    return not _indent(source, node).strip() and not continued


def _cut_definition(source: Source, line: list[Node]) -> Cut:
    indent, first = _indent(source, line[0]), source.line_of(line[0].start_byte)
    last = _last_own_comment(source, source.line_of(_code_end(line[-1]) - 1), indent)
    # A comment above a run of statements is about all of them.
    below = source.line(last + 1)
    heads_a_run = (
        re.match(re.escape(indent) + rb"\w", below) and line[0].type not in nodes.DEFINITIONS
    )
    return Cut(first if heads_a_run else _first_own_comment(source, first, indent), last, [])


def _cut_statement(source: Source, line: list[Node]) -> Cut:
    indent, end = _indent(source, line[0]), _code_end(line[-1])
    last = source.line_of(end - 1)
    inside = [n for node in line for n in syntax.descendants(node) if n.type == "comment"]
    comments = [node.text or b"" for node in sorted(inside, key=syntax.span) if node.end_byte < end]
    comments += re.findall(rb"#.*", source.parsable[end : source.line_start(last + 1)])
    left = [indent + text.rstrip(b"\r") for text in comments if not _LINE_PRAGMA.match(text)]
    return Cut(source.line_of(line[0].start_byte), last, left)


def _code_end(node: Node) -> int:
    """A block's node takes in the comments after it, which may belong to what follows."""
    while node.type != "string" and (code := [c for c in node.children if c.type != "comment"]):
        node = code[-1]
    return node.end_byte


def _first_own_comment(source: Source, first: int, indent: bytes) -> int:
    top = first
    while top > 0 and source.line(top - 1).startswith(indent + b"#"):
        top -= 1
    comments = [source.line(line).strip() for line in range(top, first)]
    foreign = any(_NOT_ITS_OWN.match(text) or looks_like_code(text.decode()) for text in comments)
    # A string can end in a line that looks like a comment.
    in_string = any(b'"""' in text or b"'''" in text for text in comments)
    return first if foreign or in_string or top == 0 else top


def _last_own_comment(source: Source, last: int, indent: bytes) -> int:
    for line in range(last + 1, len(source.line_starts)):
        text = source.line(line)
        if re.match(re.escape(indent) + rb"[ \t]+#", text):
            last = line
        elif text.strip():
            break
    return last
