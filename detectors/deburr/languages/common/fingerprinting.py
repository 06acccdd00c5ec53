"""Makes the fingerprints of a file's functions, by which their copies are found."""

import re
from array import array
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from deburr.core.facts import FileFacts, FunctionMetrics
from deburr.core.fingerprints import FIRST_KEYWORD, FIRST_NAME, LITERAL, Body, Fingerprints
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.core.version_names import version_in
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.statement_cache import StatementCache
from deburr.languages.common.tokens import Lexeme, encoded, lexemes_in, token_spans, tokens_in
from deburr.languages.spec import Language

_FEWEST_LINES, _FEWEST_TOKENS, _FEWEST_BYTES = 4, 27, 120
_FEWEST_WITH_KEYS, _SHORT_BODY, _FEWEST_KEYS = 33, 70, 8
_MOST_WITH_INNER = 1000
_AWAITING = frozenset({b"await", b"await(", b".await", b"async"})
# A key is a run of tokens that starts at a name: at any in a short body, else at a third of them.
_KEY_AT_ANY, _KEY_AT_SOME = (
    re.compile(rb"[\x%02x-\x%02x](?<=(?=(.{9})).)" % (FIRST_NAME, last), re.DOTALL)
    for last in (255, FIRST_NAME + 69)
)
_KEY_AT_KEYWORD = re.compile(
    rb"[\x%02x-\x%02x](?<=(?=(.{12})).)" % (FIRST_KEYWORD, FIRST_NAME - 1), re.DOTALL
)
_ONLY_LITERALS = bytes(255 if kind == LITERAL else 0 for kind in range(256))


class _Fingerprinted(NamedTuple):
    whole: Span
    # Its index among the file's functions.
    function: int
    body: Body
    lexemes: tuple[Lexeme, ...]


class Fingerprinter:
    def __init__(self) -> None:
        self._cache: StatementCache[tuple[Body | None, tuple[Lexeme, ...]]] = StatementCache()

    def __call__(self, file: ParsedFile, facts: FileFacts) -> Fingerprints:
        self._cache.start_pass(has_error=file.root.has_error)
        # From the end of the file, so that an inner function comes before the one around it.
        long = sorted(
            (-function.place.whole.start, function.place.whole.end, index)
            for index, function in enumerate(facts.functions)
            if function.lines >= _FEWEST_LINES and function.place.lines > _FEWEST_LINES
        )
        found: list[_Fingerprinted] = []
        # Those that are in no function that has been seen so far. The first in the file is last.
        outermost: list[_Fingerprinted] = []
        for _, end, index in long:
            function, first_inner = facts.functions[index], len(outermost)
            while first_inner and outermost[first_inner - 1].whole.end <= end:
                first_inner -= 1
            body, lexemes = self._body(file, function, outermost[first_inner:][::-1])
            if body:
                found.append(_Fingerprinted(function.place.whole, index, body, lexemes))
                outermost[first_inner:] = found[-1:]
        found.sort(key=lambda one: one.whole)
        symbols = (definition.symbol for definition in facts.outline.definitions)
        return Fingerprints(
            bodies=tuple(one.body for one in found),
            functions=tuple(one.function for one in found),
            lexemes=tuple(one.lexemes for one in found),
            marked=tuple(symbol for symbol in symbols if version_in(symbol.rpartition(".")[2])),
        )

    def _body(
        self, file: ParsedFile, function: FunctionMetrics, inner: list[_Fingerprinted]
    ) -> tuple[Body | None, tuple[Lexeme, ...]]:
        whole = function.place.whole
        text = file.data[whole.start : whole.end]
        key = (file.language, text, file.parsed_text[whole.start : whole.end])
        if known := self._cache.get(key, whole.start):
            return known[0]
        parts = _own_parts(function, [one.whole for one in inner])
        body, lexemes = None, tuple[Lexeme, ...]()
        if sum(end - start for start, end in parts) >= _FEWEST_BYTES:
            lexemes = lexemes_in(file, whole)
            tokens = [t for part in parts for t in tokens_in(file.idioms, text, part, lexemes)]
            body = _body(file.language, tokens, [one.body for one in inner])
        self._cache.put(key, whole.start, (body, lexemes))
        return body, lexemes


def span_of_tokens(
    source: Source, facts: FileFacts, language: Language, function: int, tokens: tuple[int, int]
) -> Span:
    """Where a run of the tokens of one function's body lies."""
    fingerprints, metrics = facts.fingerprints, facts.functions[function]
    whole = metrics.place.whole
    others = (facts.functions[at].place.whole for at in fingerprints.functions if at != function)
    lexemes = fingerprints.lexemes[fingerprints.functions.index(function)]
    text = source.parsable[whole.start : whole.end]
    spans = [
        found.shifted(whole.start)
        for part in _own_parts(metrics, [other for other in others if whole.contains(other)])
        for found in token_spans(language.idioms, text, part, lexemes)
    ]
    first, end = tokens
    return Span(spans[min(first, len(spans) - 1)].start, spans[min(end, len(spans)) - 1].end)


def _own_parts(function: FunctionMetrics, inner: Sequence[Span]) -> list[Span]:
    """From the function's start: its code after the parameters, and outside the inner bodies."""
    whole, parts, start = function.place.whole, [], function.head_size
    for one in inner:
        one = one.shifted(-whole.start)
        if one.start > start:
            parts.append(Span(start, one.start))
        start = max(start, one.end)
    return [*parts, Span(start, whole.end - whole.start)]


def _body(language: Language, tokens: list[bytes], inner: list[Body]) -> Body | None:
    codes = encoded(language.idioms, tokens)
    shape = codes[::2]
    if len(shape) < _FEWEST_TOKENS:
        return None
    mask = int.from_bytes(shape.translate(_ONLY_LITERALS))
    values = (int.from_bytes(codes[1::2]) & mask).to_bytes(len(shape))
    size = len(shape) + sum(body.size for body in inner)
    # Code can't be shared between families, nor between a coroutine and its plain twin.
    kind = f"{language.family} {_AWAITING.isdisjoint(tokens)}".encode()
    outline = crc32(shape, sum(body.outline for body in inner) & 0xFFFFFFFF)
    literals = crc32(values, sum(body.literals for body in inner) & 0xFFFFFFFF)
    words = b"".join(tokens).translate(None, b"\"'`\r(")
    form = blake2b(b"%b %d %d" % (kind, outline, literals), digest_size=5).digest()
    included = inner if size <= _MOST_WITH_INNER else []
    return Body(
        size << 40 | int.from_bytes(form),
        b"".join([shape, *(body.shape for body in included)]),
        b"".join([values, *(body.values for body in included)]),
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
    return array("I", sorted({crc32(run, seed) for run in runs})).tobytes()
