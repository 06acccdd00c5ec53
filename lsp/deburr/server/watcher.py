"""Watches for changes on disk, through the editor and through the system."""

import asyncio
import logging
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Protocol

from lsprotocol import types

from deburr.server.background import BackgroundTasks
from deburr.server.client import Client
from deburr.workspace.listing import ignored_among

# Changes are batched for at most this long, since switching branches causes many.
_LONGEST_BURST_MILLISECONDS = 500
# On Windows a tree costs one watch, and a watch on a folder keeps its parent from being removed.
_AS_TREE = sys.platform == "win32"
_log = logging.getLogger(__name__)


class Listener(Protocol):
    def rescan(self) -> None: ...

    def files_changed(self, files: Iterable[Path]) -> None: ...


def watches_files(client: Client) -> bool:
    return client.can("workspace.did_change_watched_files.dynamic_registration")


async def ask_to_watch(client: Client) -> None:
    """It watches everything: a folder that is moved or deleted is reported by its own name."""
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
    method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    params = types.RegistrationParams([types.Registration("deburr-files", method, options)])
    await client.request(types.CLIENT_REGISTER_CAPABILITY, params)


class Watcher:
    """Watches folder by folder: a whole tree, with its `node_modules`, may pass a system limit."""

    def __init__(self, root: Path, listener: Listener, tasks: BackgroundTasks) -> None:
        self._root = root
        self._listener = listener
        self._tasks = tasks
        self._folders: set[str] = set()
        self._task: asyncio.Task[object] | None = None

    def follow(self, paths: Iterable[str]) -> None:
        """Watches the folders of these files too."""
        own = {path.rpartition("/")[0] for path in paths} - self._folders
        above = {str(parent) for folder in own for parent in PurePosixPath(folder).parents}
        if new := {"", ".deburr", *own, *above} - {"."} - self._folders:
            self._restart(new)

    def _restart(self, new: set[str]) -> None:
        self._folders |= new
        if self._task:
            self._task.cancel()
        self._task = self._tasks.start(self._watch())

    async def _watch(self) -> None:
        from watchfiles import Change, awatch

        # Rescan once the watches are set, to catch the changes made before that.
        self._listener.rescan()
        try:
            async for changes in awatch(
                *filter(Path.is_dir, map(self._root.joinpath, [""] if _AS_TREE else self._folders)),
                watch_filter=None,
                debounce=_LONGEST_BURST_MILLISECONDS,
                recursive=_AS_TREE,
                ignore_permission_denied=True,
            ):
                self._listener.files_changed(Path(name) for _, name in changes)
                added = [Path(name) for change, name in changes if change is Change.added]
                if new := set(self._folders_from(added)):
                    self._restart(new)
        except FileNotFoundError:
            # A folder went while the watches were being set.
            if self._root.is_dir():
                self._restart(set())
        except (OSError, RuntimeError) as error:
            _log.warning("changes on disk will only be noticed when you save: %s", error)

    def _folders_from(self, paths: list[Path]) -> Iterable[str]:
        """The folders to watch among these paths.

        A new one may still be empty, so no scan lists it.
        """
        while folders := {path for path in paths if path.is_dir() and not path.is_symlink()}:
            folders -= ignored_among(self._root, folders)
            yield from (folder.relative_to(self._root).as_posix() for folder in folders)
            paths = [path for folder in folders for path in folder.iterdir()]
