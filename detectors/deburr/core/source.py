"""A file's text as UTF-8, with what it takes to write the same bytes back."""

import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

# Editors and Python both end lines here and nowhere else; `str.splitlines` knows more places.
_LINE_END = re.compile(rb"\r\n?|\n")
_LONE_CR = re.compile(rb"\r(?!\n)")
_WORD = re.compile(r"[^\W\d]\w*")
_AFTER_ESCAPE = re.compile(rb"\\[a-z](\w+)")
_SPACED = bytes(c if c > 127 or chr(c).isalnum() or c == ord("_") else 32 for c in range(256))


def spaced(data: bytes) -> bytes:
    """With a space for each byte that is no part of a word or a number."""
    return data.translate(_SPACED)


def split_words(data: bytes) -> list[bytes]:
    return spaced(data).split()


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def words_in(text: str) -> frozenset[str]:
    # Most of a text is repeats, and splitting is much quicker than matching.
    return frozenset(_WORD.findall(" ".join(set(text.split()))))


@lru_cache(maxsize=1024)
def _padded(word: str) -> list[bytes]:
    return [b" %b " % part for part in split_words(word.encode())]


def _starts_a_word(data: bytes, offset: int) -> bool:
    """In a string, an escape such as `\\n` may stand right before it."""
    return not spaced(data[offset - 1 : offset]).strip() or data[offset - 2 : offset - 1] == b"\\"


@dataclass(frozen=True)
class Source:
    data: bytes
    encoding: str = "utf-8"

    @cached_property
    def digest(self) -> str:
        return content_hash(self.data)

    @cached_property
    def editor_digest(self) -> str:
        """The same for a file and for an editor's copy, which may end its lines differently."""
        return content_hash(b"\n".join(self.data.splitlines()).rstrip(b"\n"))

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.data.decode())

    @cached_property
    def _vocabulary(self) -> bytes:
        """Each word once. As one string it takes a tenth of the memory of a set."""
        after_escapes = _AFTER_ESCAPE.findall(self.data) if b"\\" in self.data else []
        return b" %b " % b" ".join({*split_words(self.data), *after_escapes})

    def has_word(self, word: str) -> bool:
        """A word with other signs in it, such as `$name`, is there if all its parts are."""
        return all(map(self._vocabulary.__contains__, _padded(word)))

    def offsets_of(self, word: str) -> list[int]:
        """Where the word stands by itself, in code, strings and comments alike."""
        found = re.finditer(re.escape(word.encode()) + rb"(?![\w\x80-\xff])", self.data)
        return [one.start() for one in found if _starts_a_word(self.data, one.start())]

    @cached_property
    def parsable(self) -> bytes:
        """The text with the same offsets, where every line ends in a line feed."""
        return _LONE_CR.sub(b"\n", self.data) if b"\r" in self.data else self.data

    @cached_property
    def line_starts(self) -> list[int]:
        starts = [0, *accumulate(map(len, self.data.splitlines(keepends=True)))]
        return starts if self.data[-1:] in b"\r\n" else starts[:-1]

    @property
    def newline(self) -> bytes:
        match = _LINE_END.search(self.data)
        return match.group() if match else b"\n"

    def encoded(self) -> bytes:
        return self.data.decode().encode(self.encoding)

    def line_of(self, offset: int) -> int:
        """The number, from 0, of the line that holds this offset."""
        return bisect_right(self.line_starts, offset) - 1

    def line_start(self, line: int) -> int:
        return self.line_starts[line] if line < len(self.line_starts) else len(self.data)

    def line(self, line: int) -> bytes:
        """One line, counted from 0, without its line end."""
        return self.data[self.line_start(line) : self.line_start(line + 1)].rstrip(b"\r\n")

    def locate(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1, as a finding gives them."""
        line = self.line_of(offset)
        return line + 1, len(self.data[self.line_starts[line] : offset].decode()) + 1

    def offset(self, line: int, column: int) -> int:
        """The inverse of `locate`."""
        before = self.line(line - 1).decode()[: column - 1]
        return self.line_start(line - 1) + len(before.encode())
