"""Converts a linter's results into diagnostics that are anchored to the checked text."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from zlib import crc32

from deburr.core.facts import FileFacts
from deburr.core.source import Source
from deburr.ledger.marks import function_around
from deburr.linters.equivalent_rules import names_a_secret
from deburr.linters.records import (
    SUPPRESSION_COMMENT,
    Anchor,
    LinterDiagnostic,
    fingerprint_of,
    lines_by_text,
)
from deburr.linters.sarif import SarifResult

_LONGEST_MESSAGE = 300


def diagnostics_of(
    results: Iterable[SarifResult], source: Source, facts: FileFacts
) -> tuple[LinterDiagnostic, ...]:
    numbers = lines_by_text(source)
    last = len(source.data.splitlines()) or 1
    found = set()
    for result in results:
        region = result.region
        line = min(max(region.start_line, 1), last)
        end_line = min(max(region.end_line or line, line), last)
        text = source.line(line - 1)
        column = _column(text, region.start_column, result.utf16)
        end_column = _column(source.line(end_line - 1), region.end_column, result.utf16)
        if (end_line, end_column) <= (line, column):
            end_column = _column(text, None, result.utf16)
        equals = numbers[crc32(text)]
        function = function_around(facts, source.offset(line, column))
        found.add(
            LinterDiagnostic(
                result.rule,
                _message(result),
                result.level,
                function[0] if function else "",
                *(line, column, end_line, end_column),
                Anchor(crc32(text), bisect_left(equals, line), len(equals)),
                fingerprint_of(text),
                result.suppressed,
            )
        )
    return tuple(sorted(found, key=lambda c: (c.line, c.column, c.rule, c.message, c.end_column)))


def _message(result: SarifResult) -> str:
    # The linter's own words may quote the secret.
    if names_a_secret(result.rule):
        return "a secret may be hardcoded here"
    return " ".join(result.message.split())[:_LONGEST_MESSAGE] or result.rule


def _column(line: bytes, column: int | None, utf16: bool) -> int:
    """A column in characters, clamped to the line. None means the end of the line."""
    text = line.decode()
    if column is None:
        return len(text) + 1
    before = max(column - 1, 0)
    if utf16:
        return len(text.encode("utf-16-le")[: 2 * before].decode("utf-16-le", "ignore")) + 1
    return min(before, len(text)) + 1


def suppressed_in(
    source: Source, gone: Collection[tuple[str, str]], *, loosened: bool
) -> frozenset[tuple[str, str]]:
    """Which of the diagnostics that are `gone` were suppressed instead of fixed.

    Each is a rule and a fingerprint. `loosened` means that only the config can have suppressed
    them.
    """
    quiet = set()
    to_the_end = loosened
    after_comment = False
    for line in source.data.splitlines() or [b""]:
        comment = SUPPRESSION_COMMENT.search(line)
        if comment or to_the_end or after_comment:
            quiet.add(fingerprint_of(line))
        # A comment alone on its line applies to the next line, or to the rest of the file.
        after_comment = bool(comment and not line[: comment.start()].strip())
        to_the_end |= after_comment and b"next" not in line
    return frozenset(found for found in gone if found[1] in quiet)
