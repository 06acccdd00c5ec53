"""The workspace as it was at a git ref. Only the files that differ are read from git and parsed."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from deburr.core.errors import DeburrError
from deburr.core.settings import Settings
from deburr.ledger.decisions import Decisions
from deburr.ledger.ledger import read_decisions
from deburr.workspace.config import read_settings
from deburr.workspace.discovery import as_text, committed_paths, is_read
from deburr.workspace.disk import Disk
from deburr.workspace.extraction import Content
from deburr.workspace.reading import LARGEST_READ
from deburr.workspace.revisions import Blob, Revision, read_blobs, read_revision
from deburr.workspace.snapshot import Snapshot

# The files that configure a scan.
_CONFIG_FILES = ("deburr.toml", "pyproject.toml", ".deburr/decisions.json")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Baseline:
    commit: str
    settings: Settings
    decisions: Decisions
    # The changes that turn the current workspace into the ref's. None removes a file.
    changes: Mapping[str, Content | None]
    # Files of any kind that were changed or deleted since, and those added to git or the workspace.
    differing: tuple[str, ...]
    # As `committed_paths` gives them.
    committed: frozenset[str]

    def applied_to(self, today: Snapshot) -> Snapshot:
        return today.changed(self.changes).with_committed(self.committed)


def read_baseline(root: Path, ref: str, today: Snapshot) -> Baseline:
    revision = read_revision(root, ref)
    same = {path for path, blob in revision.files.items() if _is_saved(root / path, blob)}
    # A file that has left the workspace need not have changed.
    wanted = {
        path: blob
        for path, blob in revision.files.items()
        if path not in same or (path not in today.contents and is_read(path.rpartition("/")[2]))
    }
    contents = _contents(root, wanted)
    changes = dict.fromkeys(_added(today, revision, same)) | contents
    tracked = {path for path in today.committed if not path.endswith("/")}
    committed = committed_paths(frozenset([*revision.files, *revision.elsewhere]))
    added = (tracked | today.contents.keys()) - committed
    differing = tuple(sorted({*map(as_text, revision.files.keys() - same), *added}))
    guides = _config_at(root, ref, revision, today)
    return Baseline(revision.commit, *guides, changes, differing, committed)


def snapshot_at(root: Path, ref: str, today: Snapshot) -> Snapshot:
    """The workspace at the ref, under the current config."""
    return read_baseline(root, ref, today).applied_to(today)


def _is_saved(file: Path, blob: Blob) -> bool:
    try:
        if file.is_symlink() or not file.is_file():
            return False
        if blob.size > LARGEST_READ:
            return file.stat().st_size == blob.size
        return file.stat().st_size <= 2 * blob.size and blob.holds(file.read_bytes())
    except OSError:
        return False


def _added(today: Snapshot, revision: Revision, same: set[str]) -> list[str]:
    """What is behind a link or in a submodule counts as unchanged."""
    unknown = tuple(f"{path}/" for path in revision.elsewhere)
    return [p for p in today.contents if p not in same and not f"{p}/".startswith(unknown)]


def write_blobs(root: Path, files: Mapping[str, Blob], folder: Path) -> None:
    small = {path: blob for path, blob in files.items() if blob.size <= LARGEST_READ}
    texts = read_blobs(root, list(small.values()))
    for path, blob in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("wb") as file:
            # A scan reads no more of a huge file than its size.
            file.write(next(texts) if path in small else b"")
            file.truncate(blob.size)


def _contents(root: Path, files: Mapping[str, Blob]) -> dict[str, Content | None]:
    """They are read by the same scan as saved files. No ignore rule applies to a tracked file."""
    rules = {path: blob for path, blob in files.items() if path.endswith(".gitignore")}
    contents: dict[str, Content | None] = {}
    for part in filter(None, ({p: b for p, b in files.items() if p not in rules}, rules)):
        with TemporaryDirectory(prefix="deburr-") as folder:
            write_blobs(root, part, Path(folder))
            disk = Disk(Path(folder), Settings(exclude=("*",)), use_cache=False)
            contents |= disk.refresh().contents
    return contents


def _config_at(root: Path, ref: str, at: Revision, today: Snapshot) -> tuple[Settings, Decisions]:
    """The ref's settings and decisions. If they are broken, the current settings are used."""
    with TemporaryDirectory(prefix="deburr-") as folder:
        write_blobs(
            root, {path: at.files[path] for path in _CONFIG_FILES if path in at.files}, Path(folder)
        )
        try:
            return read_settings(Path(folder)), read_decisions(Path(folder))
        except DeburrError as error:
            _log.warning("at `%s`, %s; the current config is used for it", ref, error)
            return today.settings, Decisions()
