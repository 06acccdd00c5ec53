"""The state of an agent's session between hook calls. It is stored outside the repository."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from msgspec import field

from deburr.core.finding import Finding
from deburr.core.source import content_hash
from deburr.system.git import common_git_folder, top_of
from deburr.system.records import Encrypted, RecordFile, Stored
from deburr.system.storage import user_folder

_KEPT_SECONDS = 7 * 24 * 3600
_Record = TypeVar("_Record", bound=Stored)


class AgentSession(Stored):
    # The findings that the agent did not cause. None until the first full scan.
    inherited: list[Finding] | None = None
    # Files that could not be analysed at that scan, whose earlier findings are unknown.
    unparsed: list[str] = field(default_factory=list)
    # For a large workspace: the names that each file imported at that scan.
    imported: dict[str, list[str]] = field(default_factory=dict)
    # Before that scan: each file's text before the agent's first edit. None means no file.
    originals: dict[str, bytes | None] = field(default_factory=dict)
    # The agent's unfixed findings and a digest of the workspace, both as of the last full scan.
    owed: list[Finding] = field(default_factory=list)
    scanned: str = ""
    # When the turn began, the files edited since, and whether a shell command may have edited
    # others.
    began_ns: int = 0
    edited: set[str] = field(default_factory=set)
    used_shell: bool = False
    # The ids of the findings already reported, and how often the agent was kept from stopping.
    told: set[str] = field(default_factory=set)
    blocks: int = 0
    is_large: bool | None = None


class _Visits(Stored):
    roots: list[str] = field(default_factory=list)


def locked_session(root: Path, session_id: str) -> AbstractContextManager[AgentSession]:
    return _locked(AgentSession, str(root), session_id)


def other_roots(root: Path, session_id: str) -> list[Path]:
    """Records that the agent is in `root`, and returns the other worktrees that it has been in."""
    top = top_of(root)
    if top is None:
        return []
    with _locked(_Visits, str(common_git_folder(top)), session_id, "visits") as visits:
        visits.roots = sorted({*visits.roots, str(root)})
        return [other for other in map(Path, visits.roots) if other != root and other.is_dir()]


@contextmanager
def _locked(kind: type[_Record], *key: str) -> Iterator[_Record]:
    """An agent may use several tools at once, so the record is locked meanwhile."""
    folder = user_folder("agents")
    file = folder / f"{content_hash(ascii(list(key)).encode())}.json"
    if not file.exists():
        _forget_old(folder)
    with FileLock(file.with_suffix(".lock")):
        stored = RecordFile(file, kind, Encrypted())
        record = stored.read_or_set_aside() or kind()
        yield record
        stored.write(record)


def _forget_old(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()
