"""How Python files form modules, packages and projects.

A module's id is its path with no suffix, under the workspace folder's own name: that folder may
itself be the package that the code imports.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from deburr.core.caching import cache_method
from deburr.core.facts import Outline
from deburr.languages.frameworks import Conventions, matches
from deburr.languages.python import conventions
from deburr.languages.python.exports import marked
from deburr.languages.python.manifests import PythonProject, read_projects
from deburr.languages.resolver import FileRole, ModuleResolver, Origin, Resolution, WorkspaceFiles

_SCRIPT_PATH = re.compile(r"(.+)\.py(?::+([\w.]*))?")
_PACKAGE_INDEX_METADATA = re.compile(
    r"(?m)^(?:classifiers|license|keywords|urls) *=|^\[project\.urls\]"
)
_AS_MODULE = str.maketrans("-.", "__")
_DOTTED_PATH = re.compile(r"\.*(?:[\w-]+/(?=.*\.))*[A-Za-z_][\w.]*(?::[A-Za-z_][\w.]*)?")


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _folders(path: str) -> tuple[str, ...]:
    """Every folder above, innermost first, down to ""."""
    return _upwards(_parent(path)) if path else ()


@lru_cache(maxsize=4096)
def _upwards(folder: str) -> tuple[str, ...]:
    steps = folder.split("/") if folder else []
    return tuple("/".join(steps[:end]) for end in range(len(steps), -1, -1))


class PythonResolver(ModuleResolver):
    def __init__(self, workspace: WorkspaceFiles) -> None:
        self._workspace = workspace
        self._top = workspace.folder_name or "_"
        self._projects = read_projects(workspace.manifests)
        self._files: dict[str, tuple[str, ...]] = {}
        self._packages: set[str] = set()
        for path in sorted(workspace.files):
            module = self._module(path)
            self._files[module] = (*self._files.get(module, ()), path)
            if path.endswith("__init__.py"):
                self._packages.add(module)
            for folder in filter(None, _folders(module)):
                self._files.setdefault(folder, ())
        self._by_name: dict[str, list[str]] = {}
        self._children: dict[str, list[str]] = {}
        for module in self._files:
            parent, _, name = module.rpartition("/")
            self._by_name.setdefault(name, []).append(module)
            self._children.setdefault(parent, []).append(module)
        self._resolved: dict[tuple[str, str], Resolution] = {}
        self._by_import_root = cache_method(self._modules_by_import_root)
        self._import_roots = cache_method(self._import_roots_of)
        self._before: dict[str, tuple[str, ...]] = {}
        frameworks = conventions.frameworks_in_use(
            frozenset().union(*workspace.shapes.values()), [*workspace.files, *workspace.manifests]
        )
        self._conventions = Conventions(c for table in frameworks for c in table.conventions)
        self._main_files = tuple(" ".join(t.main_files for t in frameworks).split())
        self._is_django_site = any(
            path.rpartition("/")[2] in ("manage.py", "apps.py") for path in workspace.files
        )

    def _module(self, path: str) -> str:
        return f"{self._top}/{path}".removesuffix(".py").removesuffix("/__init__")

    def _ending_with(self, tail: str) -> list[str]:
        candidates = self._by_name.get(tail.rpartition("/")[2], ())
        ending = f"/{tail}"
        return [module for module in candidates if module.endswith(ending) or module == tail]

    def resolve(self, importer: str, module: str) -> Resolution:
        key = (importer.rpartition("/")[0], module)
        if key not in self._resolved:
            folder = _parent(f"{self._top}/{importer}")
            resolve = self._relative if module.startswith(".") else self._absolute
            self._resolved[key] = resolve(folder, module)
        return self._resolved[key]

    def _relative(self, folder: str, module: str) -> Resolution:
        tail = module.lstrip(".").replace(".", "/")
        for _ in range(len(module) - len(module.lstrip(".")) - 1):
            folder = _parent(folder)
        target = f"{folder}/{tail}".rstrip("/")
        if target in self._files:
            return Resolution((target,), Origin.WORKSPACE)
        return Resolution(tuple(self._ending_with(tail)), Origin.UNCERTAIN)

    def _absolute(self, folder: str, module: str) -> Resolution:
        standard = module.partition(".")[0] in conventions.STANDARD_MODULES
        roots = self._by_import_root(module.replace(".", "/"), standard=standard)
        if not roots:
            return Resolution((), Origin.STANDARD if standard else Origin.THIRD_PARTY)
        usual = [roots[root] for root in self._import_roots(folder) if root in roots]
        # A script's own folder is on the path, even where it is a package.
        possible = {*usual, roots.get(folder, ""), *(() if usual else roots.values())} - {""}
        if self._workspace.edits_import_path:
            possible.update(found for root, found in roots.items() if root not in self._packages)
        ordered = tuple(dict.fromkeys([*usual, *sorted(possible)]))
        sure = usual and not standard and not self._is_required(folder, module.partition(".")[0])
        return Resolution(ordered, Origin.WORKSPACE if sure else Origin.UNCERTAIN)

    def _is_required(self, folder: str, name: str) -> bool:
        """In a project that is itself a package, a dependency may shadow a module of that name."""
        return any(
            root in self._packages and project.requires(name)
            for root in _upwards(folder)
            if (project := self._projects.get(root.partition("/")[2]))
        )

    def _modules_by_import_root(self, tail: str, *, standard: bool) -> dict[str, str]:
        roots = {found[: -len(tail)].rstrip("/"): found for found in self._ending_with(tail)}
        if not standard:
            return roots
        # Only a real module on the import path can shadow the standard library.
        return {r: m for r, m in roots.items() if self._files[m] and r not in self._packages}

    def _import_roots_of(self, folder: str) -> list[str]:
        return [
            found
            for root in _upwards(folder)
            if root not in self._packages or root.partition("/")[2] in self._projects
            for found in (root, f"{root}/src")
        ]

    def child(self, module: str, name: str) -> str | None:
        return f"{module}/{name}" if f"{module}/{name}" in self._files else None

    def child_of_file(self, path: str, name: str) -> str | None:
        return self.child(self._module(path), name) if path.endswith("__init__.py") else None

    def files(self, module: str) -> tuple[str, ...]:
        return self._files[module]

    def files_below(self, module: str) -> Iterable[str]:
        return [path for child in self._children.get(module, ()) for path in self._tree(child)]

    def _tree(self, module: str) -> list[str]:
        return [*self._files[module], *self.files_below(module)]

    def loaded_before(self, path: str) -> tuple[str, ...]:
        if path not in self._before:
            packages = filter(self._packages.__contains__, _folders(self._module(path)))
            self._before[path] = tuple(file for at in packages for file in self._files[at])
        return self._before[path]

    def module_name(self, path: str) -> str:
        return self._module(path).rpartition("/")[2]

    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        if text.isidentifier() and text not in self._by_name:
            return ()
        if script := _SCRIPT_PATH.fullmatch(text):
            # The start of a path may be a folder of the machine that it runs on.
            steps = script[1].removesuffix("/__init__").split("/")
            names = tuple(filter(None, (script[2] or "").split(".")))
            splits = [(steps[start:], names) for start in range(len(steps))]
        elif _DOTTED_PATH.fullmatch(text):
            steps = re.split(r"[./:]", text.strip("."))
            splits = [(steps[:end], tuple(steps[end:])) for end in range(len(steps), 0, -1)]
        else:
            return ()
        for steps, names in splits:
            if modules := self._ending_with("/".join(steps)):
                if text.isidentifier() and origin.endswith(".py"):
                    modules = [
                        module for module in modules if self._may_be_named_by_word(module, origin)
                    ]
                return [(path, names) for module in modules for path in self._files[module]]
        return ()

    def _may_be_named_by_word(self, module: str, origin: str) -> bool:
        """A word such as "user" does not name a module deep in some other package."""
        near = module.startswith(_parent(f"{self._top}/{origin}") + "/")
        package = _parent(module)
        on_path = package not in self._packages or package.partition("/")[2] in self._projects
        return near or on_path or module in self._packages

    def refined(self, path: str, outline: Outline) -> Outline:
        """What a published module lists in `__all__` is public API, and so is a submodule."""
        if not outline.exports:
            return outline
        listed = {d.symbol for d in outline.definitions if d.exported}
        listed |= {found.name for found in outline.imports if found.public}
        if self.role(path).shipped:
            listed.clear()
        return marked(outline, lambda name: name in listed and not self.child_of_file(path, name))

    def declared_entries(self) -> Iterable[str]:
        return [entry for project in self._projects.values() for entry in project.entries]

    def role(self, path: str) -> FileRole:
        folder = next(filter(self._projects.__contains__, _folders(path)))
        inside = path[len(folder) :].lstrip("/")
        steps = inside.removesuffix(".py").split("/")
        private = any(step.startswith("_") and step != "__init__" for step in steps)
        shipped = self._ships(self._publisher(path), path)
        role = FileRole(
            project=folder,
            main=matches(self._main_files, inside),
            shipped=shipped,
            public=shipped and not private,
            private=private,
            may_ship=not private and self._may_ship(self._publisher(path), path),
            facade=steps[-1] in ("__init__", "conftest") or "compat" in steps[-1],
            compat="compat" in steps[-1],
            read_names=tuple(filter(conventions.is_hook, self._workspace.shapes.get(path, ()))),
        )
        return self._conventions.applied(role, inside)

    def _publisher(self, path: str) -> PythonProject:
        """The nearest project, past a stray requirements file inside a package."""
        for folder in filter(self._projects.__contains__, _folders(path)):
            project = self._projects[folder]
            if project.described or self._module(folder) not in self._packages:
                return project
        return self._projects[""]

    def _ships(self, project: PythonProject, path: str) -> bool:
        if kind := self._workspace.settings.kind_of(_parent(path)):
            return kind == "library"
        if project.private:
            return False
        if not project.described and not project.built:
            # A package with no manifest around it is there to be imported.
            return self._top in self._packages and not self._is_django_site
        first, _, rest = path[len(project.folder) :].lstrip("/").partition("/")
        name = first.removesuffix(".py")
        if name == "src" or name.lower() == project.name.lower().translate(_AS_MODULE):
            return True
        if not rest:
            return project.built and (
                name in re.findall(r"\w+", project.text) or self._has_no_package(project)
            )
        return project.built and name not in conventions.UNSHIPPED_FOLDERS

    def _may_ship(self, project: PythonProject, path: str) -> bool:
        """With no build system, installers take whatever packages they find."""
        if (
            project.private
            or not project.described
            or self._workspace.settings.kind_of(_parent(path))
        ):
            return False
        top = path[len(project.folder) :].lstrip("/").partition("/")[0]
        in_package = self._module(f"{project.folder}/{top}".lstrip("/")) in self._packages
        return in_package and bool(project.entries or _PACKAGE_INDEX_METADATA.search(project.text))

    def _has_no_package(self, project: PythonProject) -> bool:
        """Whether the project has no package, so that its loose modules are what it ships."""
        root = self._module(project.folder).rstrip("/")
        return not any(
            _parent(package) in (root, f"{root}/src")
            and not conventions.zone_of(package.rpartition("/")[2] + "/")
            for package in self._packages
        )
