"""Trust: a repository's config may run commands or call the model only after the user agrees."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from deburr.core.errors import DeburrError
from deburr.core.hooks import Hook
from deburr.core.settings import Settings
from deburr.core.source import content_hash
from deburr.system.git import common_git_folder
from deburr.system.storage import user_folder

LOOP_FILE = ".deburr/loop.md"
_LONGEST_LOOP_FILE = 25_000

Kind = Literal["check", "formatter", "linter", "hook", "loop"]


class Runnable(NamedTuple):
    """A command or prompt from the config. Changing any field revokes its trust."""

    kind: Kind
    # The command or the words.
    text: str
    # Where or when it runs.
    place: str = ""
    detail: bytes = b""

    def describe(self) -> str:
        name = LOOP_FILE if self.kind == "loop" else self.kind
        return f"{name} ({self.place}) `{self.text}`" if self.place else f"{name} `{self.text}`"


def of_hook(hook: Hook) -> Runnable:
    place = f"{hook.event}, {hook.type}"
    return Runnable("hook", hook.command or hook.prompt, place, msgspec.json.encode(hook))


def of_loop_file(text: str) -> Runnable:
    return Runnable("loop", text)


def configured(settings: Settings, *kinds: Kind) -> list[Runnable]:
    """What the config can run, of these kinds or of all."""
    return [found for found in _configured(settings) if found.kind in (kinds or [found.kind])]


def _configured(settings: Settings) -> Iterator[Runnable]:
    projects = [(f"in {p.folder}", p.checks, p.formatter) for p in settings.project_checks]
    for place, checks, formatter in [("", settings.checks, settings.formatter), *projects]:
        yield from (Runnable("check", command, place) for command in checks)
        if formatter:
            yield Runnable("formatter", formatter, place)
    for name, linter in settings.linters.items():
        yield Runnable("linter", linter.command, name, msgspec.json.encode(linter))
    yield from map(of_hook, settings.hooks)


def read_loop_file(root: Path) -> str:
    """Its words, or "" if it has none."""
    file = root / LOOP_FILE
    if not file.is_file():
        return ""
    if file.resolve() != file:
        raise DeburrError(f"{LOOP_FILE} leads through a symbolic link")
    if file.stat().st_size > _LONGEST_LOOP_FILE:
        raise DeburrError(f"{LOOP_FILE} is longer than {_LONGEST_LOOP_FILE:,} bytes")
    try:
        return file.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError as error:
        raise DeburrError(f"{LOOP_FILE} is not UTF-8; save it as that") from error


def everything(root: Path, settings: Settings) -> list[Runnable]:
    words = read_loop_file(root)
    runnables = configured(settings)
    if words:
        runnables.append(of_loop_file(words))
    return runnables


def untrusted(root: Path, runnables: Iterable[Runnable]) -> list[Runnable]:
    return [found for found in runnables if not _marker([*_home(root), *found]).exists()]


def why_untrusted(root: Path, runnables: Iterable[Runnable]) -> str:
    """What to tell the user, or "" if all of them may run."""
    listed = ", ".join(found.describe() for found in untrusted(root, runnables))
    return listed and f"not trusted: {listed}; run `deburr trust`"


def grant(root: Path, runnables: Iterable[Runnable]) -> None:
    for found in runnables:
        _marker([*_home(root), *found]).touch()


def _marker(parts: list[object]) -> Path:
    return user_folder("trust") / content_hash(ascii(parts).encode())


def _home(root: Path) -> tuple[str, str]:
    """The repository, which is the same for all of its worktrees, and the root's place in it."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return str(common_git_folder(top)), root.relative_to(top).as_posix()
