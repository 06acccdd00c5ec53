"""Converts between the editor's URIs and local paths."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from pygls.uris import from_fs_path, to_fs_path


def file_of(uri: str) -> Path | None:
    """None for what names no file here: another scheme, or a drive letter outside Windows."""
    if not uri.startswith("file:"):
        return None
    try:
        path = to_fs_path(uri.replace("file://localhost/", "file:///", 1)) or ""
    except ValueError:
        return None
    return Path(path) if Path(path).is_absolute() and "\0" not in path else None


def name_in(uri: str) -> str:
    return unquote(uri.partition("?")[0]).replace("\\", "/").rpartition("/")[2]


@dataclass(frozen=True)
class Folder:
    root: Path
    # As the editor spells it, which may be through a symbolic link.
    opened: Path
    real: Path

    def uri(self, path: str = "") -> str:
        file = self.root / path
        if file.is_relative_to(self.real):
            file = self.opened / file.relative_to(self.real)
        return from_fs_path(str(file)) or file.as_uri()
