"""Valid code that the grammars reject is parsed as other code of the same length and meaning.

So a node's text may differ from the file's: an edit must copy from the source, never from a node.
"""

import re

from deburr.core.source import Source

_LONE_AMPERSAND = re.compile(rb"&(?<!&&)(?!&)")
_TYPE_STAR = re.compile(rb"(?m)^export type(?= \*)")
_MODULE_AS_TYPE_ARGUMENT = re.compile(rb"""<\s*typeof import\(["'][^"'\n]*["']\)\s*>(?=\()""")
_ARRAY_OF_IMPORTED = re.compile(rb"""\bimport\(["'][^"'\n]*["']\)[\w.]+(?=\[\])..""")
_TAKEN_AS_CONTINUATION = re.compile(rb"(?m)^[ \t]*([ \t])(?:<(?=[A-Z\s]|const )|in[_\d])")
_ENDS_A_TYPE = re.compile(rb"""(?:[\w\])}'"]|(?<!=)>)\Z""")
_COMMENT_STARTS = (b"//", b"/*", b"*")
_LINES_ABOVE_BYTES = 2000


def with_jsx(source: Source) -> Source:
    """`&` is refused in JSX text and attributes. `|` is allowed there, and wherever `&` is."""
    return Source(_LONE_AMPERSAND.sub(b"|", source.data))


def with_types(source: Source) -> Source:
    data = _TYPE_STAR.sub(b"export     ", source.data)
    data = _ARRAY_OF_IMPORTED.sub(lambda match: match[0][:-2] + b"  ", data)
    return Source(_MODULE_AS_TYPE_ARGUMENT.sub(lambda m: re.sub(rb"[^\r\n]", b" ", m[0]), data))


def tsx(source: Source) -> Source:
    return with_jsx(with_types(source))


def typescript(source: Source) -> Source:
    """After a member with no semicolon, one that starts with `<T>` or `in_` is refused."""
    data = bytearray(with_types(source).data)
    for match in _TAKEN_AS_CONTINUATION.finditer(source.parsable):
        above = source.data[max(0, match.start() - _LINES_ABOVE_BYTES) : match.start()]
        lines = filter(None, (line.strip() for line in reversed(above.splitlines())))
        code = next((line for line in lines if not line.startswith(_COMMENT_STARTS)), b"")
        if _ENDS_A_TYPE.search(code):
            data[match.start(1)] = ord(";")
    return Source(bytes(data))
