"""Lists the repository's files: through git or, outside git, by the ignore files."""

import logging
import os
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from deburr.languages.ignores import IGNORE_FILE, IgnoreVerdict, entry_verdicts
from deburr.languages.zones import is_build_output
from deburr.system.git import Git, GitError, checked, is_top, top_of

# Outside git, the folders that are still waiting after this many files are not listed.
MOST_WALKED = 1_000_000
# Listed among the absent paths when git could not read the repository.
GIT_FOLDER = ".git/"

_TOOL_FOLDERS = (
    *(".git", ".hg", ".svn", ".deburr", ".tox", ".nox", ".eggs", ".*_cache", "*.egg-info"),
    *("node_modules", "__pycache__", "__pypackages__"),
)
_TOOL_NAMES = "|".join(name.replace(".", r"\.").replace("*", "[^/]*") for name in _TOOL_FOLDERS)
_IN_TOOL_FOLDER = re.compile(f"(?:^|/)(?:{_TOOL_NAMES})/")
_UNTRACKED = ("--others", "--exclude-standard", *(f"--exclude={name}/" for name in _TOOL_FOLDERS))
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_IN_ENVIRONMENT = re.compile(r"(.*/)(?:pyvenv\.cfg$|conda-meta/)")
_NOT_OPENED = re.compile(r"warning: could not open directory '(.*)': ")
# Git never adds a path in such a folder, but an index can be made to hold one.
_BAD_FOLDER = re.compile(r"(?:^|/)(?:\.{0,2}|\.git|\.deburr)/")
_SUBMODULE_MODE = "160000"
_log = logging.getLogger(__name__)


class Listing(NamedTuple):
    """Paths are POSIX, and count from the workspace's root: those above it start with "../".

    A name that is not UTF-8 is as `os.fsdecode` gives it.
    """

    # Tracked, or untracked and not ignored, in the whole repository and those nested in it.
    # Outside git: under the root. One may be a symbolic link, or not a regular file.
    files: tuple[str, ...] = ()
    # Ignored files, and wholly ignored folders as "name/". No environments, packages or caches.
    ignored: tuple[str, ...] = ()
    # Files that a sparse checkout leaves out; as "name/", a submodule that is not checked out, a
    # folder that could not be listed, and the ".git/" of a repository that git could not read.
    absent: tuple[str, ...] = ()
    # "name/" of each submodule or nested repository.
    submodules: tuple[str, ...] = ()
    # What the index of the workspace's own repository holds, whether it is on disk or not.
    tracked: frozenset[str] = frozenset()


def list_repository(root: Path) -> Listing:
    top = _repository_of(root)
    lister = _Lister(top or root)
    if top:
        lister.add_repository("")
    else:
        lister.walk("", _Rules())
    parts = root.relative_to(top or root).parts
    files, ignored, absent, submodules = (
        tuple(sorted(_from_root(paths, parts)))
        for paths in (lister.files, lister.ignored, lister.absent, lister.submodules)
    )
    return Listing(files, ignored, absent, submodules, frozenset(_from_root(lister.tracked, parts)))


def _repository_of(root: Path) -> Path | None:
    """A folder that the repository around it ignores is a workspace of its own.

    So is a project in a home folder that is a repository, if none of it is tracked there.
    """
    top = top_of(root)
    if top is None or top == root:
        return top
    if _ignored_in(top, [f"{root.relative_to(top).as_posix()}/"], is_repository=True):
        return None
    with suppress(GitError):
        if top == Path.home().resolve() and not Git(root).run("ls-files"):
            return None
    return top


def _from_root(paths: Iterable[str], parts: tuple[str, ...]) -> Iterable[str]:
    """`parts` leads from the top, where the paths count from, to the root."""
    if not parts:
        return paths
    steps = [
        ("".join(f"{part}/" for part in parts[:shared]), "../" * (len(parts) - shared))
        for shared in range(len(parts), -1, -1)
    ]
    return (
        next(up + path[len(start) :] for start, up in steps if path.startswith(start)) or "./"
        for path in paths
    )


def folders_of(paths: Iterable[str]) -> set[str]:
    """Each folder above one of the paths, with a slash after it."""
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return {f"{folder}/" for folder in folders}


def without_tools(paths: Collection[str]) -> list[str]:
    """Leaves out what is in a virtual environment, among installed packages, or in a cache."""
    marked = (path for path in paths if "pyvenv.cfg" in path or "conda-meta/" in path)
    environments = tuple({found[1] for path in marked if (found := _IN_ENVIRONMENT.match(path))})
    left_out = {
        folder
        for folder in folders_of(paths)
        if folder.startswith(environments) or _IN_TOOL_FOLDER.search(folder)
    }
    return [path for path in paths if path[: path.rfind("/") + 1] not in left_out]


