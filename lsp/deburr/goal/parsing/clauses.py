"""Cuts a condition into clauses, and notes how each is joined to its neighbours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

EXCEPT = r"(?:except(?: for)?|excluding|outside(?: of)?|other than|apart from)"

_QUOTED = r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'"""
_BREAK = re.compile(
    rf"{_QUOTED}|(?P<end>;|\n|:(?:\s*\n|(?=\s))|[,.](?=\s)|(?<=[\w/`)])\.(?=;$)|\s(?:and|but)\s"
    rf"|\sor\s(?=no\s)|\s(?={EXCEPT}\s)|\s\((?P<aside>[^()]*)\)(?=[\s,.:;]))",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^(?:(?:[-*]|and|but|then|or|both|all|please"
    r"|until|ensure|make sure|that|there (?:is|are))\s+)+",
    re.IGNORECASE,
)
_AND = re.compile(r",?\s+and\s", re.IGNORECASE)


class Clause(NamedTuple):
    text: str
    sentence: int
    # What joins it to the clause before: "and", "but" or a mark.
    joint: str
    before_and: bool


class Parenthesis(NamedTuple):
    """What stands in parentheses."""

    words: str
    sentence: int


def clauses(words: str, sentence: int = 0) -> Iterator[Clause | Parenthesis]:
    words, start, separator = words.strip() + ";", 0, ""
    for end in (match for match in _BREAK.finditer(words) if match["end"]):
        if text := words[start : end.start()].strip():
            first = text.partition(" ")[0].lower()
            joint = first if first in ("and", "but") and separator != ":" else separator
            before_and = bool(_AND.match(words, end.start()))
            yield Clause(_LEAD_IN.sub("", text), sentence, joint, before_and)
        if end["aside"]:
            yield Parenthesis(end["aside"], sentence)
        start = end.end()
        separator = end[0].strip().lower()
        sentence += end[0] in (";", ".", "\n")
