"""The workspace as an editor has it: unsaved buffers over the saved files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from deburr.app.scanning import open_disk, scan
from deburr.detectors.registry import DETECTORS
from deburr.languages.hooks import Extractor
from deburr.languages.registry import source_language
from deburr.ledger.ledger import Ledger
from deburr.schema.finding import Finding
from deburr.schema.settings import Settings
from deburr.schema.span import smallest_edit
from deburr.syntax.source import Source
from deburr.workspace.config import read_settings
from deburr.workspace.extraction import Content, facts_of
from deburr.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class View:
    """Immutable, so that requests can read it while the next one is being made."""

    snapshot: Snapshot
    ledger: Ledger

    def labelled(self, path: str) -> list[Finding]:
        return self.ledger.label_file(path, self.snapshot.findings_in(path))

    def shown(self, path: str) -> list[Finding]:
        return [finding for finding in self.labelled(path) if finding.actionable]

    def everything(self) -> list[Finding]:
        paths = sorted(path for path, found in self.snapshot.detections.items() if found.findings)
        return [finding for path in paths for finding in self.labelled(path)]

    def finding(self, finding_id: str) -> list[Finding]:
        """The open finding with this id, if there still is one."""
        return [found for found in self.everything() if found.id == finding_id and found.actionable]

    def cluster(self, name: str) -> list[Finding]:
        paths = sorted(
            {finding.file for finding in self.snapshot.findings if finding.cluster == name}
        )
        return [
            finding for path in paths for finding in self.shown(path) if finding.cluster == name
        ]


class LiveWorkspace:
    """For use from one thread."""

    def __init__(self, root: Path) -> None:
        self._disk = open_disk(root)
        self._buffers: dict[str, Content] = {}
        self._extractors: dict[str, Extractor] = {}
        self.view = View(self._disk.snapshot, Ledger())

    def saved(self, path: str) -> Source | None:
        return self._disk.snapshot.sources.get(path)

    def rescan(self) -> None:
        """Picks up saved files and config, and updates the ledger."""
        root = self._disk.root
        if read_settings(root) != self._disk.snapshot.settings:
            self._disk = open_disk(root)
        report = scan(self._disk)
        self.view = View(report.snapshot.changed(self._buffers), report.ledger)

    def read(self, path: str, source: Source) -> Content:
        """Reparses a buffer, and re-extracts the statements that have changed."""
        if path not in self._extractors:
            self._extractors[path] = source_language(path).extractor()
        saved = self.saved(path)
        text = replace(source, encoding=saved.encoding) if saved else source
        return Content(text, facts_of(path, text, self._extractors[path]))

    def edit(self, buffers: Mapping[str, Content | None]) -> None:
        """None closes a buffer."""
        for path, content in buffers.items():
            if content is None:
                self._buffers.pop(path, None)
                self._extractors.pop(path, None)
            else:
                self._buffers[path] = content
        saved = self._disk.snapshot.contents
        changes = {path: content or saved.get(path) for path, content in buffers.items()}
        self.view = replace(self.view, snapshot=self.view.snapshot.changed(changes))


def findings_alone(name: str, source: Source, settings: Settings) -> list[Finding]:
    """What can be said of a file without the rest of its workspace."""
    snapshot = Snapshot.empty("", settings).changed({name: Content(source, facts_of(name, source))})
    return [f for f in snapshot.findings if f.actionable and not DETECTORS[f.detector].needs_graph]


def carried_over(findings: Iterable[Finding], old: Source, new: Source) -> list[Finding]:
    """For a half-typed file: its last findings, moved with their lines, less those being edited."""
    edit = smallest_edit(old.data, new.data)
    first, last = old.line_of(edit.start) + 1, old.line_of(edit.end) + 1
    # An edit that ends at the start of a line leaves that line whole.
    last -= edit.end == old.line_start(last - 1) and edit.text.endswith(b"\n")
    shift = len(new.line_starts) - len(old.line_starts)
    return [
        structs.replace(f, line=f.line + by, end_line=f.end_line + by, related=())
        for f in findings
        if f.end_line < first or f.line > last
        for by in [shift if f.line > last else 0]
    ]
