"""Tells lines of code from lines of prose: by their shape first, and then by parsing them."""

import re
import textwrap

from tree_sitter import Parser

from deburr.languages.surface.table import Surface

_TARGET = r"[\w$@.:>*-]+(?:\[[^\]]*\][\w.]*)*"
_STATEMENT = re.compile(
    rf"(?:(?:return|await|yield|raise|throw|new|del) )*[\w$@.:>?-]*\w!?\(.*[,(){{\[;]"
    rf"|(?:\w+ )?{_TARGET}(?:, \w+)*(?:: [\w\[\], .|]+)? (?:[-+*/|:]?=) \S.*"
    r"|[\w$(*].*[)\]\w\"'];|[\w}].*[)\w=>] ?\{|return [\w.]*[\[({._\"'].*"
)
_PROSE = re.compile(
    r"(?:(?<![\w.$])[A-Za-z']+,? ){3}[A-Za-z]{2}|\A[A-Z]\w*:? [a-z]+\b(?! ?[=(])|\A[A-Z]{3,}:"
)
_KEYWORDS = re.compile(
    r"\b(?:if|else|for|in|not|and|or|is|as|from|import|async|await|export|default|const|let|mut"
    r"|function|public|private|static|final|void|return|new|pub|fn|class|extends|of|with)\b"
)
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*"|(?<![a-z]{2})'(?:\\.|[^'\\])*'|`[^`]*`""")
_ELIDES = re.compile(r"\.\.\.(?![\w(\[{])|…|\b(?:foo|bar|baz)\b|(?<!\)) -> |\bO\(")
_LONGEST_LINE = 400


def bare_line(table: Surface, line: str) -> str:
    """With empty strings, and no comment."""
    return _QUOTED.sub('""', line[:_LONGEST_LINE]).partition(table.line_comment)[0].strip()


def _is_statement(table: Surface, line: str) -> bool:
    shaped = _STATEMENT.fullmatch(line) or re.fullmatch(table.code_line, line)
    return bool(shaped) and not is_prose(line)


def is_prose(line: str) -> bool:
    return not line.startswith("<") and bool(_PROSE.search(_KEYWORDS.sub(";", line)))


def code_among(table: Surface, lines: list[str]) -> range | None:
    """The lines that are code, where any prose stands before or after them."""
    bare = [bare_line(table, line) for line in lines]
    statements = [index for index, line in enumerate(bare) if _is_statement(table, line)]
    if not statements:
        return None
    used = [index for index, line in enumerate(lines) if line.strip()]
    ends = [index for index in used if not bare[index] or not is_prose(bare[index])]
    first = next(i for i in used if i == statements[0] or bare[i] in ("", "{", "(", "["))
    for start in dict.fromkeys((first, statements[0])):
        for end in dict.fromkeys((used[-1], ends[-1], statements[-1])):
            code = textwrap.dedent("\n".join(lines[start : end + 1]))
            if not any(_ELIDES.search(line) for line in bare[start : end + 1]) and _parses(
                table, code
            ):
                return range(start, end + 1)
    return None


def _parses(table: Surface, code: str) -> bool:
    parser = Parser(table.grammar())
    # The head of a block is often switched off by itself.
    code += "}" * code.endswith("{")
    framed = (frame.replace("%s", code).encode() for frame in table.code_frames)
    return any(not parser.parse(text).root_node.has_error for text in framed)


def aside_of(table: Surface, line: str) -> str:
    """The comment within a commented line."""
    return _QUOTED.sub("", line[:_LONGEST_LINE]).partition(table.line_comment)[2]
