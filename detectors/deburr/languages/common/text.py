"""What can be said of a file with no parse."""

import codecs

from deburr.core.source import Source


def decode(raw: bytes) -> Source:
    encoding = "utf-8-sig" if raw.startswith(codecs.BOM_UTF8) else "utf-8"
    return Source(raw.decode(encoding).encode(), encoding)


def count_lines(data: bytes) -> int:
    starts = (line.lstrip()[:2].rstrip() for line in data.splitlines())
    return sum(start not in (b"", b"//", b"/*", b"*", b"*/") for start in starts)
