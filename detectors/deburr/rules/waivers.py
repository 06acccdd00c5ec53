"""Whether another linter was already told that a fault is meant."""

import re
from collections.abc import Iterator

from deburr.core.source import Source

_PRAGMA = re.compile(
    r"noqa|pylint: ?disable|lint-disable|nolint|lint:(?:file-)?ignore|biome-ignore|lint-ignore"
    r"|\b(?:allow|expect)\(|Suppress|rubocop:(?:disable|todo)|swiftlint:disable|NOLINT|noinspection"
    r"|pragma warning disable|phpcs:(?:ignore|disable)|shellcheck disable|luacheck: ?ignore"
    r"|nosec|scalastyle:o|pragma: ?allowlist|gitleaks:|NOSONAR"
)
# With no rule named, these switch all of a linter's rules off for a line.
_BLANKET = re.compile(
    r"(?:noqa|nolint(?::all)?|NOLINT(?:NEXTLINE)?|NOSONAR|lint-disable(?:-next)?-line)"
    r"(?!\s*[:(\w@-])|lint-disable(?:-next)?-line\s+--"
)
_WHOLE_FILE = re.compile(
    r"(?m)^\s*(?:#\s*(?:flake8|ruff): ?noqa:|#\s*(?:pylint: ?|rubocop:)disable(?!-)|#!\[|@file:"
    r"|/[*/]\s*(?:\w+lint-disable(?!-)|lint:file-ignore|biome-ignore-all|swiftlint:disable ))(.*)"
)
_NOTE = (b"#", b"//", b"/*", b"*", b"@", b"[", b"--", b"{/*")


def is_waived(source: Source, offset: int, rules: str) -> bool:
    """`rules` is a pattern for the names that other linters have for the fault."""
    line = source.line_of(offset)
    own = [text.decode() for text in _with_notes(source, line)]
    if _BLANKET.search(own[0]) or any(
        _BLANKET.search(text) and "noqa" not in text for text in own[1:2]
    ):
        return True
    around = (text.decode() for up in _heads(source, line) for text in _with_notes(source, up))
    if any(_PRAGMA.search(text) and re.search(rules, text) for text in (*own, *around)):
        return True
    above = source.data[: source.line_start(line)].decode()
    return any(re.search(rules, listed) for listed in _WHOLE_FILE.findall(above))


def _with_notes(source: Source, line: int) -> Iterator[bytes]:
    """A line, then the comments and attributes right above it."""
    yield source.line(line)
    while line and source.line(line - 1).lstrip().startswith(_NOTE):
        line -= 1
        yield source.line(line)


def _heads(source: Source, line: int) -> Iterator[int]:
    """The lines that open the blocks around this one, by their indentation."""
    depth = _depth(source.line(line))
    while line and depth:
        line -= 1
        text = source.line(line)
        if text.strip()[:1] not in b"{)" and _depth(text) < depth:
            depth = _depth(text)
            yield line


def _depth(line: bytes) -> int:
    return len(line) - len(line.lstrip())
