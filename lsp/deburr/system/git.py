"""The git client. All of deburr's git commands go through it.

A repository's config can name programs for git to run. The file-system monitor, hooks, the pager
and lazy fetching are switched off here. Filters and signing can't be, so a scan uses only commands
that apply neither: `ls-files`, `check-ignore`, `rev-parse`, `symbolic-ref`, `merge-base`,
`ls-tree`, `cat-file` and `config`. None of them enters a submodule.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from deburr.core.errors import DeburrError
from deburr.core.source import content_hash
from deburr.system.process import (
    ProcessResult,
    environment_without_keys,
    programs_on_path,
    run_program,
)

_OPTIONS = (
    *("--no-pager", "--no-replace-objects", "--no-optional-locks"),
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "safe.bareRepository=explicit"),
    *("-c", "submodule.recurse=false"),
)
# Variables override every config file. An older git ignores the first, and obeys the second.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# Git sets these for its hooks. They would lead to another repository, or change what a path means.
_NOT_INHERITED = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "COMMON_DIR", "WORK_TREE", "INDEX_FILE", "PREFIX"),
        *("LITERAL_PATHSPECS", "GLOB_PATHSPECS", "NOGLOB_PATHSPECS", "ICASE_PATHSPECS"),
    )
)
# Git waits for ever on an ignore file or a config file that is a pipe.
_READ_TIMEOUT_SECONDS = 120


class GitError(DeburrError):
    """Git is missing, or failed."""


def is_top(folder: Path | str) -> bool:
    """Whether a working tree starts here."""
    return os.path.isfile(f"{folder}/.git") or os.path.lexists(f"{folder}/.git/HEAD")


def top_of(folder: Path) -> Path | None:
    """The top of the innermost working tree around this folder."""
    return next(filter(is_top, (folder, *folder.parents)), None)


def common_git_folder(top: Path) -> Path:
    """The git folder that all the worktrees of a repository share.

    A worktree's folder there must link back, since any folder can claim to be one.
    """
    git = top / ".git"
    with suppress(OSError, ValueError):
        if git.is_file():
            own = (top / git.read_text("utf-8").removeprefix("gitdir:").strip()).resolve()
            named = (own / (own / "gitdir").read_text("utf-8").strip()).resolve()
            if own.parent.name == "worktrees" and named == git:
                return own.parent.parent
    return git


class Git:
    """Git in one folder of a working tree."""

    def __init__(self, folder: Path, *, writes: bool = False) -> None:
        """`writes` is for a commit or a worktree that the user asked for, which may fetch."""
        self._folder, self._writes = folder, writes
        self.top = top_of(folder) or folder

    def call(
        self, *words: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> ProcessResult:
        """Leaves the exit status to the caller."""
        inherited = {k: v for k, v in environment_without_keys().items() if k not in _NOT_INHERITED}
        # Git must not look above the top. Its warnings are parsed, so they must be in English.
        fixed = {"GIT_CEILING_DIRECTORIES": str(self.top.parent), "LANGUAGE": "en"}
        if self._writes:
            options = ["--literal-pathspecs"]
        else:
            # `core.worktree` could point at any folder of the user's.
            options, fixed = [f"--work-tree={self.top}"], fixed | _NO_FETCH
        try:
            result = run_program(
                [self._program(), *_OPTIONS, *options, *words],
                self._folder,
                stdin=stdin,
                environment={**inherited, **fixed, **(env or {})},
                seconds=None if self._writes else _READ_TIMEOUT_SECONDS,
            )
        except OSError as error:
            raise GitError(f"git {words[0]}: {error}") from error
        if result.status is None:
            raise GitError(f"git {words[0]}: timed out after {_READ_TIMEOUT_SECONDS} seconds")
        return result

    def run(self, *words: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        return checked(words[0], self.call(*words, stdin=stdin, env=env)).stdout

    def text(self, *words: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*words, stdin=stdin, env=env)).removesuffix("\n")

    def hook_index(self) -> dict[str, str]:
        """Inside a git hook: the environment that selects the index which git gave the hook."""
        if not (named := os.environ.get("GIT_INDEX_FILE")):
            return {}
        index = (self.top / named).resolve()
        own = Path(self.text("rev-parse", "--absolute-git-dir")).resolve()
        return {"GIT_INDEX_FILE": str(index)} if index.parent == own else {}

    def _program(self) -> str:
        """The path of git, ignoring any copy inside this working tree or one around it."""
        home = Path.home()
        around = (up for up in self.top.parents if not home.is_relative_to(up) and is_top(up))
        outermost = os.path.realpath([self.top, *around][-1])
        for found in programs_on_path("git"):
            places = map(os.path.realpath, (os.path.dirname(found), found))
            if not any(Path(place).is_relative_to(outermost) for place in places):
                return found
        raise GitError("git is not installed")


def checked(command: str, done: ProcessResult) -> ProcessResult:
    if done.status:
        message = " ".join(done.stderr.decode(errors="replace").split())
        raise GitError(f"git {command}: {message or 'it failed'}")
    return done


def checked_out(root: Path) -> str:
    """A hash of the current branch, or of the commit if HEAD is detached. "" outside git."""
    if top_of(root) is None:
        return ""
    git = Git(root)
    try:
        branch = git.call("symbolic-ref", "-q", "HEAD").stdout
        return content_hash(b"ref: " + branch if branch else git.run("rev-parse", "HEAD"))
    except GitError:
        return ""


_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class GitRepository(Git):
    """A repository that a goal commits to. Commands run at the top of its working tree."""

    def __init__(self, root: Path) -> None:
        super().__init__(top_of(root) or root, writes=True)
        self.root = root
        # The workspace's place in it: empty, or ending in a slash.
        self.prefix = "".join(f"{part}/" for part in root.relative_to(self.top).parts)
        try:
            self.run("rev-parse", "--verify", "HEAD")
        except GitError as error:
            raise GitError(f"this needs a git repository that has a commit ({error})") from error

    def check_settled(self) -> None:
        folder = Path(self.text("rev-parse", "--absolute-git-dir"))
        if any((folder / name).exists() for name in _UNFINISHED):
            raise GitError("git is in the middle of a merge or a rebase; finish that first")
