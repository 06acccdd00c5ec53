"""Creates, changes or deletes one file, and creates or removes its folders as needed."""

import os
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from stat import S_IMODE

from deburr.core.errors import RefusedError
from deburr.fix.journal.atomic_swap import clear_spares, swap

_NEVER_WRITTEN = frozenset({".git", ".deburr"})


def file_at(root: Path, path: str) -> Path:
    file = root / path
    if file.resolve() != file or not file.is_relative_to(root):
        raise RefusedError(f"scope: {path} leads through a symbolic link")
    if not _NEVER_WRITTEN.isdisjoint(path.lower().split("/")):
        raise RefusedError(f"scope: {path} is not part of the workspace")
    return file


def _folders_above(root: Path, file: Path) -> list[Path]:
    return [folder for folder in file.parents if root in folder.parents]


def modes_of(root: Path, file: Path) -> tuple[int, ...]:
    """The file's mode, then that of each folder above it inside the workspace."""
    return tuple(S_IMODE(path.stat().st_mode) for path in (file, *_folders_above(root, file)))


def missing_folders(root: Path, file: Path) -> int:
    return sum(not folder.exists() for folder in _folders_above(root, file))


def change_file(
    root: Path,
    path: str,
    texts: tuple[bytes | None, bytes | None],
    modes: tuple[int, ...] = (),
    folders: int | None = None,
) -> None:
    """Replaces `texts[0]` with `texts[1]`, where None means no file.

    A new file and its folders get `modes`. Deleting a file also removes up to `folders` parent
    folders that become empty.
    """
    file = file_at(root, path)
    (expected, new) = texts
    above = _folders_above(root, file)
    # Checked by hand: a rename needs only write access to the folder, and root ignores modes.
    if file.exists() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise RefusedError(f"{path} is read-only")
    if expected is None and new is not None:
        _make_folders(above, modes[1:])
    if expected != new and not swap(file, expected, new, modes[0] if modes else None):
        raise RefusedError(f"{path} changed while its fix was being made")
    if new is None:
        _remove_empty(above[:folders])


def clean_up(root: Path, path: str) -> None:
    """Removes the temporary files of an interrupted change."""
    with suppress(RefusedError):
        clear_spares(file_at(root, path))


def _make_folders(folders: list[Path], modes: tuple[int, ...]) -> None:
    for folder, mode in reversed(list(zip_longest(folders, modes))):
        if not folder.exists():
            folder.mkdir()
            if mode is not None:
                folder.chmod(mode)


def _remove_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in filter(Path.exists, folders):
            # Removing it would leave the user's shell or editor without a current folder.
            if folder == Path.cwd():
                break
            folder.rmdir()
