"""Splits a check into simple commands, following package scripts and shell scripts."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from deburr.fix.checks.suggestions import package_scripts
from deburr.system.shell_syntax import as_posix
from deburr.system.storage import read_if_there

_PACKAGE_SCRIPT = re.compile(r"(?:npm|pnpm|yarn|bun run)(?: run)? (?:-s |--silent )?([\w:-]+)(.*)")
_SHELL_SCRIPT = re.compile(r"(?:(?:ba)?sh )?(\S+\.sh)")
_ASSIGNMENT = re.compile(r"\w+=")
_SEPARATORS = frozenset(";&|()\n")
_EXITS_ON_ERROR = re.compile(r"(?m)(?:\A#!.*|\bset) (?:-\w*e|-o errexit)")
_REDIRECTIONS = re.compile(r" (?:\d )?(?:>>?|>&|&>) \S+")
_DEEPEST_WRAPPER = 4


class ScriptStep(NamedTuple):
    # Without quotes, and without the variables that are set before it.
    command: str
    # If it fails, the next step is skipped.
    guards_next: bool


def steps_of(command: str, folder: Path, depth: int = _DEEPEST_WRAPPER) -> Iterator[ScriptStep]:
    for step in _simple_commands(as_posix(command)):
        if step.command.startswith("cd "):
            folder /= step.command.removeprefix("cd ")
        script = _wrapped(step.command, folder) if depth else ""
        *first, last = (script and list(steps_of(script, folder, depth - 1))) or [step]
        yield from first
        yield ScriptStep(last.command, step.guards_next)


def _wrapped(command: str, folder: Path) -> str:
    if found := _SHELL_SCRIPT.fullmatch(command):
        return text_of(folder / found[1])
    found = _PACKAGE_SCRIPT.fullmatch(command)
    scripts = package_scripts(folder)
    # An option before `--` is the package manager's, and may run the script in many packages.
    if not found or found[1] not in scripts or not re.match(r" -- |$", found[2]):
        return ""
    before, own, after = (scripts.get(f"{when}{found[1]}", "") for when in ("pre", "", "post"))
    parts = (before, f"{own}{found[2].removeprefix(' --')}", after)
    return " && ".join(f"{part}" for part in parts if part)


def _simple_commands(script: str) -> Iterator[ScriptStep]:
    exits_on_error = bool(_EXITS_ON_ERROR.search(script))
    for command, separator in _split(script):
        is_last_of_list = "|" not in separator and "&" not in separator
        guards_next = "&&" in separator or (exits_on_error and is_last_of_list)
        yield ScriptStep(_REDIRECTIONS.sub("", command), guards_next)


def _split(script: str) -> list[tuple[str, str]]:
    """Each simple command, with the operators that follow it."""
    lines = (line for line in script.replace("\\\n", " ").split("\n") if line.strip()[:1] != "#")
    lexer = shlex.shlex("\n".join(lines), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        tokens = [*lexer, ";"]
    except ValueError:
        tokens = ["unreadable", ";"]
    commands: list[tuple[str, str]] = []
    words: list[str] = []
    for token in tokens:
        if not (token and _SEPARATORS.issuperset(token)):
            words += [token] if words or not _ASSIGNMENT.match(token) else []
        elif words:
            commands.append((" ".join(words), token))
            words = []
        elif commands:
            commands[-1] = commands[-1][0], commands[-1][1] + token
    return commands


def text_of(file: Path) -> str:
    return (read_if_there(file) or b"").decode(errors="replace") if os.access(file, os.R_OK) else ""
