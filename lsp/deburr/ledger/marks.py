"""Hashes that recognise a finding or a file again, even after reformatting."""

import struct
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from zlib import crc32

from deburr.core.facts import FileFacts, FunctionMetrics
from deburr.core.source import content_hash, split_words
from deburr.core.span import Span

_DIGITS = 4
_NEIGHBOURS = 4
_REACH = 200


def short_hash(*parts: object) -> str:
    return content_hash("\0".join(map(str, parts)).encode(errors="replace"))[:12]


def words_of(name: str) -> set[bytes]:
    return set(split_words(name.encode(errors="replace")))


def hashes_of(words: Iterable[bytes]) -> set[int]:
    return {code & 0xFFFF for code in map(crc32, map(bytes.lower, set(words)))}


def sketch_of(words: Iterable[bytes], size: int = 12) -> str:
    """A MinHash sketch: the smallest hashes of the words. Similar texts share most of them."""
    smallest = sorted(hashes_of(words))[:size]
    return struct.pack(f">{len(smallest)}H", *smallest).hex()


def unpacked(sketch: str) -> frozenset[int]:
    return frozenset(int(sketch[at : at + _DIGITS], 16) for at in range(0, len(sketch), _DIGITS))


def sketch_similarity(left: frozenset[int], right: frozenset[int]) -> float:
    return len(left & right) / max(len(left), len(right), 1)


def neighbours(data: bytes, span: Span, names: set[bytes]) -> list[bytes]:
    """The words on either side, less the names that a rename would change."""
    before = split_words(data[max(span.start - _REACH, 0) : span.start])
    after = split_words(data[span.end : span.end + _REACH])
    return [
        *list(filterfalse(names.__contains__, before))[-_NEIGHBOURS:],
        *list(filterfalse(names.__contains__, after))[:_NEIGHBOURS],
    ]


def functions_around(facts: FileFacts, offsets: Iterable[int]) -> Iterator[FunctionMetrics | None]:
    """The innermost function around each offset. The offsets must be in ascending order."""
    ahead = sorted(facts.functions, key=lambda function: -function.place.whole.start)
    entered: list[FunctionMetrics] = []
    for offset in offsets:
        while ahead and ahead[-1].place.whole.start <= offset:
            entered.append(ahead.pop())
        while entered and entered[-1].place.whole.end <= offset:
            entered.pop()
        yield entered[-1] if entered else None


def function_around(facts: FileFacts, offset: int) -> tuple[str, Span] | None:
    """Its symbol and span."""
    [inner] = functions_around(facts, [offset])
    return (inner.symbol, inner.place.whole) if inner else None
