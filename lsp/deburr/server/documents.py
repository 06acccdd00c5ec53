"""The editor's open documents. pygls's own copies go wrong after a form feed or U+2028."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from deburr.core.finding import Finding
from deburr.core.source import Source
from deburr.core.span import Edit, Span, smallest_edit
from deburr.languages.registry import LANGUAGES, language_of
from deburr.server.positions import Positions, span_of, utf8
from deburr.server.uris import file_of, name_in
from deburr.system.storage import read_if_there
from deburr.workspace.extraction import decode

_SUFFIXES = {language.name: language.suffixes[0] for language in LANGUAGES} | {
    "javascriptreact": ".jsx",
    "typescriptreact": ".tsx",
    "shellscript": ".sh",
    "sh": ".sh",
    "cs": ".cs",
}
_UNKNOWN_NAME_DETECTORS = frozenset({"undefined-name", "unresolved-import"})


class MarkedFinding(NamedTuple):
    """A finding with its span in the document's current text."""

    finding: Finding
    span: Span

    def after(self, edit: Edit) -> "MarkedFinding | None":
        """The span after an edit. None if the edit overlaps one of its ends."""
        (start, end) = self.span
        growth = len(edit.text) - (edit.end - edit.start)
        if edit.end <= start:
            return self._replace(span=self.span.shifted(growth))
        if end <= edit.start:
            return self
        inside = start < edit.start and edit.end <= end
        return self._replace(span=Span(start, end + growth)) if inside else None


@dataclass(eq=False)
class Document:
    uri: str
    # None for a buffer that has no file on this machine.
    file: Path | None
    # Relative to the workspace's root. Outside a workspace, just a name that gives the language.
    path: str
    source: Source
    version: int
    # The editor hash of the buffer's text when it last matched the file.
    saved_as: str = ""
    # The hashes of what a running goal writes, which the editor may reload at any moment.
    expected: set[str] = field(default_factory=set)
    # Set on a change: the text when it was opened, and the last text that matched the file.
    first_text: Source | None = None
    typed_on: Source | None = None
    marks: list[MarkedFinding] = field(default_factory=list)
    # Where a single character was just typed or deleted, until the typist pauses.
    caret: int | None = None

    @staticmethod
    def opened(item: types.TextDocumentItem) -> "Document | None":
        """None if deburr does not know its language."""
        file = file_of(item.uri)
        file = file.resolve() if file else None
        name = file.name if file else name_in(item.uri)
        if file is None and language_of(name) is None:
            name = f"untitled{_SUFFIXES.get(item.language_id, '')}"
        if language_of(name) is None:
            return None
        source = Source(utf8(item.text.removeprefix("\ufeff")))
        document = Document(item.uri, file, name, source, item.version)
        document.compare_with_file()
        return document

    @staticmethod
    def of_saved_file(uri: str, file: Path, path: str, findings: Sequence[Finding]) -> "Document":
        """For a manifest or a document. A finding about the whole file takes its first line."""
        source = Source(decode(path, read_if_there(file) or b"")[0].data)
        marks = []
        for finding in findings:
            start, end = span_of(source, finding)
            end = end if end > start else source.line_start(finding.line)
            marks.append(MarkedFinding(finding, Span(start, end)))
        return Document(uri, file, path, source, version=0, marks=marks)

    def compare_with_file(self) -> None:
        with suppress(OSError):
            if self.file and self.file.is_file():
                digest = decode(self.path, self.file.read_bytes())[0].editor_digest
                if digest == self.source.editor_digest:
                    self.saved_as = digest

    @property
    def unsaved(self) -> bool:
        """Whether the user has unsaved edits. A buffer that only lags behind the disk has none."""
        digest = self.source.editor_digest
        return digest != self.saved_as and digest not in self.expected

    def is_being_typed(self, mark: MarkedFinding) -> bool:
        """Whether the finding is an unknown name at the caret, and so probably just incomplete."""
        at_caret = self.caret is not None and mark.span.start <= self.caret <= mark.span.end
        return at_caret and mark.finding.detector in _UNKNOWN_NAME_DETECTORS

    def change(
        self, changes: Sequence[types.TextDocumentContentChangeEvent], positions: Positions
    ) -> None:
        self.first_text = self.first_text or self.source
        if not self.unsaved:
            self.typed_on = self.source
        for change in changes:
            old = self.source.data
            text = utf8(change.text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                start = positions.offset(self.source, change.range.start)
                end = max(start, positions.offset(self.source, change.range.end))
            else:
                start, end, text = 0, len(old), text.removeprefix("\ufeff".encode())
            self.source = Source(old[:start] + text + old[end:])
            least = smallest_edit(old[start:end], text)
            edit = Edit(start + least.start, start + least.end, least.text)
            by_key = edit.end - edit.start + len(edit.text.decode(errors="replace")) == 1
            self.caret = edit.start + len(edit.text) if by_key else None
            self.marks = [moved for mark in self.marks if (moved := mark.after(edit))]
