"""Asks Python's compiler whether a file is valid. The grammar lets much pass that it refuses."""

import re
import warnings

from deburr.core.facts import InvalidSyntax
from deburr.core.source import Source
from deburr.languages.common.parsed_file import ParsedFile

# Lines that a newer Python, a notebook or a project template accepts.
_VALID_ELSEWHERE = re.compile(
    r"""\s*(?:type \w+.*=|(?:async def|def|class) \w+\[|except\*? [^()]*,|lazy \w|[%!]\w)"""
    r"""|.*(?:(?<![\w"'{%\\])(?:r?t|tr)["']|\{\{ ?\w+\.|\{%)"""
)
_NEWLY_ALLOWED = re.compile(r"unpacking cannot be used in \w* ?comprehension")
# How a Python before 3.12 refuses the quotes and line breaks that an f-string may now hold.
_OLD_F_STRING_ERROR = re.compile(r"invalid syntax|unterminated|unmatched|closed|closing|character")
_F_STRING = re.compile(r"""(?i)\b(?:r?f|fr)["'].*\{""")


def _compiler_error(source: Source) -> Exception | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            # Compiling runs nothing.
            compile(source.data.decode(), "<file>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    return None


def syntax_error(source: Source) -> str:
    error = _compiler_error(source)
    return str(error).replace("<file>, ", "") if error else ""


def invalid_syntax(file: ParsedFile) -> InvalidSyntax | None:
    error, source = _compiler_error(file.source), file.source
    if not isinstance(error, SyntaxError) or error.lineno is None:
        return None
    number = max(min(error.lineno - 1, source.line_of(len(source.data) - 1)), 0)
    if not isinstance(error, IndentationError):
        line = source.line(number).decode()
        may_be_f_string = error.msg.startswith("f-string") or bool(
            _F_STRING.search(line) and _OLD_F_STRING_ERROR.search(error.msg)
        )
        # The grammar knows the newer f-strings.
        if may_be_f_string and not file.root.has_error:
            return None
        if _VALID_ELSEWHERE.match(line) or _NEWLY_ALLOWED.search(error.msg):
            return None
    return InvalidSyntax(source.line_start(number), error.msg)
