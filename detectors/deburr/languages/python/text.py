"""What can be said of a Python file with no parse."""

import io
import re
import tokenize
import warnings

from deburr.core.source import Source

_CODE_LINE = re.compile(rb"\n[ \t\f\v]*+[^#\n]")


def decode(raw: bytes) -> Source:
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(raw).readline)
        return Source(raw.decode(encoding).encode(), encoding)
    except (SyntaxError, LookupError) as error:
        raise ValueError(str(error)) from error


def count_lines(data: bytes) -> int:
    return len(_CODE_LINE.findall(b"\n" + data.replace(b"\r", b"\n")))


def syntax_error(source: Source) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            # Compiling runs nothing, and sees what the grammar lets pass, such as bad indentation.
            compile(source.data.decode(), "<fix>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error).replace("<fix>, ", "")
    return ""
