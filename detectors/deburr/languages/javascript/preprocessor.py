"""Valid code that the grammars reject is parsed as other code of the same length and meaning.

So a node's text may differ from the file's: an edit must copy from the source, never from a node.
"""

import re

_LONE_AMPERSAND = re.compile(rb"&(?<!&&)(?!&)")
_TYPE_STAR = re.compile(rb"(?m)^export type(?= \*)")
_MODULE_AS_TYPE_ARGUMENT = re.compile(rb"""<\s*typeof import\(["'][^"'\n]*["']\)\s*>(?=\()""")
_ARRAY_OF_IMPORTED = re.compile(rb"""\bimport\(["'][^"'\n]*["']\)[\w.]+(?=\[\])..""")
_TAKEN_AS_CONTINUATION = re.compile(rb"(?m)^[ \t]*([ \t])(?:<(?=[A-Z\s]|const )|in[_\d])")
_ENDS_A_TYPE = re.compile(rb"""(?:[\w\])}'"]|(?<!=)>)\Z""")
_NAMELESS_DEFAULT = re.compile(rb"(?m)export default function ?(?=[(<].*[^{(,\s]\s*$)")
# An object type as the argument of a template's tag, and the template's first two characters.
_TYPED_TAG = re.compile(rb"(?m)^((?:(?![$=]\{).)*\}[\])]*>)`(\s*?)[\t -#%-\[\]-_a-~]{2}")
_COMMENT_STARTS = (b"//", b"/*", b"*")
_LINES_ABOVE_BYTES = 2000


def with_jsx(data: bytes) -> bytes:
    """`&` is refused in JSX text and attributes. `|` is allowed there, and wherever `&` is."""
    return _LONE_AMPERSAND.sub(b"|", data)


def tsx(data: bytes) -> bytes:
    return with_jsx(_with_types(data))


def typescript(data: bytes) -> bytes:
    """After a member with no semicolon, one that starts with `<T>` or `in_` is refused."""
    changed = bytearray(_with_types(data))
    for match in _TAKEN_AS_CONTINUATION.finditer(data):
        above = data[max(0, match.start() - _LINES_ABOVE_BYTES) : match.start()]
        lines = filter(None, (line.strip() for line in reversed(above.splitlines())))
        code = next((line for line in lines if not line.startswith(_COMMENT_STARTS)), b"")
        if _ENDS_A_TYPE.search(code):
            changed[match.start(1)] = ord(";")
    return bytes(changed)


def with_ambient_default(data: bytes) -> bytes:
    """A default function with no name and no body is refused."""
    return _NAMELESS_DEFAULT.sub(lambda m: b"export function f".rjust(len(m[0])), typescript(data))


def with_typed_tags(data: bytes) -> bytes:
    """A tag such as `styled.div<{ wide: boolean }>` is refused, unless it is called first."""
    return _TYPED_TAG.sub(rb"\1(\2)`", data)


def _with_types(data: bytes) -> bytes:
    data = _TYPE_STAR.sub(b"export     ", data)
    data = _ARRAY_OF_IMPORTED.sub(lambda match: match[0][:-2] + b"  ", data)
    return _MODULE_AS_TYPE_ARGUMENT.sub(lambda match: re.sub(rb"[^\r\n]", b" ", match[0]), data)
