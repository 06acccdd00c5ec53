"""Reads one file within the limits, or returns a placeholder for it."""

import os
from collections.abc import Mapping
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO

from deburr.core.facts import opaque_facts
from deburr.core.source import Source, spaced, words_in
from deburr.languages.non_source import is_data
from deburr.languages.registry import language_of
from deburr.workspace import discovery
from deburr.workspace.discovery import (
    IRREGULAR,
    PAST_THE_LIMIT,
    UNLISTED,
    Stamp,
    as_text,
    is_manifest,
    is_read,
)
from deburr.workspace.extraction import Content, unreadable
from deburr.workspace.listing import GIT_FOLDER

LARGEST_READ = 20_000_000
LARGEST_SKIMMED = 200_000_000
LARGEST_TOTAL = 1_000_000_000
_LARGEST_DATA = 300_000
_MAX_WORDS = 500_000
_CHUNK_BYTES = 1_000_000


def read(root: Path, path: str, stamp: Stamp) -> bytes | Content | None:
    """None if the file has gone since it was listed."""
    if stamp == UNLISTED:
        return unreadable(_why_unlisted(path))
    if stamp == PAST_THE_LIMIT:
        return unreadable(
            f"past the limit of {discovery.MOST_FILES:,} files, with all that follows"
        )
    if stamp == IRREGULAR:
        return Content(Source(b""), opaque_facts(frozenset(), "not a regular file"))
    if _is_listed_only(path, stamp):
        return b""
    if stamp.size > LARGEST_SKIMMED:
        return unreadable(f"larger than {LARGEST_SKIMMED // 1_000_000} MB")
    try:
        with open(f"{root}/{path}", "rb", buffering=0) as file:
            if stamp.size > LARGEST_READ:
                return _read_words(file, linked=stamp.linked)
            # A link may lead to a file in /proc, which has size 0, and may be endless or secret.
            data = (file.read(stamp.size) if stamp.linked else file.readall()) or b""
    except FileNotFoundError:
        return None
    except OSError as error:
        return unreadable(f"can't be read: {error.strerror}")
    if stamp.linked and _is_foreign_code(root, path):
        # A link can lead to any of the user's files, whose text must not be shown or sent.
        return _words_only(data, "a link that leads out of the workspace", linked=True)
    if as_text(path) != path:
        return _words_only(data, "its name is not UTF-8", linked=stamp.linked)
    return data


def _why_unlisted(path: str) -> str:
    if f"/{path}".endswith(f"/{GIT_FOLDER}"):
        return "git can't read it, so tracked files may be missing from the scan"
    return "the folder can't be listed" if path.endswith("/") else "can't be read"


def past_the_total(stamps: Mapping[str, Stamp]) -> dict[str, Content]:
    """Placeholders for the largest files, so that the rest fit into the total limit."""
    if sum(stamp.size for stamp in stamps.values()) <= LARGEST_TOTAL:
        return {}
    placeholder = unreadable(f"past the limit of {LARGEST_TOTAL // 1_000_000:,} MB for all files")
    total, over_limit = 0, {}
    for size, path in sorted((stamp.size, path) for path, stamp in stamps.items()):
        if size <= LARGEST_READ and not _is_listed_only(path, stamps[path]):
            total += size
            if total > LARGEST_TOTAL:
                over_limit[path] = placeholder
    return over_limit


def _is_listed_only(path: str, stamp: Stamp) -> bool:
    """A backup, a log or a large data set is listed, but not read."""
    if not is_read(path.rpartition("/")[2]):
        return True
    is_large = stamp.size > _LARGEST_DATA
    return is_large and not language_of(path) and is_data(path) and not is_manifest(path)


def _read_words(file: BinaryIO, *, linked: bool) -> Content:
    """Collects the words of a very large file in chunks. Any of them may be a use of a name."""
    problem = f"larger than {LARGEST_READ // 1_000_000} MB"
    words: set[bytes] = set()
    rest = b""
    while chunk := file.read(_CHUNK_BYTES):
        complete, _, rest = spaced(rest + chunk).rpartition(b" ")
        # No name is this long, so the rest of an endless word can be dropped.
        rest = rest[-_CHUNK_BYTES:]
        words.update(filterfalse(bytes.isdigit, complete.split()))
        if len(words) > _MAX_WORDS:
            return unreadable(problem)
    found = words_in(b" ".join([*words, rest]).decode(errors="replace"))
    return Content(Source(b""), opaque_facts(found, problem), linked)


def _is_foreign_code(root: Path, path: str) -> bool:
    outside = not Path(os.path.realpath(root / path)).is_relative_to(root)
    return outside and language_of(path) is not None


def _words_only(data: bytes, problem: str, *, linked: bool) -> Content:
    facts = opaque_facts(words_in(data.decode(errors="replace")), problem)
    return Content(Source(b""), facts, linked)
