"""Shows a grammar code as a preprocessor would leave it, as far as one file can tell."""

import re

from deburr.languages.structural.text import blanked
from deburr.schema.patterns import regex

_ARGUMENTS = rb"\((?:[^()\n]|\([^()\n]*\))*\)"
_ANNOTATION = rb"""
    [A-Z\d_]*(?:GUARDED_BY | LOCKS?_(?:REQUIRED|EXCLUDED|FUNCTION|RETURNED) | ACQUIRED_[A-Z]+
      | ATTRIBUTE_(?:UNUSED|PRINTF) | ASSERT_[A-Z]+_LOCK | NOEXCEPT)(?:%(arguments)s)?
  | [A-Z\d_]*(?:API | EXPORT | EXTERN | INLINE | CONSTEXPR\d* | NODISCARD | NORETURN | DEPRECATED
      | CALLBACK | APIENTRY | JNICALL | IRAM_ATTR)(?=\s+[\w~])
  | (?:(?<=\)\ )|(?<=const\ ))[A-Z\d_]*_(?:OVERRIDE|FINAL)(?=\s*[;{]) | PROGMEM
  | Q_(?:OBJECT|GADGET|INVOKABLE|EMIT|SLOTS) | Q_(?:PROPERTY|ENUM|DECLARE_\w+)%(arguments)s
  | \w*(?:BEGIN|END)_(?:DECLS|NAMESPACE\w*|EXTERN_C|ALLOW_THREADS)(?=[ \t\r]*\n)
  | (?:(?<=\bclass\ )|(?<=\bstruct\ ))[A-Z\d_]+(?=\ [A-Z]\w*\s*(?:\{|:(?!:)|final))
""" % {b"arguments": _ARGUMENTS}
_NOISE = regex(
    rb"""(?=[/"'\#A-Z_])(?:
        //[^\n]* | /\*.*?\*/ | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
      | (?P<noise>
            \#[ \t]*define(?:[^\n\\]|\\(?!\r?\n))*+\\\r?\n(?:[^\n\\]|\\\r?\n|\\)*+
          | \#if[^\n]*__cplusplus[^\n]*\s+(?:extern\ "C"\s*\{|\}[^\n]*)\s*\#endif
          | \b(?=[A-Z\d_]{3}|Q_|Py_)(?:%s)(?!\w))
      | \#[ \t]*(?:if|el|define|undef|include)[^\n/]*
    )"""
    % _ANNOTATION,
    re.DOTALL | re.VERBOSE,
)
# A type as a macro's argument, and Qt's `public slots:`.
_STRAY_KEYWORD = regex(rb"s(?:truct(?<=[ (]struct)(?= \w+,)|lots(?<=[cde] slots)(?=:))")
_LOOP = regex(rb"(\n[ \t]+)(\w*(?i:for_?each)\w*)(?=\s*%s\s*\{)" % _ARGUMENTS)
_DIRECTIVE = regex(
    rb"^[ \t]*\#[ \t]*(if|el|endif)(?:(?<=if)[ \t]+(0|false)\b)?(?:[^\n\\]|\\\r?\n|\\)*",
    re.MULTILINE,
)


def without_macros(data: bytes) -> bytes:
    """Blanks long definitions and macros that only annotate, and makes a loop of one that loops."""
    data = _NOISE.sub(lambda found: blanked(found[0]) if found["noise"] else found[0], data)
    data = _STRAY_KEYWORD.sub(lambda found: blanked(found[0]), data)
    return _LOOP.sub(lambda found: found[1] + b"while".ljust(len(found[2])), data)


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
