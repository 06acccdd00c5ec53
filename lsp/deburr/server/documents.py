"""The editor's open documents. pygls's own copies go wrong after a form feed or U+2028."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from deburr.schema.finding import Finding
from deburr.server.positions import Positions, utf8
from deburr.syntax.source import Source


@dataclass(eq=False)
class Document:
    uri: str
    file: Path
    # Relative to the workspace's root. None for a file that is not part of the workspace.
    path: str | None
    source: Source
    version: int
    # The editor hashes of texts that the file has had on disk while it was open.
    saved_as: set[str] = field(default_factory=set)
    last_parsed: tuple[Source, list[Finding]] | None = None

    @property
    def unsaved(self) -> bool:
        """A buffer that only lags behind the disk holds nothing of the user's."""
        return self.source.editor_digest not in self.saved_as

    def change(
        self, changes: Sequence[types.TextDocumentContentChangeEvent], positions: Positions
    ) -> None:
        for change in changes:
            old, text = self.source, utf8(change.text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                start = positions.offset(old, change.range.start)
                end = max(start, positions.offset(old, change.range.end))
                text = old.data[:start] + text + old.data[end:]
            self.source = Source(text)


def file_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None


@dataclass(frozen=True)
class Folder:
    root: Path
    # As the editor spells it, which may be through a symbolic link.
    opened: Path

    def uri(self, path: str) -> str:
        file, real = self.root / path, self.opened.resolve()
        spelled = self.opened / file.relative_to(real) if file.is_relative_to(real) else file
        return from_fs_path(str(spelled)) or spelled.as_uri()