def below_ignored(root: Path, folder: str) -> Iterator[str]:
    """The files in an ignored folder, nearest first, but for tools' folders and build output."""
    waiting = deque([folder])
    while waiting:
        folder = waiting.popleft()
        if is_build_output(folder) or _is_tool_folder(root / folder):
            continue
        for name, is_folder in sorted((_entries(root / folder) or {}).items()):
            if is_folder:
                waiting.append(f"{folder}{name}/")
            else:
                yield folder + name


def _is_tool_folder(folder: Path) -> bool:
    marked = (os.path.lexists(f"{folder}/{marker}") for marker in _ENVIRONMENT_MARKERS)
    return bool(_IN_TOOL_FOLDER.search(f"{folder.name}/")) or any(marked)


class _Rules(NamedTuple):
    """The ignore files that apply in one folder, each with the folder that it counts from."""

    specs: tuple[tuple[str, IgnoreVerdict], ...] = ()

    def with_file(self, folder: str, file: Path) -> "_Rules":
        # Git follows no link to one either.
        if not os.path.isfile(file) or os.path.islink(file):
            return self
        verdict = entry_verdicts(file.read_text(encoding="utf-8-sig", errors="replace"))
        return _Rules((*self.specs, (folder, verdict)))

    def ignores(self, path: str) -> bool:
        verdicts = (verdict(path[len(top) :]) for top, verdict in reversed(self.specs))
        return next((found for found in verdicts if found is not None), False)


def _rules_without_git(top: Path, folder: str) -> _Rules:
    """The user's and the clone's own ignore files, for a repository that git can't read."""
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")
    with suppress(GitError):
        own = top / Git(top).text("config", "--path", "core.excludesFile")
    return _Rules().with_file(folder, own.resolve()).with_file(folder, top / ".git/info/exclude")


@lru_cache(maxsize=64)
def _warn_once(top: Path, cause: str) -> None:
    _log.warning(
        "%s is listed using only its ignore files, since git can't read it: %s", top, cause
    )


class _Lister:
    """Paths count from the top. A folder is "", or ends in a slash."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self.files: set[str] = set()
        self.ignored: set[str] = set()
        self.absent: set[str] = set()
        self.submodules: set[str] = set()
        self.tracked: set[str] = set()

    def add_repository(self, folder: str) -> None:
        top = self._top / folder
        try:
            self._ask_git(Git(top), folder)
        except GitError as error:
            _warn_once(top, str(error))
            self.absent.add(folder + GIT_FOLDER)
            self.walk(folder, _rules_without_git(top, folder))

    def _ask_git(self, git: Git, folder: str) -> None:
        index = git.hook_index()
        words = ("ls-files", "-z", "-t", "--stage", "--deleted", *_UNTRACKED)
        listed = checked("ls-files", git.call(*words, env=index))
        ignored = git.text("ls-files", "-z", "--ignored", "--directory", *_UNTRACKED, env=index)

        tagged, links = _by_tag(os.fsdecode(listed.stdout))
        untracked = without_tools(tagged.pop("?", set()))
        deleted = tagged.pop("R", set())
        tracked = set[str]().union(*tagged.values())
        sparse = {path for path in tagged.get("S", ()) if not os.path.lexists(git.top / path)}
        present = _reachable(git.top, tracked - deleted - sparse - links)
        nested = {path for path in untracked if path.endswith("/")}
        nested |= {f"{path}/" for path in _reachable(git.top, links - {".", ".."})}
        unopened = without_tools(_NOT_OPENED.findall(os.fsdecode(listed.stderr)))

        self.files.update(folder + path for path in {*present, *untracked} - nested)
        self.absent.update(folder + path for path in [*(sparse - links), *unopened])
        self.ignored.update(folder + path for path in _outermost(git.top, ignored.split("\0")[:-1]))
        for path in nested:
            self._add_nested(folder + path)
        if not folder:
            self.tracked = tracked

    def _add_nested(self, folder: str) -> None:
        self.submodules.add(folder)
        place = self._top / folder
        if is_top(place) and not place.is_symlink():
            self.add_repository(folder)
        elif place.is_symlink() or not _entries(place):
            self.absent.add(folder)
        else:
            # A submodule's files were copied here without its repository.
            self.walk(folder, _Rules())

    def walk(self, start: str, outer: _Rules) -> None:
        """The nearest first and in order, so that the limit cuts off the same folders each time."""
        waiting = deque([(start, outer)])
        while waiting:
            folder, rules = waiting.popleft()
            entries = _entries(f"{self._top}/{folder}") if len(self.files) < MOST_WALKED else None
            if entries is None:
                self.absent.add(folder or "./")
            elif folder != start and not entries.keys().isdisjoint(_ENVIRONMENT_MARKERS):
                continue
            elif folder != start and ".git" in entries and is_top(self._top / folder):
                self._add_nested(folder)
            else:
                if IGNORE_FILE in entries:
                    rules = rules.with_file(folder, self._top / folder / IGNORE_FILE)
                waiting.extend((inner, rules) for inner in self._visit(folder, rules, entries))

    def _visit(self, folder: str, rules: _Rules, entries: dict[str, bool]) -> Iterator[str]:
        """Yields the folders to enter."""
        for name, is_folder in sorted(entries.items()):
            path = f"{folder}{name}/" if is_folder else folder + name
            if name == ".git" or (is_folder and _IN_TOOL_FOLDER.search(f"{name}/")):
                continue
            if rules.specs and rules.ignores(path):
                if not (is_folder and _is_tool_folder(self._top / path)):
                    self.ignored.add(path)
            elif is_folder:
                yield path
            else:
                self.files.add(path)


def _entries(folder: Path | str) -> dict[str, bool] | None:
    """Whether each name is a folder. None if they can't be listed."""
    try:
        return {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(folder)}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError:
        return None


