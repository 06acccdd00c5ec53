"""Checks that a run's commits are valid on HEAD, without the user's uncommitted changes.

The fixes were only verified on the working tree, which includes those changes.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Fix
from deburr.fix.gates.references import references
from deburr.fix.proposals import Proposal
from deburr.goal.git.commits import (
    REMOVED,
    Commit,
    TreeEntry,
    blob_id,
    edited_entries,
    head_entries,
)
from deburr.languages.registry import language_of
from deburr.ledger.ledger import Ledger
from deburr.model.work import Task
from deburr.system.git import Git, GitError, GitRepository, is_top
from deburr.workspace.baseline import write_blobs
from deburr.workspace.config import read_settings
from deburr.workspace.disk import Disk
from deburr.workspace.extraction import decode
from deburr.workspace.listing import without_tools
from deburr.workspace.report import make_report
from deburr.workspace.repository import CommittedBlobs
from deburr.workspace.revisions import read_revision
from deburr.workspace.snapshot import Snapshot

_MAX_NAMED = 3


def held_back(repository: GitRepository, commits: Sequence[Commit]) -> dict[int, str]:
    """The index of each commit that would be invalid on HEAD, with the reason."""
    try:
        if not commits or not (changed := _uncommitted(repository, commits)):
            return {}
        with _checkout(repository) as root:
            unsound = _Head(repository, root, commits).unsound()
    except (DeburrError, OSError) as error:
        return dict.fromkeys(range(len(commits)), f"it could not be tested against HEAD: {error}")
    named = ", ".join(changed[:_MAX_NAMED])
    if len(changed) > _MAX_NAMED:
        named += f" and {len(changed) - _MAX_NAMED} more"
    return {n: f"without your uncommitted changes in {named}, {why}" for n, why in unsound.items()}


def _uncommitted(repository: GitRepository, commits: Sequence[Commit]) -> list[str]:
    """The files, anywhere in the repository, that differ from HEAD by more than these commits."""
    words = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    status = repository.text(*words, "--ignore-submodules=none").split("\0")[:-1]
    changed = set(without_tools([record[3:] for record in status]))
    changed |= _hidden_from_status(repository)
    # For each file, its bytes before the first commit that touches it.
    first = {
        repository.prefix + path: old
        for commit in reversed(commits)
        for path, (old, _) in commit.changes.items()
    }
    entries = head_entries(repository, list(first))
    for path, old in first.items():
        stored = entries[path].blob if path in entries else None
        if stored == (None if old is None else blob_id(repository, path, old)):
            changed.discard(path)
        else:
            changed.add(path)
    return sorted(changed)


def _hidden_from_status(repository: GitRepository) -> set[str]:
    """Files marked assume-unchanged or skip-worktree, which `git status` does not report."""
    records = repository.text("ls-files", "-v", "-z").split("\0")[:-1]
    marked = (record[2:] for record in records if record[0] != "H")
    return {path for path in marked if os.path.lexists(repository.top / path)}


def _write_tree(top: Path, ref: str, folder: Path) -> None:
    """Writes the ref's files to `folder`, including those of checked-out submodules."""
    revision = read_revision(top, ref)
    write_blobs(top, revision.files, folder)
    for path in revision.elsewhere:
        if is_top(top / path) and not (top / path).is_symlink():
            _write_tree(top / path, Git(top).text("rev-parse", f"{ref}:{path}"), folder / path)


@contextmanager
def _checkout(repository: GitRepository) -> Iterator[Path]:
    """HEAD's whole tree as a repository of its own. Yields the workspace's root in it."""
    with TemporaryDirectory(prefix="deburr-") as folder:
        top = Path(folder).resolve() / repository.top.name
        root = top / repository.prefix
        root.mkdir(parents=True)
        _write_tree(repository.top, "HEAD", top)
        for words in ("init --quiet --template=", "add --force --intent-to-add ."):
            Git(top, writes=True).run(*words.split())
        # Reuse the cache, since most files are the same as in the working tree.
        with suppress(OSError):
            cache = ".deburr/cache"
            shutil.copytree(repository.root / cache, root / cache, symlinks=True)
        yield root


