"""Shows a grammar code as a preprocessor would leave it, as far as one file can tell."""

import re
from functools import partial

from deburr.languages.common.parsing import blanked

_ARGUMENTS = rb"\((?:[^()\n]|\([^()\n]*\))*\)"
_ANNOTATION = rb"""
    [A-Z\d_]*(?:GUARDED_BY | LOCKS?_(?:REQUIRED|EXCLUDED|FUNCTION|RETURNED) | ACQUIRED_[A-Z]+
      | ATTRIBUTE_(?:UNUSED|PRINTF) | ASSERT_[A-Z]+_LOCK | NOEXCEPT)(?:%(arguments)s)?
  | [A-Z\d_]*(?:API | EXPORT | EXTERN | INLINE | CONSTEXPR\d* | NODISCARD | NORETURN | DEPRECATED
      | CALLBACK | APIENTRY | JNICALL | IRAM_ATTR)(?=\s+[\w~])
  | (?:(?<=\)\ )|(?<=const\ ))[A-Z\d_]*_(?:OVERRIDE|FINAL)(?=\s*[;{]) | PROGMEM
  | (?<="\ )(?:PRI\w+|[A-Z\d_]+(?=\ ")) | [A-Z\d_]*(?:UNUSED|THREAD_LOCAL)(?=\ \w)
  | Q_(?:OBJECT|GADGET|INVOKABLE|EMIT|SLOTS)
  | Q_(?:PROPERTY|CLASSINFO|ENUM|DECLARE_\w+)%(arguments)s
  | \w*(?:BEGIN|END)_(?:DECLS|NAMESPACE\w*|EXTERN_C|ALLOW_THREADS)(?=[ \t\r]*\n)
  | (?:(?<=\bclass\ )|(?<=\bstruct\ ))[A-Z\d_]+(?=\ [A-Z]\w*\s*(?:\{|:(?!:)|final))
""" % {b"arguments": _ARGUMENTS}
_NOISE = re.compile(
    rb"""(?=[/"'\#A-Z_])(?:
        //[^\n]* | /\*.*?\*/ | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
      | (?P<noise>
            \#[ \t]*define(?:[^\n\\]|\\(?!\r?\n))*\\\r?\n(?:[^\n\\]|\\\r?\n|\\)*
          | \#if[^\n]*__cplusplus[^\n]*\s+(?:extern\ "C"\s*\{|\}[^\n]*)\s*\#endif
          | \b(?=[A-Z\d_]{3}|Q_|Py_)(?:%s)(?!\w))
      | \#[ \t]*(?:if|el|define|undef|include)[^\n/]*
    )"""
    % _ANNOTATION,
    re.DOTALL | re.VERBOSE,
)
# What the grammars refuse, and what can stand in for it: Qt's keywords, a type as a macro's
# argument, an empty default, a new array of pointers.
_STAND_INS = [
    (re.compile(rb"\nsignals:"), b"\npublic: "),
    (re.compile(rb"slots(?<=[cde] slots)(?=:)"), b"     "),
    (re.compile(rb"emit(?<=[ \t]emit)(?= \w)"), b"    "),
    (re.compile(rb"struct(?<=[ (]struct)(?= \w+,)"), b"      "),
    (re.compile(rb"= \{\}(?=[,)])"), b"= 0 "),
    (re.compile(rb"\*\[(?<=\w\*\[)"), b" ["),
]
# A macro that is a whole statement, and so has no `;`. What follows is not indented under it.
_BARE_MACRO = re.compile(
    rb"(\n([ \t]*)[A-Z][A-Z\d_]+)[A-Z\d_]( ?%s)"
    rb"(?=[ \t\r]*\n\s*?(?<=\n)(?!\2[ \t])[ \t]*[\w}#/])" % _ARGUMENTS
)
_LOOP = re.compile(rb"(\n[ \t]+)(\w*(?i:for_?each)\w*)(?=\s*%s\s*\{)" % _ARGUMENTS)
_DIRECTIVE = re.compile(
    rb"^[ \t]*\#[ \t]*(if|el|endif)(?:(?<=if)[ \t]+(0|false)\b)?(?:[^\n\\]|\\\r?\n|\\)*",
    re.MULTILINE,
)


def without_macros(data: bytes) -> bytes:
    """Blanks long definitions and macros that only annotate, and makes a loop of one that loops."""
    data = _NOISE.sub(lambda found: blanked(found[0]) if found["noise"] else found[0], data)
    data = _BARE_MACRO.sub(partial(_as_statement, data), data)
    for pattern, stand_in in _STAND_INS:
        data = pattern.sub(stand_in, data)
    return _LOOP.sub(lambda found: found[1] + b"while".ljust(len(found[2])), data)


def _as_statement(data: bytes, macro: re.Match[bytes]) -> bytes:
    """It gives the last letter of its name for a `;`, unless it is part of an expression."""
    above = data[data.rfind(b"\n", 0, macro.start()) + 1 : macro.start()].strip()
    is_part = above.endswith((b",", b"(", b"=", b"\\", b"|", b"&", b"return", b"<<", b'"'))
    return macro[0] if is_part else macro[1] + macro[3] + b";"


def one_configuration(data: bytes) -> bytes:
    """Keeps one branch of each `#if`, since they may split a statement between them."""
    pieces: list[bytes] = []
    done = 0
    # For each open `#if`: whether its current branch is kept, and whether any has been.
    opened: list[tuple[bool, bool]] = []
    for found in _DIRECTIVE.finditer(data):
        between = data[done : found.start()]
        is_kept = all(kept for kept, _ in opened)
        pieces += (between if is_kept else blanked(between), blanked(found[0]))
        done = found.end()
        taken = opened.pop()[1] if opened and found[1] != b"if" else False
        if found[1] != b"endif":
            kept = not (taken or found[2])
            opened.append((kept, taken or kept))
    return b"".join(pieces) + data[done:]
