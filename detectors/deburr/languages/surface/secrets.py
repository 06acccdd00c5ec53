"""Sights credentials in string literals. Their text goes no further than this module."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from tree_sitter import Node

from deburr.languages.surface.page import Page, byte_pattern, is_string, words_of
from deburr.schema.patterns import regex
from deburr.schema.span import Span
from deburr.syntax.nodes import ancestors
from deburr.syntax.sightings import Sighting, Sign

_ISSUED = {
    "an AWS access key": r"A[KS]IA[A-Z2-7\d]{16}\b",
    "a GitHub token": r"gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{40,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Slack token": r"xox[abprs]-\d[\w-]{20,}|https://hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a Stripe key": r"[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d]{24,}",
    "an API key": r"sk-[\w-]{32,}|(?:gsk|hf|npm|r8|sbp|xai|pplx)[_-][A-Za-z\d]{32,}",
    "a PyPI token": r"pypi-Ag[\w-]{50,}",
    "a Google API key": r"AIza[\w-]{35}|GOCSPX-[\w-]{24,}",
    "a SendGrid key": r"SG\.[\w-]{20,}\.[\w-]{30,}",
}
# Every format above starts with one of these, after a quote or a space.
_ISSUED_START = r"""["'`](?:Bearer |token )?(?=A[KSI]|g[hils]|xo|xa|[sr]k[_-]|hf_|npm_|r8_|sbp_|p[py]|SG\.|GOC|whs|https://hooks)([\w./:-]{20,})"""
_PRIVATE_KEY = r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s\"'+]|\\[rn])+[A-Za-z\d+/]{40}[^-]*"
_IN_URL = r"://[\w.%+-]*:([^\s/\"'`]{3,})@([\w.-]+)"
_NEAR_HOST = regex(
    r"localhost|127\.0\.0\.1|[\w-]+|.*\b(?:example|test|invalid|local|host|your|domain)\b.*"
)
# A name, then an assignment, a comparison or the default of a setting, then a literal.
_NAMED = (
    r"""%s\w{0,12}+["'\]]{0,2}+(?:: ?&?(?:'static )?\w+| string)?"""
    r"""(?: ?(?::?=|:|===?|=>) ?(?:"""
    r"""[\w.\[\]"'()]++ (?:\|\||\?\?|or) |[\w.]*(?:env|environ\.get)\(["']\w+["'], """
    r""")?|\)? (?:\|\||\?\?|or) |(?<=["']), (?:default=)?)"""
    r"""[bru]?(?P<quote>["'`])(?:bearer |basic )?(?P<value>[^\s"'`]{6,})(?P=quote)"""
)
_WORDS = ("key", "secret", "pass", "pwd", "token", "auth")
_SECRET_NAME = regex(
    r"(?:.* )?(?:(?:api|secret|private|access|signing|encryption|master|auth|license|role|app"
    r"|admin) ?key|secret|passw(?:or)?d|passphrase|pwd|(?:db|smtp|mail|email|admin) pass|token"
    r"|authorization|secret key base)"
)
_NO_SECRET = frozenset(
    {"public", "publishable", "anon", "example", "sample", "dummy", "fake", "mock", "test", "demo"}
    | {"csrf", "pad", "eos", "bos", "unk", "next", "page", "hashed", "invalid", "wrong", "reset"}
)
_STAND_IN = regex(
    r"(?i)your|example|sample|dummy|fake|mock|test|demo|placeholder|x{4}|\*{3}|\.\.\.|redacted"
    r"|[_-]here\b|insert|replace|todo|^[<$%{\[]|[{<].*[}>]|%[s(]|(.)\1{5}|^[./\\^]|://"
)
_LEAST_RANDOM = 16


def secrets(page: Page, within: Span) -> Iterator[Sighting]:
    taken: list[Span] = []
    for sign, where, detail in (
        *_issued(page, within),
        *_in_urls(page, within),
        *_named(page, within),
    ):
        token = page.token(where.start)
        if not is_string(token) or (sign is Sign.SECRET and _is_in_docs(page, token, detail)):
            continue
        if not any(other.start < where.end and where.start < other.end for other in taken):
            taken.append(where)
            yield Sighting(sign, where, _holder(page, where) or page.symbol(token), detail)


def _is_in_docs(page: Page, token: Node, kind: str) -> bool:
    """A string of many lines is a docstring or a template, unless it is a private key."""
    return "private" not in kind and page.data.count(b"\n", *token.byte_range) > 1


def _holder(page: Page, where: Span) -> str:
    """The nearest variable or key before it, outside any longer string."""
    before = page.before(where.start).decode(errors="replace")[-200:]
    bare = re.sub(r"""(["'`])([A-Za-z_-]+)\1|(["'`]).*?(?:\3|\Z)""", r"\2", before)
    names = re.findall(r"([A-Za-z_][\w-]*)\]?(?:: ?&?\w+| string)? ?(?::?=+|:(?!:))", bare)
    return next((name for name in reversed(names) if name != "default"), "")


def _is_random(value: str) -> bool:
    """Words, paths and names change seldom between digits, capitals and small letters."""
    classes = [(char.isdigit(), char.isupper()) for char in value if char.isalnum()]
    changes = sum(one != other for one, other in pairwise(classes))
    counts_up = sum(ord(other) - ord(one) == 1 for one, other in pairwise(value))
    wordy = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}|[A-Z]{5,}", value)))
    return (
        len(value) >= _LEAST_RANDOM
        and changes >= len(classes) / 4 > counts_up / 2
        and (any(map(str.isdigit, value)) or changes > len(classes) / 2)
        and wordy < 0.7 * len(classes)
    )


