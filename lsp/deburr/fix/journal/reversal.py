"""Computes how to revert one write, given the file's current content."""

from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import RefusedError
from deburr.core.facts import FileFacts
from deburr.fix.journal.file_changes import change_file, file_at
from deburr.fix.journal.steps import FileWrite
from deburr.fix.merge import Mode, merge
from deburr.system.run_folder import RunFolder
from deburr.system.storage import read_if_there
from deburr.workspace.extraction import decode, facts_of


class Reversal(NamedTuple):
    write: FileWrite
    current: bytes | None
    # The content with as much of the write reverted as possible.
    wanted: bytes | None
    # A later edit conflicts with part of it.
    has_conflict: bool

    def apply(self, root: Path) -> None:
        if self.wanted != self.current or self.wanted is None:
            texts = self.current, self.wanted
            change_file(root, self.write.path, texts, self.write.modes, self.write.folders)


def reversal_of(root: Path, folder: RunFolder, write: FileWrite) -> Reversal:
    try:
        (old, new) = write.texts(folder)
        current = read_if_there(file_at(root, write.path))
    except (RefusedError, PermissionError):
        return Reversal(write, b"", b"", has_conflict=True)
    if current in (old, new):
        return Reversal(write, current, old, has_conflict=False)
    if old is None or new is None or current is None:
        return Reversal(write, current, current, has_conflict=True)
    merged = merge(base=new, changed=old, onto=current, mode=Mode.ROLLBACK)
    if facts_in(write.path, merged.text).problem and not facts_in(write.path, current).problem:
        return Reversal(write, current, current, has_conflict=True)
    return Reversal(write, current, merged.text, merged.has_conflict)


def facts_in(path: str, data: bytes | None) -> FileFacts:
    return facts_of(path, decode(path, data or b"")[0])
