"""Undoes a past run, or a part of it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.finding import Finding
from deburr.core.source import words_in
from deburr.core.wording import counted
from deburr.fix.journal.journal import Journal, journals, recover
from deburr.fix.merge import Mode, merge
from deburr.fix.partial_undo import FileVersions, Piece, reverted_with_dependencies
from deburr.goal.edits import Changes, joined, line_hash
from deburr.goal.records import FixRecord
from deburr.goal.store import GoalStore, goal_stores
from deburr.languages.registry import language_of
from deburr.system.locks import BUSY, LOCK_WAIT_SECONDS, run_lock
from deburr.system.run_folder import foreign_runs
from deburr.system.storage import read_if_there
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.disk import Disk
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.unsaved import unsaved_files

_SHORTEST_ID = 4


class Part(NamedTuple):
    """The changes to take back: those under some paths, and those of some findings."""

    # Each ends in a slash, also that of a file.
    paths: Sequence[str] = ()
    findings: Sequence[str] = ()


class Undone(NamedTuple):
    run: str | None
    restored: list[str]
    # Files with conflicting later or unsaved edits. The steps that touch them are not undone.
    stuck: list[str]
    # How many commits the run made. They stay.
    commits: int = 0
    is_partial: bool = False
    # The findings that the run had fixed, and that are open again.
    reopened: Sequence[Finding] = ()

    def describe(self) -> str:
        if self.run is None:
            return "nothing to undo"
        done = f"restored {counted(len(self.restored), 'file')}"
        if self.stuck:
            text = (
                f"{done}; the rest of the run {self.run} was not undone, "
                f"because of later or unsaved edits in {', '.join(self.stuck)}"
            )
        elif self.is_partial:
            text = f"undid a part of the run {self.run}, in {', '.join(self.restored)}"
        else:
            text = f"undid the run {self.run}: {done}"
        remain = f"; git still has its {counted(self.commits, 'commit')}, so commit this or reset"
        return text + (remain if self.commits else "")


def undo(root: Path, run: str | None = None, part: Part | None = None) -> Undone:
    """Raises `RefusedError` if there is such a run, and it can't be undone."""
    disk = open_disk(root)
    with run_lock(root, LOCK_WAIT_SECONDS) as locked:
        if not locked:
            raise DeburrError(BUSY)
        recover(root)
        journal = _journal_to_undo(root, run)
        if journal is None:
            return Undone(None, [], [])
        store = next((one for one in goal_stores(root) if one.id == journal.run), None)
        record = store.record() if store else None
        fixes = record.loop_state.fixes if record else []
        if part:
            restored, stuck = _undo_part(disk, journal, part, fixes, store), list[str]()
        else:
            restored, stuck = journal.undo(unsaved_files(root))
    ids = {fix.id for fix in fixes}
    reopened = [one for one in scan(disk).actionable if one.id in ids and one.file in restored]
    commits = len(record.loop_state.commits) if record else 0
    return Undone(journal.run, restored, stuck, commits, bool(part), reopened)


def _journal_to_undo(root: Path, run: str | None) -> Journal | None:
    known = [journal for journal in journals(root) if run in (None, journal.run)]
    if standing := [journal for journal in known if journal.kept_steps]:
        return standing[-1]
    for store in goal_stores(root)[::-1]:
        record = store.record() if run in (None, store.id) else None
        if record and record.result and record.result.branch:
            branch = record.result.branch
            raise RefusedError(f"the run {store.id} changed only the branch {branch}; delete that")
    if foreign := [one for one in foreign_runs(root) if run in (None, one)]:
        raise RefusedError(
            f"the run {foreign[-1]} can't be undone: another user or machine made it, "
            "or its key in the state folder is gone"
        )
    if run is not None and not known:
        raise DeburrError(f"there is no run {run} in this workspace")
    return None


