"""How Rust files form modules, crates and packages. A module's id is the list of its files."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from deburr.core.facts import Outline
from deburr.languages.resolver import FileRole, ModuleResolver, Origin, Resolution, WorkspaceFiles
from deburr.languages.rust.crates import Crates
from deburr.languages.rust.manifests import folders_above, joined
from deburr.languages.rust.nodes import BANG
from deburr.languages.rust.refine import Placement, refine
from deburr.languages.rust.shapes import Says, decoded

_SEPARATOR = "\0"


def _module(files: Iterable[str]) -> str:
    """It is never empty, even where a module has no file."""
    return _SEPARATOR.join(["module", *sorted(set(files))])


class RustResolver(ModuleResolver):
    has_implicit_names = True

    def __init__(self, workspace: WorkspaceFiles) -> None:
        self._workspace = workspace
        shapes = {path: sorted(map(decoded, found)) for path, found in workspace.shapes.items()}
        self._crates = Crates(workspace, shapes)
        self._tree = self._crates.tree
        self._macros: dict[str, list[str]] = defaultdict(list)
        for path, found in shapes.items():
            for shape in found:
                if shape.says is Says.MACRO:
                    self._macros[shape.name].append(path)

    def resolve(self, importer: str, module: str) -> Resolution:
        files = self._tree.declared.get((importer, decoded(module)), ()) if "\n" in module else ()
        return Resolution((_module(files),), Origin.WORKSPACE)

    def files(self, module: str) -> tuple[str, ...]:
        return tuple(module.split(_SEPARATOR)[1:])

    def module_name(self, path: str) -> str:
        return posixpath.basename(path.removesuffix(".rs").removesuffix("/mod"))

    def keyword_module(self, path: str, name: str) -> str | None:
        tree = self._tree
        if name.endswith(BANG):
            return _module(self._crates.visible(path, self._macros.get(name[:-1], ())))
        match name:
            case "self":
                return _module(tree.same_module(path))
            case "super":
                return _module(tree.above(path))
            case "crate":
                return _module(tree.crates.get(path, ()))
        return None

    def outer_module(self, path: str, name: str) -> str | None:
        files = [*self._crates.externs(path).get(name, ()), *self._guessed([path], name)]
        return _module(files) if files else None

    def child(self, module: str, name: str) -> str | None:
        tree, files = self._tree, self.files(module)
        if name == "super":
            above = [parent for path in files for parent in tree.above(path)]
            return _module([*above, *filter(tree.nests_files, files)])
        found = self._guessed(files, name)
        # `extern crate` makes a crate a member of the root.
        for root in tree.roots.intersection(files):
            found += self._crates.externs(root).get(name, ())
        return _module(found) if found else None

    def _guessed(self, parents: Iterable[str], name: str) -> list[str]:
        return [path for parent in parents for path in self._tree.guessed.get((parent, name), ())]

    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        file, _, names = text.partition(":")
        if not file.endswith(".rs"):
            return ()
        paths = (joined(folder, file.lstrip("/")) for folder in [*folders_above(origin), ""])
        # Only the config, which has no path, speaks of a file that is already part of a crate.
        known = self._tree.undeclared if origin else self._workspace.files
        found = next((path for path in paths if path in known), None)
        return [(found, tuple(filter(None, names.split("."))))] if found else ()

    def role(self, path: str) -> FileRole:
        return self._crates.role(path)

    def refined(self, path: str, outline: Outline) -> Outline:
        tree, package = self._tree, self._crates.package_of(path)
        placement = Placement(
            undeclared=path in tree.undeclared,
            included=bool(tree.includers.get(path)),
            allowed=self._crates.allowed(path),
            uses_from_root=bool(package and package.uses_from_root),
            macros=self._macros.keys(),
        )
        return refine(outline, placement)
