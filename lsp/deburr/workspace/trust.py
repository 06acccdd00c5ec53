"""Which commands from a repository's config the user has agreed to run."""

from collections.abc import Sequence
from pathlib import Path

from deburr.syntax.source import content_hash
from deburr.workspace.user_state import user_folder


def _marker(root: Path, commands: Sequence[str]) -> Path:
    return user_folder("trust") / content_hash(ascii([str(root), *commands]).encode())


def is_trusted(root: Path, commands: Sequence[str]) -> bool:
    return not commands or _marker(root, commands).exists()


def trust(root: Path, commands: Sequence[str]) -> None:
    _marker(root, commands).touch()
