"""The crates of a workspace: which files each has, which others it can name, and who uses it."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping

from deburr.core.zone import Zone
from deburr.languages.resolver import FileRole, WorkspaceFiles
from deburr.languages.rust.manifests import CargoPackage, Dependency, folders_above, read_packages
from deburr.languages.rust.shapes import Says, Shape
from deburr.languages.rust.tree import ModuleTree
from deburr.languages.rust.zones import zone_of

Externs = Mapping[str, list[str]]


class Crates:
    def __init__(self, workspace: WorkspaceFiles, shapes: Mapping[str, list[Shape]]) -> None:
        self._settings, self._shapes, self._files = workspace.settings, shapes, workspace.files
        self._packages = read_packages(workspace.manifests, workspace.files)
        packages = self._packages.values()
        self._package_of_root = {
            root: package
            for package in packages
            for root in (package.library, *package.programs, *package.tools)
        }
        # Another build system, or `rustc` itself, compiles these.
        without_manifest = [
            path for path in sorted(workspace.files) if not self._package_around(path)
        ]
        self._libraries = {package.library for package in packages}
        self._libraries.update(
            path for path in without_manifest if posixpath.basename(path) == "lib.rs"
        )
        self._programs = {path for package in packages for path in package.programs}
        self._programs.update(
            path for path in without_manifest if posixpath.basename(path) == "main.rs"
        )
        roots = {*self._package_of_root, *self._libraries, *self._programs}
        self.tree = ModuleTree(workspace.files, shapes, roots)
        self._needed = {
            other.library
            for package in packages
            for dependency in package.dependencies.values()
            for other in self._packages_for(dependency)
            if other is not package
        }
        self._externs: dict[frozenset[str], Externs] = {}

    def _package_around(self, path: str) -> CargoPackage | None:
        return next((self._packages[f] for f in folders_above(path) if f in self._packages), None)

    def _roots(self, path: str) -> list[str]:
        return sorted(self.tree.crates.get(path, ()))

    def package_of(self, path: str) -> CargoPackage | None:
        owners = filter(None, map(self._package_of_root.get, self._roots(path)))
        return self._package_around(path) or next(owners, None)

    def _packages_for(self, dependency: Dependency) -> list[CargoPackage]:
        """With no path it may still be the workspace's own, through `[patch]`."""
        if dependency.folder in self._packages:
            return [self._packages[dependency.folder]]
        return [p for p in self._packages.values() if p.name == dependency.package]

    def externs(self, path: str) -> Externs:
        """The root files of each crate that this file can name. One from outside has none."""
        roots = frozenset(self._roots(path) or [path])
        if roots not in self._externs:
            externs: dict[str, list[str]] = {}
            for root in sorted(roots):
                for name, files in self._externs_of(root):
                    externs.setdefault(name, []).extend(self._files.intersection(files))
            self._externs[roots] = externs
        return self._externs[roots]

    def _externs_of(self, root: str) -> Iterator[tuple[str, list[str]]]:
        package = self._package_of_root.get(root) or self._package_around(root)
        named = list(self._dependencies(package, root))
        yield from named
        for shape in self._shapes.get(root, ()):
            if shape.says is Says.CRATE_ALIAS:
                files = [file for name, found in named if name == shape.detail for file in found]
                yield shape.name, [root] if shape.detail == "self" else files

    def _dependencies(
        self, package: CargoPackage | None, root: str
    ) -> Iterator[tuple[str, list[str]]]:
        if package is None or not package.dependencies:
            # Its manifest may be missing or half typed.
            yield from ((other.library_name, [other.library]) for other in self._packages.values())
        elif root != package.library:
            yield package.library_name, [package.library]
        if package is None:
            return
        for key, dependency in package.dependencies.items():
            yield key.replace("-", "_"), []
            for other in self._packages_for(dependency):
                renamed = key != dependency.package
                yield key.replace("-", "_") if renamed else other.library_name, [other.library]

    def visible(self, path: str, files: Iterable[str]) -> list[str]:
        """Those of the files that share a crate with this one, or might."""
        crates = self.tree.crates
        own = crates.get(path)
        return [file for file in files if not own or not own.isdisjoint(crates.get(file, ()))]

    def allowed(self, path: str) -> frozenset[str]:
        package = self.package_of(path)
        by_manifest = package.lints.get("allow", ()) if package else ()
        return frozenset((*self.tree.allowed.get(path, ()), *by_manifest))

    def _is_published(self, library: str) -> bool:
        package = self._package_of_root.get(library)
        if kind := self._settings.kind_of(posixpath.dirname(library)):
            return kind == "library"
        return package is None or package.publishable

    def role(self, path: str) -> FileRole:
        package, roots = self.package_of(path), self._roots(path)
        published = [root for root in roots if root in self._libraries and self._is_published(root)]
        is_root = path in self.tree.roots
        denied = package and (package.lints.get("deny") or package.lints.get("forbid"))
        directives = (shape.says for file in (path, *roots) for shape in self._shapes.get(file, ()))
        is_fixture = package is not None and zone_of(package.folder) is Zone.TEST
        return FileRole(
            project=package.folder if package else "",
            loaded=is_root,
            # Whatever starts a crate starts those that it depends on.
            main=is_root and (path in self._programs or path in self._needed),
            shipped=bool(published),
            public=path in published,
            read_names=("main",) if is_root else (),
            unbuilt=path in self.tree.undeclared or is_fixture,
            rejects_unused=bool(denied) or Says.DENIES_UNUSED in directives,
        )
