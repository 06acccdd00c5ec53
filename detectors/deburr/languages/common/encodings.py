"""A file's bytes as text. Each function raises `ValueError` for bytes that it can't decode."""

import codecs

from deburr.core.source import Source


def decode_utf8(raw: bytes) -> Source:
    encoding = "utf-8-sig" if raw.startswith(codecs.BOM_UTF8) else "utf-8"
    return Source(raw.decode(encoding).encode(), encoding)


def decode_any(raw: bytes) -> Source:
    """For a compiler or shell that takes any bytes in a comment. Latin-1 writes the same back."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Source(raw.decode("utf-16").encode(), "utf-16")
    try:
        return decode_utf8(raw)
    except UnicodeDecodeError:
        return Source(raw.decode("latin-1").encode(), "latin-1")
