"""Files as a user spells them."""

import os
from pathlib import Path

from deburr.core.errors import DeburrError


def workspace_path(root: Path, folder: Path, given: str) -> str | None:
    """A path counts from the current folder or, as `deburr scan` prints it, from the root."""
    for file in (folder / given, root / given):
        if os.path.isfile(file) and (found := file.parent.resolve() / file.name).is_relative_to(
            root
        ):
            return found.relative_to(root).as_posix()
    return None


def workspace_prefix(root: Path, folder: Path, given: str) -> str:
    """A file or a folder with a slash after it, or "" for the root."""
    for path in (folder / given, root / given):
        if os.path.exists(path):
            if not path.resolve().is_relative_to(root):
                raise DeburrError(f"{given} is outside the workspace {root}")
            return "".join(f"{step}/" for step in path.resolve().relative_to(root).parts)
    raise DeburrError(f"{given}: there is no such file or folder")
