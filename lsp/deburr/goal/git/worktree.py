"""A worktree for one run. It is gone afterwards, and only its branch stays."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from deburr.system.git import GitError, GitRepository
from deburr.system.process import programs_on_path, run_program
from deburr.system.storage import data_folder, link_folder, replace_file

_PYTHON_PROJECTS = ("pyproject.toml", "setup.py", "setup.cfg")
_PRINT_IMPORT_PATH = "import sys; print(*sys.path, sep='\\n')"


@contextmanager
def worktree(origin: GitRepository, folder: Path, branch: str, base: str) -> Iterator[Path]:
    """Yields the workspace's root in the worktree. An existing branch is continued."""
    _remove(origin, folder)
    fresh = not origin.text("branch", "--list", branch)
    start = ["-b", branch, str(folder), base] if fresh else [str(folder), branch]
    origin.run("worktree", "add", "--quiet", *start)
    try:
        root = folder / origin.prefix
        if not root.is_dir():
            raise GitError(f"{origin.prefix} is in no commit yet, so a worktree would not have it")
        _link_dependencies(origin, folder)
        _copy_ledger(origin.top / origin.prefix, root)
        yield root
    finally:
        _remove(origin, folder)
        if origin.text("rev-parse", branch) == base:
            origin.run("branch", "-D", branch)


def _remove(origin: GitRepository, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(GitError):
        origin.run("worktree", "remove", "--force", "--force", str(folder))


def _link_dependencies(origin: GitRepository, folder: Path) -> None:
    """Installed packages are in no commit, and the checks need them."""
    ignored = ("--ignored", "--exclude-standard")
    for options in ((), ignored):
        for name in origin.text("ls-files", "-zo", "--directory", *options).split("\0"):
            source = origin.top / name
            link = folder / name
            if not link.parent.is_dir() or os.path.lexists(link):
                continue
            if source.name == "node_modules":
                _link_packages(source, origin.top, folder)
            elif (source / "pyvenv.cfg").is_file():
                link_folder(link, source)


def _link_packages(source: Path, top: Path, folder: Path) -> None:
    """A link to one of the repository's own packages must lead to the worktree's."""
    (folder / source.relative_to(top)).mkdir()
    for entry in source.iterdir():
        target = entry.resolve()
        if entry.name.startswith("@") and not entry.is_symlink():
            _link_packages(entry, top, folder)
            continue
        if target.is_relative_to(top) and "node_modules" not in target.relative_to(top).parts:
            target = folder / target.relative_to(top)
        if entry.is_dir():
            link_folder(folder / entry.relative_to(top), target)
        elif entry.is_file():
            shutil.copy(entry, folder / entry.relative_to(top))


def _copy_ledger(original: Path, root: Path) -> None:
    """Copies the ledger, so that ids, decisions and blocked findings are the same."""
    for name in ("state.json", "plan.json", "decisions.json"):
        if (file := original / ".deburr" / name).is_file():
            replace_file(data_folder(root) / name, file.read_bytes())


def environment_for(origin: GitRepository, folder: Path) -> dict[str, str]:
    """Puts the worktree ahead of an editable install, which names the user's own tree."""
    tracked = map(Path, origin.text("ls-files", "-z").split("\0"))
    projects = sorted({folder / path.parent for path in tracked if path.name in _PYTHON_PROJECTS})
    moved = [
        folder / path.relative_to(origin.top)
        for path in _import_path(folder)
        if path.is_relative_to(origin.top) and "site-packages" not in path.parts
    ]
    usual = [path / "src" if (path / "src").is_dir() else path for path in projects]
    first = [str(path) for path in dict.fromkeys([*moved, *usual]) if path.is_dir()]
    inherited = filter(None, [os.environ.get("PYTHONPATH")])
    # uv would otherwise point the shared environment at this temporary worktree.
    steady = {"UV_NO_SYNC": "1"} if any((p / ".venv").exists() for p in projects) else {}
    return steady | ({"PYTHONPATH": os.pathsep.join([*first, *inherited])} if first else {})


def _import_path(folder: Path) -> list[Path]:
    python = next(chain(programs_on_path("python"), programs_on_path("python3")), None)
    if python is None:
        return []
    output = run_program([python, "-c", _PRINT_IMPORT_PATH], folder.parent).stdout
    lines = os.fsdecode(output).splitlines()
    return [Path(line).resolve() for line in lines if os.path.isabs(line)]
