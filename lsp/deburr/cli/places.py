"""Files as a user spells them."""

import os
from pathlib import Path


def workspace_path(root: Path, folder: Path, given: str) -> str | None:
    """A path counts from the current folder or, as `deburr scan` prints it, from the root."""
    for file in (folder / given, root / given):
        if os.path.isfile(file) and (found := file.parent.resolve() / file.name).is_relative_to(
            root
        ):
            return found.relative_to(root).as_posix()
    return None
