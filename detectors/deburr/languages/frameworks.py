"""Applies conventions, a framework's or the config's, to a file."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pathspec import GitIgnoreSpec

from deburr.core.settings import Convention
from deburr.languages.resolver import FileRole

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")
_WILD = re.compile(r"\[.*\]|\\.|^[!.]|[*?/\s]")


def expanded(glob: str) -> Iterator[str]:
    """`*.{a,b}` stands for `*.a` and `*.b`."""
    if match := _ALTERNATIVES.search(glob):
        for choice in match[1].split(","):
            yield from expanded(glob[: match.start()] + choice + glob[match.end() :])
    else:
        yield glob


@lru_cache(maxsize=1024)
def file_globs(globs: tuple[str, ...]) -> GitIgnoreSpec:
    """As in `.gitignore`, with braces for alternatives."""
    lines = (line.removeprefix("./") for glob in globs for line in expanded(glob))
    return GitIgnoreSpec.from_lines(lines)


@lru_cache(maxsize=1024)
def _required_text(globs: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each glob with its longest literal part. A path without that text can't match."""
    return [
        (expansion, max(_WILD.split(expansion), key=len))
        for glob in globs
        for expansion in expanded(glob)
    ]


def matches(globs: tuple[str, ...], path: str) -> bool:
    """Only the globs that may match are compiled."""
    candidates = tuple(glob for glob, text in _required_text(globs) if text in path)
    return bool(candidates) and file_globs(candidates).match_file(path)


class Conventions:
    def __init__(self, conventions: Iterable[Convention]) -> None:
        self._conventions = tuple(conventions)
        self._by_text: dict[str, list[int]] = {}
        for index, found in enumerate(self._conventions):
            for _, text in _required_text(found.files) or [("", "")]:
                self._by_text.setdefault(text, []).append(index)

    def applied(self, role: FileRole, path: str) -> FileRole:
        """`path` counts from the folder that the conventions are about."""
        candidates = {
            index for text, indexes in self._by_text.items() if text in path for index in indexes
        }
        for convention in map(self._conventions.__getitem__, sorted(candidates)):
            if convention.files and not matches(convention.files, path):
                continue
            role = role._replace(
                loaded=role.loaded or bool(convention.files),
                keeps_names=role.keeps_names or bool(convention.files and not convention.names),
                read_names=role.read_names + convention.names,
            )
        return role
