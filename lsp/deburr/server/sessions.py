"""Every workspace and document of one editor, and which session serves which."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from lsprotocol import types

from deburr.core.errors import DeburrError
from deburr.core.settings import Settings
from deburr.editor.view import View
from deburr.ledger.ledger import Ledger
from deburr.server.background import BackgroundTasks, CoalescingJob
from deburr.server.client import Client
from deburr.server.documents import Document
from deburr.server.folder_session import FolderSession
from deburr.server.session import Session
from deburr.server.uris import Folder, file_of
from deburr.workspace.config import find_root
from deburr.workspace.listing import is_ignored
from deburr.workspace.unsaved import UnsavedListing

# Third-party code that "go to definition" opens. It gets no findings.
_LIBRARIES = re.compile(
    r"/(site-packages|dist-packages|node_modules|typeshed[\w-]*|lib/python[\d.]+|pkg/mod|\.cargo"
    r"|\.rustup|usr/include)/"
)
_IRRELEVANT_PATHS = re.compile(r"/(\.git|node_modules|__pycache__)/|/\.deburr(?!/decisions\.json)")
_log = logging.getLogger(__name__)


class Sessions:
    def __init__(self, client: Client, on_change: Callable[[], None]) -> None:
        self.client, self._on_change = client, on_change
        self.tasks = BackgroundTasks()
        self.folders: dict[Path, FolderSession] = {}
        # By URI, the most recently edited last.
        self.documents: dict[str, Document] = {}
        self._session_by_uri: dict[str, Session] = {}
        self._listing = UnsavedListing()
        # Publishes the list of unsaved files, which goals must not write.
        self.listing = CoalescingJob(self._list_unsaved, self.tasks)
        self._lenses = CoalescingJob(self._refresh_lenses, self.tasks)

    def set_folders(self, uris: Iterable[str]) -> None:
        wanted: dict[Path, Folder] = {}
        for opened in filter(None, map(file_of, uris)):
            # A home folder is no project, and a scan of it would never end.
            if opened.is_dir() and not Path.home().resolve().is_relative_to(opened.resolve()):
                root = find_root(opened)
                wanted.setdefault(root, Folder(root, opened, opened.resolve()))
        for root in self.folders.keys() - wanted.keys():
            self._retire(self.folders[root])
        self.folders = {
            root: self.folders.get(root) or FolderSession(self.client, folder, self._changed)
            for root, folder in wanted.items()
        }
        for root, session in self.folders.items():
            inner = (other for other in wanted if other != root and other.is_relative_to(root))
            nested = tuple(f"{other.relative_to(root).as_posix()}/" for other in inner)
            if nested != session.nested:
                session.nested = nested
                session.publisher.withdraw()
                session.rescan()
        self._reassign_all()
        self._on_change()

    def open(self, item: types.TextDocumentItem) -> None:
        self.close(item.uri)
        if document := Document.opened(item):
            self.documents[item.uri] = document
            self._assign_session(document)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.pop(params.text_document.uri, None):
            self.documents[document.uri] = document
            was_saved = not document.unsaved
            document.change(params.content_changes, self.client.positions)
            document.version = params.text_document.version
            if home := self._session_by_uri.get(document.uri):
                home.note(document.path)
            # Writers must learn of the first unsaved edit at once. Later ones wait for the
            # diagnostics.
            if was_saved:
                self.listing.wake()

    def save(self, uri: str) -> None:
        document = self.documents.get(uri)
        home = self._session_by_uri.get(uri)
        if document:
            document.saved_as = document.source.editor_digest
        if document and home:
            home.saved(document)
        else:
            self.files_changed([uri])

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._unassign(document)
            self.listing.wake()

    def files_changed(self, uris: list[str]) -> None:
        named = filter(None, (file_of(uri) for uri in uris if not _IRRELEVANT_PATHS.search(uri)))
        files = [file.parent.resolve() / file.name for file in named]
        for root, session in self.folders.items():
            if inside := [file for file in files if file.is_relative_to(root)]:
                session.files_changed(inside)
        if any(file.name == ".gitignore" for file in files):
            self._reassign_all()

    def at(self, uri: str) -> tuple[Session, Document] | None:
        return (
            (self._session_by_uri[uri], self.documents[uri])
            if uri in self._session_by_uri
            else None
        )

    def with_findings(self, uri: str) -> tuple[Session, Document] | None:
        """Like `at`, but also for a file that is not source, as it was saved."""
        if uri in self.documents or not (file := file_of(uri)):
            return self.at(uri)
        file = file.parent.resolve() / file.name
        if session := self._folder_around(file):
            path = file.relative_to(session.root).as_posix()
            if (findings := session.view.shown(path)) and file.is_file():
                return session, Document.of_saved_file(uri, file, path, findings)
        return None

    def candidates(self, uri: str = "") -> list[Session]:
        """The session for this file or folder, or else all, the last one typed in first."""
        file = file_of(uri)
        if named := self._session_by_uri.get(uri) or (file and self._folder_around(file.resolve())):
            return [named]
        recent = (
            self._session_by_uri[uri]
            for uri in reversed(self.documents)
            if uri in self._session_by_uri
        )
        return [*dict.fromkeys([*recent, *self.folders.values()])]

    def folder(self, uri: str = "") -> FolderSession:
        for session in [*self.candidates(uri), *self.candidates()]:
            if isinstance(session, FolderSession):
                return session
        raise DeburrError("this needs an open folder")

    def refresh(self) -> None:
        """The user's preferences have changed."""
        for session in self.folders.values():
            session.rescan()
        self._lenses.wake()

    def end(self) -> None:
        for session in {*self.folders.values(), *self._session_by_uri.values()}:
            session.end()
        self.tasks.cancel()
        self._listing.close()

    def _folder_around(self, file: Path) -> FolderSession | None:
        around = (self.folders.get(folder) for folder in [file, *file.parents])
        return next(filter(None, around), None)

    def _assign_session(self, document: Document) -> None:
        file = document.file
        home: Session
        if file and (folder := self._folder_around(file)):
            if is_ignored(folder.root, file):
                return
            home = folder
            document.path = file.relative_to(folder.root).as_posix()
        elif file and _LIBRARIES.search(file.as_posix()):
            return
        else:
            home = Session(self.client, View.of_nothing(Settings(), Ledger()), self._changed)
            document.path = document.path.rpartition("/")[2]
        self._session_by_uri[document.uri] = home
        home.open(document)

    def _unassign(self, document: Document) -> None:
        if home := self._session_by_uri.pop(document.uri, None):
            home.close(document)
            # The file may be open under another name too.
            for other in self.documents.values():
                if other.path == document.path and self._session_by_uri.get(other.uri) is home:
                    home.open(other)

    def _retire(self, session: FolderSession) -> None:
        session.end()
        session.publisher.withdraw()
        self._session_by_uri = {
            uri: home for uri, home in self._session_by_uri.items() if home is not session
        }

    def _reassign_all(self) -> None:
        for document in self.documents.values():
            self._unassign(document)
            self._assign_session(document)

    def _changed(self) -> None:
        self.listing.wake()
        if self.client.options.code_lens:
            self._lenses.wake()
        self._on_change()

    async def _refresh_lenses(self) -> None:
        if self.client.can("workspace.code_lens.refresh_support"):
            await self.client.request(types.WORKSPACE_CODE_LENS_REFRESH, None)

    async def _list_unsaved(self) -> None:
        texts = {d.file: d.source for d in self.documents.values() if d.file and d.unsaved}
        try:
            await asyncio.to_thread(self._listing.publish, texts)
        except OSError as error:
            _log.warning("the unsaved files could not be listed: %s", error)
