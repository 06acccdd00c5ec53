"""The repository that a run commits to."""

from pathlib import Path

from deburr.system.git import Git, GitError, top_of

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Repository(Git):
    """Its commands run at the top of the working tree."""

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