class _Head:
    """HEAD's tree, plus the commits that have been accepted so far."""

    def __init__(self, repository: GitRepository, root: Path, commits: Sequence[Commit]) -> None:
        self._repository = repository
        self._root = root
        self._commits = commits
        paths = {repository.prefix + path for commit in commits for path in commit.changes}
        self._entries = head_entries(repository, sorted(paths))
        snapshot = Disk(root, read_settings(root)).refresh()
        # The copy has no commits of its own.
        blobs = CommittedBlobs(repository.root)
        self._snapshot = snapshot.with_repository(replace(snapshot.repository, blobs=blobs))
        # Each finding that has been seen, and whether it could be fixed unattended.
        self._found: dict[tuple[str, ...], bool] = {}
        self._assessed: Snapshot | None = None

    def unsound(self) -> dict[int, str]:
        """The invalid commits. It repeats, since a commit may be valid only after a later one."""
        left = dict.fromkeys(range(len(self._commits)), "")
        while True:
            tried = {number: self._try(self._commits[number]) for number in left}
            refused = {number: why for number, why in tried.items() if why}
            if len(refused) == len(left):
                return refused
            left = refused

    def _try(self, commit: Commit) -> str:
        try:
            edited = edited_entries(self._repository, commit, self._entries)
        except GitError:
            return "the edit does not apply"
        if not edited and commit.writes_files:
            return f"git does not track {', '.join(commit.changes)}"
        changed = {
            path: entry for path, entry in edited.items() if entry != self._entries.get(path)
        }
        if not changed:
            return ""
        proposal = self._proposal(commit, changed)
        if problem := next(self._problems(commit, proposal), ""):
            return problem
        self._entries |= changed
        self._snapshot = proposal.after
        return ""

    def _proposal(self, commit: Commit, entries: dict[str, TreeEntry]) -> Proposal:
        texts, deleted = {}, []
        for name, entry in entries.items():
            path = name.removeprefix(self._repository.prefix)
            if entry.mode == REMOVED:
                deleted.append(path)
            elif language_of(path) or path in self._snapshot.sources:
                texts[path] = decode(path, self._repository.run("cat-file", "blob", entry.blob))[0]
        mechanical = bool(commit.findings) and all(f.fix is Fix.MECHANICAL for f in commit.findings)
        keys = {finding.key for finding in commit.findings}
        targets = tuple(finding for finding in self._snapshot.findings if finding.key in keys)
        task = None if commit.findings else Task(commit.message)
        return Proposal(self._snapshot, texts, targets, mechanical, tuple(deleted), task=task)

    def _problems(self, commit: Commit, proposal: Proposal) -> Iterator[str]:
        if self._assessed is None:
            self._assess()
        for finding in commit.findings:
            if finding.fix is Fix.MECHANICAL and finding.file in proposal.touched:
                yield from self._unsupported(finding)
        yield from references(proposal)
        if not proposal.only_deletes:
            yield from self._uncommitted_names(proposal)

    def _unsupported(self, finding: Finding) -> Iterator[str]:
        """A mechanical fix needs the same evidence here as it had in the working tree."""
        if not self._found.get(finding.key):
            self._assess()
        is_part = finding.symbol and not finding.file.endswith(finding.symbol)
        what = f"`{finding.symbol}` in {finding.file}" if is_part else finding.file
        if finding.key not in self._found:
            yield f"{what} has no such finding"
        elif finding.unattended_fix is Fix.MECHANICAL and not self._found[finding.key]:
            yield f"the fix of {what} is not safe"

    def _assess(self) -> None:
        if self._assessed is not self._snapshot:
            self._assessed = self._snapshot
            for finding in make_report(self._root, self._snapshot, Ledger()).actionable:
                safe = finding.unattended_fix is Fix.MECHANICAL
                self._found[finding.key] = safe or self._found.get(finding.key, False)

    def _uncommitted_names(self, proposal: Proposal) -> Iterator[str]:
        """Reports names that only uncommitted code defines. The graph may miss these."""
        missing = self._defined_today - _defined(proposal.after)
        for path, text in proposal.texts.items():
            for name in sorted((text.words - proposal.old(path).words) & missing):
                yield f"`{name}` would not be defined for {path}"

    @cached_property
    def _defined_today(self) -> set[str]:
        return _defined(Disk(self._repository.root, self._snapshot.settings).refresh())


def _defined(snapshot: Snapshot) -> set[str]:
    return {found.name for facts in snapshot.facts.values() for found in facts.outline.definitions}