def _by_tag(output: str) -> tuple[dict[str, set[str]], set[str]]:
    """The paths of `ls-files -t --stage` by their tags, and those that are submodules."""
    tagged: dict[str, set[str]] = {}
    links = set()
    for record in output.split("\0")[:-1]:
        path = record[2:] if record[0] == "?" else record.partition("\t")[2]
        tagged.setdefault(record[0], set()).add(path)
        if record[0] != "?" and record.startswith(_SUBMODULE_MODE, 2):
            links.add(path)
    return tagged, links


def _reachable(top: Path, tracked: set[str]) -> Collection[str]:
    """The tracked paths that are not behind a link, which could lead to any of the user's files."""
    folders = folders_of(tracked)
    links = (folder for folder in folders if os.path.islink(f"{top}/{folder[:-1]}"))
    barred = ("/", *links, *filter(_BAD_FOLDER.search, folders))
    return [path for path in tracked if not path.startswith(barred)]


def _outermost(top: Path, ignored: list[str]) -> Iterator[str]:
    """The outermost ignored paths. Git lists a wholly ignored folder and its contents too."""
    above = folders_of(path.removesuffix("/") for path in ignored)
    folders = above | {path for path in ignored if path.endswith("/")}
    tools = tuple(folder for folder in folders if _is_tool_folder(top / folder))
    innermost = {path for path in ignored if path not in above and not path.startswith(tools)}
    # A folder that holds nothing but a cache is as good as empty.
    kept = innermost | (folders_of(innermost) & set(ignored))
    outer = "\0"
    for path in sorted(kept):
        if not path.startswith(outer):
            outer = path if path.endswith("/") else outer
            yield path


def ignored_among(root: Path, paths: Iterable[Path]) -> set[Path]:
    """The files and folders that are no part of the workspace. They need not exist."""
    if not (paths := list(paths)):
        return set()
    top = _repository_of(root)
    ignored = set()
    # For each repository, the paths to ask it about, with those that depend on each answer.
    asked: dict[Path, dict[str, list[Path]]] = {}
    for path in paths:
        parts = path.relative_to(root).parts
        steps = [root.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
        if any(map(_is_tool_folder, steps)):
            ignored.add(path)
            continue
        for holder, name in _questions(top or root, steps):
            asked.setdefault(holder, {}).setdefault(name, []).append(path)
    for holder, names in asked.items():
        for name in _ignored_in(holder, names, is_repository=is_top(holder)):
            ignored.update(names[name])
    return ignored


def _questions(holder: Path, steps: list[Path]) -> Iterator[tuple[Path, str]]:
    """Each repository on the way to a path, with the name that it can answer for.

    Git answers for nothing behind a link, or inside another repository.
    """
    for step in steps:
        name = step.relative_to(holder).as_posix()
        if os.path.islink(step):
            yield holder, name
            return
        if step == steps[-1] or is_top(step):
            yield holder, f"{name}/" if os.path.isdir(step) else name
            holder = step


def is_ignored(root: Path, path: Path) -> bool:
    return path != root and bool(ignored_among(root, [path]))


def _ignored_in(top: Path, paths: Collection[str], *, is_repository: bool) -> list[str]:
    rules = _Rules()
    if is_repository:
        # "./" keeps a name from being read as pathspec magic. Git sees what is a folder itself.
        by_spelling = {os.fsencode(f"./{path.removesuffix('/')}"): path for path in paths}
        with suppress(GitError):
            git = Git(top)
            stdin = b"\0".join(by_spelling)
            done = git.call("check-ignore", "-z", "--stdin", stdin=stdin, env=git.hook_index())
            if done.status in (0, 1):
                return [by_spelling[name] for name in done.stdout.split(b"\0")[:-1]]
        rules = _rules_without_git(top, "")
    return [path for path in paths if _is_ignored_by_files(top, path, rules)]


def _is_ignored_by_files(top: Path, path: str, rules: _Rules) -> bool:
    folder = ""
    for inner in sorted({*folders_of([path]), path}):
        rules = rules.with_file(folder, top / folder / IGNORE_FILE)
        if rules.ignores(inner):
            return True
        folder = inner
    return False
