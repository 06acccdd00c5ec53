"""Decodes a Python file, which may declare its encoding."""

import io
import tokenize

from deburr.core.source import Source


def decode(raw: bytes) -> Source:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(raw).readline)
        return Source(raw.decode(encoding).encode(), encoding)
    except (SyntaxError, LookupError) as error:
        raise ValueError(str(error)) from error
