"""Tells a credential from a label or a stand-in, by its value and its name."""

import base64
import re
from itertools import pairwise

from deburr.languages.surface.page import words_of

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
_SECRET_NAME = re.compile(
    r"(?:.* )?(?:(?:api|secret|private|access|signing|encryption|master|auth|license|role|app"
    r"|admin) ?key|secret|passw(?:or)?d|passphrase|pwd|(?:db|smtp|mail|email|admin) pass|token"
    r"|authorization|secret key base)(?: (?:prod|production|dev|live|staging|admin|value|default))?"
)
_NO_SECRET = frozenset(
    {"public", "publishable", "anon", "example", "sample", "dummy", "fake", "mock", "test", "demo"}
    | {"csrf", "pad", "eos", "bos", "unk", "next", "page", "hashed", "invalid", "wrong", "reset"}
)
# Any other word before `key` may be the name of a service.
_OPENS_NOTHING = frozenset(
    {"cache", "storage", "sort", "primary", "partition", "object", "idempotency", "site", "pub"}
    | {
        "socket",
        "accept",
        "hash",
        "row",
        "item",
        "map",
        "lookup",
        "config",
        "state",
        "data",
        "file",
    }
    | {"host", "vapid", "project", "client", "search", "wallet", "program", "server", "registry"}
)
_STAND_IN = re.compile(
    r"(?i)your|example|sample|dummy|fake|mock|test|demo|placeholder|x{4}|\*{3}|\.\.\.|redacted"
    r"|[_-]here\b|insert|replace|todo|^[<$%{\[]|[{<].*[}>]|%[s(]|(.)\1{5}|^[./\\^]|://"
)
_USUAL_IN_URL = re.compile(r"(?i:(?:my|db)?_?(?:pass(?:word|wd)?|pwd|secret|token|bar))|[A-Z_]+")
_NEAR_HOST = re.compile(
    r"localhost|127\.0\.0\.1|[\w-]+|.*\b(?:example|test|invalid|local|host|your|domain)\b.*"
)
_LEAST_RANDOM = 16
_SERVICE_KEY = 24


def issued_kind(value: str) -> str:
    """What its format says that it is, or ""."""
    if b'"service_role"' in _claims(value):
        return "a service role's token"
    kind = next((kind for kind, form in _ISSUED.items() if re.fullmatch(form, value)), "")
    return kind if kind and not _STAND_IN.search(value[-16:]) and _is_random(value[4:]) else ""


def named_kind(name: str, value: str) -> str:
    """What it is, if it is what its name says; or ""."""
    words = words_of(name)
    # A value that repeats its name is a label: `"forgot_password": "login#forgot_password"`.
    is_label = len(name) > len("password") and name in value
    if is_label or _NO_SECRET.intersection(words) or _is_harmless(value):
        return ""
    if not _SECRET_NAME.fullmatch(" ".join(words)):
        return _vaguely_named(words, value)
    if any(word.startswith(("pass", "pwd")) for word in words):
        return "a password" if _is_password(value) or _is_random(value) else ""
    if _is_random(value):
        return "a key or token"
    return "a secret" if "secret" in words and _is_chosen(words, value) else ""


def _vaguely_named(words: list[str], value: str) -> str:
    """The value must say more, where the name is only `pass` or `stripe_key`."""
    if words == ["pass"]:
        return "a password" if re.fullmatch(r"(?=.*[A-Z])(?=.*\d).{8,}", value) else ""
    of_a_service = words[1:] == ["key"] and words[0] not in _OPENS_NOTHING
    return "a key" if of_a_service and len(value) >= _SERVICE_KEY and _is_random(value) else ""


def opens_host(password: str, host: str) -> bool:
    if _USUAL_IN_URL.fullmatch(password) or _STAND_IN.search(password):
        return False
    return _is_password(password) or not _NEAR_HOST.fullmatch(host)


def _claims(value: str) -> bytes:
    """What a JSON Web Token says of its bearer."""
    token = re.fullmatch(r"eyJ[\w-]+\.((?:[\w-]{4})+)[\w-]{0,3}\.[\w-]+", value, re.ASCII)
    return base64.urlsafe_b64decode(token[1]) if token else b""


def _is_harmless(value: str) -> bool:
    is_public = re.match(r"pk[_.]|phc_|0x\w{40}$", value) or b'"anon"' in _claims(value)
    return bool(is_public or _STAND_IN.search(value) or not value.isascii())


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
