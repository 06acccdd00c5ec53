"""The user's own state folder. Nothing in a repository can write there."""

from pathlib import Path

import platformdirs


def user_folder(name: str) -> Path:
    folder = platformdirs.user_state_path("deburr") / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
