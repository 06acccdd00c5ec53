"""A goal's records in its run folder, through which other processes watch, cancel or resume it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from deburr.core.errors import DeburrError
from deburr.core.source import content_hash
from deburr.goal.git.commits import Commit
from deburr.goal.goal import Kept
from deburr.goal.records import LoopState, RunMetrics, RunRecord
from deburr.system.records import RecordFile, Signed
from deburr.system.run_folder import RunFolder, new_run_id, workspace_runs
from deburr.system.storage import replace_file, user_folder
from deburr.workspace.redaction import redacted

# Older runs that changed nothing are deleted, since a scheduled loop makes many.
_MAX_EMPTY_RUNS = 50
# A run that changed files is deleted once it is this old, and this many have come after it.
_KEPT_FOR, _KEPT_JOURNALS = timedelta(days=30), 20
# `is_live` holds the lock for a moment.
_LIVE_LOCK_WAIT_SECONDS = 2

Content = TypeVar("Content")


class GoalStore:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.path = folder.path
        self.id = folder.id
        self.branch = f"deburr/{self.id[:15]}-{self.id[-6:]}"
        self._cancel = self.path / "cancel"

    @staticmethod
    def create(root: Path, *, worktree: bool) -> "GoalStore":
        empty = [old for old in goal_stores(root) if old.is_empty and not old.is_live]
        for old in empty[:-_MAX_EMPTY_RUNS]:
            old.folder.delete()
        prune_journals(root)
        if worktree:
            folder = RunFolder(_worktree_runs(root) / new_run_id())
            folder.path.mkdir(parents=True, exist_ok=True)
        else:
            folder = RunFolder.in_workspace(root, new_run_id())
            folder.create_in(root)
        return GoalStore(folder)

    @property
    def is_empty(self) -> bool:
        own = {"run.json", "meter.json", "live.lock", "cancel", "evidence.md", "tree"}
        return {file.name for file in self.path.glob("*")} <= own

    @contextmanager
    def live(self) -> Iterator[None]:
        """Holds a lock while the run is alive. The system frees it on a crash."""
        try:
            held = FileLock(self.path / "live.lock").acquire(_LIVE_LOCK_WAIT_SECONDS)
        except Timeout as error:
            raise DeburrError(f"the run {self.id} is still running") from error
        with held:
            self._cancel.unlink(missing_ok=True)
            yield

    @property
    def is_live(self) -> bool:
        with suppress(Timeout), FileLock(self.path / "live.lock", timeout=0.05):
            return False
        return True

    def cancel(self) -> None:
        self._cancel.touch()

    @property
    def is_cancelled(self) -> bool:
        return self._cancel.exists()

    def record(self) -> RunRecord | None:
        return self._file("run.json", RunRecord).read_or_set_aside()

    def metrics(self) -> RunMetrics:
        return self._file("meter.json", RunMetrics).read_or_set_aside() or RunMetrics()

    def save_record(self, record: RunRecord) -> None:
        self._file("run.json", RunRecord).write(record)

    def save_metrics(self, metrics: RunMetrics) -> None:
        self._file("meter.json", RunMetrics).write(metrics)

    def save_evidence(self, text: str) -> None:
        replace_file(self.path / "evidence.md", redacted(text).encode(), 0o600)

    def add_diff(self, number: int, kept: Kept) -> None:
        (self.path / "kept").mkdir(exist_ok=True)
        self._file(f"kept/{number:06}.json", Kept).write(kept)

    def diffs(self) -> Iterator[Kept]:
        return iter(self._read_all("kept", Kept).values())

    def add_commit(self, turn: int, number: int, commit: Commit) -> None:
        (self.path / "commits").mkdir(exist_ok=True)
        self._file(f"commits/{turn:06}-{number:06}.json", Commit).write(commit)

    @property
    def has_waiting_commits(self) -> bool:
        return any(self.path.glob("commits/*.json"))

    def waiting_commits(self) -> dict[Path, Commit]:
        """The commits still to make, by file.

        Delete the file once its commit is made or abandoned.
        """
        return self._read_all("commits", Commit)

    def forget_after(self, loop_state: LoopState) -> None:
        """Deletes the diffs and commits stored by a turn that was rolled back."""
        for name, last in (("kept", loop_state.diffs), ("commits", loop_state.turns)):
            for file in self.path.glob(f"{name}/*.json"):
                if file.name[:6] > f"{last:06}":
                    file.unlink()

    def _read_all(self, subfolder: str, kind: type[Content]) -> dict[Path, Content]:
        records = {}
        for path in sorted(self.path.glob(f"{subfolder}/*.json")):
            if record := self._file(f"{subfolder}/{path.name}", kind).read_or_set_aside():
                records[path] = record
        return records

    def _file(self, name: str, kind: type[Content]) -> RecordFile[Content]:
        """Signed, since a resumed run executes the commands that its record names."""
        return RecordFile(self.path / name, kind, Signed(self._sign))

    def _sign(self, content: object) -> str:
        # A worktree run's folder is outside the repository, and needs no signature.
        return self.folder.sign(content) if self.path.parent.name == "runs" else ""


def goal_stores(root: Path) -> list[GoalStore]:
    """This user's goal runs, oldest first."""
    folders = [*workspace_runs(root), *map(RunFolder, _worktree_runs(root).glob("*"))]
    goals = (GoalStore(folder) for folder in folders if (folder.path / "run.json").is_file())
    return sorted(goals, key=lambda store: store.id)


def prune_journals(root: Path) -> None:
    oldest = f"{datetime.now(UTC) - _KEPT_FOR:%Y%m%d}"
    with_edits = [one for one in workspace_runs(root) if any(one.path.glob("[0-9]*.*"))]
    for old in with_edits[:-_KEPT_JOURNALS]:
        is_unfinished = any((old.path / name).exists() for name in ("pending.json", "undoing"))
        if old.id < oldest and not (is_unfinished or GoalStore(old).is_live):
            old.delete()


def _worktree_runs(root: Path) -> Path:
    """Where worktree runs are stored.

    They write nothing to the user's tree, not even their records.
    """
    return user_folder("worktrees") / content_hash(ascii(str(root)).encode())[:16]
