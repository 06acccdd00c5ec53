"""Writes commands for the system's shell: `/bin/sh`, or `cmd.exe` on Windows."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator

_IS_CMD = sys.platform == "win32"
_PLAIN_FOR_CMD = re.compile(r"[\w./:@+-]+")
_ALL_ARGUMENTS = re.compile(r'"\$@"|\$@')
# cmd.exe takes 8,191 characters. Linux refuses an argument of 128 KiB, and sh gets the whole
# command as one.
_LONGEST_LIST = 6_000 if _IS_CMD else 100_000

# The shell's exit statuses for a program that it can't find or start.
NOT_RUNNABLE = (9009,) if _IS_CMD else (126, 127)


def quote(name: str) -> str:
    """A file's name as one word. On Windows no name has a double quote or a line break."""
    if not _IS_CMD:
        return shlex.quote(name)
    if _PLAIN_FOR_CMD.fullmatch(name):
        return name
    # Quotes, not carets: a `.cmd` shim parses its arguments again. Only `%` is special in quotes.
    return '"' + name.replace("%", '"^%"') + '"'


def file_lists(paths: Iterable[str]) -> Iterator[str]:
    """The quoted paths, in lists that each fit into one command."""
    words: list[str] = []
    size = 0
    for word in map(quote, paths):
        words.append(word)
        size += len(word.encode()) + 1
        if size > _LONGEST_LIST:
            yield " ".join(words)
            words, size = [], 0
    if words:
        yield " ".join(words)


def with_files(command: str, paths: Iterable[str]) -> str:
    """The command, in which `"$@"` stands for these files."""
    words = " ".join(map(quote, paths))
    if _IS_CMD:
        return _ALL_ARGUMENTS.sub(lambda _: words, command)
    return f"set -- {words}; {command}" if "$@" in command else command


def with_variable(assignment: str, command: str) -> str:
    # In cmd.exe, a space before `&&` would be a part of the value.
    return f"set {assignment}&& {command}" if _IS_CMD else f"{assignment} {command}"


def as_posix(command: str) -> str:
    r"""For reading a command, not for running it: `bin\pytest.exe` becomes `bin/pytest`."""
    if not _IS_CMD:
        return command
    return re.sub(r"(?i)\.(?:exe|cmd|bat)\b", "", command.replace("\\", "/"))
