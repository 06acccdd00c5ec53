"""Cuts code into the tokens by which copies are compared, and gives each a two-byte code.

The tree says where the strings and comments are. The text between them is cut into words and
operators, which is several times as quick as a visit to each leaf of the tree.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from zlib import crc32

from deburr.core.fingerprints import FIRST_KEYWORD, FIRST_NAME, LITERAL, VARIABLE
from deburr.core.span import Span
from deburr.languages.common.nodes import is_docstring
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.queries import Role
from deburr.languages.spec import Idioms

# The start and the end of a string or a comment, and 1 for a string.
Lexeme = tuple[int, int, int]

_OPERATORS = "+-*/%=<>!&|^~?["
# The words of one group mean the same, in different languages.
_KEYWORDS = """if/elif/elsif/elseif/unless else for/foreach while/until/loop return yield break
continue try/begin catch/except/rescue finally/ensure raise/throw with/using/defer switch
case/when in/of and or not is/instanceof/typeof new del/delete await assert lambda/function/func"""
_KINDS = {
    **dict.fromkeys(b"true false True False None null nil undefined".split(), LITERAL),
    **{sign.encode(): kind for kind, sign in enumerate(_OPERATORS, LITERAL + 1)},
    **{
        word.encode(): kind
        for kind, group in enumerate(_KEYWORDS.split(), FIRST_KEYWORD)
        for word in group.split("/")
    },
}
# `</` and `/>`, as they stand in a shape.
TAG_ENDS = (bytes([_KINDS[b"<"], _KINDS[b"/"]]), bytes([_KINDS[b"/"], _KINDS[b">"]]))
_IGNORED = frozenset(b"const let var val local mut final then do done end fi esac".split())


def lexemes_in(file: ParsedFile, function: Span) -> tuple[Lexeme, ...]:
    """The outermost strings and comments, from the function's start. A docstring is a comment."""
    found = [(*node.byte_range, 0) for node in file.comments(*function)]
    has_docstrings = file.language.comments.has_docstrings
    for node in file.nodes(Role.STRING, function):
        # Finding a node's parent is slow, and few strings start a line.
        may_be_prose = has_docstrings and not file.before(node.start_byte).strip()
        is_prose = may_be_prose and node.parent is not None and is_docstring(node.parent)
        found.append((*node.byte_range, int(not is_prose)))
    outermost, done = [], 0
    for start, end, is_string in sorted(found, key=lambda one: (one[0], -one[1])):
        if start >= done:
            outermost.append((start - function.start, end - function.start, is_string))
            done = end
    return tuple(outermost)


def tokens_in(idioms: Idioms, text: bytes, part: Span, lexemes: Sequence[Lexeme]) -> list[bytes]:
    """A string is one token, which starts with a quote."""
    tokens, pattern = [], _token_pattern(idioms.word)
    for start, end, is_string in _segments(part, lexemes):
        if is_string:
            tokens.append(b'"' + text[start:end])
        else:
            tokens += pattern.findall(text, start, end)
    return tokens


def token_spans(idioms: Idioms, text: bytes, part: Span, lexemes: Sequence[Lexeme]) -> list[Span]:
    """One for each token that has a code."""
    spans = []
    for start, end, is_string in _segments(part, lexemes):
        if is_string:
            spans.append(Span(start, end))
        else:
            found = _token_pattern(idioms.word).finditer(text, start, end)
            spans += [Span(*token.span()) for token in found if token[0] not in _IGNORED]
    return spans


def encoded(idioms: Idioms, tokens: list[bytes]) -> bytes:
    """For each token: its kind, and a hash of its spelling."""
    return b"".join(map(_shell_code if idioms.is_shell else _code, tokens))


def _segments(part: Span, lexemes: Sequence[Lexeme]) -> Iterator[tuple[int, int, bool]]:
    """The strings of a part, and the code between its strings and comments."""
    position = part.start
    for start, end, is_string in lexemes:
        if part.start <= start < part.end:
            yield position, start, False
            if is_string:
                yield start, end, True
            position = end
    yield position, part.end, False


@cache
def _token_pattern(word: str) -> re.Pattern[bytes]:
    return re.compile(f"{word}|[{re.escape(_OPERATORS)}]".encode())


@lru_cache(maxsize=50_000)
def _code(token: bytes) -> bytes:
    if token in _IGNORED:
        return b""
    kind = _KINDS.get(token.removesuffix(b"("))
    if kind is None and (token[:1].isdigit() or token.startswith(b'"')):
        # The kind of quotes and of line ends makes no difference.
        kind, token = LITERAL, token.translate(None, b"\"'`\r")
    spelling = crc32(token)
    if kind is None:
        named = token.startswith((b".", b"->")) or token.endswith(b"(") or token[:1].isupper()
        kind = FIRST_NAME + (spelling >> 8) % (256 - FIRST_NAME) if named else VARIABLE
    return bytes((kind, spelling & 0xFF))


def _shell_code(token: bytes) -> bytes:
    if token.startswith(b"$") or (token.endswith(b"=") and token != b"="):
        return bytes((VARIABLE, crc32(token.strip(b"${=")) & 0xFF))
    code = _code(token)
    return _code(b"." + token) if code and code[0] == VARIABLE else code
