"""Finds the workspace's root, and reads its settings."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from deburr.core.errors import DeburrError
from deburr.core.settings import Convention, Override, Rules, Settings
from deburr.languages.frameworks import expanded
from deburr.workspace.config_keys import check_keys, check_names
from deburr.workspace.listing import is_ignored

_ROOT_MARKERS = ("deburr.toml", "pyproject.toml", "setup.py", ".git")
# Used only if there is no root marker, since one repository often has several of these.
_PROJECT_MARKERS = ("package.json", "go.mod", "Cargo.toml")
_WORKSPACE_MARKERS = {
    "pnpm-workspace.yaml": b"",
    "go.work": b"",
    "package.json": b'"workspaces"',
    "Cargo.toml": b"[workspace",
}


def find_root(folder: Path) -> Path:
    """The project around this folder. A scan of a part would miss the code that uses it."""
    if not folder.is_dir():
        raise DeburrError(f"{folder} is not a folder")
    folder = folder.resolve()
    around = [folder, *takewhile(Path.home().resolve().__ne__, folder.parents)]
    roots = chain(
        (root for root in around if any((root / name).exists() for name in _ROOT_MARKERS)),
        filter(_gathers_projects, around),
        (root for root in around if any((root / name).exists() for name in _PROJECT_MARKERS)),
    )
    root = next(roots, folder)
    return folder if is_ignored(root, folder) else root


def _gathers_projects(folder: Path) -> bool:
    files = ((folder / name, sign) for name, sign in _WORKSPACE_MARKERS.items())
    return any(file.is_file() and sign in file.read_bytes() for file, sign in files)


def globs(patterns: Iterable[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except (ValueError, re.error) as error:
        raise DeburrError(f"bad glob: {error}") from error


def check_detector_names(names: Iterable[str]) -> None:
    check_names("detector", names)


def read_settings(root: Path) -> Settings:
    name = "deburr.toml" if (root / "deburr.toml").is_file() else "pyproject.toml"
    try:
        table = _table(root / name)
        check_keys(table)
        settings = msgspec.convert(table, Settings)
        if Convention() in settings.conventions:
            raise DeburrError("a table of `[[conventions]]` needs `files`, `names` or both")
        globs(settings.exclude + settings.protect)
        globs(glob for written in _file_globs(settings) for glob in expanded(written))
    except (OSError, ValueError, DeburrError) as error:
        # A quoted key may hold a line break.
        message = " ".join(str(error).replace("`$.", "`").splitlines())
        raise DeburrError(f"{name}: {message}") from error
    return settings


def _file_globs(settings: Settings) -> Iterator[str]:
    tables: list[Rules] = [settings, *settings.languages.values(), *settings.overrides]
    for table in tables:
        yield from (entry.partition(":")[0] for entry in table.entry_points)
        yield from (glob for some in table.zones.values() for glob in some)
        yield from table.paths if isinstance(table, Override) else ()
    yield from (glob for linter in settings.linters.values() for glob in linter.files)
    yield from (glob for hook in settings.hooks for glob in hook.paths)
    for layer in settings.layers:
        yield from [layer] if isinstance(layer, str) else layer
    yield from (glob for convention in settings.conventions for glob in convention.files)


def _table(path: Path) -> object:
    text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    if path.name == "deburr.toml":
        return tomllib.loads(text)
    # A pyproject.toml that does not mention deburr is not parsed, so its errors don't matter.
    tools = tomllib.loads(text).get("tool", {}) if "deburr" in text else {}
    return tools.get("deburr", {}) if isinstance(tools, dict) else {}
