"""The stored results of the linters' last run."""

import re
from collections.abc import Mapping
from zlib import crc32

from msgspec import Struct, field

from deburr.core.finding import Finding
from deburr.core.source import Source
from deburr.ledger.marks import short_hash

# A comment that suppresses a linter's diagnostic.
SUPPRESSION_COMMENT = re.compile(
    rb"(?i)(?:#|//|/\*|--) *(?:noqa|nosec|nolint|nosemgrep"
    rb"|[\w-]+: ?(?:noqa|disable|ignore)|\w+-(?:disable|ignore)|\w+ disable=)\b.*"
)
# What a formatter may change.
_LAYOUT = b" \t\"',;"


class Anchor(Struct, frozen=True, array_like=True):
    """Finds a line again after edits: its hash, its index among equal lines, and their number."""

    text: int
    ordinal: int
    equals: int


class LinterDiagnostic(Struct, frozen=True, array_like=True):
    """Lines and columns are as a finding gives them."""

    rule: str
    message: str
    level: str
    # The function that it is in, if any.
    symbol: str
    line: int
    column: int
    end_line: int
    end_column: int
    anchor: Anchor
    fingerprint: str
    # The linter reports it as switched off by a comment.
    suppressed: bool


class LinterRun(Struct, frozen=True):
    # A hash of the command, and of the files that may configure it.
    setup: str = ""
    # Why the run gave no usable results.
    problem: str = ""
    # The content hash of each file that it was given, and those that it could not check.
    digests: dict[str, str] = {}
    unread: frozenset[str] = frozenset()
    diagnostics: dict[str, tuple[LinterDiagnostic, ...]] = field(
        default_factory=dict, name="complaints"
    )
    # By file: the rule and fingerprint of each diagnostic that was suppressed instead of fixed.
    suppressed: dict[str, frozenset[tuple[str, str]]] = field(default_factory=dict, name="hushed")
    # By rule: what it is about, and a link.
    rules: dict[str, tuple[str, str]] = {}


class Lint(Struct, frozen=True):
    runs: dict[str, LinterRun] = {}

    @property
    def problems(self) -> dict[str, str]:
        return {name: run.problem for name, run in self.runs.items() if run.problem}

    def paths(self) -> set[str]:
        return {path for run in self.runs.values() if not run.problem for path in run.diagnostics}

    def said_of(self, path: str) -> dict[str, tuple[str | None, tuple[LinterDiagnostic, ...]]]:
        """By linter: the file's content hash when it was checked, and its diagnostics."""
        return {
            name: (run.digests.get(path), run.diagnostics[path])
            for name, run in self.runs.items()
            if path in run.diagnostics and not run.problem
        }

    def confirms(self, finding: Finding, sources: Mapping[str, Source]) -> bool:
        """Whether the linter has checked the current file, and the finding is fixed."""
        name, _, rule = finding.detector.partition(":")
        return not self.is_unverified(finding, sources) and not any(
            (found.rule, found.fingerprint) == (rule, finding.fingerprint)
            for found in self.runs[name].diagnostics.get(finding.file, ())
        )

    def is_unverified(self, finding: Finding, sources: Mapping[str, Source]) -> bool:
        """Whether the linter has not checked the current file, or the finding was suppressed."""
        name, _, rule = finding.detector.partition(":")
        run = self.runs.get(name)
        path = finding.file
        if run is None or run.problem or run.digests.get(path) != digest_of(sources, path):
            return True
        return path in run.unread or (rule, finding.fingerprint) in run.suppressed.get(path, ())


def digest_of(sources: Mapping[str, Source], path: str) -> str:
    return sources.get(path, Source(b"")).digest


def lines_by_text(source: Source) -> dict[int, list[int]]:
    """The numbers, from 1, of the lines that have each `Anchor.text`."""
    numbers: dict[int, list[int]] = {}
    for number, text in enumerate(map(crc32, source.data.splitlines() or [b""]), 1):
        numbers.setdefault(text, []).append(number)
    return numbers


def fingerprint_of(line: bytes) -> str:
    return short_hash(SUPPRESSION_COMMENT.sub(b"", line).translate(None, _LAYOUT))
