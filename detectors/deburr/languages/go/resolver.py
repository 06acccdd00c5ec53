"""How Go files form packages and modules. A package's id is its folder."""

import posixpath
from collections.abc import Iterable
from functools import cached_property

from deburr.core.facts import Outline
from deburr.languages.go.modules import GoModules, has_host, joined, upwards
from deburr.languages.go.packages import GoPackage, read_packages
from deburr.languages.go.refine import ImportedPackage, PackageContext, refine
from deburr.languages.go.shapes import FOR_A_TOOL, HAS_MAIN
from deburr.languages.non_source import ANY_GO_PROGRAM
from deburr.languages.resolver import FileRole, ModuleResolver, Origin, Resolution, WorkspaceFiles


class GoResolver(ModuleResolver):
    has_implicit_names = True

    def __init__(self, workspace: WorkspaceFiles) -> None:
        self._workspace, self._modules = workspace, GoModules(workspace.manifests)
        self._package_of = read_packages(workspace.files, workspace.shapes)
        packages = list(dict.fromkeys(self._package_of.values()))
        # Of the packages in a folder, the one that an import means.
        ranked = sorted(packages, key=lambda p: (p.built > 0, not p.is_program, p.built))
        self._in_folder = {package.folder: package for package in ranked if package.files}
        self._products: dict[str, list[GoPackage]] = {}
        for package in self._in_folder.values():
            if package.is_product and "vendor" not in package.folder.split("/"):
                self._products.setdefault(self._modules.around(package.folder), []).append(package)
        self._resolved: dict[tuple[str, str], Resolution] = {}

    def resolve(self, importer: str, module: str) -> Resolution:
        folder = posixpath.dirname(importer)
        if (folder, module) not in self._resolved:
            self._resolved[folder, module] = self._resolve(folder, module)
        return self._resolved[folder, module]

    def _resolve(self, folder: str, path: str) -> Resolution:
        project = self._modules.around(folder)
        places = [joined(folder, path)] if path[:1] == "." else self._modules.folders_of(path)
        found = [place for place in dict.fromkeys(places) if place in self._in_folder]
        own = [place for place in found if self._modules.around(place) == project]
        if found:
            return Resolution(tuple(own or found), Origin.WORKSPACE)
        # With no `go.mod`, or only a half-typed one, the end of the path is all there is to go by.
        ends = [] if project in self._modules.paths else self._ending(path)
        if ends:
            return Resolution(tuple(ends), Origin.UNCERTAIN)
        return Resolution((), Origin.THIRD_PARTY if has_host(path) else Origin.STANDARD)

    def _ending(self, path: str) -> list[str]:
        tails = ((f, f or self._workspace.folder_name) for f in self._in_folder)
        return [f for f, tail in tails if f"/{path}".endswith(f"/{tail}") or f.endswith(f"/{path}")]

    def files(self, module: str) -> tuple[str, ...]:
        return self._in_folder[module].files

    def loaded_before(self, path: str) -> tuple[str, ...]:
        return self._package_of[path].files

    def siblings(self, path: str) -> tuple[str, ...]:
        package = self._package_of[path]
        return package.with_tests if path.endswith("_test.go") else package.files

    def module_name(self, path: str) -> str:
        return self._package_of[path].name

    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        folder = posixpath.dirname(origin)
        if text == ANY_GO_PROGRAM:
            # Every program is an entry point already. This marks its library as deployed.
            project = self._modules.around(folder)
            programs = self._products.get(project, []) if project in self._libraries else []
            return [(file, ("main",)) for package in programs for file in package.mains]
        # Outside the config, a file's name is in a list for a linter or a coverage report.
        file, _, name = text.removeprefix("./").partition(":")
        if origin or file not in self._package_of:
            return ()
        return [(file, tuple(filter(None, name.split("."))))]

    @cached_property
    def _libraries(self) -> set[str]:
        """The projects that others could import."""
        libraries = set()
        for project, packages in self._products.items():
            offered = [package.folder for package in packages if package.is_importable]
            fetchable = has_host(self._modules.paths.get(project, "unknown.host"))
            runs = any(package.mains for package in packages)
            if offered and (fetchable or project in offered or not runs):
                libraries.add(project)
        return libraries

    def role(self, path: str) -> FileRole:
        package, shape = self._package_of[path], self._workspace.shapes.get(path, frozenset())
        project = self._modules.around(package.folder)
        kind = self._workspace.settings.kind_of(package.folder)
        is_library = kind == "library" if kind else project in self._libraries
        # An internal type may reach other modules as the result of a public function.
        shipped = is_library and not package.is_program
        # A program with no `main` is a plugin, or has its `main` generated.
        is_plugin = package.is_program and not package.mains
        top = self._in_folder.get(project)
        return FileRole(
            project,
            loaded=is_plugin or self._is_read_by_tool(path),
            keeps_names=is_plugin,
            main=HAS_MAIN in shape,
            shipped=shipped,
            public=shipped and package.is_importable,
            deploys=top is not None and top.is_product and bool(top.mains),
            rejects_unused=True,
        )

    def _is_read_by_tool(self, path: str) -> bool:
        shape = self._workspace.shapes.get(path, frozenset())
        is_input = FOR_A_TOOL in shape and HAS_MAIN not in shape
        return is_input or self._modules.is_named_by_compiler(posixpath.dirname(path))

    def refined(self, path: str, outline: Outline) -> Outline:
        package = self._package_of[path]
        context = PackageContext(
            [self._imported_package(path, found.module) for found in outline.imports],
            read_by_tool=self._is_read_by_tool(path),
            exports_matter=not package.is_program and not self.role(path).public,
        )
        return refine(outline, context)

    def _imported_package(self, importer: str, path: str) -> ImportedPackage:
        folders, origin = self.resolve(importer, path)
        vendored = (
            joined(above, f"vendor/{path}") for above in upwards(posixpath.dirname(importer))
        )
        known = (self._in_folder.get(folder) for folder in folders or vendored)
        name = "" if origin is Origin.UNCERTAIN else next((p.name for p in known if p), "")
        return ImportedPackage(origin, name)
