"""Picks the files that matter to a scan from the repository's listing, and stamps them."""

import os
from functools import lru_cache
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG
from typing import NamedTuple

from deburr.languages.ignores import IGNORE_FILE, SUBMODULES_FILE
from deburr.languages.non_source import is_non_source
from deburr.languages.registry import LANGUAGES, language_of
from deburr.rules.repo_clutter import is_stray
from deburr.system.storage import changed_ns
from deburr.workspace.listing import Listing, folders_of, list_repository, without_tools

MOST_FILES = 200_000

_MANIFEST_TESTS = {language.module_system.is_manifest for language in LANGUAGES}


class Stamp(NamedTuple):
    """A file with the same stamp is unchanged, barring two writes in one clock tick."""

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
    is_for_git = path.rpartition("/")[2] in (IGNORE_FILE, SUBMODULES_FILE)
    return is_for_git or any(is_one(path) for is_one in _MANIFEST_TESTS)


@lru_cache(maxsize=MOST_FILES)
def is_read(name: str) -> bool:
    """Whether a scan reads files with this name."""
    return bool(language_of(name)) or is_non_source(name) or is_manifest(name)


@lru_cache(maxsize=MOST_FILES)
def _bears_on_scan(path: str) -> bool:
    return is_read(path.rpartition("/")[2]) or is_stray(path)


def as_text(path: str) -> str:
    """A name that is not UTF-8 can't be written to JSON, so its odd bytes are escaped."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def discover(root: Path, listing: Listing | None = None) -> dict[str, Stamp]:
    listing = listing or list_repository(root)
    inside = without_tools([path for path in listing.files if not path.startswith("../")])
    paths = list(filter(_bears_on_scan, inside))
    unlisted = {path for path in listing.absent if path.endswith("/")} - {*listing.submodules}
    stamps = {
        path: UNLISTED for path in unlisted if not path.startswith("../") or path.endswith("/.git/")
    }
    if len(paths) > MOST_FILES:
        # The nearest are kept, so that the limit cuts off the same files each time.
        paths.sort(key=lambda path: (path.count("/"), path))
        stamps[f"{paths[MOST_FILES].rpartition('/')[0] or '.'}/"] = PAST_THE_LIMIT
    stamps |= {path: stamp for path in paths[:MOST_FILES] if (stamp := _stamp(root, path))}
    return dict(sorted(stamps.items()))


@lru_cache(maxsize=1)
def committed_paths(tracked: frozenset[str]) -> frozenset[str]:
    """The tracked files under the root, and each folder above one with a slash after it."""
    files = [as_text(path) for path in tracked if not path.startswith("../")]
    return frozenset([*files, *folders_of(files)])


def _stamp(root: Path, path: str) -> Stamp | None:
    linked = False
    try:
        status = os.lstat(f"{root}/{path}")
        if linked := S_ISLNK(status.st_mode):
            status = os.stat(f"{root}/{path}")
    except PermissionError:
        return UNLISTED
    except OSError:
        # A dangling link with a dot before its name is an editor's lock.
        is_lock = path.rpartition("/")[2].startswith(".")
        return IRREGULAR if linked and language_of(path) and not is_lock else None
    if S_ISREG(status.st_mode):
        return Stamp(changed_ns(status), status.st_size, status.st_ino, linked)
    return IRREGULAR if language_of(path) and not S_ISDIR(status.st_mode) else None
