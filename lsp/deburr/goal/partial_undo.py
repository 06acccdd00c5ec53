"""Takes back a part of a run, with the other changes that the restored code needs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.source import words_in
from deburr.core.wording import counted
from deburr.fix.merge import Mode, merge
from deburr.fix.pieces import FileVersions, Piece, reverted_with_dependencies
from deburr.goal.edits import Changes, line_hash
from deburr.goal.records import FixRecord
from deburr.graph.nodes import files_of
from deburr.languages.javascript.lockfile import NpmLock
from deburr.languages.manifest_edits import lockfiles_of, with_companions, without_dependencies
from deburr.languages.registry import language_of
from deburr.rules.unused_dependency import UNUSED_DEPENDENCY
from deburr.system.storage import read_if_there
from deburr.tracking.scan import SHORTEST_ID
from deburr.workspace.discovery import is_manifest
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.snapshot import Snapshot
from deburr.workspace.unsaved import unsaved_files

# By path. None means no file.
_Texts = dict[str, bytes | None]


class Part(NamedTuple):
    """The changes to take back: those under some paths, and those of some findings."""

    # Each ends in a slash, also that of a file.
    paths: Sequence[str] = ()
    findings: Sequence[str] = ()


class PartialUndo:
    def __init__(self, root: Path, now: Snapshot, run: Changes, fixes: Sequence[FixRecord]) -> None:
        self._root, self._now, self._fixes = root, now, fixes
        self._unsaved = unsaved_files(root)
        self._files = {path: FileVersions(path, texts) for path, texts in run.items()}
        self._original = _with_texts(now, {path: old for path, (old, _) in run.items()})

    def changes(self, part: Part) -> Changes:
        fixes = [self._fix(given) for given in part.findings]
        dependencies = [fix for fix in fixes if fix.detector == UNUSED_DEPENDENCY.name]
        chosen = [*self._pieces_under(part.paths)]
        for fix in fixes:
            chosen += [] if fix in dependencies else pieces_of_fix(self._files, fix)
        wanted, after = self._with_what_is_needed(chosen)
        wanted |= self._manifests(wanted, after, {(fix.file, fix.symbol) for fix in dependencies})
        if not wanted:
            raise DeburrError("that part of the run is already undone")
        return {path: self._onto_disk(path, text) for path, text in wanted.items()}

    def _with_what_is_needed(self, chosen: list[Piece]) -> tuple[_Texts, Snapshot]:
        """Where the pieces are not enough, the graph names the files to restore whole."""
        while True:
            wanted = reverted_with_dependencies(self._files, chosen)
            on_disk = {path: self._onto_disk(path, text)[1] for path, text in wanted.items()}
            after = _with_texts(self._now, on_disk)
            problems = [one for path in wanted for one in self._problems(after, path)]
            if not problems:
                return wanted, after
            needed = {path for _, paths in problems for path in paths} & self._files.keys()
            more = [one for path in needed for one in self._files[path].pieces if one not in chosen]
            if not more:
                raise RefusedError(f"nothing was undone: {problems[0][0]}")
            chosen = [*chosen, *more]

    def _problems(self, after: Snapshot, path: str) -> Iterator[tuple[str, set[str]]]:
        """What would be broken in a restored file, each with the files that used to provide it."""
        if path not in after.graph.links or path not in self._original.graph.links:
            return
        if after.facts[path].problem:
            yield f"{path} would not parse", {path}
        was, now = (
            {
                (found.module, found.member): target
                for found, target in one.graph.links[path].imports(one.graph.modules[path])
            }
            for one in (self._original, after)
        )
        for key in sorted(was.keys() & now.keys()):
            old, new = was[key], now[key]
            if set(old.loads) - set(new.loads) or old.values - new.values:
                yield f"{path} could not import `{key[0]}`", {*old.loads, *files_of(old.values)}
        links = self._original.graph.links[path]
        known = links.dangling | getattr(self._now.graph.links.get(path), "dangling", frozenset())
        for name in sorted(after.graph.links[path].dangling - known):
            yield f"`{name}` would not be defined in {path}", {path, *links.files}

    def _manifests(self, wanted: _Texts, after: Snapshot, named: set[tuple[str, str]]) -> _Texts:
        """Each gets back the dependencies that were asked for, or that restored code imports."""
        texts: _Texts = {}
        for path in filter(is_manifest, self._files):
            file = self._files[path]
            new = file.new.data.decode()
            removed = [fix.symbol for fix in self._fixes if fix.file == path]
            absent = [name for name in removed if without_dependencies(path, new, [name]) == new]
            needed = {name for manifest, name in named if manifest == path}
            needed |= self._imported(after, wanted, path)
            staying_out = [] if path in wanted else [one for one in absent if one not in needed]
            if path in wanted or staying_out != absent:
                text = without_dependencies(path, file.old.data.decode(), staying_out)
                texts[path] = text.encode(file.old.encoding)
                texts |= self._lockfiles(path, staying_out)
        return texts

    def _imported(self, after: Snapshot, wanted: _Texts, manifest: str) -> set[str]:
        """The manifest's original dependencies that these files import."""
        names: set[str] = set()
        for path in (
            wanted.keys() & after.graph.modules.keys() & self._original.graph.modules.keys()
        ):
            dependencies = self._original.graph.family_of(path).dependencies
            modules = (found.module for found in after.facts[path].outline.imports)
            packages = {
                package for module in modules for package in dependencies.packages_of(module)
            }
            required = (one for one in dependencies.required if one.manifest == manifest)
            names.update(one.name for one in required if one.packages & packages)
        return names

    def _lockfiles(self, manifest: str, staying_out: list[str]) -> _Texts:
        texts: _Texts = {}
        for path in lockfiles_of(manifest, self._files):
            old = texts[path] = self._files[path].texts[0] or b""
            if staying_out and (lock := NpmLock.read(path, old)):
                texts[path] = lock.without(manifest, with_companions(manifest, staying_out))
        return texts

    def _pieces_under(self, prefixes: Sequence[str]) -> Iterator[Piece]:
        for prefix in prefixes:
            inside = [file for path, file in self._files.items() if f"{path}/".startswith(prefix)]
            if not inside:
                raise DeburrError(f"the run has no change left in {prefix.rstrip('/')}")
            yield from (piece for file in inside for piece in file.pieces)

    def _fix(self, given: str) -> FixRecord:
        found = {fix.id: fix for fix in self._fixes if fix.id.startswith(given)}
        if len(given) < SHORTEST_ID or len(found) != 1:
            raise DeburrError(f"the run fixed {counted(len(found), 'finding')} with the id {given}")
        return next(iter(found.values()))

    def _onto_disk(self, path: str, wanted: bytes | None) -> tuple[bytes | None, bytes | None]:
        """Keeps the user's later edits."""
        current, left = read_if_there(self._root / path), self._files[path].texts[1]
        if path in self._unsaved:
            raise RefusedError(f"{path} has unsaved changes")
        if current == left:
            return current, wanted
        if current is not None and left is not None and wanted is not None:
            merged = merge(left, wanted, current, Mode.ROLLBACK)
            if not merged.has_conflict:
                return current, merged.text
        raise RefusedError(f"nothing was undone, because of later edits in {path}")


def pieces_of_fix(files: Mapping[str, FileVersions], fix: FixRecord) -> list[Piece]:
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
    # The fix of an undefined name may only add its import.
    pieces = pieces or [one for one in file.pieces if name and name <= one.new_names]
    if not pieces:
        raise DeburrError(f"the run has no change left for `{fix.symbol}` in {fix.file}")
    return pieces


def _with_texts(snapshot: Snapshot, texts: Mapping[str, bytes | None]) -> Snapshot:
    contents: dict[str, Content | None] = {}
    for path, text in texts.items():
        if language_of(path) or is_manifest(path):
            source = decode(path, text or b"")[0]
            contents[path] = None if text is None else Content(source, facts_of(path, source))
    return snapshot.changed(contents)
