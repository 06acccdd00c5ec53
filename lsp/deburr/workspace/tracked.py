"""The files that git tracks. An ignore rule does not apply to them, and their code may be live.

The index is read directly, because a repository's settings can make `git` run its code.
"""

import struct
from functools import lru_cache
from pathlib import Path

from deburr.syntax.source import content_hash

_STAT_BYTES = 40
_EXTENDED_FLAG = 0x4000


def tracked_paths(root: Path) -> frozenset[str]:
    """Relative to the root: each file, and each folder above one with a slash after it."""
    try:
        top, git = repository(root)
        index = git / "index"
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        return _read(index, prefix, index.stat().st_mtime_ns) if index.is_file() else frozenset()
    except (OSError, ValueError, struct.error):
        return frozenset()


def checked_out(root: Path) -> str:
    """It changes with the branch, or without one with the commit. Empty outside git."""
    try:
        head = repository(root)[1] / "HEAD"
        return content_hash(head.read_bytes()) if head.is_file() else ""
    except (OSError, ValueError):
        return ""


def repository(root: Path) -> tuple[Path, Path]:
    """The top of the working tree, and git's folder for it."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    git = top / ".git"
    return top, top / git.read_text().removeprefix("gitdir:").strip() if git.is_file() else git


@lru_cache(maxsize=1)
def _read(index: Path, prefix: str, changed_ns: int) -> frozenset[str]:
    config = index.with_name("config")
    hash_bytes = 32 if config.is_file() and b"sha256" in config.read_bytes() else 20
    names = _names(index.read_bytes(), hash_bytes)
    files = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    folders: set[str] = set()
    for folder in files:
        while (folder := folder.rpartition("/")[0]) and folder not in folders:
            folders.add(folder)
    return frozenset([*files, *(f"{folder}/" for folder in folders)])


def _names(data: bytes, hash_bytes: int) -> list[str]:
    version, count = struct.unpack_from(">II", data, 4)
    names, name, entry = [], b"", 12
    for _ in range(count):
        start = entry + _STAT_BYTES + hash_bytes + 2
        start += 2 * bool(struct.unpack_from(">H", data, start - 2)[0] & _EXTENDED_FLAG)
        shared = b""
        if version == 4:
            # A name is the last one, less so many bytes, plus its own ending.
            dropped, start = _number(data, start)
            shared = name[: len(name) - dropped]
        end = data.index(b"\0", start)
        name = shared + data[start:end]
        names.append(name.decode(errors="replace"))
        entry = end + 1 if version == 4 else entry + (end - entry + 8) // 8 * 8
    return names


def _number(data: bytes, start: int) -> tuple[int, int]:
    value = -1
    while True:
        (byte,) = struct.unpack_from("B", data, start)
        value, start = ((value + 1) << 7) | (byte & 0x7F), start + 1
        if byte < 0x80:
            return value, start
