"""Finds the files that a command depends on.

A fix must not edit the tests or scripts that judge it.
"""

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from deburr.core.zone import Zone
from deburr.system.shell_syntax import as_posix
from deburr.workspace.snapshot import Snapshot

# These globs also prevent the creation of new files.
_SUPPORT = (
    *("test/", "tests/", "__tests__/", "__mocks__/", "testdata/", "fixtures/", "spec/", "e2e/"),
    *("test_*.py", "*_test.*", "*.test.*", "*.spec.*", "conftest.py", "setupTests.*"),
    *("*.config.*", "*.setup.*", "*.conf.*", ".*rc.*", "noxfile.py", "setup.py", "build.rs"),
    *("sitecustomize.py", "usercustomize.py"),
)
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|(&&|\|\||[;|()\n])|([^\s;|&()'"=]+)""")
_INTERPRETER = re.compile(r"py(thon)?[\d.]*|node|(ba|z)?sh|ruby|php|lua|tsx|ts-node|bun|deno|run")
_CONFIG_OPTIONS = frozenset(
    {"-c", "--config", "--config-file", "--rcfile", "--require", "--import"}
)
_SEPARATORS = frozenset({"&&", "||", ";", "|", "(", ")", "\n"})
_TOOL_FOLDERS = frozenset({"scripts", "script", "tools", "bin", "ci"})
_BATCH_SUFFIXES = (".cmd", ".bat")
_LARGEST_SCRIPT = 200_000


def protected_globs_for(root: Path, snapshot: Snapshot, commands: Iterable[str]) -> list[str]:
    tests = [path for path in snapshot.detections if snapshot.zone(path) is Zone.TEST]
    commands = list(commands)
    scripts = scripts_of(root, commands)
    folders = {f"{posixpath.dirname(path)}/" for path in scripts}
    helpers = [folder for folder in folders if folder.split("/")[-2] in _TOOL_FOLDERS]
    # `python -m mypy` would run a new mypy.py.
    modules = (b for command in commands for a, b in pairwise(_words(command)) if a == "-m")
    shadows = [path for name in modules for path in _module_files(name)]
    return [*_SUPPORT, *map(_literal, [*tests, *scripts, *helpers, *shadows])]


def _literal(path: str) -> str:
    return "/" + re.sub(r"([\\*?\[\] ])", r"\\\1", path)


def scripts_of(root: Path, commands: Iterable[str]) -> set[str]:
    """The files that the commands execute or are configured by, not those that they only check."""
    found: set[str] = set()
    waiting = [("", command) for command in commands]
    done = set()
    while waiting:
        folder, command = entry = waiting.pop()
        if entry in done:
            continue
        done.add(entry)
        for place, words in _simple_commands(folder, command):
            waiting += ((place, more) for more in _recipes(root / place, words))
            for path in _workspace_files(root, place, _files_run_by(words)):
                found.add(path)
                if _is_shell_script(root / path):
                    waiting.append((place, _text(root / path)))
    return found


def _workspace_files(root: Path, folder: str, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        path = posixpath.normpath(posixpath.join(folder, name))
        if not path.startswith(("/", "..")) and os.path.isfile(root / path):
            yield path


def _words(command: str) -> list[str]:
    return ["".join(groups) for groups in _WORD.findall(as_posix(command))]


def _simple_commands(folder: str, command: str) -> Iterator[tuple[str, list[str]]]:
    words: list[str] = []
    for word in [*_words(command), ";"]:
        if word not in _SEPARATORS:
            words.append(word.lstrip("@"))
            continue
        if words[:1] == ["cd"] and words[1:]:
            folder = posixpath.normpath(posixpath.join(folder, words[1]))
        elif words:
            yield from ((place, words) for place in {"", folder})
        words = []


def _files_run_by(words: list[str]) -> Iterator[str]:
    yield from (words[0] + suffix for suffix in ("", *_BATCH_SUFFIXES))
    for index, word in enumerate(words[:-1]):
        later = [other for other in words[index + 1 :] if not other.startswith("-")]
        if word in _CONFIG_OPTIONS or _INTERPRETER.fullmatch(posixpath.basename(word)):
            yield from later[:1]
        elif word in ("-m", "-p"):
            yield from _module_files(words[index + 1])
    yield from (word for word in words if word.endswith(".sh"))


def _module_files(name: str) -> list[str]:
    path = name.replace(".", "/")
    return [f"{path}.py", f"{path}/__main__.py"]


def _recipes(folder: Path, words: list[str]) -> Iterator[str]:
    """The commands behind a package script or a make target."""
    if not {"npm", "pnpm", "yarn", "bun"}.isdisjoint(words):
        with suppress(ValueError, RecursionError):
            match json.loads(_text(folder / "package.json")):
                case {"scripts": dict(scripts)}:
                    names = (f"{when}{word}" for word in words for when in ("pre", "", "post"))
                    yield from (str(scripts[name]) for name in names if name in scripts)
    if "make" in words:
        rules = re.findall(r"^([^\s#:=]+):(?!=)(.*)((?:\n\t.*)*)", _text(folder / "Makefile"), re.M)
        for number, (target, needs, recipe) in enumerate(rules):
            if target in words or (words[-1] == "make" and not number):
                yield recipe
                if needs.strip():
                    yield f"make {needs}"


def _is_shell_script(file: Path) -> bool:
    return file.suffix in (".sh", *_BATCH_SUFFIXES) or bool(re.match(r"#!.*sh\b", _text(file)))


def _text(file: Path) -> str:
    with suppress(OSError):
        if file.is_file() and file.stat().st_size < _LARGEST_SCRIPT:
            return file.read_text(encoding="utf-8-sig", errors="replace")
    return ""
