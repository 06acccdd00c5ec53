"""Reads each `Cargo.toml`: its targets, its dependencies, and whether it may be published."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec import Struct

from deburr.languages.rust.attributes import lints_in

Table = dict[str, Any]

_MANIFEST = "Cargo.toml"
_DEPENDENCIES = re.compile(r"(?:(?:dev|build)[-_])?dependencies")
_PROGRAM = re.compile(r"src/main\.rs|src/bin/[^/]+(?:\.rs|/main\.rs)")
_TOOL = re.compile(r"(?:tests|examples|benches)/[^/]+(?:\.rs|/main\.rs)")


class Dependency(NamedTuple):
    package: str
    # Set for one that is given by its path.
    folder: str | None


class CargoPackage(Struct, frozen=True):
    folder: str
    name: str
    library: str
    library_name: str
    programs: frozenset[str]
    # Tests, examples, benchmarks and the build script.
    tools: frozenset[str]
    dependencies: Mapping[str, Dependency]
    publishable: bool
    # In edition 2015, the path of a `use` starts at the root of the crate.
    uses_from_root: bool
    lints: Mapping[str, frozenset[str]]


def is_manifest(path: str) -> bool:
    return posixpath.basename(path) == _MANIFEST


def joined(*steps: str) -> str:
    path = posixpath.normpath(posixpath.join(*steps).replace("\\", "/"))
    return "" if path == "." else path


def folders_above(path: str) -> Iterator[str]:
    """Innermost first, down to ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def read_packages(manifests: Mapping[str, str], files: frozenset[str]) -> dict[str, CargoPackage]:
    tables = {posixpath.dirname(p): parsed(t) for p, t in manifests.items() if is_manifest(p)}
    inside: dict[str, list[str]] = {folder: [] for folder in tables}
    for path in files:
        for folder in folders_above(path):
            inside.get(folder, []).append(path[len(folder) :].lstrip("/"))
    return {
        folder: _Manifest(folder, tables).package(inside[folder])
        for folder, document in sorted(tables.items())
        if "package" in document or "workspace" not in document
    }


def parsed(text: str) -> Table:
    """A half-typed manifest reads as a publishable package with the usual targets."""
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def table(value: object, *keys: str) -> Table:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _string(value: object, default: str = "") -> str:
    return value if isinstance(value, str) else default


class _Manifest:
    def __init__(self, folder: str, tables: Mapping[str, Table]) -> None:
        self._folder, self._own = folder, tables[folder]
        named = joined(folder, _string(table(self._own, "package").get("workspace")))
        roots = (f for f in (named, *folders_above(folder)) if "workspace" in tables.get(f, ()))
        self._root = next(roots, folder)
        self._workspace = table(tables[self._root], "workspace")

    def package(self, files: list[str]) -> CargoPackage:
        folder, library = self._folder, table(self._own, "lib")
        name = _string(self._setting("name"), posixpath.basename(folder))
        programs = [*filter(_PROGRAM.fullmatch, files), *self._paths("bin")]
        tools = [*filter(_TOOL.fullmatch, files), *self._paths("test", "example", "bench")]
        tools.append(_string(self._setting("build"), "build.rs"))
        return CargoPackage(
            folder,
            name,
            joined(folder, _string(library.get("path"), "src/lib.rs")),
            _string(library.get("name"), name).replace("-", "_"),
            frozenset(joined(folder, path) for path in programs),
            frozenset(joined(folder, path) for path in tools),
            dict(self._dependencies()),
            publishable=self._setting("publish") not in (False, []),
            uses_from_root=self._is_first_edition(),
            lints=self._lints(),
        )

    def _setting(self, key: str) -> object:
        value = table(self._own, "package").get(key)
        return table(self._workspace, "package").get(key, value) if table(value) else value

    def _is_first_edition(self) -> bool:
        return "package" in self._own and self._setting("edition") in (None, "2015")

    def _paths(self, *kinds: str) -> Iterator[str]:
        for kind in kinds:
            targets = self._own.get(kind)
            for target in map(table, targets if isinstance(targets, list) else ()):
                yield _string(target.get("path"), f"src/{_string(target.get('name'))}.rs")

    def _dependencies(self) -> Iterator[tuple[str, Dependency]]:
        for section in (self._own, *table(self._own, "target").values()):
            for kind in filter(_DEPENDENCIES.fullmatch, table(section)):
                for key, value in table(section, kind).items():
                    spec, base = table(value), self._folder
                    if spec.get("workspace"):
                        spec, base = table(self._workspace, "dependencies", key), self._root
                    folder = joined(base, _string(spec["path"])) if "path" in spec else None
                    yield key, Dependency(_string(spec.get("package"), key), folder)

    def _lints(self) -> dict[str, frozenset[str]]:
        """The lints about unused code, by their level."""
        source = self._workspace if table(self._own, "lints").get("workspace") else self._own
        levels: dict[str, frozenset[str]] = {}
        for lint, value in table(source, "lints", "rust").items():
            level = _string(table(value).get("level", value))
            levels[level] = levels.get(level, frozenset()) | lints_in([lint.replace("-", "_")])
        return levels
