"""What one of git's ignore files says of a path."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

IGNORE_FILE = ".gitignore"
SUBMODULES_FILE = ".gitmodules"

# For a path: True if the file ignores it, False if it un-ignores it, None if nothing matches.
IgnoreVerdict = Callable[[str], bool | None]

_CACHED_PATHS = 200_000


class _Rule(NamedTuple):
    search: Callable[[str], re.Match[str] | None]
    ignores: bool
    folders_only: bool
    # With no slash in it, a pattern is for the last name of a path at any depth.
    anchored: bool


@lru_cache(maxsize=256)
def ignore_verdicts(text: str) -> IgnoreVerdict:
    """As in git, the last match decides, and nothing in an ignored folder can be un-ignored."""
    entry = entry_verdicts(text)

    def verdict(path: str) -> bool | None:
        folders = (path[: at + 1] for at, letter in enumerate(path) if letter == "/")
        return any(map(entry, folders)) or entry(path)

    return verdict


@lru_cache(maxsize=256)
def entry_verdicts(text: str) -> IgnoreVerdict:
    """For a file, or a folder as "name/", whatever the patterns say of the folders above it."""
    rules = [rule for line in reversed(text.splitlines()) if (rule := _rule(line))]

    @lru_cache(maxsize=_CACHED_PATHS)
    def verdict(path: str) -> bool | None:
        full_path = path.removesuffix("/")
        name, is_file = full_path.rpartition("/")[2], full_path == path
        for search, ignores, folders_only, anchored in rules:
            # pathspec also matches what is inside a folder, and marks that with a named group.
            found = search(full_path if anchored else name)
            if found and not found.lastgroup and not (folders_only and is_file):
                return ignores
        return None

    return verdict


def _rule(line: str) -> _Rule | None:
    """None for a comment, and for a malformed line, which git skips too."""
    folders_only = line.rstrip(" ").endswith("/")
    glob = line.rstrip(" ")[:-1] if folders_only else line
    try:
        pattern = GitIgnoreSpecPattern(glob)
    except (ValueError, re.error):
        return None
    if pattern.regex is None or pattern.include is None:
        return None
    return _Rule(pattern.regex.search, pattern.include, folders_only, "/" in glob)
