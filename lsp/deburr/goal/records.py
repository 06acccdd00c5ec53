"""What is stored of each run: enough to list it, to watch and cancel it, and to go on with it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct, field

from deburr.fixing.journal import Journal, journals
from deburr.goal.backlog import Attempts
from deburr.goal.git.commits import Commit
from deburr.goal.goal import Goal, Kept, Result
from deburr.ledger.storage import Record as AnyStored
from deburr.ledger.storage import Stored, load, replace_file, save
from deburr.schema.errors import DeburrError
from deburr.schema.settings import Settings
from deburr.syntax.source import content_hash
from deburr.workspace.user_state import user_folder

# A run that changed nothing is only history, and a loop by the clock makes many.
_MOST_EMPTY_RUNS = 50
# Whoever asks whether a run is alive holds its lock for a moment.
_LOCK_PATIENCE_SECONDS = 2


class Tally(Struct):
    """The loop's memory between two turns."""

    turns: int = 0
    idle_turns: int = 0
    # How many steps stand in the journal, and how many diffs are stored.
    steps: int = 0
    diffs: int = 0
    untested: int = 0
    uncommitted: int = 0
    # Lines of live code at the start, so that padding earns nothing.
    size: int | None = None
    attempts: Attempts = field(default_factory=Attempts)
    # The ids of the findings in scope that the run has seen open, and the states of the code.
    seen: set[str] = set()
    states: set[str] = set()
    files: set[str] = set()
    detectors: set[str] = set()
    # Why the last edit for a command, the judge or a hook was refused, and what they asked for.
    hint: str = ""
    demands: list[str] = []


class Record(Stored):
    goal: Goal
    # The config in force at the start stays in force.
    settings: Settings
    started: str
    # The commit that a worktree starts from.
    base: str = ""
    tally: Tally = field(default_factory=Tally)
    result: Result | None = None


class Meter(Stored):
    """It is saved in mid-turn too: what a crash cuts short was still paid for."""

    turn: int = 0
    seconds: float = 0
    tokens: int = 0
    dollars: float | None = 0
    resolved: int = 0
    remaining: int = 0
    reason: str = ""


class _Diff(Stored):
    kept: Kept


class _Waiting(Stored):
    commit: Commit


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.id = path, path.name
        self.branch = f"deburr/{self.id[:15]}-{self.id[-6:]}"
        self._cancel = path / "cancel"

    @staticmethod
    def create(root: Path, *, worktree: bool) -> "RunFolder":
        empty = [old for old in run_folders(root) if old.is_empty and not old.is_live]
        for old in empty[:-_MOST_EMPTY_RUNS]:
            old.discard()
        journal = Journal(root)
        if not worktree:
            journal.folder.make()
        path = _apart(root) / journal.run if worktree else journal.folder.path
        path.mkdir(parents=True, exist_ok=True)
        return RunFolder(path)

    def discard(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        (user_folder("runs") / self.id).unlink(missing_ok=True)

    @property
    def is_empty(self) -> bool:
        own = {"run.json", "meter.json", "live.lock", "cancel", "evidence.md", "tree"}
        return {file.name for file in self.path.glob("*")} <= own

    @contextmanager
    def live(self) -> Iterator[None]:
        """The system frees the lock when its process dies, which is how a crash shows."""
        try:
            held = FileLock(self.path / "live.lock").acquire(_LOCK_PATIENCE_SECONDS)
        except Timeout as error:
            raise DeburrError(f"the run {self.id} is still going") from error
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

    def record(self) -> Record | None:
        return _read(self.path / "run.json", Record)

    def meter(self) -> Meter:
        return _read(self.path / "meter.json", Meter) or Meter()

    def save(self, stored: Record | Meter) -> None:
        save(self.path / ("run.json" if isinstance(stored, Record) else "meter.json"), stored)

    def save_evidence(self, text: str) -> None:
        replace_file(self.path / "evidence.md", text.encode())

    def add_diff(self, number: int, kept: Kept) -> None:
        self._add("kept", f"{number:06}", _Diff(kept=kept))

    def diffs(self) -> Iterator[Kept]:
        stored = (_read(file, _Diff) for file in sorted(self.path.glob("kept/*.json")))
        return (diff.kept for diff in stored if diff)

    def add_commit(self, turn: int, number: int, commit: Commit) -> None:
        self._add("commits", f"{turn:06}-{number:06}", _Waiting(commit=commit))

    @property
    def has_waiting_commits(self) -> bool:
        return any(self.path.glob("commits/*.json"))

    def waiting_commits(self) -> Iterator[Commit]:
        """Each is forgotten once the next is asked for."""
        for file in sorted(self.path.glob("commits/*.json")):
            if waiting := _read(file, _Waiting):
                yield waiting.commit
            file.unlink()

    def forget_after(self, tally: Tally) -> None:
        """Drops what a turn had stored before it was taken back."""
        for name, last in (("kept", tally.diffs), ("commits", tally.turns)):
            for file in self.path.glob(f"{name}/*.json"):
                if file.name[:6] > f"{last:06}":
                    file.unlink()

    def _add(self, folder: str, name: str, stored: Stored) -> None:
        (self.path / folder).mkdir(exist_ok=True)
        save(self.path / folder / f"{name}.json", stored)


def run_folders(root: Path) -> list[RunFolder]:
    """Oldest first. A record that came with the repository could name any command to resume."""
    paths = [*(journal.folder.path for journal in journals(root)), *_apart(root).glob("*")]
    own = (RunFolder(path) for path in paths if (path / "run.json").is_file())
    return sorted(own, key=lambda folder: folder.id)


def _apart(root: Path) -> Path:
    """A run in a worktree writes nothing to the user's tree, not even its record."""
    return user_folder("worktrees") / content_hash(ascii(str(root)).encode())[:16]


def _read(file: Path, kind: type[AnyStored]) -> AnyStored | None:
    with suppress(msgspec.DecodeError, UnicodeDecodeError, FileNotFoundError):
        return load(file, kind)
    return None
