"""Resolves the names that a goal excludes or protects. An ambiguous name gets both meanings."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from deburr.workspace.config import globs
from deburr.workspace.listing import list_repository


class Exclusions:
    def __init__(self, root: Path, folders: Sequence[str]) -> None:
        """A name may be relative to the root, or to any of the goal's `folders`."""
        self._root, self._folders = root, folders

    def paths(self, name: str) -> list[str]:
        """The files and folders of this name, from the root."""
        return [path for path in self._readings(name) if os.path.exists(self._root / path)]

    def globs(self, glob: str) -> list[str]:
        """The glob in gitignore syntax, plus each other interpretation that matches more files."""
        tied = [
            # A folder may be called `[id]`.
            _anchored(_escaped(path) if os.path.exists(self._root / path) else path)
            for path in self._readings(glob)
        ]
        kept: list[str] = []
        covered: set[str] = set()
        for reading in (glob, *tied):
            if more := self._matched(reading) - covered:
                kept.append(reading)
                covered |= more
        # An empty or ignored folder matches no listed file.
        return kept or [_anchored(_escaped(path)) for path in self.paths(glob)]

    def _matched(self, glob: str) -> set[str]:
        return set(filter(globs([glob]).match_file, self._files))

    def _readings(self, name: str) -> list[str]:
        if "\0" in name:
            return []
        places = (Path(os.path.realpath(self._root / at / name)) for at in ("", *self._folders))
        inside = (place for place in places if place.is_relative_to(self._root))
        return list(dict.fromkeys(place.relative_to(self._root).as_posix() for place in inside))

    @cached_property
    def _files(self) -> list[str]:
        listing = list_repository(self._root)
        paths = (*listing.files, *listing.ignored, *listing.absent)
        return [path for path in paths if not path.startswith("../")]


def _escaped(path: str) -> str:
    return re.sub(r"[][*?\\]|^[!#]", r"\\\g<0>", path)


def _anchored(glob: str) -> str:
    return "**" if glob == "." else glob if "/" in glob else f"/{glob}"