def _undo_part(
    disk: Disk, journal: Journal, part: Part, fixes: Sequence[FixRecord], store: GoalStore | None
) -> list[str]:
    """It is written as one more step of the run, so the rest can still be undone."""
    files = {path: FileVersions(path, texts) for path, texts in joined(journal.changes()).items()}
    chosen = [*_pieces_under(files, part.paths)]
    chosen += (piece for one in part.findings for piece in _pieces_of(files, _fix(fixes, one)))
    wanted = reverted_with_dependencies(files, chosen)
    changes = {path: _onto_disk(disk.root, files[path], text) for path, text in wanted.items()}
    _check_result(disk, changes)
    try:
        journal.write(changes, untested=False)
        journal.keep()
    finally:
        journal.roll_back()
    if store and (record := store.record()):
        record.loop_state.steps = len(journal.kept_steps)
        store.save_record(record)
    return sorted(changes)


def _pieces_under(files: dict[str, FileVersions], prefixes: Sequence[str]) -> Iterator[Piece]:
    for prefix in prefixes:
        inside = [file for path, file in files.items() if f"{path}/".startswith(prefix)]
        if not inside:
            raise DeburrError(f"the run has no change left in {prefix.rstrip('/')}")
        yield from (piece for file in inside for piece in file.pieces)


def _fix(fixes: Sequence[FixRecord], given: str) -> FixRecord:
    found = {
        fix.id: fix for fix in fixes if len(given) >= _SHORTEST_ID and fix.id.startswith(given)
    }
    if len(found) != 1:
        raise DeburrError(f"the run fixed {counted(len(found), 'finding')} with the id {given}")
    return next(iter(found.values()))


def _pieces_of(files: dict[str, FileVersions], fix: FixRecord) -> list[Piece]:
    if fix.symbol.endswith("/"):
        inside = (file for path, file in files.items() if path.startswith(fix.symbol))
        return [piece for file in inside if file.texts[1] is None for piece in file.pieces]
    file = files.get(fix.file)
    if file is None:
        raise DeburrError(f"the run has no change left in {fix.file}")
    return _pieces_in(file, fix) if file.is_divisible else file.pieces


def _pieces_in(file: FileVersions, fix: FixRecord) -> list[Piece]:
    functions = [one for one in file.old_facts.functions if one.symbol in (fix.symbol, fix.scope)]
    name = words_in(fix.symbol.rpartition(".")[2])
    near = [one for one in file.pieces if one.function in {f.place.whole for f in functions}]
    candidates = near or file.pieces
    lines = {one: map(line_hash, one.removed.encode().splitlines()) for one in candidates}
    on_line = [one for one in candidates if fix.line_hash in lines[one]]
    pieces = on_line or [one for one in candidates if name and name <= one.lost_names] or near
    if not pieces:
        raise DeburrError(f"the run has no change left for `{fix.symbol}` in {fix.file}")
    return pieces


def _onto_disk(
    root: Path, file: FileVersions, wanted: bytes | None
) -> tuple[bytes | None, bytes | None]:
    """Keeps the user's later edits."""
    current, left = read_if_there(root / file.path), file.texts[1]
    if file.path in unsaved_files(root):
        raise RefusedError(f"{file.path} has unsaved changes")
    if current == left:
        return current, wanted
    if current is not None and left is not None and wanted is not None:
        merged = merge(left, wanted, current, Mode.ROLLBACK)
        if not merged.has_conflict:
            return current, merged.text
    raise RefusedError(f"nothing was undone, because of later edits in {file.path}")


def _check_result(disk: Disk, changes: Changes) -> None:
    """A later run or edit may have removed what the restored code needs."""
    before = disk.refresh()
    contents: dict[str, Content | None] = {}
    for path, (_, new) in changes.items():
        if language_of(path):
            source = decode(path, new or b"")[0]
            contents[path] = None if new is None else Content(source, facts_of(path, source))
    after = before.changed(contents)
    for path, content in contents.items():
        if content and content.facts.problem:
            raise RefusedError(f"nothing was undone: {path} would not parse; undo all of that file")
        known = before.graph.links[path].dangling if path in before.graph.links else None
        if content and known is not None and (lost := after.graph.links[path].dangling - known):
            raise RefusedError(f"nothing was undone: `{min(lost)}` would not be defined in {path}")
