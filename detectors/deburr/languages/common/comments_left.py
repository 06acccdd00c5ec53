"""Finds the comments that describe nothing once some lines are gone."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.comments import may_be_code
from deburr.languages.common.nodes import ancestors, is_comment, node_at
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.pragmas import is_pragma

RULER = r"[-=#~]{3}|\*{4}|/{4}|[\u2500-\u257f]"
# Such as "Helpers", "Cache decorators" or "CONFIG".
HEADING = r"^(?://|#+) *(?:(?:[\w/&-]+ ){0,3}\w+s:?|[A-Z &/]+:?)$"
# A licence, or a comment that a tool reads.
FOR_THE_FILE = (
    r"(?i:copyright|@license|license(?! \w)|spdx|\#?(?:end)?region\b)"
    r"|^//!|^/\*!|^/// ?<|@(?:file|module|typedef|callback|import|jsx|flow|ts-(?:no)?check|vitest)"
    r"|lint-(?:disable|enable|env)(?!-)|^/\* ?global|go:(?:build|generate)|^// ?\+build"
    r"|^#!|^#.*(?:coding[:=]|\*{3})|^#\s*(?:fmt:|isort:|ruff:|flake8:|mypy:|pylint:|%%)"
)
DOC_COMMENT = ("/**", "///")
NOTE_FOR_LATER = r"\b(?:TODO|FIXME)\b"


def indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def blank_lines(source: Source, line: int, step: int) -> int:
    """How many blank lines there are from this one on, in the given direction."""
    count = 0
    while line >= 0 and source.line_start(line) < len(source.data):
        if source.line(line).strip(b" \t"):
            break
        count, line = count + 1, line + step
    return count


def comment_ending(file: ParsedFile, line: int) -> Node | None:
    """The comment that has this line to itself, and ends there."""
    comment = _comment_on(file, line)
    after = file.data[comment.end_byte : file.source.line_start(line + 1)] if comment else b""
    return None if after.strip() else comment


def _comment_on(file: ParsedFile, line: int) -> Node | None:
    source = file.source
    text = source.line(line) if line >= 0 else b""
    if not text.strip():
        return None
    start = source.line_start(line) + indentation(text)
    node = node_at(file.root, Span(start, start + 1))
    comments = [one for one in (node, *ancestors(node)) if is_comment(one)]
    return comments[-1] if comments and not file.before(comments[-1].start_byte).strip() else None


def _block(file: ParsedFile, line: int, step: int) -> list[Node]:
    """The comments on neighbouring lines from this one on, in reading order."""
    found = []
    while comment := _comment_on(file, line) if step > 0 else comment_ending(file, line):
        found.append(comment)
        line = file.source.line_of(comment.end_byte - 1 if step > 0 else comment.start_byte) + step
    return found[::step]


def _style(file: ParsedFile, block: list[Node]) -> str:
    """The sign that a banner is drawn with, or "" if the comments are none."""
    ruler = re.search(RULER, "\n".join(map(file.text, block)))
    return ruler[0][0] if ruler else ""


def _ends_section(file: ParsedFile, line: int, depth: int, style: str) -> bool:
    """Whether the block ends here, or a banner of this style starts another section."""
    source = file.source
    line += blank_lines(source, line, 1)
    if source.line_start(line) >= len(source.data) or indentation(source.line(line)) < depth:
        return True
    return bool(style) and _style(file, _block(file, line, 1)) == style


def first_line_left_alone(file: ParsedFile, first: int, last: int) -> int:
    """The start of the comments above these lines that were about them alone, or else `first`."""
    source = file.source
    gap = blank_lines(source, first - 1, -1)
    block, depth = _block(file, first - gap - 1, -1), indentation(source.line(first))
    texts = [file.text(comment).rstrip() for comment in block]
    if not block or block[0].start_byte == 0 or any(_must_stay(file, text) for text in texts):
        return first
    if len(file.before(block[0].start_byte)) != depth:
        return first
    is_alone = _is_left_alone(file, block, last + 1, touches_code=not gap)
    return source.line_of(block[0].start_byte) if is_alone else first


def _is_left_alone(file: ParsedFile, block: list[Node], below: int, *, touches_code: bool) -> bool:
    """`below` is the first line after the code that goes."""
    style, depth = _style(file, block), len(file.before(block[0].start_byte))
    is_heading = bool(style or re.search(HEADING, file.text(block[-1]).rstrip()))
    if _ends_section(file, below, depth, style):
        return is_heading or touches_code
    if is_heading and not style and _is_heading(file, below):
        return True
    heads_section = style or (is_heading and not depth)
    ends_paragraph = blank_lines(file.source, below, 1) or _starts_paragraph(file, below)
    return bool(ends_paragraph and touches_code and not heads_section)


def _starts_paragraph(file: ParsedFile, line: int) -> bool:
    """A documentation comment is about one statement, so it starts none."""
    comment = _comment_on(file, line)
    return comment is not None and not file.text(comment).startswith(DOC_COMMENT)


def _is_heading(file: ParsedFile, line: int) -> bool:
    block = _block(file, line + blank_lines(file.source, line, 1), 1)
    return bool(block and (_style(file, block) or re.search(HEADING, file.text(block[0]).rstrip())))


def _must_stay(file: ParsedFile, text: str) -> bool:
    is_kept = re.search(f"{FOR_THE_FILE}|{NOTE_FOR_LATER}", text) or is_pragma(text)
    return bool(is_kept) or may_be_code(file.language.comments, text)


def empty_sections(file: ParsedFile) -> Iterator[int]:
    """The offset of each banner that has no code under it."""
    source, end = file.source, -1
    for comment in file.comments(*file.span):
        line = source.line_of(comment.start_byte)
        if line > end and (block := _block(file, line, 1)):
            end, style = source.line_of(block[-1].end_byte - 1), _style(file, block)
            if style and _ends_section(file, end + 1, indentation(source.line(line)), style):
                yield comment.start_byte
