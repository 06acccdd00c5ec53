"""Lists the workspace's files. It never runs git, which a repository can make run code."""

import os
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import NamedTuple

from deburr.graph.copies.clutter import is_stray
from deburr.languages.companions import is_companion
from deburr.languages.ignores import IGNORE_FILE, IgnoreVerdict, ignore_verdicts
from deburr.languages.registry import LANGUAGES, language_of
from deburr.schema.patterns import regex
from deburr.workspace.tracked import tracked_paths

MOST_FILES = 200_000

_is_stray = lru_cache(maxsize=MOST_FILES)(is_stray)
_MANIFEST_TESTS = {language.is_manifest for language in LANGUAGES}
_NOT_TEXT = regex("[\ud800-\udfff]")
_NEVER_ENTERED = regex(
    r"\.(git|hg|svn|deburr|tox|nox|eggs|\w+_cache)|node_modules|__pycache__|__pypackages__"
    r"|.*\.egg-info"
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


class _Rules(NamedTuple):
    """What git would ignore in one folder."""

    tracked: frozenset[str]
    # Each ignore file's patterns, with the folder that they count from.
    specs: tuple[tuple[str, IgnoreVerdict], ...] = ()
    # The folder itself is ignored, and is entered only for its tracked files.
    ignored: bool = False

    def with_file(self, folder: str, file: Path) -> "_Rules":
        # Git follows no link to one either.
        if not file.is_file() or file.is_symlink():
            return self
        verdict = ignore_verdicts(file.read_text(encoding="utf-8-sig", errors="replace"))
        return self._replace(specs=(*self.specs, (folder, verdict)))

    def inside(self, folder: str) -> "_Rules":
        return self._replace(ignored=True) if self._matches(folder) else self

    def ignores(self, path: str) -> bool:
        return path not in self.tracked and self._matches(path)

    def _matches(self, path: str) -> bool:
        if self.ignored or not self.specs:
            return self.ignored
        verdicts = (verdict(path[len(top) :]) for top, verdict in self.specs[::-1])
        return next((found for found in verdicts if found is not None), False)


class Stamp(NamedTuple):
    """If it is the same, so is the file, unless both writes fell in one tick of the clock."""

    changed_ns: int
    size: int
    inode: int
    linked: bool


# These stand for a folder, which might hold any code.
UNLISTED = Stamp(0, -1, 0, linked=False)
PAST_THE_LIMIT = Stamp(0, -2, 0, linked=False)
# A pipe, a device, or a link that leads nowhere.
IRREGULAR = Stamp(0, -3, 0, linked=False)


@lru_cache(maxsize=MOST_FILES)
def is_manifest(path: str) -> bool:
    is_ignore_file = path.rpartition("/")[2] == IGNORE_FILE
    return is_ignore_file or any(is_one(path) for is_one in _MANIFEST_TESTS)


def discover(root: Path) -> dict[str, Stamp]:
    found = list(islice(_walk(root), MOST_FILES + 1))
    if len(found) > MOST_FILES:
        folder = found.pop()[0].rpartition("/")[0]
        found.append((f"{folder or '.'}/", PAST_THE_LIMIT))
    # A name that is not text can't be imported, nor written to JSON.
    return {path: stamp for path, stamp in sorted(found) if not _NOT_TEXT.search(path)}


def _walk(root: Path) -> Iterator[tuple[str, Stamp]]:
    """The nearest first and in order, so that the limit cuts off the same files each time."""
    folders = deque([("", _root_rules(root))])
    while folders:
        folder, rules = folders.popleft()
        if (entries := _entries(f"{root}/{folder}")) is None:
            yield folder, UNLISTED
        elif not folder or _ENVIRONMENT_MARKERS.isdisjoint(entries):
            if IGNORE_FILE in entries:
                rules = rules.with_file(folder, root / folder / IGNORE_FILE)
            yield from _visit(folder, rules, entries, folders)


def _entries(folder: str) -> dict[str, os.DirEntry[str]] | None:
    try:
        return {entry.name: entry for entry in os.scandir(folder)}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError:
        return None


def _visit(
    folder: str,
    rules: _Rules,
    entries: dict[str, os.DirEntry[str]],
    waiting: deque[tuple[str, _Rules]],
) -> Iterator[tuple[str, Stamp]]:
    for name, entry in sorted(entries.items()):
        path = folder + name
        if not entry.is_dir(follow_symlinks=False):
            if (is_read(name) or _is_stray(path)) and not rules.ignores(path):
                yield from _stamp(entry, path)
        elif not _NEVER_ENTERED.fullmatch(name) and not rules.ignores(f"{path}/"):
            waiting.append((f"{path}/", rules.inside(f"{path}/")))


def is_ignored(root: Path, path: Path) -> bool:
    """Whether discovery would pass over this file or folder, which need not exist."""
    rules, folder = _root_rules(root), ""
    for name in path.relative_to(root).parts:
        rules = rules.with_file(folder, root / folder / IGNORE_FILE)
        inner = root / folder / name
        folder += name if inner == path and not path.is_dir() else f"{name}/"
        environment = any((inner / marker).exists() for marker in _ENVIRONMENT_MARKERS)
        if environment or _NEVER_ENTERED.fullmatch(name) or rules.ignores(folder):
            return True
        rules = rules.inside(folder)
    return False


@lru_cache(maxsize=MOST_FILES)
def is_read(name: str) -> bool:
    """Whether the text of a file with this name bears on a scan."""
    return bool(language_of(name)) or is_companion(name) or is_manifest(name)


def _stamp(entry: os.DirEntry[str], path: str) -> Iterator[tuple[str, Stamp]]:
    try:
        status = entry.stat()
    except OSError as error:
        if isinstance(error, PermissionError):
            yield path, UNLISTED
        # A dangling link with a dot before its name is an editor's lock.
        elif entry.is_symlink() and language_of(path) and not entry.name.startswith("."):
            yield path, IRREGULAR
        return
    if S_ISREG(status.st_mode):
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        yield path, Stamp(changed, status.st_size, status.st_ino, entry.is_symlink())
    elif language_of(path) and not S_ISDIR(status.st_mode):
        yield path, IRREGULAR


def _root_rules(root: Path) -> _Rules:
    return _Rules(tracked_paths(root)).with_file("", root / ".git/info/exclude")
