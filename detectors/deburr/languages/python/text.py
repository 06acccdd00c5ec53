"""What can be said of a Python file with no parse."""

import io
import tokenize
import warnings

from deburr.core.source import Source


def decode(raw: bytes) -> Source:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(raw).readline)
        return Source(raw.decode(encoding).encode(), encoding)
    except (SyntaxError, LookupError) as error:
        raise ValueError(str(error)) from error


def syntax_error(source: Source) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            # Compiling runs nothing, and sees what the grammar lets pass, such as bad indentation.
            compile(source.data.decode(), "<fix>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error).replace("<fix>, ", "")
    return ""
