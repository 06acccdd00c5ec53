"""Sights credentials in quotes. Their text is kept in no sighting."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from deburr.core.sightings import Sighting, Sign
from deburr.core.span import Span
from deburr.languages.surface.credentials import issued_kind, named_kind, opens_host
from deburr.languages.surface.page import Page, byte_pattern, is_comment, is_string

# A long word after a quote, which starts as one of the known formats does.
_ISSUED_START = (
    r"(?=[\w./: -]{20})(?:Bearer |token )?(?=A[KSI]|g[hils]|x[oa]|[sr]k[_-]|hf_|npm_|r8_"
    r"|sbp_|p[py]|SG\.|GOC|whs|eyJ|https://hooks)([\w./:-]{20,})"
)
# `re` searches for one fixed character much faster than for any of three.
_ISSUED_STARTS = [quote + _ISSUED_START for quote in "\"'`"]
_PRIVATE_KEY = r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s\"'+]|\\[rn])+[A-Za-z\d+/]{40}[^-]*"
_IN_URL = r"://[\w.%+-]*+:([^\s/\"'`]{3,200})@([\w.-]+)"
# A name, then an assignment, a comparison or the default of a setting, then a literal.
_NAMED = (
    r"""%s\w{0,12}+["'\]]{0,2}+(?:: ?&?(?:'static )?\w+| string)?"""
    r"""(?: ?(?::?=|:|===?|=>) ?(?:"""
    r"""[\w.\[\]"'()]++ (?:\|\||\?\?|or) |[\w.]*(?:env|environ\.get)\(["']\w+["'], """
    r"""|(?:string::from|\[\]byte|secretstr|buffer\.from)\("""
    r""")?|\)? (?:\|\||\?\?|or) |(?<=["']), (?:default=)?)"""
    r"""[bru]?(?P<quote>["'`])(?:bearer |basic )?(?P<value>[^\s"'`]{6,})(?P=quote)"""
)
_WORDS = ("key", "secret", "pass", "pwd", "token", "auth")
_NEARBY = 200

_Found = Iterator[tuple[Sign, Span, str]]


def secrets(page: Page, within: Span) -> Iterator[Sighting]:
    taken: list[Span] = []
    found = (*_issued(page, within), *_in_urls(page, within), *_named(page, within))
    for sign, where, kind in found:
        token = page.token(where.start)
        # A key is as public in a comment as in code. A password there is mostly an example.
        is_text = is_string(token) or (is_comment(token) and "password" not in kind)
        if not is_text or (sign is Sign.SECRET and _is_in_docs(page, token, kind)):
            continue
        if not any(other.start < where.end and where.start < other.end for other in taken):
            taken.append(where)
            yield Sighting(sign, where, _holder(page, where) or page.symbol(token), kind)


def _is_in_docs(page: Page, token: Node, kind: str) -> bool:
    """It is in a docstring or a template, or in a sample request of an API's description."""
    if "private" not in kind and page.data.count(b"\n", *token.byte_range) > 1:
        return True
    around = takewhile(lambda up: up.type not in page.table.blocks, page.ancestors(token))
    starts = (up.start_byte for up in around if up != page.root)
    return any(byte_pattern(r"\W?examples?\b").match(page.data, start) for start in starts)


def _holder(page: Page, where: Span) -> str:
    """The nearest variable or key before it, outside any longer string."""
    before = page.before(where.start).decode(errors="replace")[-200:]
    bare = re.sub(r"""(["'`])([A-Za-z_-]+)\1|(["'`]).*?(?:\3|\Z)""", r"\2", before)
    names = re.findall(r"([A-Za-z_][\w-]*)\]?(?:: ?&?\w+| string)? ?(?::?=+|:(?!:))", bare)
    return next((name for name in reversed(names) if name != "default"), "")


def _issued(page: Page, within: Span) -> _Found:
    for match in page.matches(_ISSUED_STARTS, within):
        kind = issued_kind(match[1].decode())
        # Firebase puts such a key in every page, and restricts it by other means.
        beside = page.data[match.end() : page.piece_at(match.start()).end].partition(b"}")[0]
        if kind and b"authDomain" not in beside:
            yield Sign.ISSUED_SECRET, Span(*match.span(1)), kind
    for match in page.matches([_PRIVATE_KEY], within):
        yield Sign.SECRET, Span(*match.span()), "a private key"


def _in_urls(page: Page, within: Span) -> _Found:
    for match in page.matches([_IN_URL], within):
        if opens_host(match[1].decode(errors="replace"), match[2].decode()):
            yield Sign.SECRET, Span(*match.span(1)), "a password in a URL"


def _named(page: Page, within: Span) -> _Found:
    for word in _WORDS:
        pattern, position = byte_pattern(_NAMED % word), within.start
        # In `key = env.TOKEN || "..."`, one match lies inside another.
        while match := pattern.search(page.lowered, position, within.end):
            position, where = match.start() + 1, Span(*match.span("value"))
            value = page.between(*where)
            if not value.startswith("AIza") and (kind := named_kind(_name(page, match), value)):
                yield Sign.SECRET, where, kind


def _name(page: Page, match: re.Match[bytes]) -> str:
    before = page.between(max(match.start() - _NEARBY, 0), match.start()).rpartition("\n")[2]
    rest = page.between(match.start(), match.start("quote"))
    # Two strings side by side are a name and its value only in some calls.
    if re.match(r"""\w+["'], """, rest) and not re.search(r"(?i)env|config|setting|header", before):
        return ""
    # The last part of a route, as in `"/hooks/:secret"`.
    if re.search(r"(?<!/)/[\w:-]*\Z", before):
        return ""
    return re.split(r"[^\w-]", before)[-1] + re.split(r"\W", rest)[0]
