"""A file's bytes, before any grammar sees them."""

import codecs
import re

from deburr.core.source import Source

_BY_MARK = (
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_BLOCK_COMMENT = (b"/*", b"* ", b"*/", b"*\t")
_NOT_A_LINE_END = re.compile(rb"[^\n]")


def decode(raw: bytes) -> Source:
    """Compilers and shells take any bytes in a comment. Latin-1 writes the same ones back."""
    encoding = next((name for mark, name in _BY_MARK if raw.startswith(mark)), "utf-8")
    try:
        return Source(raw.decode(encoding).encode(), encoding)
    except UnicodeDecodeError:
        if encoding == "utf-16":
            raise
        return Source(raw.decode("latin-1").encode(), "latin-1")


def count_lines(marker: str, data: bytes) -> int:
    comments = (marker.encode(), *(_BLOCK_COMMENT if marker == "//" else ()))
    lines = (line.strip() for line in data.splitlines())
    return sum(line not in (b"", b"*") and not line.startswith(comments) for line in lines)


def blanked(text: bytes) -> bytes:
    return _NOT_A_LINE_END.sub(b" ", text)
