"""Guesses a workspace's test or build commands. They are only suggested, never run."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from deburr.system.shell_syntax import quote, with_variable
from deburr.workspace.listing import ignored_among

_COMMANDS = {"go.mod": "go test ./...", "Cargo.toml": "cargo test"}
_PYTHON_COMMANDS = {
    "pytest.ini": "pytest -q",
    "conftest.py": "pytest -q",
    "manage.py": "python manage.py test",
    "tests/**/*.py": "pytest -q",
    "test/**/*.py": "pytest -q",
}
_RUNNERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_SCRIPTS = ("test", "typecheck", "type-check", "build")
# What `npm init` writes as the test script.
_PLACEHOLDER = "no test specified"


def suggested_checks(root: Path) -> list[str]:
    """The root's commands or, if it has none, those of the projects just below it.

    They are separate checks, since in a chain an already failing test would hide the rest.
    """
    if own := list(_commands(root)):
        return own
    folders = set(root.glob("[!.]*/"))
    return [
        f"cd {quote(f'./{folder.name}')} && {command}"
        for folder in sorted(folders - ignored_among(root, folders))
        for command in _commands(folder)
    ]


def _commands(folder: Path) -> Iterator[str]:
    python = (command for sign, command in _PYTHON_COMMANDS.items() if any(folder.glob(sign)))
    # A package may keep its tests inside it, and they run from the project's folder.
    is_project = any((folder / name).is_file() for name in ("pyproject.toml", "setup.py"))
    in_package = "pytest -q" if is_project and any(folder.glob("[!.]*/tests/*.py")) else ""
    yield from filter(None, [next(python, in_package), _script_command(folder)])
    yield from (command for name, command in _COMMANDS.items() if (folder / name).is_file())


def _script_command(folder: Path) -> str:
    runner = next((name for lock, name in _RUNNERS.items() if (folder / lock).exists()), "npm")
    scripts = package_scripts(folder)
    for name in _SCRIPTS:
        if _PLACEHOLDER not in str(scripts.get(name, _PLACEHOLDER)):
            # Without `CI=1`, some test runners start in watch mode and never exit.
            command = f"{runner} run {name}"
            return with_variable("CI=1", command) if name == "test" else command
    return "npx tsc --noEmit" if (folder / "tsconfig.json").is_file() else ""


def package_scripts(folder: Path) -> dict[str, object]:
    manifest = folder / "package.json"
    with suppress(OSError, ValueError, RecursionError):
        match json.loads(manifest.read_bytes()) if manifest.is_file() else None:
            case {"scripts": dict(scripts)}:
                return scripts
    return {}
