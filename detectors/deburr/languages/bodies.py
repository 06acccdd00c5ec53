"""Makes the fingerprints of a file's functions. One whose text is unchanged is not read again."""

import re
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import compress, repeat
from typing import NamedTuple
from zlib import crc32

from deburr.languages.hooks import Language
from deburr.languages.tokens import FIRST_NAME, LITERAL, code_of, lexer, shell_code_of
from deburr.schema.span import Span
from deburr.syntax.facts import FileFacts, Function
from deburr.syntax.prints import Body, Prints
from deburr.syntax.source import Source
from deburr.syntax.versions import version_in

FEWEST_TOKENS = 30
_FEWEST_LINES = 5
_SHORT_BODY = 90
_BRACKETS = r"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_PARAMETERS = re.compile(
    rf"(?:async|function|[ \t*])*+(?:<[^(\n]*>|\[[^(\n]*\])?{_BRACKETS}".encode()
)
# A key is a run of tokens that starts at a name: at any in a short body, else at a third of them.
_KEY_AT_ANY, _KEY_AT_SOME = (
    re.compile(rb"[\x%02x-\x%02x](?<=(?=(.{9})).)" % (FIRST_NAME, last), re.DOTALL)
    for last in (255, FIRST_NAME + 69)
)
_KEY_AT_KEYWORD = re.compile(rb"[\x12-\x%02x](?<=(?=(.{16})).)" % (FIRST_NAME - 1), re.DOTALL)
_IS_LITERAL = bytes(code == LITERAL for code in range(256))
_QUOTES = bytes.maketrans(b"'`", b'""')


class Extent(NamedTuple):
    """A function that has a body."""

    function: int
    whole: Span
    body: Body
    # The parts of the file that its body was made from.
    parts: list[Span]


def prints_of(source: Source, facts: FileFacts, language: Language) -> Prints:
    found = sorted(extents(source, facts.functions, language), key=lambda extent: extent.whole)
    symbols = [definition.symbol for definition in facts.outline.definitions]
    return Prints(
        tuple(extent.body for extent in found),
        tuple(extent.function for extent in found),
        tuple(symbol for symbol in symbols if version_in(symbol.rpartition(".")[2])),
    )


def extents(source: Source, functions: Sequence[Function], language: Language) -> Iterator[Extent]:
    data = source.parsable
    long = [(f.place, i) for i, f in enumerate(functions) if f.place.lines >= _FEWEST_LINES]
    # From the end of the file, so that an inner function comes before the one around it.
    long.sort(key=lambda found: (-found[0].whole.start, found[0].whole.end))
    waiting: list[Extent] = []
    for place, index in long:
        whole = place.whole
        start = place.name.end if whole.contains(place.name) else whole.start
        if signature := _PARAMETERS.match(data, start, whole.end):
            start = signature.end()
        parts, inner = list[Span](), list[Body]()
        while len(inner) < len(waiting) and (held := waiting[~len(inner)]).whole.end <= whole.end:
            parts.append(Span(start, held.whole.start))
            inner.append(held.body)
            start = max(start, held.whole.end)
        parts.append(Span(start, whole.end))
        text = b" ".join([data[first:last] for first, last in parts])
        if body := _body(language.name, language.family, text, tuple(inner)):
            del waiting[len(waiting) - len(inner) :]
            waiting.append(Extent(index, whole, body, parts))
            yield waiting[-1]


def codes_of(tokens: list[bytes], language: str) -> bytes:
    return bytes(map(shell_code_of if language == "bash" else code_of, tokens))


@lru_cache(maxsize=4096)
def _body(language: str, family: str, text: bytes, inner: tuple[Body, ...]) -> Body | None:
    if len(text) < 3 * FEWEST_TOKENS:
        return None
    tokens = lexer(language).findall(text)
    codes = codes_of(tokens, language)
    shape = codes.replace(b"\0", b"")
    if len(shape) < FEWEST_TOKENS:
        return None
    # Neither the kind of quotes nor the ends of lines make a difference.
    literals = b"\0".join(compress(tokens, codes.translate(_IS_LITERAL))).translate(_QUOTES, b"\r")
    words = b" ".join(compress(tokens, codes)).translate(_QUOTES, b"\r")
    runs = (_KEY_AT_ANY if len(shape) < _SHORT_BODY else _KEY_AT_SOME).findall(shape)
    if len(runs) < len(shape) // 16:
        runs += _KEY_AT_KEYWORD.findall(shape)
    values = {value & 0xFFFF for value in map(crc32, literals.split(b"\0"))} if literals else ()
    size = len(shape) + sum(body.size for body in inner)
    awaits = b"await" in tokens or b".await" in tokens
    # Code can't be shared between families, nor between a coroutine and its plain twin.
    kind = f"{family} {awaits}".encode()
    form = blake2b(b"\0".join([kind, shape, literals]), digest_size=5).digest()
    return Body(
        size << 40 | int.from_bytes(form),
        shape,
        array("I", sorted(set(map(crc32, runs or [shape], repeat(crc32(kind)))))).tobytes(),
        array("H", sorted(values)).tobytes(),
        size,
        crc32(shape, sum(body.outline for body in inner) & 0xFFFFFFFF),
        crc32(literals, sum(body.literals for body in inner) & 0xFFFFFFFF),
        crc32(words, sum(body.text for body in inner) & 0xFFFFFFFF),
    )
