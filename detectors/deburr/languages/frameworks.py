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
def _signs(globs: tuple[str, ...]) -> list[tuple[str, str]]:
    """Whatever a glob matches has its longest plain part, and most paths have none of these."""
    return [(one, max(_WILD.split(one), key=len)) for glob in globs for one in expanded(glob)]


def matches(globs: tuple[str, ...], path: str) -> bool:
    """Only the globs that may match are compiled."""
    likely = tuple(glob for glob, sign in _signs(globs) if sign in path)
    return bool(likely) and file_globs(likely).match_file(path)


class Conventions:
    def __init__(self, conventions: Iterable[Convention]) -> None:
        self._conventions = tuple(conventions)
        self._by_sign: dict[str, list[int]] = {}
        for index, found in enumerate(self._conventions):
            for _, sign in _signs(found.files) or [("", "")]:
                self._by_sign.setdefault(sign, []).append(index)

    def applied(self, role: FileRole, path: str) -> FileRole:
        """`path` counts from the folder that the conventions are about."""
        likely = {index for sign, some in self._by_sign.items() if sign in path for index in some}
        for convention in map(self._conventions.__getitem__, sorted(likely)):
            if convention.files and not matches(convention.files, path):
                continue
            role = role._replace(
                loaded=role.loaded or bool(convention.files),
                keeps_names=role.keeps_names or bool(convention.files and not convention.names),
                read_names=role.read_names + convention.names,
            )
        return role
