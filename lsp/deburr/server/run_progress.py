"""Turns a run's events into progress, status and rescans."""

from collections.abc import Callable
from typing import Self

from deburr.goal.event_text import describe_event
from deburr.goal.goal import (
    Checking,
    Estimated,
    HookStarted,
    Kept,
    Notice,
    Refused,
    RolledBack,
    TurnStarted,
    Understood,
    Writing,
)
from deburr.goal.worker import WorkerEvent
from deburr.server.folder_session import FolderSession
from deburr.server.rollbacks import follow_rollback


class RunProgress:
    def __init__(self, session: FolderSession, report: Callable[[str], None]) -> None:
        self._session, self._report = session, report
        self._turn = ""
        # The files of the edit that is being checked.
        self._unverified: set[str] = set()

    def __enter__(self) -> Self:
        self._show("starting")
        return self

    def __exit__(self, *error: object) -> None:
        self.rest()

    def rest(self) -> None:
        self._turn = ""
        self._rolled_back()
        self._session.show_activity("")

    def tell(self, event: WorkerEvent) -> None:
        session = self._session
        match event:
            case TurnStarted():
                self._turn = f"turn {event.turn}, {event.remaining:,} left, {event.tokens:,} tokens"
                self._show("")
            case Checking():
                self._show("running the checks")
            case HookStarted():
                self._show(event.status)
            case Understood():
                session.client.tell("; ".join(event.lines))
            case Notice():
                session.client.tell(event.text)
            case Estimated():
                session.client.tell(describe_event(event))
            case Writing():
                self._unverified.update(event.files)
                # A buffer that the editor reloads in mid-run is not the user's typing.
                for path in event.files.keys() & session.documents.keys():
                    session.documents[path].expected.update(event.files[path])
            case Kept():
                self._unverified.clear()
                session.rescan()
            case Refused() | RolledBack():
                self._unverified.update(event.files if isinstance(event, RolledBack) else ())
                self._rolled_back()
                session.rescan()

    def _rolled_back(self) -> None:
        for path in self._unverified & self._session.documents.keys():
            self._session.tasks.start(follow_rollback(self._session, path))
        self._unverified.clear()

    def _show(self, step: str) -> None:
        self._session.show_activity(self._turn or step)
        self._report(" · ".join(filter(None, [self._turn, step])))
