"""The files that git tracks. An ignore rule does not apply to them, and their code may be live.

The index is read directly, because a repository's settings can make `git` run its code.
"""

import struct
from functools import lru_cache
from pathlib import Path, PurePosixPath

_STAT_BYTES = 40
_EXTENDED_FLAG = 0x4000


def tracked_paths(root: Path) -> frozenset[str]:
    """Relative to the root: each file, and each folder above one with a slash after it."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)
    if top is None:
        return frozenset()
    try:
        git = top / ".git"
        if git.is_file():
            git = top / git.read_text().removeprefix("gitdir:").strip()
        index = git / "index"
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        return _read(index, prefix, index.stat().st_mtime_ns) if index.is_file() else frozenset()
    except (OSError, ValueError, struct.error):
        return frozenset()


@lru_cache(maxsize=1)
def _read(index: Path, prefix: str, changed_ns: int) -> frozenset[str]:
    config = index.with_name("config")
    hash_bytes = 32 if config.is_file() and b"sha256" in config.read_bytes() else 20
    names = _names(index.read_bytes(), hash_bytes)
    files = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    folders = {PurePosixPath(file.rpartition("/")[0]) for file in files}
    return frozenset(
        [*files, *(f"{up}/" for folder in folders for up in (folder, *folder.parents))]
    )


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