def _issued(page: Page, within: Span) -> Iterator[tuple[Sign, Span, str]]:
    for match in page.matches([_ISSUED_START], within):
        value = match[1].decode()
        kind = next((kind for kind, form in _ISSUED.items() if re.fullmatch(form, value)), "")
        if kind and not _STAND_IN.search(value[-16:]) and _is_random(value[4:]):
            # Firebase and Maps put such a key in every page, and restrict it by other means.
            public = "Google" in kind and re.search(
                rb"authDomain|maps", page.data[match.start() :][:200].partition(b"}")[0]
            )
            yield from [] if public else [(Sign.ISSUED_SECRET, Span(*match.span(1)), kind)]
    for match in page.matches([_PRIVATE_KEY], within):
        yield Sign.SECRET, Span(*match.span()), "a private key"


def _in_urls(page: Page, within: Span) -> Iterator[tuple[Sign, Span, str]]:
    for match in page.matches([_IN_URL], within):
        password, host = match[1].decode(errors="replace"), match[2].decode()
        usual = re.fullmatch(
            r"(?i)(?:my|db)?_?(?:pass(?:word|wd)?|pwd|secret|token|bar)|[A-Z_]+(?-i:(?<=[A-Z]))",
            password,
        )
        local = _NEAR_HOST.fullmatch(host) and not _is_password(password)
        if not (usual or local or _STAND_IN.search(password)):
            yield Sign.SECRET, Span(*match.span(1)), "a password in a URL"


def _named(page: Page, within: Span) -> Iterator[tuple[Sign, Span, str]]:
    for word in _WORDS:
        for match in byte_pattern(_NAMED % word).finditer(page.lowered, *within):
            start = page.line_start(match.start())
            before = page.between(max(start, match.start() - 60), match.start())
            rest = page.between(match.start(), match.start("quote"))
            name = re.split(r"[^\w-]", before)[-1] + re.split(r"\W", rest)[0]
            if re.match(r"""\w+["'], """, rest) and not re.search(
                r"(?i)env|config|setting|header", before
            ):
                continue
            kind = _kind(words_of(name), page.between(*match.span("value")))
            if kind and not _is_in_example(page, match.start("value")):
                yield Sign.SECRET, Span(*match.span("value")), kind


def _is_in_example(page: Page, offset: int) -> bool:
    """It is in a sample request of an API's description."""
    around = takewhile(lambda up: up.type not in page.table.blocks, ancestors(page.token(offset)))
    return any(re.match(rb"\W?examples?\b", page.data[up.start_byte :][:10]) for up in around)


def _is_password(value: str) -> bool:
    """More than a word or a label: it has letters, and a digit or a sign."""
    return bool(re.search(r"[A-Za-z]", value) and re.search(r"\d|[!@#%&*+?]", value))


def _kind(name: list[str], value: str) -> str:
    if not _SECRET_NAME.fullmatch(" ".join(name)) or _NO_SECRET.intersection(name):
        return ""
    if _STAND_IN.search(value) or not value.isascii() or re.match(r"pk_|phc_|0x\w{40}$", value):
        return ""
    if name[-1].startswith(("pass", "pwd")):
        return "a password" if _is_password(value) or _is_random(value) else ""
    if _is_random(value):
        return "a key or token"
    # Whoever knows a signing secret can forge a session, however plain it is.
    signs = "secret" in name and not set(words_of(value)) <= set(name) | {"id", "x"}
    return (
        "a secret"
        if signs
        and len(value) > 8
        and not re.fullmatch(r"[A-Z_]+|\w+(?:\.\w+)+", value)
        and (len(name) > 1 or _is_password(value))
        else ""
    )
