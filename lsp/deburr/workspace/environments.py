"""Reads lockfiles, and the metadata of the packages that are installed in the workspace."""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from deburr.languages.javascript.manifests import parsed, table
from deburr.languages.known_packages import LOCKFILE_READERS, KnownPackages, Package, npm_package
from deburr.languages.python.distributions import normalized
from deburr.workspace.listing import Listing
from deburr.workspace.reading import LARGEST_READ

_PYTHON_MANIFESTS = ("pyproject.toml", "requirements.txt", "Pipfile", "setup.py")
_SITE_PACKAGES = [
    f"{environment}/{inside}/site-packages"
    for environment in (".venv", "venv", "env")
    for inside in ("lib/python*", "Lib")
]
_Reader = Callable[[str, Path], KnownPackages]


def known_packages(installed_in: Path, root: Path, listing: Listing) -> tuple[KnownPackages, ...]:
    """A worktree has no environment of its own, so `installed_in` may differ from `root`."""
    found = (
        _read(reader, folder, path, _stamp(path))
        for reader, folder, path in sorted(set(_places(installed_in, root, listing)), key=str)
    )
    return tuple(known for known in found if known.by_name)


def _places(
    installed_in: Path, root: Path, listing: Listing
) -> Iterator[tuple[_Reader, str, Path]]:
    names = (*LOCKFILE_READERS, "package.json", *_PYTHON_MANIFESTS)
    for path in (
        one for one in listing.files if one.endswith(names) and "node_modules/" not in one
    ):
        folder, _, name = path.rpartition("/")
        # One above the workspace covers all of it.
        scope = "" if set(folder.split("/")) == {".."} else folder
        if name in LOCKFILE_READERS:
            yield _lockfile, scope, root / path
        elif name == "package.json":
            yield _node_modules, scope, installed_in / folder / "node_modules"
        elif name in _PYTHON_MANIFESTS:
            for pattern in _SITE_PACKAGES:
                yield from (
                    (_site_packages, scope, at) for at in (installed_in / folder).glob(pattern)
                )


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=256)
def _read(reader: _Reader, folder: str, path: Path, stamp: tuple[int, int] | None) -> KnownPackages:
    return reader(folder, path) if stamp else KnownPackages(folder, "", {})


def _text(file: Path) -> str:
    """Empty unless it is a regular file that can be read."""
    try:
        is_fit = os.path.isfile(file) and file.stat().st_size <= LARGEST_READ
        return file.read_text("utf-8-sig", "replace") if is_fit else ""
    except OSError:
        return ""


def _lockfile(folder: str, file: Path) -> KnownPackages:
    return LOCKFILE_READERS[file.name](folder, _text(file))


def _node_modules(folder: str, installed: Path) -> KnownPackages:
    manifest = table(parsed(_text(installed.parent / "package.json")))
    names = [*table(manifest.get("dependencies")), *table(manifest.get("devDependencies"))]
    texts = {name: _text(installed / name / "package.json") for name in names if ".." not in name}
    by_name = {
        name: npm_package(name, table(parsed(text, is_plain=True)))
        for name, text in texts.items()
        if text
    }
    return KnownPackages(folder, "javascript", by_name, knows_peers=len(by_name) == len(texts))


def _site_packages(folder: str, installed: Path) -> KnownPackages:
    by_name = {}
    for info in installed.glob("*.dist-info"):
        required = re.findall(
            r"(?m)^Requires-Dist: *([\w.-]+)(?!.*extra ==)", _text(info / "METADATA")
        )
        files = _text(info / "top_level.txt") or _text(info / "RECORD")
        modules = re.findall(r"(?m)^(\w+)(?:$|/|\.py,|\.[\w.-]*(?:so|pyd),)", files)
        by_name[normalized(info.name.partition("-")[0])] = Package(
            frozenset(map(normalized, required)), modules=frozenset(map(normalized, modules))
        )
    return KnownPackages(folder, "python", by_name)
