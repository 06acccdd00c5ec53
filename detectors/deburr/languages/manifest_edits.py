"""Takes dependencies out of `package.json`, `pyproject.toml` and requirements files."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping

from deburr.core.paths import is_under
from deburr.languages.javascript.lockfile import NpmLock
from deburr.languages.module_system import ModuleSystem
from deburr.languages.registry import LANGUAGES

_LOCKFILES = {
    "package.json": (
        *("package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml"),
        *("bun.lock", "bun.lockb"),
    ),
    "pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"),
}
LOCKFILE_NAMES = frozenset(name for names in _LOCKFILES.values() for name in names)
# What may follow a distribution's name in a requirement.
_AFTER_NAME = r"(?![\w.-])"
_JSON_STRING = r'"(?:[^"\\]|\\.)*"'


def system_of(manifest: str) -> ModuleSystem:
    return next(one.module_system for one in LANGUAGES if one.module_system.is_manifest(manifest))


def lockfiles_of(manifest: str, lockfiles: Iterable[str]) -> list[str]:
    """Those in its folder, or else in the nearest one above it, as for a workspace."""
    names = _LOCKFILES.get(posixpath.basename(manifest), ())
    above = [
        path
        for path in lockfiles
        if posixpath.basename(path) in names and _is_above(path, manifest)
    ]
    nearest = max(map(posixpath.dirname, above), key=_depth, default="")
    return sorted(path for path in above if posixpath.dirname(path) == nearest)


def peers_in_lockfiles(manifest: str, lockfiles: Mapping[str, bytes]) -> set[str]:
    locks = (NpmLock.read(path, lockfiles[path]) for path in lockfiles_of(manifest, lockfiles))
    return {name for lock in locks if lock for name in lock.peers()}


def _depth(folder: str) -> int:
    return -len(folder) if folder.startswith("..") else len(folder)


def _is_above(lockfile: str, manifest: str) -> bool:
    folder = posixpath.dirname(lockfile)
    return is_under(manifest, folder) or set(folder.split("/")) == {".."}


def with_companions(manifest: str, names: Collection[str]) -> list[str]:
    """An npm package goes with its type declarations."""
    typed = (f"@types/{name.lstrip('@').replace('/', '__')}" for name in names)
    return [*names, *typed] if manifest.endswith("package.json") else list(names)


def without_dependencies(manifest: str, text: str, names: Collection[str]) -> str:
    """The rest of the text stays as it is. A name that can't be taken out cleanly stays too."""
    if remove := _remover(manifest):
        for name in with_companions(manifest, names):
            text = remove(text, name)
    return text


def _remover(manifest: str) -> Callable[[str, str], str] | None:
    if manifest.endswith(".txt"):
        return _without_requirement
    by_name = {"package.json": _without_package, "pyproject.toml": _without_listed}
    return by_name.get(posixpath.basename(manifest))


def _without_requirement(text: str, name: str) -> str:
    """With its continuation lines, which hold its hashes."""
    rest, end = r"[^\r\n]*", r"(?:\r\n?|\n)"
    start = rf"(?<![^\r\n])[ \t]*{re.escape(name)}{_AFTER_NAME}"
    return re.sub(rf"(?i){start}(?:{rest}\\{end})*{rest}{end}?", "", text)


def _without_package(text: str, name: str) -> str:
    entry = rf"{re.escape(json.dumps(name))}\s*:\s*{_JSON_STRING}"

    def from_section(section: re.Match[str]) -> str:
        for pattern in (rf"{entry}\s*,\s*", rf"\s*,\s*{entry}", rf"\s*{entry}\s*"):
            if (edited := re.sub(pattern, "", section[0], count=1)) != section[0]:
                return edited
        return section[0]

    body = rf'(?:{_JSON_STRING}|[^"{{}}])*'
    return re.sub(rf'"(?:devD|d)ependencies"\s*:\s*\{{{body}\}}', from_section, text)


def _without_listed(text: str, name: str) -> str:
    """An item of a list of requirements, or a key of Poetry's table."""
    item = rf"""(["']){re.escape(name)}{_AFTER_NAME}(?:(?!\1)[^\n])*\1"""
    patterns = (
        rf"(?im)^[ \t]*{item}[ \t]*,?[ \t]*(?:#.*)?\r?\n",
        rf"(?i){item}[ \t]*,[ \t]*",
        rf"(?i)(?:,[ \t]*)?{item}",
        rf"(?im)^{re.escape(name)}[ \t]*=.*\n?",
    )
    for found in (one for pattern in patterns for one in re.finditer(pattern, text)):
        edited = text[: found.start()] + text[found.end() :]
        if _declared(edited) == _declared(text) - 1:
            return edited
    return text


def _declared(pyproject: str) -> int:
    """The number of run-time dependencies, or less than none if it does not parse."""
    try:
        data = tomllib.loads(pyproject)
        tables = data.get("project", {}), data.get("tool", {}).get("poetry", {})
        return sum(len(table.get("dependencies", ())) for table in tables)
    except (ValueError, AttributeError, TypeError):
        return -2
