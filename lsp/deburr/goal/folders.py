"""A run's folder, through which other processes see it, cancel it and take it up."""

import shutil
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout

from deburr.core.errors import DeburrError
from deburr.core.source import content_hash
from deburr.fix.journal import Journal, journals
from deburr.fix.steps import seal
from deburr.goal.git.commits import Commit
from deburr.goal.goal import Kept
from deburr.goal.records import Meter, Record, Tally
from deburr.system.encryption import decrypted, encrypted
from deburr.system.storage import Stored, load, replace_file, save, set_aside
from deburr.system.user_state import user_folder
from deburr.workspace.redaction import redacted

# A run that changed nothing is only history, and a loop by the clock makes many.
_MOST_EMPTY_RUNS = 50
# Whoever asks whether a run is alive holds its lock for a moment.
_LOCK_PATIENCE_SECONDS = 2

Content = TypeVar("Content")


class _Sealed(Stored):
    """A pull could alter a file in the repository, and a resumed run would run what it names."""

    # Encrypted and in base 64, or the record itself.
    content: Any
    seal: str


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
        return self._read(self.path / "run.json", Record)

    def meter(self) -> Meter:
        return self._read(self.path / "meter.json", Meter) or Meter()

    def save(self, stored: Record | Meter) -> None:
        self._write(
            self.path / ("run.json" if isinstance(stored, Record) else "meter.json"), stored
        )

    def save_evidence(self, text: str) -> None:
        replace_file(self.path / "evidence.md", redacted(text).encode(), 0o600)

    def add_diff(self, number: int, kept: Kept) -> None:
        self._add("kept", f"{number:06}", kept)

    def diffs(self) -> Iterator[Kept]:
        files = sorted(self.path.glob("kept/*.json"))
        return filter(None, (self._read(file, Kept) for file in files))

    def add_commit(self, turn: int, number: int, commit: Commit) -> None:
        self._add("commits", f"{turn:06}-{number:06}", commit)

    @property
    def has_waiting_commits(self) -> bool:
        return any(self.path.glob("commits/*.json"))

    def waiting_commits(self) -> dict[Path, Commit]:
        """By the file of each, which is to be deleted once the commit is made or given up."""
        files = sorted(self.path.glob("commits/*.json"))
        return {file: commit for file in files if (commit := self._read(file, Commit))}

    def forget_after(self, tally: Tally) -> None:
        """Drops what a turn had stored before it was taken back."""
        for name, last in (("kept", tally.diffs), ("commits", tally.turns)):
            for file in self.path.glob(f"{name}/*.json"):
                if file.name[:6] > f"{last:06}":
                    file.unlink()

    def _add(self, folder: str, name: str, stored: object) -> None:
        (self.path / folder).mkdir(exist_ok=True)
        self._write(self.path / folder / f"{name}.json", stored)

    def _write(self, file: Path, stored: object) -> None:
        """A record may quote a command, its output, or whole files."""
        content = b64encode(encrypted(msgspec.json.encode(stored))).decode()
        save(file, _Sealed(content=content, seal=self._seal(content)))

    def _read(self, file: Path, kind: type[Content]) -> Content | None:
        try:
            if (sealed := load(file, _Sealed)) is None:
                return None
            if sealed.seal != self._seal(sealed.content):
                raise ValueError("it is not as deburr wrote it")
            if not isinstance(sealed.content, str):
                return msgspec.convert(sealed.content, kind)
            return msgspec.json.decode(decrypted(b64decode(sealed.content)) or b"", type=kind)
        except ValueError as error:
            set_aside(file, error)
        return None

    def _seal(self, content: object) -> str:
        """The folder of a run in a worktree is the user's own."""
        return seal(self.id, content) if self.path.parent.name == "runs" else ""


def run_folders(root: Path) -> list[RunFolder]:
    """Oldest first. A record that came with the repository could name any command to resume."""
    paths = [*(journal.folder.path for journal in journals(root)), *_apart(root).glob("*")]
    own = (RunFolder(path) for path in paths if (path / "run.json").is_file())
    return sorted(own, key=lambda folder: folder.id)


def _apart(root: Path) -> Path:
    """A run in a worktree writes nothing to the user's tree, not even its record."""
    return user_folder("worktrees") / content_hash(ascii(str(root)).encode())[:16]
