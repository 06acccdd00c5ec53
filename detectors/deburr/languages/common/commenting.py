"""Where a comment about a line can stand without changing what the file means."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span, apply_edits
from deburr.languages.common.nodes import ancestors, node_at
from deburr.languages.common.parsing import parse_every_branch
from deburr.languages.common.pragmas import is_about_next_line
from deburr.languages.spec import Language

# A backslash joins lines in C, and starts an escape in Java even inside a comment.
_ESCAPES_A_COMMENT = re.compile(r"\\|\*/|\?>|</")


def commented(language: Language, source: Source, line: int, words: str) -> Iterator[Source]:
    """The text with a comment about this line, counted from 0, in each harmless place."""
    tokens, error = (
        _tokens(parse_every_branch(language, source).root, source),
        language.syntax_error(source),
    )
    words = _ESCAPES_A_COMMENT.sub(" ", words).rstrip()
    for edit in _placements(language.comments.marker, source, line, words):
        new = replace(source, data=apply_edits(source.data, [edit]))
        root, start = (
            parse_every_branch(language, new).root,
            edit.start + edit.text.index(words.encode()),
        )
        node = node_at(root, Span(start, start + len(words.encode())))
        if (
            any(map(_is_comment, (node, *ancestors(node))))
            and _tokens(root, new) == tokens
            and (error or not language.syntax_error(new))
            and _reads_back(language, new)
        ):
            yield new


def _placements(marker: str, source: Source, number: int, words: str) -> Iterator[Edit]:
    line, plain, in_markup = source.line(number), f"{marker} {words}", f"{{/* {words} */}}"
    end, above = source.line_start(number) + len(line), _line_above(source, number)
    # In JSX a plain comment is text. Beside text, the other kind would take a space away.
    may_be_markup = marker == "//"
    if not source.line(above).startswith(b"#!"):
        yield _own_line(source, above, plain)
        if may_be_markup and line.lstrip().startswith((b"<", b"{")):
            yield _own_line(source, above, in_markup)
    if not line.endswith(b"\\"):
        yield Edit(end, end, f"  {plain}".encode())
    if may_be_markup and line.endswith((b">", b"}")):
        yield Edit(end, end, in_markup.encode())


def _line_above(source: Source, number: int) -> int:
    """The line before which a comment parts no lines that belong together."""
    while number and (
        source.line(number - 1).endswith(b"\\") or _is_pragma_for_next_line(source.line(number - 1))
    ):
        number -= 1
    return number


def _is_pragma_for_next_line(line: bytes) -> bool:
    is_comment = line.lstrip(b" \t{").startswith((b"//", b"/*", b"#", b"--"))
    # deburr's own comment reaches past other comments.
    return is_comment and b"deburr:" not in line and is_about_next_line(line.decode())


def _own_line(source: Source, number: int, comment: str) -> Edit:
    line, start = source.line(number), source.line_start(number)
    indent = line[: len(line) - len(line.lstrip())]
    return Edit(start, start, indent + comment.encode() + source.newline)


def _tokens(root: Node, source: Source) -> list[tuple[int, str, bytes]]:
    """The depth and type of each node that is code, and the text of each leaf."""
    tokens, pending = [], [(0, root)]
    while pending:
        depth, node = pending.pop()
        text = b"" if node.child_count else source.data[node.start_byte : node.end_byte]
        if node.type == "jsx_text" and b"\n" in text:
            text = b"\n".join(text.splitlines()).strip(b" \t\n")
        if not _is_comment(node) and (text or node.type != "jsx_text"):
            tokens.append((depth, node.type, text))
            pending += ((depth + 1, child) for child in node.children)
    return tokens


def _is_comment(node: Node) -> bool:
    if node.type == "jsx_expression":
        return all(child.type == "comment" for child in node.named_children)
    return node.type.endswith("comment")


def _reads_back(language: Language, source: Source) -> bool:
    """Python takes a file's encoding from a comment in its first two lines."""
    try:
        return language.decode(source.encoded()).data == source.data
    except ValueError:
        return False
