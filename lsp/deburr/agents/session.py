"""What is remembered of an agent's session from one hook to the next, outside the repository."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from msgspec import field

from deburr.core.finding import Finding
from deburr.core.source import content_hash
from deburr.system.records import Encrypted, RecordFile, Stored
from deburr.system.storage import user_folder

_KEPT_SECONDS = 7 * 24 * 3600


class AgentSession(Stored):
    # The findings that are not the agent's doing. None until a whole scan has told.
    inherited: list[Finding] | None = None
    # Files that could not be analysed then, and so may have had any finding.
    unparsed: list[str] = field(default_factory=list)
    # In a large workspace, the names that each file imported then.
    imported: dict[str, list[str]] = field(default_factory=dict)
    # Until then, the text of each file before the agent's first edit. None is no file.
    originals: dict[str, bytes | None] = field(default_factory=dict)
    # The agent's own, and a digest of the workspace, both as of the last whole scan.
    owed: list[Finding] = field(default_factory=list)
    scanned: str = ""
    # When its turn began, the files that it has edited since, and whether it may have edited any.
    began_ns: int = 0
    edited: set[str] = field(default_factory=set)
    used_shell: bool = False
    # The ids of the findings that it has heard of, and how often it was kept from stopping.
    told: set[str] = field(default_factory=set)
    blocks: int = 0
    is_large: bool | None = None


@contextmanager
def locked_session(root: Path, session_id: str) -> Iterator[AgentSession]:
    """An agent may use several tools at once, so the session is locked meanwhile."""
    folder = user_folder("agents")
    file = folder / f"{content_hash(ascii([str(root), session_id]).encode())}.json"
    if not file.exists():
        _forget_old(folder)
    with FileLock(file.with_suffix(".lock")):
        stored = RecordFile(file, AgentSession, Encrypted())
        session = stored.read_or_set_aside() or AgentSession()
        yield session
        stored.write(session)


def _forget_old(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()
