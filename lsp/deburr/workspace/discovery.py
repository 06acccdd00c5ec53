"""Lists the workspace's files. It never runs git, which a repository can make run code."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from deburr.languages.companions import is_companion
from deburr.languages.registry import LANGUAGES, language_of
from deburr.workspace.tracked import tracked_paths

_NEVER_ENTERED = re.compile(
    r"\.(git|hg|svn|deburr|tox|nox|eggs|\w+_cache)|node_modules|__pycache__|__pypackages__"
    r"|.*\.egg-info"
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


class _Rules(NamedTuple):
    """What git would ignore in one folder."""

    tracked: frozenset[str]
    # Each ignore file's patterns, with the folder that they count from.
    specs: tuple[tuple[str, GitIgnoreSpec], ...] = ()
    # The folder itself is ignored, and is entered only for its tracked files.
    ignored: bool = False

    def with_file(self, folder: str, file: Path) -> "_Rules":
        if not file.is_file():
            return self
        spec = _spec(file.read_text(encoding="utf-8-sig", errors="replace"))
        return self._replace(specs=(*self.specs, (folder, spec)))

    def inside(self, folder: str) -> "_Rules":
        return self._replace(ignored=self._matches(folder))

    def ignores(self, path: str) -> bool:
        return path not in self.tracked and self._matches(path)

    def _matches(self, path: str) -> bool:
        verdicts = (spec.check_file(path[len(top) :]).include for top, spec in self.specs[::-1])
        return self.ignored or next((found for found in verdicts if found is not None), False)


class Stamp(NamedTuple):
    """If it is the same, so is the file, unless both writes fell in one tick of the clock."""

    changed_ns: int
    size: int
    inode: int
    linked: bool


# Stands for a folder that can't be listed, which might hold any code.
UNLISTED = Stamp(0, -1, 0, linked=False)


def is_manifest(path: str) -> bool:
    is_ignore_file = path.rpartition("/")[2] == ".gitignore"
    return is_ignore_file or any(language.is_manifest(path) for language in LANGUAGES)


def discover(root: Path) -> dict[str, Stamp]:
    stamps: dict[str, Stamp] = {}
    folders = [("", _root_rules(root))]
    while folders:
        folder, rules = folders.pop()
        try:
            entries = list(os.scandir(root / folder))
        except OSError:
            stamps[folder] = UNLISTED
            continue
        names = {entry.name for entry in entries}
        if folder and not _ENVIRONMENT_MARKERS.isdisjoint(names):
            continue
        if ".gitignore" in names:
            rules = rules.with_file(folder, root / folder / ".gitignore")
        for entry in entries:
            path = folder + entry.name
            if not entry.is_dir(follow_symlinks=False):
                stamps.update(_stamp(entry, path, rules))
            elif not _NEVER_ENTERED.fullmatch(entry.name) and not rules.ignores(f"{path}/"):
                folders.append((f"{path}/", rules.inside(f"{path}/")))
    return dict(sorted(stamps.items()))


def is_ignored(root: Path, path: Path) -> bool:
    """Whether discovery would pass over this file or folder, which need not exist."""
    rules, folder = _root_rules(root), ""
    for name in path.relative_to(root).parts:
        rules = rules.with_file(folder, root / folder / ".gitignore")
        inner = root / folder / name
        folder += name if inner == path and not path.is_dir() else f"{name}/"
        environment = any((inner / marker).exists() for marker in _ENVIRONMENT_MARKERS)
        if environment or _NEVER_ENTERED.fullmatch(name) or rules.ignores(folder):
            return True
        rules = rules.inside(folder)
    return False


def _stamp(entry: os.DirEntry[str], path: str, rules: _Rules) -> Iterator[tuple[str, Stamp]]:
    wanted = language_of(path) or is_companion(path) or is_manifest(path)
    # A name that is not text can't be imported, nor written to JSON.
    with suppress(OSError, UnicodeEncodeError):
        if wanted and path.encode() and entry.is_file() and not rules.ignores(path):
            status = entry.stat()
            changed = max(status.st_mtime_ns, status.st_ctime_ns)
            yield path, Stamp(changed, status.st_size, status.st_ino, entry.is_symlink())


def _root_rules(root: Path) -> _Rules:
    return _Rules(tracked_paths(root)).with_file("", root / ".git/info/exclude")


@lru_cache(maxsize=256)
def _spec(text: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, text.splitlines()))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
