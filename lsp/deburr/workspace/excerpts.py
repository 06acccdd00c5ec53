"""Code as it may be shown or sent: with every secret in it masked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Status
from deburr.core.linters import is_linted
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.graph.confidence import FileAnalysis
from deburr.languages.registry import language_of
from deburr.linters.equivalent_rules import names_a_secret
from deburr.rules.detector import FileData
from deburr.rules.registry import DETECTORS
from deburr.workspace.extraction import decode, facts_of
from deburr.workspace.redaction import masked, redacted_text_of
from deburr.workspace.snapshot import Snapshot

_LINE_END = re.compile(r"\r\n?|\n")
_LONGEST_LINE = 240
# A shorter piece of a secret reveals nothing, and masking it would garble ordinary code.
_SHORTEST_SECRET = 4
_QUOTED = re.compile(r"""["'`]([^"'`\r\n]+)""")


class Line(NamedTuple):
    number: int
    text: str
    # The characters that the finding points at, from 0.
    start: int = 0
    end: int = 0


def secret_spans(path: str, facts: FileFacts) -> list[Span]:
    """Uses the default settings, since secrets must be masked whatever the config says."""
    data = FileData(path, facts, FileAnalysis(), {path: facts})
    return [
        raw["span"]
        for detector in DETECTORS.values()
        if detector.secret
        for raw in detector.detect(data, Settings())
    ]


def secrets_in(path: str, source: Source, facts: FileFacts) -> list[str]:
    """Longest first."""
    spans = secret_spans(path, facts)
    texts = [source.data[slice(*span)].decode(errors="replace") for span in spans]
    pieces = {
        piece.strip()
        for text in texts
        for piece in (*_LINE_END.split(text), *_QUOTED.findall(text))
    }
    return sorted((p for p in pieces if len(p) >= _SHORTEST_SECRET), key=lambda p: (-len(p), p))


def redacted_file(path: str, raw: bytes) -> str:
    """The whole text is needed, since the lines of a diff can't be parsed."""
    source = decode(path, raw)[0]
    detected = secrets_in(path, source, facts_of(path, source)) if language_of(path) else ()
    return redacted_text_of(path, source.data.decode(), detected)


class Excerpts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._secrets: dict[str, list[str]] = {}
        self._lines: dict[str, list[str]] = {}
        # By file and by where its name starts, where each definition ends.
        self._ends: dict[str, dict[int, int]] = {}

    def mask(self, path: str, text: str) -> str:
        """Masks this file's secrets in any text, such as a prompt or a diff."""
        snapshot = self._snapshot
        if path not in self._secrets and path in snapshot.sources:
            found = secrets_in(path, snapshot.sources[path], snapshot.facts[path])
            self._secrets[path] = [*found, *self._named_by_linters(path)]
        return masked(text, self._secrets.get(path, ()))

    def _named_by_linters(self, path: str) -> list[str]:
        quoted = []
        for finding in self._snapshot.findings_in(path):
            if is_linted(finding) and names_a_secret(finding.detector.partition(":")[2]):
                line = self._snapshot.sources[path].line(finding.line - 1).decode()
                quoted += _QUOTED.findall(line)
        return [text for text in quoted if len(text) >= _SHORTEST_SECRET]

    def text(self, path: str) -> str:
        """Empty for a file that was not parsed, since its secrets are not known."""
        snapshot = self._snapshot
        if path not in snapshot.facts or snapshot.facts[path].problem:
            return ""
        return redacted_text_of(path, self.mask(path, snapshot.sources[path].data.decode()), ())

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            text = self.text(path).rstrip("\r\n")
            self._lines[path] = _LINE_END.split(text) if text else []
        return self._lines[path]

    def with_secrets_masked(self, findings: Sequence[Finding]) -> list[Finding]:
        """A message may quote the code, as a linter's often does."""
        secret = {name for name, detector in DETECTORS.items() if detector.secret}
        paths = {finding.file for finding in findings if finding.detector in secret}
        return [
            replace(f, message=self.mask(f.file, f.message), symbol=self.mask(f.file, f.symbol))
            if f.file in paths or is_linted(f)
            else f
            for f in findings
        ]

    def of(self, finding: Finding, around: int = 2, most: int = 12) -> list[Line]:
        """The finding's lines and those around; for one on a function's name, the function."""
        lines = self.lines(finding.file)
        if finding.status is Status.RESOLVED or finding.line > len(lines):
            return []
        # No detector looks for secrets in a manifest or a launcher.
        if language_of(finding.file) is None:
            around = 0
        first = max(finding.line - around, 1)
        last = min(max(finding.end_line + around, self._end_of_subject(finding)), first + most - 1)
        shown = [
            _line(number, text, finding)
            for number, text in enumerate(lines[first - 1 : last], first)
        ]
        filled = [at for at, line in enumerate(shown) if line.text.strip()]
        return shown[filled[0] : filled[-1] + 1] if filled else []

    def _end_of_subject(self, finding: Finding) -> int:
        source = self._snapshot.sources[finding.file]
        facts = self._snapshot.facts[finding.file]
        start = source.offset(finding.line, finding.column)
        if finding.file not in self._ends:
            places = (*facts.definition_places, *(function.place for function in facts.functions))
            self._ends[finding.file] = {place.name.start: place.whole.end for place in places}
        return source.line_of(self._ends[finding.file].get(start, start)) + 1


def _line(number: int, text: str, finding: Finding) -> Line:
    start, end = 0, 0
    if finding.line <= number <= finding.end_line:
        start = finding.column - 1 if number == finding.line else len(text) - len(text.lstrip())
        end = finding.end_column - 1 if number == finding.end_line else len(text)
    if len(text) > _LONGEST_LINE:
        cut = max(start - _LONGEST_LINE // 2, 0)
        text = text[cut : cut + _LONGEST_LINE] + "…"
        if cut:
            text = "…" + text[1:]
        start, end = start - cut, end - cut
    return Line(number, text, start, min(end, len(text)))
