"""The saved files of a workspace that an editor has open, scanned again as they change."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from deburr.core.errors import DeburrError
from deburr.core.settings import Settings
from deburr.editor.view import View
from deburr.languages.non_source import is_non_source
from deburr.languages.registry import language_of
from deburr.ledger.ledger import Ledger, read_decisions
from deburr.ledger.ranking import is_probable_bug
from deburr.ledger.score import LenientStrict
from deburr.linters.runner import run_linters
from deburr.system.stopping import CancelledError, Stopper
from deburr.tracking.scan import open_disk, unassessed_scan
from deburr.workspace.config import read_settings
from deburr.workspace.discovery import is_manifest
from deburr.workspace.disk import Disk
from deburr.workspace.listing import ignored_among
from deburr.workspace.snapshot import Snapshot

_CONFIG = frozenset({"deburr.toml", "pyproject.toml", ".gitignore"})
# The only watched file in `.deburr/`. A scan writes the others, and must not trigger itself.
_DECISIONS = ".deburr/decisions.json"
# With more changes than this, rescanning is quicker than asking git which ones are ignored.
_MAX_IGNORE_QUERIES = 50
_LINTER_EXIT_SECONDS = 2

Value = TypeVar("Value")


class SavedScan(NamedTuple):
    view: View
    score: LenientStrict
    findings: int
    # How many of them are of tier 1, and how many are probable bugs.
    hints: int
    bugs: int


class SavedFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._disk: Disk | None = None
        self._lock = threading.Lock()
        self._linting = threading.Lock()
        self._stop = Stopper()

    def unscanned(self) -> View:
        """The view to use until the first scan has finished."""
        try:
            ledger = Ledger(decisions=read_decisions(self.root))
            return View.of_nothing(read_settings(self.root), ledger)
        except (DeburrError, OSError):
            # The scan reports it.
            return View.of_nothing(Settings(), Ledger())

    def using(self, work: Callable[[Disk], Value]) -> Value:
        """Runs `work` with exclusive access to the files, after reloading a changed config."""
        with self._lock:
            if self._disk is None or read_settings(self.root) != self._disk.snapshot.settings:
                self._disk = open_disk(self.root)
            return work(self._disk)

    def rescan(self) -> SavedScan:
        report = self.using(unassessed_scan)
        view = View(report.snapshot, report.ledger)
        # Labelling here keeps that cost away from the next keystroke.
        shown = [finding for path in view.paths for finding in view.shown(path)]
        hints = sum(finding.tier == 1 for finding in shown)
        bugs = sum(is_probable_bug(finding) for finding in shown)
        return SavedScan(view, report.score, len(shown), hints, bugs)

    def lint(self, snapshot: Snapshot) -> bool:
        """Runs the trusted linters. Returns whether their results have changed."""
        with self._linting, suppress(CancelledError):
            self._stop.check()
            return run_linters(self.root, snapshot, self._stop, changed_only=True) != snapshot.lint
        return False

    def close(self) -> None:
        """Waits until no linter is left running."""
        self._stop.cancel()
        if self._linting.acquire(timeout=_LINTER_EXIT_SECONDS):
            self._linting.release()

    def affected_by(self, files: Collection[Path]) -> bool:
        """Whether a scan could find anything new, now that these files or folders have changed."""
        paths = {file.relative_to(self.root).as_posix() for file in files}
        if _DECISIONS in paths:
            return True
        relevant = [path for path in paths if self._is_read(path)]
        if len(relevant) > _MAX_IGNORE_QUERIES:
            return True
        return len(ignored_among(self.root, map(self.root.joinpath, relevant))) < len(relevant)

    def _is_read(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if name in _CONFIG or language_of(path) or is_non_source(path) or is_manifest(path):
            return True
        known = self._disk.snapshot.contents if self._disk else {}
        inside = f"{path}/"
        if path in known or (self.root / path).is_dir():
            return True
        return any(other.startswith(inside) for other in known)
