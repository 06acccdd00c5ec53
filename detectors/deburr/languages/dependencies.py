"""What a project gets from outside its own source: globals, packages, files that a build makes.

The base class knows nothing, and so finds nothing missing. That suits a language whose compiler
already refuses an undefined name.
"""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from deburr.core.facts import Import
from deburr.languages.ignores import IGNORE_FILE, IgnoreVerdict, ignore_verdicts


class Requirement(NamedTuple):
    manifest: str
    name: str
    # The names by which code would import it, or a config name it.
    packages: frozenset[str]
    # Only the files under this folder can use it.
    folder: str = ""
    # Its import names are guessed from its own.
    guessed: bool = False


class MissingImport(NamedTuple):
    """An import that nothing provides."""

    # Set where it is of an outside package that no manifest declares.
    package: str = ""
    certain: bool = True


class Dependencies:
    # The code in a page can make globals.
    pages_share_names = False

    def __init__(self, manifests: Mapping[str, str], files: Collection[str]) -> None:
        """Of the whole workspace, in any language."""
        self.manifests, self.files = manifests, files
        self._lacks: dict[tuple[str, str, bool], MissingImport | None] = {}

    @cached_property
    def required(self) -> list[Requirement]:
        return list(self.requirements())

    def lacking(self, path: str, found: Import, *, parent: bool) -> MissingImport | None:
        """`lack`, remembered: each file of a folder asks the same, and again after each edit."""
        key = path.rpartition("/")[0], found.module, parent
        if key not in self._lacks:
            self._lacks[key] = self.lack(path, found, parent=parent)
        return self._lacks[key]

    def is_global(self, path: str, name: str) -> bool:
        return True

    def may_be_global(self, name: str) -> bool:
        """Whether it is spelled like the globals that are too many to list."""
        return False

    def may_have_program(self, launcher: str, program: str) -> bool:
        """Whether a build or a developer's own set-up may add the file that is to be started."""
        path = program.partition(":")[0].replace(".", "/") + ".py" if ":" in program else program
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(launcher), path))
        return any(map(self.is_ignored, (path.removeprefix("./"), beside)))

    def lack(self, path: str, found: Import, *, parent: bool) -> MissingImport | None:
        """For an import of no known module. `parent` says that its top package is our own.

        The answer may depend on the file's folder and the import's module, and on no more of them.
        """
        return None

    def may_be_made(self, path: str, found: Import) -> bool:
        """Whether a build or a developer's own set-up may add the member that is missing."""
        return True

    def packages_of(self, module: str) -> Iterable[str]:
        """The names in `Requirement.packages` that an import of this module would use."""
        return ()

    def requirements(self) -> Iterable[Requirement]:
        """Those that are of no use unless code imports them or a config names them."""
        return ()

    def has_file(self, path: str) -> bool:
        """Whether a file of this path, with any suffix, is here or may be on other machines."""
        return path in self._stems or self.is_ignored(path)

    def is_ignored(self, path: str) -> bool:
        return any(
            path.startswith(folder) and verdict(path[len(folder) :])
            for folder, verdict in self._ignores
        )

    @cached_property
    def _stems(self) -> set[str]:
        return {*self.files, *(posixpath.splitext(path)[0] for path in self.files)}

    @cached_property
    def _ignores(self) -> list[tuple[str, IgnoreVerdict]]:
        return [
            (path.removesuffix(IGNORE_FILE), ignore_verdicts(text))
            for path, text in self.manifests.items()
            if posixpath.basename(path) == IGNORE_FILE
        ]
