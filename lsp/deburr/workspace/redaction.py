"""Masks secrets in any text, such as a command's output, a diff or an unparsed file.

Masking too much is harmless, so these rules are broader than the detector's.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from stat import S_ISREG

from deburr.languages.registry import language_of
from deburr.system.storage import changed_ns
from deburr.workspace.listing import below_ignored, list_repository

MASK = "•"

# Keys in the formats of their issuers, tokens, logins in URLs, and private keys.
_SHAPES = re.compile(
    r"""\b(?:sk-(?:ant|proj|or)-|sk-(?=[A-Za-z0-9]{32})|[sr]k_live_|gh[pousr]_|github_pat_|glpat-
        |xox[abprs]-|AIza|A[KS]IA(?=[A-Z0-9]{16}))[\w-]{16,}
    | \beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
    | (?<=://)[^\s/:@'"{}$<]*:[^\s/@'"{}$<]{6,}(?=@)
    | -----BEGIN[ A-Z]*PRIVATE[ ]KEY-----[\s\w+/=\\]{40,}-----END[ A-Z]*PRIVATE[ ]KEY-----""",
    re.VERBOSE,
)
# It matches lower-cased text, which is several times faster than IGNORECASE.
_NAMED = re.compile(
    r"""(?P<name>pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth(?:orization)?)
    (?:_?(?:base|value|string|\d{1,2}))?["'\]]{0,2}(?::\ ?&?(?:str|string))?
    (?P<sign>[ \t]{0,40}(?::=|=>|={1,3}|:(?!:))[ \t]{0,40}|>)
    (?:[bru]?(?P<quote>["'`])(?:bearer\ |basic\ )?(?P<quoted>[^\r\n]{4,500}?)(?<!\\)(?P=quote)
    | (?:bearer\ |basic\ )?(?P<bare>[^\s"'`<]{4,500}))""",
    re.VERBOSE,
)
_ASCII_LOWER = {letter: letter + 32 for letter in range(ord("A"), ord("Z") + 1)}
# Under these, even a plain word is a secret. `pass` is one only as in `DB_PASS`.
_PASSWORD_NAMES = frozenset({"password", "passwd", "passphrase", "pwd", "secret", "pass"})
# As in `login("ann", "word")` and `auth=("ann", "word")`.
_AFTER_USER_NAME = re.compile(
    r"""(?i)(?:login|auth(?:enticate)?|credentials)["']? ?[=:]? ?"""
    r"""\(\s*[^\s,()]+,\s*["']([^"'\s]{4,})["']"""
)
# As in `host=db password=word` and `User=ann;Password=word;`.
_IN_CONNECTION_STRING = re.compile(
    r"""(?i)(?:(?<=[;?&])|(?<=[\w/] ))(?:password|pwd)=([^\s;&"'`,)]{4,})"""
)
# A reference to a secret, a path, a call, or a keyword.
_NO_VALUE = re.compile(
    r"^(?:\$(?-i:[A-Z_]+\d?\b|[a-z_]+\b|[{(])|[/<{(\[%•]|\.{1,2}/|[\w.]+[(\[]|(?:true|false|null|none)\b)",
    re.I,
)
_LONG_TOKEN = re.compile(r"[A-Za-z0-9+/_-]{20,}")
_LONG_HEX = re.compile(r"\b[0-9a-fA-F]{32,}\b")
_DIGIT, _LETTER, _LOWER = re.compile(r"\d"), re.compile("[A-Za-z]"), re.compile("[a-z]")
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASS|_PWD|CREDENTIAL", re.IGNORECASE)
# A shorter value would be found in text that has nothing to do with it.
_SHORTEST_KNOWN = 8
_LARGEST_SEARCHED = 200_000
_MAX_IN_IGNORED_FOLDER = 1000
# Long names and paths are mostly words. In random base 62, only about a fifth looks like words.
_LEAST_SHARE_OF_WORDS = 0.55
_WORD, _VOWEL = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])"), re.compile("[aeiouAEIOU]")


def redacted(text: str, known: Iterable[str] = ()) -> str:
    """For output, messages and code."""
    return _without(text, {*known, *_SHAPES.findall(text), *_named(text, is_config=False)})


def redacted_text_of(path: str, text: str, known: Iterable[str]) -> str:
    """For a whole file, in which a long hexadecimal number may be a key too."""
    named = _named(text, is_config=language_of(path) is None)
    rest = _without(text, {*known, *_SHAPES.findall(text), *named})
    return _LONG_HEX.sub(lambda found: MASK * len(found[0]), rest)


def masked(text: str, secrets: Sequence[str]) -> str:
    """Every character keeps its line and column."""
    for secret in secrets:
        text = text.replace(secret, MASK * len(secret))
    return text


def _without(text: str, secrets: set[str]) -> str:
    lines = {line.strip() for secret in secrets for line in secret.splitlines()}
    # A short one is masked only as a whole word: it may be a part of any other.
    for short in (line for line in lines if 0 < len(line) < _SHORTEST_KNOWN):
        text = re.sub(rf"(?<!\w){re.escape(short)}(?!\w)", MASK * len(short), text)
    longer = (line for line in lines if len(line) >= _SHORTEST_KNOWN)
    text = masked(text, sorted(longer, key=lambda line: (-len(line), line)))
    # In one pass: a lock file has thousands.
    return _LONG_TOKEN.sub(lambda at: MASK * len(at[0]) if _looks_random(at[0]) else at[0], text)


def recognised(text: str) -> Iterator[str]:
    """What `redacted` would mask."""
    yield from _SHAPES.findall(text)
    yield from _named(text, is_config=False)
    yield from filter(_looks_random, set(_LONG_TOKEN.findall(text)))


def _named(text: str, *, is_config: bool) -> Iterator[str]:
    """Values whose surroundings, such as a variable's name, show them to be secrets."""
    yield from _assigned(text, is_config=is_config)
    for value in (*_AFTER_USER_NAME.findall(text), *_IN_CONNECTION_STRING.findall(text)):
        if not _NO_VALUE.match(value) and value.lower() not in _PASSWORD_NAMES:
            yield value


def _assigned(text: str, *, is_config: bool) -> Iterator[str]:
    """Values under a name such as `password`. Only in a config file is a bare word a value."""
    for found in _NAMED.finditer(text.lower() if text.isascii() else text.translate(_ASCII_LOWER)):
        value = text[slice(*found.span("quoted" if found["quote"] else "bare"))]
        # As in `DB_PASSWORD=...`, in a listing of the environment or before a command.
        is_variable = found["sign"] == "=" and text[slice(*found.span("name"))].isupper()
        is_literal = bool(found["quote"]) or is_config or is_variable
        is_mixed = len(value) >= _SHORTEST_KNOWN and _DIGIT.search(value) and _LETTER.search(value)
        is_password = _is_password_name(found) and value.lower() not in _PASSWORD_NAMES
        if not _NO_VALUE.match(value) and (is_mixed or (is_literal and is_password)):
            yield value if found["quote"] else value.rstrip(",;)}")


def _is_password_name(found: re.Match[str]) -> bool:
    """Not `bypass` or `compass`."""
    ends_a_word = (
        found["name"] == "pass" and found.string[found.start() - 1 : found.start()].isalpha()
    )
    return found["name"] in _PASSWORD_NAMES and not ends_a_word


def _looks_random(token: str) -> bool:
    if not _DIGIT.search(token) or token.islower() or not _LOWER.search(token):
        return False
    in_words = sum(len(word) for word in _WORD.findall(token) if _VOWEL.search(word))
    return in_words + token.count("/") + token.count("_") < _LEAST_SHARE_OF_WORDS * len(token)


def environment_secrets() -> set[str]:
    values = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    # A flag or a path is no secret, and would be masked wherever it stands.
    return {v for v in values if len(v) >= _SHORTEST_KNOWN and not v.isalpha() and v[0] != "/"}


def known_secrets(folder: Path) -> set[str]:
    """What a command could print with no name beside it: from its environment, or from `.env`."""
    listing = list_repository(folder)
    found = environment_secrets()
    folders = (below_ignored(folder, path) for path in listing.ignored if path.endswith("/"))
    nearest = (path for below in folders for path in islice(below, _MAX_IN_IGNORED_FOLDER))
    for path in (*listing.files, *listing.ignored, *nearest):
        with suppress(OSError):
            status = os.lstat(file := f"{folder}/{path}")
            if S_ISREG(status.st_mode) and status.st_size <= _LARGEST_SEARCHED:
                found.update(_secrets_of(file, changed_ns(status), status.st_size))
    return found


@lru_cache(maxsize=200_000)
def _secrets_of(file: str, changed: int, size: int) -> tuple[str, ...]:
    data = Path(file).read_bytes()
    if b"\0" in data:
        return ()
    return tuple(secret_values(file, data.decode(errors="replace")))


def secret_values(path: str, text: str) -> set[str]:
    """Those that are long enough to be recognised in other text."""
    logins = (shape.partition(":")[2] for shape in _SHAPES.findall(text)) if "://" in text else ()
    found = (*logins, *_named(text, is_config=language_of(path) is None))
    return {value for value in found if len(value) >= _SHORTEST_KNOWN}
