"""Cuts code of any language into tokens, with regular expressions: no tree is walked."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from zlib import crc32

from deburr.core.fingerprints import FIRST_KEYWORD, FIRST_NAME, LITERAL, VARIABLE

_MOST_CODES = 50_000
_OPERATORS = "+-*/%=<>!&|^~?["
# Words of one group mean the same, in some language.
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
_UNSAID = frozenset([b"", *b"const let var val local mut final then do done end fi esac".split()])

_WORD = r"[A-Za-z0-9_\x80-\xff]"
_QUOTED = r'"(?:[^"\\\n]++|\\.)*+"' + r"|'(?:[^'\\\n]++|\\.)*+'"
_LONG = r'"""(?:[^"\\]++|\\.|"(?!""))*+"""' + r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
_TICKED = r"`(?:[^`\\]++|\\.)*+`"
_SLASHES = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_HASH = r"#[^\n]*+"
_NAMED = rf"{_WORD}++[(]?|[.]{_WORD}++"
_POINTED = rf"{_NAMED}|->{_WORD}++"
_STRING_START = re.compile(rb"""[rbfu]{0,2}["'`]""")


class _Lexicon(NamedTuple):
    silent: str = _SLASHES
    string: str = f"{_LONG}|{_QUOTED}|{_TICKED}"
    word: str = _NAMED


_LEXICONS = {
    # A string that opens a block is a docstring.
    "python": _Lexicon(
        rf"{_HASH}|:[ \t\r]*+\n\s*+r?(?:{_LONG})",
        f"[rbfu]{{0,2}}(?:{_LONG}|{_QUOTED})",
        rf"{_WORD}++(?![\"'])[(]?|[.]{_WORD}++",
    ),
    # A quote may start a lifetime, and a string may run over lines.
    "rust": _Lexicon(string=r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]|\\.)'"""),
    "c": _Lexicon(word=_POINTED),
    "cpp": _Lexicon(word=_POINTED),
    "php": _Lexicon(f"{_SLASHES}|{_HASH}", word=_POINTED),
    "ruby": _Lexicon(_HASH, _QUOTED),
    "lua": _Lexicon(r"--\[\[.*?(?:\]\]|\Z)|--[^\n]*+", _QUOTED),
    # A command is a bare word, and a variable has a mark.
    "bash": _Lexicon(rf"(?<!\S){_HASH}", _QUOTED, r"[$][{]?\w++|\w++=|[\w.-]++"),
}


@cache
def lexer(language: str) -> re.Pattern[bytes]:
    """Its one group is the token, or is empty for what says nothing."""
    silent, string, word = _LEXICONS.get(language, _Lexicon())
    token = f"{word}|[{re.escape(_OPERATORS)}]|{string}"
    return re.compile(rf"[ \t\r\n,;(){{}}\]]*+(?:{silent}|({token})|.|$)".encode(), re.DOTALL)


def coder(language: str) -> Callable[[bytes], bytes]:
    """Gives a token two bytes, its kind and a hash of its spelling; or none if it says nothing."""
    return _shell_code if language == "bash" else _CODES.__getitem__


class _Codes(dict[bytes, bytes]):
    """It is asked for every token, and answers in half the time of an `lru_cache`."""

    def __missing__(self, token: bytes) -> bytes:
        if len(self) > _MOST_CODES:
            self.clear()
        self[token] = code = _code(token)
        return code


_CODES = _Codes()


def _code(token: bytes) -> bytes:
    if token in _UNSAID:
        return b""
    kind = _KINDS.get(token.removesuffix(b"("))
    if kind is None and (token[:1].isdigit() or _STRING_START.match(token)):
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
