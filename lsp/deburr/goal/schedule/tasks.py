"""Stores a workspace's scheduled tasks, outside the repository so that it can't plant one.

A task runs only while a process holds its lock. Otherwise it is paused until `--resume`.
"""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from deburr.core.errors import DeburrError
from deburr.core.source import content_hash
from deburr.goal.goal import Goal
from deburr.goal.schedule.timing import Schedule
from deburr.system.records import RecordFile, Stored
from deburr.system.storage import user_folder

MOST_TASKS = 50
LIFETIME_SECONDS = 7 * 24 * 3600


class ScheduledTask(Stored):
    id: str
    timing: Schedule
    # Its `max_tokens` is the budget of all rounds together.
    goal: Goal
    due: float
    expires: float
    max_rounds: int | None = None
    rounds: int = 0
    tokens: int = 0
    # How many rounds in a row were blocked.
    blocked: int = 0
    # The last pause that it chose for itself.
    pause_minutes: int = 0
    # An editor started it, so each round may do only what the user allows at that time.
    follows_consent: bool = False


class TaskStore:
    def __init__(self, root: Path) -> None:
        self._folder = user_folder(f"loops/{content_hash(ascii(str(root)).encode())}")
        self._guard = FileLock(self._folder / "guard")
        self._held: dict[str, FileLock] = {}

    def listed(self, now: float) -> list[tuple[ScheduledTask, bool]]:
        """Each task, and whether a process runs it. One that expired while paused is dropped."""
        with self._guard:
            files = (RecordFile(path, ScheduledTask) for path in self._folder.glob("*.json"))
            tasks = filter(None, (file.read_or_set_aside() for file in files))
            listed = [(task, self._is_running(task.id)) for task in tasks]
            for task, running in listed:
                if not running and task.expires < now:
                    self.remove(task.id)
            return sorted((pair for pair in listed if self.has(pair[0].id)), key=lambda p: p[0].due)

    def add(
        self,
        timing: Schedule,
        goal: Goal,
        now: float,
        max_rounds: int | None = None,
        follows_consent: bool = False,
    ) -> ScheduledTask:
        task = ScheduledTask(
            id=secrets.token_hex(4),
            timing=timing,
            goal=goal,
            due=timing.first(now),
            expires=timing.at or now + LIFETIME_SECONDS,
            max_rounds=max_rounds,
            follows_consent=follows_consent,
        )
        if task.due > task.expires:
            raise DeburrError("it would expire, after 7 days, before its first round")
        with self._guard:
            if len(self.listed(now)) >= MOST_TASKS:
                raise DeburrError(f"there are {MOST_TASKS} tasks already; cancel one first")
            self._hold(task.id)
            RecordFile(self._file(task.id), ScheduledTask).write(task)
        return task

    def resume(self, now: float) -> list[ScheduledTask]:
        with self._guard:
            paused = [task for task, running in self.listed(now) if not running]
            for task in paused:
                self._hold(task.id)
            return paused

    def has(self, task_id: str) -> bool:
        return task_id.isalnum() and self._file(task_id).exists()

    def update(self, task: ScheduledTask) -> None:
        with self._guard:
            # It may have been cancelled meanwhile.
            if self.has(task.id):
                RecordFile(self._file(task.id), ScheduledTask).write(task)

    def remove(self, task_id: str) -> None:
        with self._guard:
            self._file(task_id).unlink(missing_ok=True)
            self.pause(task_id)
            with suppress(OSError):
                self._file(task_id).with_suffix(".lock").unlink()

    def pause(self, task_id: str) -> None:
        if lock := self._held.pop(task_id, None):
            lock.release()

    def _file(self, task_id: str) -> Path:
        return self._folder / f"{task_id}.json"

    def _hold(self, task_id: str) -> None:
        lock = FileLock(self._file(task_id).with_suffix(".lock"), timeout=0, thread_local=False)
        lock.acquire()
        self._held[task_id] = lock

    def _is_running(self, task_id: str) -> bool:
        try:
            self._hold(task_id)
        except Timeout:
            return True
        self.pause(task_id)
        return False
