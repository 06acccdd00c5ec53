"""`hardcoded-secret`: a credential in the source."""

import base64
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from posixpath import basename
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.naming import words_of
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import word_set
from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    is_comment_part,
    is_string_part,
)
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.regions import (
    Region,
)
from deburr.rules.detector import (
    REPORTED_ZONES,
    Detector,
    Example,
    FileData,
)
from deburr.rules.syntax_findings import finding, matches_of

_LINTER_RULES = (
    r"[SB]10[567]|G101|gosec|nosec|allowlist|gitleaks|(?i:secret|hardcoded)\w*\s*(?:$|[,*\])])"
)
# A credential in a format that its issuer is known by; and any other.
_KNOWN_FORMAT, _OTHER = "known-format", "other"

_FORMATS = {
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
# A long word after a quote, which starts as one of the known formats does.
_FORMAT_START = (
    r"(?=[\w./: -]{20})(?:Bearer |token )?(?=A[KSI]|g[hils]|x[oa]|[sr]k[_-]|hf_|npm_|r8_"
    r"|sbp_|p[py]|SG\.|GOC|whs|eyJ|https://hooks)([\w./:-]{20,})"
)
# `re` searches for one fixed character much faster than for any of three.
_FORMAT_STARTS = [quote + _FORMAT_START for quote in "\"'`"]
_PRIVATE_KEY = r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s\"'+]|\\[rn])+[A-Za-z\d+/]{40}[^-]*"
# One line and then dots, as in the hint of a form's field.
_CUT_SHORT = re.compile(rb"KEY-----(?:\s|\\[rn])+[A-Za-z\d+/]{40,76}\.{3}(?:\s|\\[rn])*\Z")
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
_NAME_WORDS = ("key", "secret", "pass", "pwd", "token", "auth")
_NEARBY = 200

_SECRET_NAME = re.compile(
    r"(?:.* )?(?:(?:api|secret|private|access|signing|encryption|master|auth|license|role|app"
    r"|admin) ?key|secret|passw(?:or)?d|passphrase|pwd|(?:db|smtp|mail|email|admin) pass|token"
    r"|authorization|secret key base)(?: (?:prod|production|dev|live|staging|admin|value|default))?"
)
_NOT_SECRET = word_set(
    """public publishable anon example sample dummy fake mock test demo csrf pad eos bos unk next
    page hashed invalid wrong reset"""
)
# Any other word before `key` may be the name of a service.
_OPENS_NOTHING = word_set(
    """cache storage sort primary partition object idempotency site pub socket accept hash row item
    map lookup config state data file host vapid project client search wallet program server
    registry"""
)
_STAND_IN = re.compile(
    r"(?i)your|example|sample|dummy|fake|mock|test|demo|placeholder|x{4}|\*{3}|\.\.\.|redacted"
    r"|[_-]here\b|insert|replace|todo|minioadmin|^[<$%{\[]|[{<].*[}>]|%[s(]|(.)\1{5}|^[./\\^]|://"
)
_USUAL_IN_URL = re.compile(r"(?i:(?:my|db)?_?(?:pass(?:word|wd)?|pwd|secret|token|bar))|[A-Z_]+")
_NEAR_HOST = re.compile(
    r"localhost|127\.0\.0\.1|[\w-]+|.*\b(?:example|test|invalid|local|host|your|domain)\b.*"
)
# A public address on a blockchain, where a "token" is a currency unless it grants something.
_ADDRESS = re.compile(r"[1-9A-HJ-NP-Za-km-z]{43,44}|T[1-9A-HJ-NP-Za-km-z]{33}")
_GRANTS = word_set("api auth access bearer bot refresh secret session")
_DEVELOPMENT_SETTINGS = re.compile(
    r"(?:settings|config)[/._](?:ci|(?:local_)?dev|development)\.\w+$"
)
# Such a script fills a database with sample users, whose password it has to give.
_SEED_SCRIPT = re.compile(r"(?:^|/)seed(?:s|ers?)?[/._-](?!phrase)")
_PASSWORD = "a password"
_LEAST_RANDOM = 16
_SERVICE_KEY = 24


class _Candidate(NamedTuple):
    case: str
    span: Span
    # What a message calls it.
    description: str


def match_hardcoded_secret(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    taken: list[Span] = []
    for case, where, description in (*_by_format(region), *_in_urls(region), *_by_name(region)):
        token = file.token(where.start)
        # A key is as public in a comment as in code. A password there is mostly an example.
        in_comment = is_comment_part(token) and "password" not in description
        if not (is_string_part(token) or in_comment):
            continue
        if case == _OTHER and _is_in_documentation(file, token, description):
            continue
        if not any(other.start < where.end and where.start < other.end for other in taken):
            taken.append(where)
            symbol = _holder(file, where) or file.symbol(token)
            yield SyntaxMatch(where, symbol, case, description, secret=True)


def detect_hardcoded_secret(data: FileData, config: Settings) -> list[RawFinding]:
    is_deployed = data.zone is Zone.PRODUCTION and not _DEVELOPMENT_SETTINGS.search(data.path)
    is_deployed = is_deployed and not _is_named_as_mock(basename(data.path))
    return [
        _finding(match, data.path)
        for match in matches_of(HARDCODED_SECRET, data, _LINTER_RULES)
        # Tests and examples are full of passwords that open nothing.
        if is_deployed or (match.kind == _KNOWN_FORMAT and not _is_named_as_mock(match.symbol))
    ]


def _is_named_as_mock(name: str) -> bool:
    return not {"mock", "mocks", "fake", "dummy", "factories"}.isdisjoint(words_of(name))


def _finding(match: SyntaxMatch, path: str) -> RawFinding:
    severity, confidence = (0.9, 0.95) if match.kind == _KNOWN_FORMAT else (0.7, 0.85)
    if match.detail == _PASSWORD and _SEED_SCRIPT.search(path):
        confidence = 0.6
    message = f"`{match.symbol}` holds {match.detail}"
    raw = finding(match, message, Fix.MANUAL, severity=severity, confidence=confidence)
    # A fingerprint is stored, and a short password could be found again from its hash.
    raw["content"] = Span(match.span.start, match.span.start)
    return raw


def _is_in_documentation(file: ParsedFile, token: Node, description: str) -> bool:
    """It is in a docstring or a template, or in a sample request of an API's description."""
    if "private" not in description and file.data.count(b"\n", *token.byte_range) > 1:
        return True
    around = takewhile(lambda up: up.type not in file.roles.blocks, file.ancestors(token))
    starts = (up.start_byte for up in around if up != file.root)
    return any(byte_pattern(r"\W?examples?\b").match(file.data, start) for start in starts)


def _holder(file: ParsedFile, where: Span) -> str:
    """The nearest variable or key before it, outside any longer string."""
    before = file.before(where.start).decode(errors="replace")[-_NEARBY:]
    bare = re.sub(r"""(["'`])([A-Za-z_-]+)\1|(["'`]).*?(?:\3|\Z)""", r"\2", before)
    names = re.findall(r"([A-Za-z_][\w-]*)\]?(?:: ?&?\w+| string)? ?(?::?=+|:(?!:))", bare)
    return next((name for name in reversed(names) if name != "default"), "")


# By its format.


def _by_format(region: Region) -> Iterator[_Candidate]:
    file = region.file
    for found in file.search(_FORMAT_STARTS, region.span):
        # Firebase puts such a key in every page, and restricts it by other means.
        beside = file.data[found.end() : region.chunk_at(found.start()).end].partition(b"}")[0]
        if (description := _format_of(found[1].decode())) and b"authDomain" not in beside:
            yield _Candidate(_KNOWN_FORMAT, Span(*found.span(1)), description)
    for found in file.search([_PRIVATE_KEY], region.span):
        if not _CUT_SHORT.search(found[0]):
            yield _Candidate(_OTHER, Span(*found.span()), "a private key")


def _format_of(value: str) -> str:
    if b'"service_role"' in _claims(value):
        return "a service role's token"
    known = next((name for name, form in _FORMATS.items() if re.fullmatch(form, value)), "")
    return known if known and not _STAND_IN.search(value[-16:]) and _is_random(value[4:]) else ""


def _in_urls(region: Region) -> Iterator[_Candidate]:
    for found in region.file.search([_IN_URL], region.span):
        password, host = found[1].decode(errors="replace"), found[2].decode()
        if _USUAL_IN_URL.fullmatch(password) or _STAND_IN.search(password):
            continue
        if _is_password(password) or not _NEAR_HOST.fullmatch(host):
            yield _Candidate(_OTHER, Span(*found.span(1)), "a password in a URL")


# By its name.


def _by_name(region: Region) -> Iterator[_Candidate]:
    file, origin = region.file, region.span.start
    lowered = file.data[origin : region.span.end].lower()
    for word in _NAME_WORDS:
        pattern, position = byte_pattern(_NAMED % word), 0
        # In `key = env.TOKEN || "..."`, one match lies inside another.
        while found := pattern.search(lowered, position):
            position, where = found.start() + 1, Span(*found.span("value")).shifted(origin)
            name = _name(file, origin + found.start(), origin + found.start("quote"))
            value = file.between(*where)
            if not value.startswith("AIza") and (description := _described_by_name(name, value)):
                yield _Candidate(_OTHER, where, description)


def _name(file: ParsedFile, word: int, quote: int) -> str:
    """The whole name, from the offset of a word in it and that of its value's quote."""
    before = file.between(max(word - _NEARBY, 0), word).rpartition("\n")[2]
    rest = file.between(word, quote)
    # Two strings side by side are a name and its value only in some calls.
    if re.match(r"""\w+["'], """, rest) and not re.search(r"(?i)env|config|setting|header", before):
        return ""
    # A check that a signing key is not the default one.
    if re.search(r"(?:SECRET_KEY|(?:JWT|SESSION)_SECRET) ==", before + rest):
        return ""
    # The last part of a route, as in `"/hooks/:secret"`.
    if re.search(r"(?<!/)/[\w:-]*\Z", before):
        return ""
    return re.split(r"[^\w-]", before)[-1] + re.split(r"\W", rest)[0]


def _described_by_name(name: str, value: str) -> str:
    """What it is, if it is what its name says; or ""."""
    words = words_of(name)
    # A value that repeats its name is a label: `"forgot_password": "login#forgot_password"`.
    is_label = len(name) > len("password") and name in value
    if (
        is_label
        or _NOT_SECRET.intersection(words)
        or _is_harmless(value)
        or _is_address(words, value)
    ):
        return ""
    if not _SECRET_NAME.fullmatch(" ".join(words)):
        return _vaguely_named(words, value)
    if any(word.startswith(("pass", "pwd")) for word in words):
        return _PASSWORD if _is_password(value) or _is_random(value) else ""
    if _is_random(value):
        return "a key or token"
    return (
        "a fixed value where a secret belongs"
        if "secret" in words and _is_chosen(words, value)
        else ""
    )


def _vaguely_named(words: list[str], value: str) -> str:
    """The value must say more, where the name is only `pass` or `stripe_key`."""
    if words == ["pass"]:
        return _PASSWORD if re.fullmatch(r"(?=.*[A-Z])(?=.*\d).{8,}", value) else ""
    of_a_service = words[1:] == ["key"] and words[0] not in _OPENS_NOTHING
    return "a key" if of_a_service and len(value) >= _SERVICE_KEY and _is_random(value) else ""


# Values.


def _claims(value: str) -> bytes:
    """What a JSON Web Token says of its bearer."""
    token = re.fullmatch(r"eyJ[\w-]+\.((?:[\w-]{4})+)[\w-]{0,3}\.[\w-]+", value, re.ASCII)
    return base64.urlsafe_b64decode(token[1]) if token else b""


def _is_harmless(value: str) -> bool:
    is_public = re.match(r"pk[_.]|phc_|0x\w{40}$", value) or b'"anon"' in _claims(value)
    return bool(is_public or _STAND_IN.search(value) or not value.isascii())


def _is_address(name: list[str], value: str) -> bool:
    return name[-1:] == ["token"] and _GRANTS.isdisjoint(name) and bool(_ADDRESS.fullmatch(value))


def _is_chosen(name: list[str], value: str) -> bool:
    """Whoever knows a signing secret can forge a session, however plain it is. A label is none."""
    if set(words_of(value)) <= {*name, "id", "x", "dev", "local"} or re.fullmatch(
        r"[A-Z_]+|\w+(?:\.\w+)+", value
    ):
        return False
    return len(value) > 8 and (len(name) > 1 or _is_password(value))


def _is_password(value: str) -> bool:
    """More than a word or a label: it has letters, and a digit or a sign."""
    return bool(re.search(r"[A-Za-z]", value) and re.search(r"\d|[!@#%&*+?]", value))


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


HARDCODED_SECRET = Detector(
    name="hardcoded-secret",
    tier=3,
    category="bug",
    why="Whoever can read the repository, or any old commit of it, can use it.",
    how="Revoke it, and read the new one from the environment or a secret store.",
    match=match_hardcoded_secret,
    holds_in_any_build=True,
    detect=detect_hardcoded_secret,
    zones=REPORTED_ZONES,
    finds="A string in a known credential format, a private key, a password in a URL, and a key, "
    "token or password that is given to a name of that kind, also as a setting's default.",
    spares="Stand-ins such as `your-key-here`, labels, the names of variables, and keys that are "
    "meant to be public. In tests and mocks, all but the known formats. A password in a seed "
    "script is hidden.",
    fixed_by="a person, since it must be revoked. No message shows it, and no model is sent it.",
    example=Example(
        before='DB_PASSWORD = "plum-Tree-41"\nprint(DB_PASSWORD)\n',
        after='import os\n\nDB_PASSWORD = os.environ["DB_PASSWORD"]\nprint(DB_PASSWORD)\n',
    ),
    secret=True,
)
