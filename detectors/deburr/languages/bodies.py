"""Makes the fingerprints of a file's functions. One whose text is unchanged is not read again."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import repeat
from typing import NamedTuple
from zlib import crc32

from deburr.core.facts import FileFacts, FunctionMetrics
from deburr.core.fingerprints import FIRST_KEYWORD, FIRST_NAME, LITERAL, Body, Fingerprints
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.core.version_names import version_in
from deburr.languages.spec import Language
from deburr.languages.tokens import coder, lexer

_FEWEST_LINES, _FEWEST_TOKENS, _FEWEST_BYTES = 4, 27, 120
_FEWEST_WITH_KEYS, _SHORT_BODY, _FEWEST_KEYS = 33, 70, 8
_MOST_WITH_INNER = 1000
_AWAITING = frozenset({b"await", b"await(", b".await", b"async"})
_BRACKETS = r"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
_PARAMETERS = re.compile(
    rf"(?:async|function|[ \t*])*+(?:<[^(\n]*>|\[[^(\n]*\])?{_BRACKETS}".encode()
)
# A key is a run of tokens that starts at a name: at any in a short body, else at a third of them.
_KEY_AT_ANY, _KEY_AT_SOME = (
    re.compile(rb"[\x%02x-\x%02x](?<=(?=(.{9})).)" % (FIRST_NAME, last), re.DOTALL)
    for last in (255, FIRST_NAME + 69)
)
_KEY_AT_KEYWORD = re.compile(
    rb"[\x%02x-\x%02x](?<=(?=(.{12})).)" % (FIRST_KEYWORD, FIRST_NAME - 1), re.DOTALL
)
_ONLY_LITERALS = bytes(255 * (kind == LITERAL) for kind in range(256))


class Extent(NamedTuple):
    """A function that has a body."""

    function: int
    whole: Span
    body: Body
    # The parts of the file that its body was made from.
    parts: list[tuple[int, int]]


def fingerprints_of(source: Source, facts: FileFacts, language: Language) -> Fingerprints:
    found = sorted(extents(source, facts.functions, language), key=lambda extent: extent.whole)
    return Fingerprints(
        tuple(extent.body for extent in found),
        tuple(extent.function for extent in found),
        tuple(filter(_is_marked, [found.symbol for found in facts.outline.definitions])),
    )


@lru_cache(maxsize=4096)
def _is_marked(symbol: str) -> bool:
    return version_in(symbol.rpartition(".")[2]) is not None


def extents(
    source: Source, functions: Sequence[FunctionMetrics], language: Language
) -> Iterator[Extent]:
    data = source.parsable
    # From the end of the file, so that an inner function comes before the one around it.
    long = sorted(
        (-found.place.whole.start, found.place.whole.end, index)
        for index, found in enumerate(functions)
        if found.lines >= _FEWEST_LINES and found.place.lines > _FEWEST_LINES
    )
    waiting: list[Extent] = []
    for _, end, index in long:
        whole, name = functions[index].place.whole, functions[index].place.name
        start = name.end if whole.start <= name.start < end else whole.start
        if signature := _PARAMETERS.match(data, start, end):
            start = signature.end()
        parts: list[tuple[int, int]] = []
        inner: list[Body] = []
        while len(inner) < len(waiting) and (held := waiting[~len(inner)]).whole.end <= end:
            parts.append((start, held.whole.start))
            inner.append(held.body)
            start = max(start, held.whole.end)
        parts.append((start, end))
        text = b" ".join([data[first:last] for first, last in parts])
        if body := _body(language.name, language.family, text, tuple(inner)):
            del waiting[len(waiting) - len(inner) :]
            waiting.append(Extent(index, whole, body, parts))
            yield waiting[-1]


def span_of_tokens(
    source: Source, facts: FileFacts, language: Language, function: int, tokens: tuple[int, int]
) -> Span:
    """Where a run of the tokens of one function's body lies."""
    printed, functions = facts.fingerprints.functions, facts.functions
    low, high = (
        bisect_left(printed, offset, key=lambda at: functions[at].place.whole.start)
        for offset in functions[function].place.whole
    )
    inside = [functions[at] for at in printed[low:high]]
    *_, outermost = extents(source, inside, language)
    spans = [
        found.shifted(start)
        for start, end in outermost.parts
        for found in _token_spans(language.name, source.parsable[start:end])
    ]
    first, end = tokens
    return Span(spans[min(first, len(spans) - 1)].start, spans[min(end, len(spans)) - 1].end)


@lru_cache(maxsize=64)
def _token_spans(language: str, text: bytes) -> list[Span]:
    code = coder(language)
    return [
        Span(*found.span(1)) for found in lexer(language).finditer(text) if code(found[1] or b"")
    ]


@lru_cache(maxsize=4096)
def _body(language: str, family: str, text: bytes, inner: tuple[Body, ...]) -> Body | None:
    if len(text) < _FEWEST_BYTES:
        return None
    tokens = lexer(language).findall(text)
    codes = b"".join(map(coder(language), tokens))
    shape = codes[::2]
    if len(shape) < _FEWEST_TOKENS:
        return None
    mask = int.from_bytes(shape.translate(_ONLY_LITERALS))
    values = (int.from_bytes(codes[1::2]) & mask).to_bytes(len(shape))
    size = len(shape) + sum(body.size for body in inner)
    # Code can't be shared between families, nor between a coroutine and its plain twin.
    kind = f"{family} {_AWAITING.isdisjoint(tokens)}".encode()
    outline = crc32(shape, sum(body.outline for body in inner) & 0xFFFFFFFF)
    literals = crc32(values, sum(body.literals for body in inner) & 0xFFFFFFFF)
    words = b"".join(tokens).translate(None, b"\"'`\r(")
    form = blake2b(b"%b %d %d" % (kind, outline, literals), digest_size=5).digest()
    taken = inner if size <= _MOST_WITH_INNER else ()
    return Body(
        size << 40 | int.from_bytes(form),
        b"".join([shape, *(body.shape for body in taken)]),
        b"".join([values, *(body.values for body in taken)]),
        len(shape),
        # Too short a body is a copy only of its own form.
        _keys(shape, crc32(kind)) if size >= _FEWEST_WITH_KEYS else b"",
        size,
        outline,
        literals,
        crc32(words, sum(body.text for body in inner) & 0xFFFFFFFF),
    )


def _keys(shape: bytes, seed: int) -> bytes:
    runs = (_KEY_AT_ANY if len(shape) < _SHORT_BODY else _KEY_AT_SOME).findall(shape)
    if len(runs) < _FEWEST_KEYS:
        runs = _KEY_AT_ANY.findall(shape)
    if len(runs) < _FEWEST_KEYS:
        runs += _KEY_AT_KEYWORD.findall(shape)
    return array("I", sorted(set(map(crc32, runs, repeat(seed))))).tobytes()
