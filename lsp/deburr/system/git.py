"""The one way that deburr runs git.

A repository's config can name programs for git to run. The file-system monitor, hooks, the pager
and the fetch of a missing object are switched off here. Filters and signing can't be, so a scan
uses only commands that apply neither: `ls-files`, `check-ignore`, `rev-parse`, `symbolic-ref`,
`merge-base`, `ls-tree`, `cat-file` and `config`. None of them enters a submodule.
"""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from deburr.core.errors import DeburrError
from deburr.core.source import content_hash
from deburr.system.shell import environment_without_keys

_OPTIONS = (
    *("--no-pager", "--no-replace-objects", "--no-optional-locks"),
    *("-c", "core.fsmonitor=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "safe.bareRepository=explicit"),
    *("-c", "submodule.recurse=false"),
)
# The environment beats every config file. An older git ignores the first, and obeys the second.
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


class Git:
    """Git in one folder of a working tree."""

    def __init__(self, folder: Path, *, writes: bool = False) -> None:
        """`writes` is for a commit or a worktree that the user asked for, which may fetch."""
        self._folder, self._writes = folder, writes
        self.top = top_of(folder) or folder

    def call(
        self, *words: str, given: bytes = b"", env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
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
            return subprocess.run(
                [self._program(), *_OPTIONS, *options, *words],
                cwd=self._folder,
                input=given,
                capture_output=True,
                env={**inherited, **fixed, **(env or {})},
                timeout=None if self._writes else _READ_TIMEOUT_SECONDS,
                # A Ctrl-C is for deburr, which ends a run once the commit is whole.
                start_new_session=True,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git {words[0]}: {error}") from error

    def run(self, *words: str, given: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        return checked(words[0], self.call(*words, given=given, env=env)).stdout

    def text(self, *words: str, given: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*words, given=given, env=env)).removesuffix("\n")

    def hook_index(self) -> dict[str, str]:
        """The environment that selects the index which this repository gave a running hook."""
        if not (named := os.environ.get("GIT_INDEX_FILE")):
            return {}
        index = (self.top / named).resolve()
        own = Path(self.text("rev-parse", "--absolute-git-dir")).resolve()
        return {"GIT_INDEX_FILE": str(index)} if index.parent == own else {}

    def _program(self) -> str:
        """Never one that this working tree, or one around it, has put on the PATH."""
        home = Path.home()
        around = (up for up in self.top.parents if not home.is_relative_to(up) and is_top(up))
        outermost = os.path.realpath([self.top, *around][-1])
        for folder in filter(os.path.isabs, os.get_exec_path()):
            found = shutil.which(os.path.join(folder, "git"))
            places = map(os.path.realpath, (folder, found)) if found else ()
            if found and not any(Path(place).is_relative_to(outermost) for place in places):
                return found
        raise GitError("git is not installed")


def checked(
    command: str, done: subprocess.CompletedProcess[bytes]
) -> subprocess.CompletedProcess[bytes]:
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise GitError(f"git {command}: {said or 'it failed'}")
    return done


def checked_out(root: Path) -> str:
    """It changes with the branch, or without one with the commit. Empty outside git."""
    if top_of(root) is None:
        return ""
    git = Git(root)
    try:
        branch = git.call("symbolic-ref", "-q", "HEAD").stdout
        return content_hash(b"ref: " + branch if branch else git.run("rev-parse", "HEAD"))
    except GitError:
        return ""
