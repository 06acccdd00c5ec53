"""Undoes the steps of a run, newest first, except for writes that conflict with later edits.

If one write must stay, the writes that depend on it stay too: an import must not return without its
function, and a new helper must not go while it is still called.
"""

from collections.abc import Container, Iterable
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from deburr.core.errors import RefusedError
from deburr.core.source import words_in
from deburr.fix.diff import changed_lines
from deburr.fix.journal.file_changes import clean_up
from deburr.fix.journal.reversal import Reversal, facts_in, reversal_of
from deburr.fix.journal.steps import FileWrite, JournalStep, load_step, save_step, step_files
from deburr.system.run_folder import RunFolder

_INDEX_FILES = frozenset({"__init__", "index", "mod"})


class Undo:
    def __init__(
        self, root: Path, folder: RunFolder, later: Iterable[RunFolder], unsaved: Container[str]
    ) -> None:
        self._root = root
        self._folder = folder
        self._unsaved = unsaved
        self.restored: set[str] = set()
        self.left: set[str] = set()
        # Code that has all the words of one of these sets may need something that stays deleted.
        self._missing: list[set[str]] = []
        # The words added by the writes that stay.
        self._used: set[str] = set()
        for other in later:
            for record in step_files(other, ".json"):
                for write in load_step(other, record).writes:
                    self._note(other, write)

    def run(self, steps: dict[Path, JournalStep]) -> None:
        for record, step in reversed(steps.items()):
            self._undo(step)
            if left := tuple(write for write in step.writes if write.path in self.left):
                save_step(self._folder, record, replace(step, writes=left))
            else:
                record.rename(record.with_suffix(".undone"))

    def _undo(self, step: JournalStep) -> None:
        waiting = self._free([reversal_of(self._root, self._folder, w) for w in step.writes])
        # Files that were removed together are one feature.
        if len(waiting) < len(step.writes) and any(write.new is None for write in step.writes):
            while waiting:
                self._leave(waiting.pop().write)
        while waiting:
            reversal = waiting.pop()
            try:
                reversal.apply(self._root)
            except (RefusedError, PermissionError):
                clean_up(self._root, reversal.write.path)
                self._leave(reversal.write)
                waiting = self._free(waiting)
            else:
                self.restored.add(reversal.write.path)

    def _free(self, reversals: list[Reversal]) -> list[Reversal]:
        while held := [reversal.write for reversal in reversals if self._is_held(reversal)]:
            for write in held:
                self._leave(write)
            reversals = [other for other in reversals if other.write.path not in self.left]
        return reversals

    def _is_held(self, reversal: Reversal) -> bool:
        path = reversal.write.path
        current = reversal.current
        wanted = reversal.wanted
        if reversal.has_conflict or path in self.left or path in self._unsaved:
            return True
        if not self._missing and not self._used:
            return False
        own = _defined(path, wanted)
        needed = _words(changed_lines(current or b"", wanted or b"")[1]) - own
        takes_what_is_used = not self._used.isdisjoint(_defined(path, current) - own)
        return takes_what_is_used or any(words <= needed for words in self._missing)

    def _leave(self, write: FileWrite) -> None:
        self.left.add(write.path)
        self._note(self._folder, write)

    def _note(self, folder: RunFolder, write: FileWrite) -> None:
        try:
            old, new = write.texts(folder)
        except RefusedError:
            return
        removed, added = map(_words, changed_lines(old or b"", new or b""))
        file = PurePosixPath(write.path)
        module = set(words_in(file.parent.name if file.stem in _INDEX_FILES else file.stem))
        imported = {found.name for found in facts_in(write.path, old).outline.imports}
        self._missing += ({name} for name in removed & _defined(write.path, old))
        self._missing += ({name, *module} for name in removed & imported)
        if new is None and module:
            self._missing.append(module)
        self._used |= added


def _words(data: bytes) -> frozenset[str]:
    return words_in(data.decode(errors="replace"))


def _defined(path: str, data: bytes | None) -> set[str]:
    return {definition.name for definition in facts_in(path, data).outline.definitions}
