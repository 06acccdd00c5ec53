"""Commits only a run's own edits. The user's changed or staged lines are left as they are."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from deburr.core.finding import Finding
from deburr.core.source import words_in
from deburr.core.verdict import Verifier
from deburr.fix.merge import Mode, merge
from deburr.languages.registry import language_of
from deburr.system.git import GitError, GitRepository
from deburr.workspace.extraction import decode, facts_of

# In an index entry, this mode removes the file.
REMOVED = "0"
_FALLBACK_IDENTITY = {
    f"GIT_{role}_{field}": text
    for role in ("AUTHOR", "COMMITTER")
    for field, text in (("NAME", "deburr"), ("EMAIL", "deburr@localhost"))
}


class Commit(Struct, frozen=True):
    message: str
    # Each file's bytes before and after. None means no file.
    changes: dict[str, tuple[bytes | None, bytes | None]]
    # The names of the code that was deleted as unused.
    removed: tuple[str, ...] = ()
    # As the working tree had them.
    findings: tuple[Finding, ...] = ()
    # The detector of a mechanical edit. Edits of one kind are committed together.
    kind: str = ""
    verified_by: tuple[Verifier, ...] = ()

    @property
    def writes_files(self) -> bool:
        return any(new is not None for _, new in self.changes.values())


class TreeEntry(NamedTuple):
    mode: str
    blob: str


def make_commit(repository: GitRepository, commit: Commit) -> str:
    """Returns the commit's hash, or "" if HEAD already has the edit. It is idempotent."""
    head = repository.text("rev-parse", "HEAD")
    paths = [repository.prefix + path for path in commit.changes]
    in_head = head_entries(repository, paths, head)
    in_index = _entries(repository.text("ls-files", "-sz", "--", *paths), 1)
    for_head, for_index = (
        edited_entries(repository, commit, found) for found in (in_head, in_index)
    )
    if not for_head and commit.writes_files:
        raise GitError(f"git does not track {', '.join(commit.changes)}")
    made = _commit_on(repository, head, for_head, commit.message)
    # The index comes first: if updating HEAD fails, the edit is merely staged.
    _stage(repository, for_index)
    if made:
        repository.run("update-ref", "-m", "deburr goal", "HEAD", made, head)
    return made


def head_entries(
    repository: GitRepository, paths: Sequence[str], head: str = "HEAD"
) -> dict[str, TreeEntry]:
    return _entries(repository.text("ls-tree", "-z", head, "--", *paths), 2)


def blob_id(repository: GitRepository, path: str, data: bytes) -> str:
    """The id that git would give these bytes at this path."""
    return repository.text("hash-object", "--stdin", f"--path={path}", stdin=data)


def _entries(listing: str, blob_column: int) -> dict[str, TreeEntry]:
    rows = (row.partition("\t") for row in listing.split("\0") if row)
    return {path: TreeEntry(row.split()[0], row.split()[blob_column]) for row, _, path in rows}


def edited_entries(
    repository: GitRepository, commit: Commit, entries: Mapping[str, TreeEntry]
) -> dict[str, TreeEntry]:
    """The entries with the edit merged in.

    An untracked file is left out, unless the run created it.
    """
    edited: dict[str, TreeEntry] = {}
    for name, (old, new) in commit.changes.items():
        path = repository.prefix + name
        if new is None:
            edited |= _removed(repository, path, old or b"", entries.get(path))
        elif path in entries:
            blob = _merged_blob(
                repository, path, (old or b"", new), entries[path].blob, commit.removed
            )
            edited[path] = TreeEntry(entries[path].mode, blob)
        elif old is None:
            edited[path] = TreeEntry("100644", _store(repository, new, f"--path={path}"))
    return edited


def _removed(
    repository: GitRepository, path: str, old: bytes, entry: TreeEntry | None
) -> dict[str, TreeEntry]:
    if entry is None or entry.mode == REMOVED:
        return {}
    unfiltered = repository.text("hash-object", "--stdin", "--no-filters", stdin=old)
    if entry.blob != unfiltered and entry.blob != blob_id(repository, path, old):
        raise GitError(f"it depends on your uncommitted changes in {path}")
    return {path: TreeEntry(REMOVED, "0" * len(entry.blob))}


def _merged_blob(
    repository: GitRepository,
    path: str,
    texts: tuple[bytes, bytes],
    onto: str,
    removed: Sequence[str],
) -> str:
    stored = repository.run("cat-file", "blob", onto)
    # Git converts line ends when it stores a file, unless the stored file already has CRLF.
    filters = "--no-filters" if b"\r\n" in stored else f"--path={path}"
    old_blob, new_blob = (_store(repository, data, filters) for data in texts)
    if onto in (old_blob, new_blob):
        return new_blob
    old, new = (repository.run("cat-file", "blob", blob) for blob in (old_blob, new_blob))
    merged, has_conflict = merge(old, new, stored, Mode.COMMIT)
    still_used = any(_mentions(name, merged) > _mentions(name, new) for name in removed)
    if has_conflict or still_used or not _stands_alone(path, old, new, merged):
        raise GitError(f"it depends on your uncommitted changes in {path}")
    return _store(repository, merged, "--no-filters")


def _stands_alone(path: str, old: bytes, new: bytes, merged: bytes) -> bool:
    """An import may be unused only because of an edit that is not committed yet."""
    before, after, left = (words_in(text.decode(errors="replace")) for text in (old, new, merged))
    source, problem = decode(path, merged)
    is_broken = problem or (language_of(path) and facts_of(path, source).problem)
    return not ((before - after) & left or is_broken)


def _mentions(name: str, text: bytes) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", text.decode(errors="replace")))


def _store(repository: GitRepository, data: bytes, filters: str) -> str:
    return repository.text("hash-object", "-w", "--stdin", filters, stdin=data)


def _stage(repository: GitRepository, entries: Mapping[str, TreeEntry], **env: str) -> None:
    rows = "".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in entries.items())
    repository.run("update-index", "-z", "--index-info", stdin=os.fsencode(rows), env=env)


def _commit_on(
    repository: GitRepository, head: str, entries: Mapping[str, TreeEntry], message: str
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        own_index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        repository.run("read-tree", head, env=own_index)
        _stage(repository, entries, **own_index)
        tree = repository.text("write-tree", env=own_index)
    if tree == repository.text("rev-parse", f"{head}^{{tree}}"):
        return ""
    author = _identity(repository)
    return repository.text("commit-tree", "-p", head, tree, stdin=message.encode(), env=author)


def _identity(repository: GitRepository) -> dict[str, str]:
    """A fallback author if git has none configured, as on a CI machine."""
    try:
        repository.run("var", "GIT_COMMITTER_IDENT")
    except GitError:
        return _FALLBACK_IDENTITY
    return {}
