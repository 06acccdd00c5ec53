"""Comments and attributes that tell a tool to look away: deburr's own, and other tools'."""

import re
from collections.abc import Iterator
from functools import cached_property

from deburr.core.source import Source

IGNORE_COMMENT = re.compile(r"deburr:\s*ignore\b(?:\[([^\]\n]*)\])?")

_LINTERS = r"""
    \b(?i:noqa|nosec|nolint\w*|nosonar|nosemgrep|nopycln|noinspection)\b
    | (?:lint|biome)-(?:disable|ignore) | \ballowlist\ secret | \bgitleaks:allow
    | /\*\s*eslint\s[^*]*:\s*["'\[]*(?:off|0)\b
    | \b(?:\w*lint|rubocop|phpcs|luacheck|scalastyle|detekt):
      \ ?(?:disable|todo|off|skip-file|[-\w]*ignore)
    | \b(?:shellcheck|pragma\ warning)\ ?\(?\ ?disable | \bpragma\ \w+\ diagnostic\ ignored
    | \#!?\[[^\]\n]*?\b(?:allow|expect)\( | [@\[](?:file:)?Suppress\w* | @nowarn
"""
_TYPE_CHECKERS = r"""
    \b(?:type|ty|mypy):\s*ignore | \bpyright: | @ts-(?:ignore|nocheck|expect-error)
    | @phpstan-ignore | @psalm-suppress | @diagnostic\s+disable
"""
_COVERAGE = r"pragma:\s*no\ ?(?:cover|branch) | \b(?:istanbul|c8|v8)\ ignore"
_FORMATTERS = r"prettier-ignore | \bisort:\s*skip"

# Each of these hides something from a linter, a type checker or a coverage report.
SUPPRESSION = re.compile(
    rf"deburr:\s*ignore | {_LINTERS} | {_TYPE_CHECKERS} | {_COVERAGE}", re.VERBOSE
)
_ANY = re.compile(rf"{SUPPRESSION.pattern} | {_FORMATTERS} | ^\#\s*type:", re.VERBOSE)
_WAIVER = re.compile(f"{_LINTERS} | {_TYPE_CHECKERS}", re.VERBOSE)
# Every waiver has one of these, in lower case. Most comments have none, and this is far quicker.
_WAIVER_KEYWORD = re.compile(
    r"no[cilpqsw]|ignore|disable|allow|expect|suppress|right:|todo|off|skip|eslint"
)

# On a line of its own, such a pragma is about the line below.
_NEXT_LINE = re.compile(
    r"(?i)deburr:|next.?line|ignore next|@ts-(?:ignore|expect-error)|-ignore(?![-\w])|noinspection"
    r"|nolint\b|lint-disable-line"
)
# And such a one is about the rest of its file; or with the group `all`, about all of it.
_REST_OF_FILE = re.compile(
    r"(?m)^[ \t]*(?:(?P<all>#\s*(?:flake8|ruff|pyright):)|#\s*(?:pylint: ?|rubocop:)disable(?!-)"
    r"|#!\[|@file:"
    r"|/\*\s*(?:\w+lint-disable(?!-)|eslint\s)(?s:.*?)(?=\*/|\Z)"
    r"|/[*/]\s*(?:\w+lint-disable(?!-)|lint:file-ignore|[\w-]+-ignore-(?:all|file)"
    r"|swiftlint:disable )).*"
)
# With no rule named, these switch all of a linter's rules off for a line.
_BLANKET = re.compile(
    r"(?:(?i:noqa)|nolint(?::all)?)\b(?!\s*:)|NOLINT(?:NEXTLINE)?\b(?!\()|NOSONAR"
    r"|lint-disable(?:-next)?-line(?:\s+--|(?!\s*[\w@-]))"
)
_COMMENT_OR_ATTRIBUTE = (b"#", b"//", b"/*", b"*", b"@", b"[", b"--", b"{/*")
_WHOLE_WAIVER = re.compile(
    rf"""\#!?\[(?:allow|expect)\([^\]\r\n]*\] | @(?:file:)?Suppress\w*\([^)\r\n]*\)
    | (?:\#|//|--) [^\r\n\#"'`]{{0,200}}? (?:{_WAIVER.pattern}) [^\r\n]*
    | /\* [^*\r\n]{{0,200}}? (?:{_WAIVER.pattern}) [^*\r\n]* \*/""".encode(),
    re.VERBOSE,
)


def is_pragma(comment: str) -> bool:
    return bool(_ANY.search(comment))


def is_waiver(comment: str) -> bool:
    """Whether it switches off a rule of another linter or of a type checker."""
    return bool(_WAIVER_KEYWORD.search(comment.lower()) and _WAIVER.search(comment))


def is_about_next_line(comment: str) -> bool:
    return is_pragma(comment) and bool(_NEXT_LINE.search(comment))


def without_waivers(data: bytes) -> bytes:
    """All else keeps its place."""
    return _WHOLE_WAIVER.sub(lambda match: b" " * len(match[0]), data)


class Waivers:
    """Where another linter was told that a fault is meant. deburr then leaves it too."""

    def __init__(self, source: Source, rules: str) -> None:
        """`rules` is a pattern for the names that other linters have for the fault."""
        self._source, self._rules = source, re.compile(rules)

    def cover(self, offset: int) -> bool:
        line = self._source.line_of(offset)
        own = list(self._with_annotations(line))
        if _BLANKET.search(own[0]):
            return True
        # A `noqa` is about its own line only.
        if any(_BLANKET.search(above) and "noqa" not in above.lower() for above in own[1:]):
            return True
        around = (text for up in self._block_openers(line) for text in self._with_annotations(up))
        if any(is_waiver(text) and self._rules.search(text) for text in (*own, *around)):
            return True
        return self._waived_from is not None and line >= self._waived_from

    @cached_property
    def _waived_from(self) -> int | None:
        """The line from which the rest of the file is covered."""
        text = self._source.parsable.decode()
        starts = (
            0 if found["all"] else text.count("\n", 0, found.start())
            for found in _REST_OF_FILE.finditer(text)
            if self._rules.search(found[0])
        )
        return min(starts, default=None)

    def _with_annotations(self, line: int) -> Iterator[str]:
        """A line, then the comments and attributes right above it."""
        while True:
            # pylint has rules of the same names as deburr's.
            yield IGNORE_COMMENT.sub("", self._source.line(line).decode())
            line -= 1
            if line < 0 or not self._source.line(line).lstrip().startswith(_COMMENT_OR_ATTRIBUTE):
                return

    def _block_openers(self, line: int) -> Iterator[int]:
        """The lines that open the blocks around this one, by their indentation."""
        depth = _indentation(self._source.line(line))
        while line and depth:
            line -= 1
            text = self._source.line(line)
            if text.strip()[:1] not in b"{)" and _indentation(text) < depth:
                depth = _indentation(text)
                yield line


def _indentation(line: bytes) -> int:
    return len(line) - len(line.lstrip())
