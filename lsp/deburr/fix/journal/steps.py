"""The journal's records. A step is a set of file writes that is kept or rolled back together."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from deburr.system.records import DamagedError, RecordFile, Stored
from deburr.system.run_folder import RunFolder

# A file's bytes before and after. None means no file.
Texts = tuple[bytes | None, bytes | None]


class FileWrite(Struct, frozen=True):
    path: str
    # The hashes of the texts. None means no file.
    old: str | None
    new: str | None
    # The permissions with which a deleted file and its folders are restored.
    modes: tuple[int, ...] = ()
    # How many folders were made for a new file.
    folders: int = 0

    def texts(self, folder: RunFolder) -> Texts:
        return folder.read_blob(self.old), folder.read_blob(self.new)


class JournalStep(Stored):
    writes: tuple[FileWrite, ...]
    # A model's edit that no check has run on, or any edit that could not be rolled back.
    untested: bool = False
    # What git had checked out.
    head: str = ""
    # Only while an undo is in progress: how many steps it will keep.
    spared: int = 0
    seal: str = ""


def step_files(folder: RunFolder, suffix: str = ".*") -> list[Path]:
    """`0001.json`, `0002.undone` and so on, in order."""
    files = folder.path.glob(f"[0-9]*{suffix}")
    numbered = [file for file in files if file.suffix and file.stem.isdecimal()]
    return sorted(numbered, key=lambda file: int(file.stem))


def save_step(folder: RunFolder, file: Path, step: JournalStep) -> None:
    RecordFile(file, JournalStep).write(replace(step, seal=_signature(folder, step)))
    # After a power cut, no source file may be changed without its record.
    folder.sync()


def load_step(folder: RunFolder, file: Path) -> JournalStep:
    try:
        step = RecordFile(file, JournalStep).read()
    except DamagedError as error:
        raise DamagedError(f"the journal {file} is damaged: {error}") from error
    if step is None or step.seal != _signature(folder, step):
        raise DamagedError(f"the journal {file} was modified after deburr wrote it")
    return step


def _signature(folder: RunFolder, step: JournalStep) -> str:
    return folder.sign([step.writes, step.spared])
