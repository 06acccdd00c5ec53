"""What a project gets from outside its own source: globals, packages, files that a build makes.

The base class knows nothing, and so finds nothing missing. That suits a language whose compiler
already refuses an undefined name.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from deburr.core.facts import Import
from deburr.core.paths import is_under
from deburr.languages.ignores import IGNORE_FILE, SUBMODULES_FILE, IgnoreVerdict, ignore_verdicts

if TYPE_CHECKING:
    from deburr.languages.known_packages import KnownPackages

_SUBMODULE_PATH = re.compile(r"(?m)^\s*path *= *(.*\S)")
# A plug-in such as `checks.contrib.psutil` is named after the package that it needs.
_BEFORE_A_PACKAGE = re.compile(r"(?:.*node_modules/|[\w.]+\.(?:contrib|backends))?[@.]?")
_NOT_SOURCE = re.compile(
    r"(?i)gen|^[._]|dist|build|out|target|vendor|third|ext|local|secret|private|cache|te?mp|env"
    r"|pkg|wasm|proto|types|styled|paraglide|config|bin|^e[sj]m?$|cjs"
)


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
    # Set where it is in a folder of the project that git ignores.
    ignored_folder: str = ""


class Dependencies:
    # The scripts in an HTML page can define globals.
    pages_share_names = False

    def __init__(
        self,
        manifests: Mapping[str, str],
        files: Collection[str],
        packages: Iterable["KnownPackages"] = (),
    ) -> None:
        """The arguments cover the whole workspace, in every language."""
        self.manifests, self.files, self._known_packages = manifests, files, packages
        self._missing: dict[tuple[str, str, bool], MissingImport | None] = {}

    @cached_property
    def required(self) -> list[Requirement]:
        return list(self.requirements())

    def missing(self, path: str, found: Import, *, parent: bool) -> MissingImport | None:
        """`find_missing`, cached: every file of a folder asks the same after each edit."""
        key = path.rpartition("/")[0], found.module, parent
        if key not in self._missing:
            self._missing[key] = self.find_missing(path, found, parent=parent)
        return self._missing[key]

    def is_global(self, path: str, name: str) -> bool:
        return True

    def may_be_global(self, name: str) -> bool:
        """Whether it is spelled like the globals that are too many to list."""
        return False

    def may_have_program(self, launcher: str, program: str) -> bool:
        """Whether a build or a developer's own set-up may add the file that is to be started."""
        path = self.program_file(program)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(launcher), path))
        return any(map(self.is_ignored, (path.removeprefix("./"), beside)))

    def program_file(self, program: str) -> str:
        """The path of the file that a launcher's word refers to."""
        return program

    def lists_packages(self, path: str) -> bool:
        """Whether the file declares dependencies, so that naming one there is not a use."""
        return path in self.manifests and "config" not in path and "vercel" not in path

    def find_missing(self, path: str, found: Import, *, parent: bool) -> MissingImport | None:
        """For an unresolved import. `parent` says that it lies in a package of the workspace.

        The answer may depend only on the file's folder and the import's module, since it is cached.
        """
        return None

    def may_be_generated(self, path: str, found: Import) -> bool:
        """Whether a build or a developer's own set-up may add the member that is missing."""
        return True

    def declares(self, path: str, package: str) -> bool:
        """Whether a manifest itself names a package that this file imports."""
        return False

    def with_unknown_peers(self, manifest: str) -> list[str]:
        """The declared packages that may use another one if it is installed."""
        return []

    def packages_of(self, module: str) -> Iterable[str]:
        """The names in `Requirement.packages` that an import of this module would use."""
        return ()

    def requirements(self) -> Iterable[Requirement]:
        """The dependencies that are useless unless code imports them or a config names them."""
        return ()

    def known_for(self, path: str, family: str) -> list["KnownPackages"]:
        """The lockfiles and environments at or above a file."""
        known = self._known_packages
        return [one for one in known if one.family == family and is_under(path, one.folder)]

    def ignored_by_accident(self, path: str) -> str:
        """The path's folder that a rule such as `lib/` ignores at any depth, or "".

        A rule that is meant for one generated folder gives its whole path.
        """
        folders = path.split("/")[:-1]
        for depth, name in enumerate(folders):
            folder, elsewhere = "/".join(folders[: depth + 1]), [*folders[:depth], "any", name]
            if self.is_ignored(f"{folder}/"):
                is_blanket = self.is_ignored("/".join([*elsewhere, ""]))
                return f"{folder}/" if is_blanket and not _NOT_SOURCE.search(name) else ""
        return ""

    def has_file(self, path: str) -> bool:
        """Whether a file of this path, with any suffix, is here, git-ignored or in a submodule."""
        is_in_submodule = f"{path}/".startswith(self._submodules)
        return self.has_listed(path) or self.is_ignored(path) or is_in_submodule

    def has_listed(self, path: str) -> bool:
        return path in self._stems

    def is_ignored(self, path: str) -> bool:
        return any(
            path.startswith(folder) and verdict(path[len(folder) :])
            for folder, verdict in self._ignores
        )

    @cached_property
    def _stems(self) -> set[str]:
        return {*self.files, *(posixpath.splitext(path)[0] for path in self.files)}

    @cached_property
    def _submodules(self) -> tuple[str, ...]:
        """They may not be checked out."""
        paths = _SUBMODULE_PATH.findall(self.manifests.get(SUBMODULES_FILE, ""))
        return tuple(f"{path}/" for path in paths)

    @cached_property
    def _ignores(self) -> list[tuple[str, IgnoreVerdict]]:
        return [
            (path.removesuffix(IGNORE_FILE), ignore_verdicts(text))
            for path, text in self.manifests.items()
            if posixpath.basename(path) == IGNORE_FILE
        ]


def as_lines(words: Iterable[str]) -> str:
    """Prepares words for `names_any`."""
    return "\n".join(words).lower()


def names_any(lines: str, packages: Iterable[str]) -> bool:
    """Whether a line starts with one of these packages, or with a path inside one."""
    # Searching for the name is many times faster than matching at the start of each line.
    return any(
        _BEFORE_A_PACKAGE.fullmatch(lines, lines.rfind("\n", 0, found.start()) + 1, found.start())
        for package in packages
        if package.lstrip("@")
        for found in _name_pattern(package).finditer(lines)
    )


@lru_cache(maxsize=4096)
def _name_pattern(package: str) -> re.Pattern[str]:
    return re.compile(re.escape(package.lstrip("@").lower()).replace("_", "[-_]") + r"(?![\w-])")
