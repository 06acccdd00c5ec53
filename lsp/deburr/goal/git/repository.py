"""Runs git, with the repository's hooks and its file monitor turned off."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from deburr.schema.errors import DeburrError

_QUIET = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
# Git sets these for its own hooks. They would lead a worktree's commands to the user's tree.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "ANTHROPIC_")
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class GitError(DeburrError):
    """Git failed. The message is its own."""


class Repository:
    def __init__(self, root: Path) -> None:
        self.top = root
        try:
            self.top = Path(self.text("rev-parse", "--show-toplevel")).resolve()
            self.text("rev-parse", "--verify", "HEAD")
        except GitError as error:
            raise GitError(f"this needs a git repository that has a commit ({error})") from error
        # The workspace's place in it: empty, or ending in a slash.
        self.prefix = "".join(f"{part}/" for part in root.relative_to(self.top).parts)

    def run(self, *words: str, given: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        kept = {name: text for name, text in os.environ.items() if not name.startswith(_INHERITED)}
        done = subprocess.run(
            ["git", "--literal-pathspecs", "--no-optional-locks", *_QUIET, *words],
            cwd=self.top,
            input=given,
            capture_output=True,
            env={**kept, **(env or {})},
            # A Ctrl-C is for the run, which ends once the commit is whole.
            start_new_session=True,
        )
        if done.returncode:
            raise GitError(f"git {words[0]}: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def text(self, *words: str, given: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*words, given=given, env=env)).removesuffix("\n")

    def check_settled(self) -> None:
        folder = Path(self.text("rev-parse", "--absolute-git-dir"))
        if any((folder / name).exists() for name in _UNFINISHED):
            raise GitError("git is in the middle of a merge or a rebase; finish that first")
