"""Cuts code of any language into tokens, with regular expressions: no tree is walked."""

import re
from functools import cache, lru_cache
from zlib import crc32

# A token's code. Those from `FIRST_NAME` on are names that a copy keeps: members, calls, types.
NOTHING, VARIABLE, LITERAL, FIRST_NAME = 0, 1, 2, 48

_OPERATORS = "+-*/%=<>!&|^~?["
# Words of one group mean the same, in some language.
_KEYWORDS = """if/elif/elsif/elseif/unless else for/foreach while/until/loop return yield break
continue/next try/begin catch/except/rescue finally/ensure raise/throw with/using/defer
switch/match/select case/when in/of and or not is/instanceof/typeof new del/delete await assert
lambda/function/func/fn/def/fun"""
_UNSAID = "const let var val local mut final then do done end fi esac"
_CODES = {
    **dict.fromkeys(_UNSAID.encode().split(), NOTHING),
    **dict.fromkeys(b"true false True False None null nil undefined".split(), LITERAL),
    **{
        word.encode(): code
        for code, group in enumerate([*_OPERATORS, *_KEYWORDS.split()], LITERAL + 1)
        for word in (*group.split("/"), group)
        if word
    },
}

_WORD = r"[\w\x80-\xff]"
_QUOTED = r'"(?:[^"\\\n]++|\\.)*+"' + r"|'(?:[^'\\\n]++|\\.)*+'"
_LONG = r'"""(?:[^"\\]++|\\.|"(?!""))*+"""' + r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
_TICKED = r"`(?:[^`\\]++|\\.)*+`"
_SLASHES = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_HASH = r"#[^\n]*+"
# By language: what says nothing, and a string.
_USUAL = (_SLASHES, f"{_LONG}|{_QUOTED}|{_TICKED}")
_LEXICONS = {
    "python": (rf"{_HASH}|:[ \t\r]*+\n\s*+r?(?:{_LONG})", f"[rbf]{{0,2}}(?:{_LONG}|{_QUOTED})"),
    # A quote may start a lifetime, and a string may run over lines.
    "rust": (_SLASHES, r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]|\\.)'"""),
    "ruby": (_HASH, _QUOTED),
    "bash": (rf"(?<!\S){_HASH}", _QUOTED),
    "php": (f"{_SLASHES}|{_HASH}", _QUOTED),
    "lua": (r"--\[\[.*?(?:\]\]|\Z)|--[^\n]*+", _QUOTED),
}
_NAMED = rf"[.]{_WORD}++|{_WORD}++[(]?"
_WORDS = {
    # A command is a bare word, and a variable has a mark.
    "bash": r"[$][{]?\w++|\w++=|[\w.-]++",
    **dict.fromkeys(("c", "cpp", "php"), rf"->{_WORD}++|{_NAMED}"),
}
_PREFIXED = re.compile(rb"""[rbf]{0,2}["'`]""")


@cache
def lexer(language: str) -> re.Pattern[bytes]:
    """Its one group is the token, or is empty for a comment."""
    silent, string = _LEXICONS.get(language, _USUAL)
    word, operator = _WORDS.get(language, _NAMED), f"[{re.escape(_OPERATORS)}]"
    pattern = rf"[\s,;(){{}}\]]*+(?:{silent}|({string}|{word}|{operator})|.|$)"
    return re.compile(pattern.encode(), re.DOTALL)


@lru_cache(maxsize=1 << 16)
def code_of(token: bytes) -> int:
    if (known := _CODES.get(token.removesuffix(b"("))) is not None:
        return known
    if not token:
        return NOTHING
    if token[:1].isdigit() or _PREFIXED.match(token):
        return LITERAL
    named = token.startswith((b".", b"->")) or token.endswith(b"(") or token[:1].isupper()
    return FIRST_NAME + crc32(token) % (256 - FIRST_NAME) if named else VARIABLE


def shell_code_of(token: bytes) -> int:
    code = code_of(token.lower())
    is_command = code == VARIABLE and not token.startswith(b"$") and not token.endswith(b"=")
    return code_of(b"." + token) if is_command else code
