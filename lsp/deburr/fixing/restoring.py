"""Deletes a file with the folders that it leaves empty, and brings both back."""

from contextlib import suppress
from pathlib import Path
from stat import S_IMODE

from deburr.ledger.storage import replace_file


def _upwards(root: Path, file: Path) -> list[Path]:
    return [file, *(folder for folder in file.parents if root in folder.parents)]


def modes_of(root: Path, file: Path) -> tuple[int, ...]:
    """The file's mode, then that of each folder above it inside the workspace."""
    return tuple(S_IMODE(path.stat().st_mode) for path in _upwards(root, file))


def delete(root: Path, file: Path) -> None:
    file.unlink()
    with suppress(OSError):
        for folder in _upwards(root, file)[1:]:
            # A shell or an editor would be left standing nowhere.
            if folder == Path.cwd():
                break
            folder.rmdir()


def recreate(root: Path, file: Path, data: bytes, modes: tuple[int, ...]) -> None:
    for folder, mode in reversed(list(zip(_upwards(root, file), modes, strict=True))[1:]):
        if not folder.exists():
            folder.mkdir()
            folder.chmod(mode)
    replace_file(file, data, modes[0])
