"""Finds the project that an agent works on, wherever its shell has moved."""

import os
from pathlib import Path

from deburr.agents.install import is_installed
from deburr.system.git import common_git_folder, top_of
from deburr.workspace.config import find_root


def project_root(current: Path, edited: str = "") -> Path:
    """`edited` is the file that a tool has changed, if any."""
    current = current.resolve()
    named = os.environ.get("CLAUDE_PROJECT_DIR")
    project = Path(named).resolve() if named else _folder_with_hook(current)
    working_folder = (current / edited).resolve().parent if edited else current
    home, top = top_of(project), top_of(working_folder)
    # `CLAUDE_PROJECT_DIR` does not follow the agent into another worktree of the repository.
    if home and top and common_git_folder(home) == common_git_folder(top):
        project = top / project.relative_to(home)
    return find_root(project)


def _folder_with_hook(current: Path) -> Path:
    """The settings in the user's home folder are for every project, so they don't count."""
    around = (folder for folder in (current, *current.parents) if folder != Path.home().resolve())
    return next(filter(is_installed, around), current)
