"""A session for a workspace folder. It scans the saved files in the background."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path

from lsprotocol import types

from deburr.core.errors import DeburrError
from deburr.core.source import Source
from deburr.editor.overlay import Buffer
from deburr.editor.saved_files import SavedFiles, SavedScan
from deburr.editor.view import View
from deburr.server.background import CoalescingJob
from deburr.server.client import Client
from deburr.server.documents import Document
from deburr.server.session import Session
from deburr.server.uris import Folder
from deburr.server.watcher import Watcher
from deburr.tracking.scan import scan
from deburr.workspace.report import Report

# How long open files wait for the first scan, before they get single-file findings.
_FIRST_SCAN_WAIT_SECONDS = 0.5


class FolderSession(Session):
    def __init__(self, client: Client, folder: Folder, on_change: Callable[[], None]) -> None:
        self.folder, self.root = folder, folder.root
        self.files = SavedFiles(folder.root)
        super().__init__(client, self.files.unscanned(), on_change)
        self.scanned: SavedScan | None = None
        # Why the workspace can't be scanned, such as bad config.
        self.fault = ""
        # The folders inside it that are workspaces of their own, each with a final slash.
        self.nested: tuple[str, ...] = ()
        # What a run is doing in it, for the status bar.
        self.activity = ""
        # Exists while a run is in progress. Setting it cancels the run.
        self.cancelled: asyncio.Event | None = None
        # The last goal that was started here wrote nothing, and may have left no record.
        self.last_goal_idle = False
        # The run whose summary was shown last.
        self.summarized: str | None = None
        # Held while a summary is made, so that an older one can't replace a newer one.
        self.summarizing = asyncio.Lock()
        # Held while a part of a run is dropped, so that quick presses wait their turn.
        self.dropping = asyncio.Lock()
        # Rises whenever the queue or the runs may have changed.
        self.revision = 0
        self._touched: set[Path] = set()
        self._scanning = CoalescingJob(self._scan, self.tasks)
        self._filtering = CoalescingJob(self._filter_changes, self.tasks)
        self.linting = CoalescingJob(self._lint, self.tasks)
        self._watcher = (
            None if client.options.watches_disk else Watcher(self.root, self, self.tasks)
        )
        self._first_scan_wait = self.tasks.start(
            asyncio.wait([self._scanning.wake()], timeout=_FIRST_SCAN_WAIT_SECONDS)
        )

    def uri_of(self, path: str) -> str:
        return self.documents[path].uri if path in self.documents else self.folder.uri(path)

    def on_disk(self, path: str) -> Source | None:
        return self.scanned.view.snapshot.sources.get(path) if self.scanned else None

    def saved(self, document: Document) -> None:
        super().saved(document)
        self.rescan()

    def rescan(self) -> None:
        self._scanning.wake()

    def files_changed(self, files: Iterable[Path]) -> None:
        self._touched.update(files)
        self._filtering.wake()

    async def settled(self, *, rescan: bool = False) -> View:
        if rescan or self.scanned is None:
            await self._scanning.run()
        if self.fault or self.scanned is None:
            raise DeburrError(self.fault or "the scan failed; see the server's log")
        return await super().settled()

    async def report(self) -> Report:
        """Of the saved files, as they are now."""
        return await asyncio.to_thread(self.files.using, scan)

    def show_activity(self, activity: str) -> None:
        self.revision += bool(activity) != bool(self.activity)
        self.activity = activity
        self.on_change()

    async def after_writes(self) -> None:
        """Catches up with a run that has ended. An editor may still be about to reload."""
        for document in self.documents.values():
            if not document.unsaved:
                document.saved_as = document.source.editor_digest
            document.expected.clear()
        await self._scanning.run()
        await super().settled()
        self.linting.wake()

    def end(self) -> None:
        super().end()
        self.files.close()

    def _is_elsewhere(self, path: str) -> bool:
        return path in self.documents or path.startswith(self.nested)

    def _buffer(self, path: str) -> Buffer | None:
        """None for a saved buffer whose file is gone, as after a change of branch."""
        document = self.documents.get(path)
        on_disk = self.on_disk(path)
        if document is None:
            return None
        if on_disk and on_disk.editor_digest == document.source.editor_digest != document.saved_as:
            document.compare_with_file()
        gone = not (document.unsaved or on_disk or (self.root / path).exists())
        return None if gone else super()._buffer(path)

    async def _should_publish(self) -> bool:
        if not self._first_scan_wait.done():
            await asyncio.wait([self._first_scan_wait])
        return not (self.view.partial and self._new_base)

    async def _filter_changes(self) -> None:
        touched, self._touched = self._touched, set()
        if await asyncio.to_thread(self.files.affected_by, touched):
            await self._scanning.run()

    async def _scan(self) -> None:
        try:
            scanned = await asyncio.to_thread(self.files.rescan)
        except (DeburrError, OSError) as error:
            if self.fault != str(error):
                self.client.tell(str(error), types.MessageType.Error)
            self.fault = str(error)
            self.on_change()
        else:
            is_first = self.scanned is None
            self._adopt(scanned)
            if is_first:
                # This fills the safety rules' caches, which the first hover would wait for.
                self.tasks.start(asyncio.to_thread(scanned.view.queue))
        if self._watcher:
            self._watcher.follow(self.scanned.view.snapshot.contents if self.scanned else ())

    async def _lint(self) -> None:
        """Skipped during a run, which lints by itself and may still roll its edits back."""
        if self.scanned and not (self.client.options.restricted or self.cancelled):
            has_changed = await asyncio.to_thread(self.files.lint, self.scanned.view.snapshot)
            if has_changed:
                self.rescan()

    def _adopt(self, scanned: SavedScan) -> None:
        if (
            not self.scanned
            or self.scanned.view.snapshot.contents is not scanned.view.snapshot.contents
        ):
            self.linting.wake()
        before = {path: self.on_disk(path) for path in self.documents}
        self.scanned = scanned
        self.fault = ""
        self._new_base = scanned.view
        self.revision += 1
        written = [path for path, source in before.items() if self.on_disk(path) != source]
        for path in written:
            self.note(path)
        self._typing.wake()
        if self.client.options.announce_writes and any(map(self._lags, written)):
            self.client.notify("deburr/filesChanged", {})

    def _lags(self, path: str) -> bool:
        on_disk = self.on_disk(path)
        return not on_disk or on_disk.editor_digest != self.documents[path].source.editor_digest
