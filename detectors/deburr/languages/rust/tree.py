"""The tree of files that `mod` declarations and `include!` make below each crate's root."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from deburr.languages.rust.manifests import folders_above, joined
from deburr.languages.rust.shapes import Says, Shape


class ModuleTree:
    """A file may be part of several crates, and a module may have a file for each platform."""

    def __init__(
        self, files: frozenset[str], shapes: Mapping[str, list[Shape]], roots: Iterable[str]
    ) -> None:
        self._files, self._shapes = files, shapes
        self.roots = frozenset(roots) & files
        # By file: the roots of its crates, and the files that declare or include it.
        self.crates: dict[str, set[str]] = defaultdict(set)
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.includers: dict[str, set[str]] = defaultdict(set)
        self.allowed: dict[str, set[str]] = defaultdict(set)
        self.declared: dict[tuple[str, Shape], list[str]] = {}
        for path in sorted(shapes):
            self._declare(path)
        for root in sorted(self.roots):
            self._descend(root, {root})
        # A macro may declare the others, so they are put where their paths suggest.
        self.undeclared = files - self.crates.keys()
        self.guessed: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in sorted(self.undeclared, key=lambda path: (_module_path(path), path)):
            self._guess(path)

    def _declare(self, path: str) -> None:
        for shape in self._shapes[path]:
            if shape.says in (Says.MODULE, Says.INCLUDE):
                found = self.declared[path, shape] = self._find(path, shape)
                above = self.parents if shape.says is Says.MODULE else self.includers
                for child in found:
                    above[child].add(path)

    def _find(self, path: str, shape: Shape) -> list[str]:
        beside = posixpath.dirname(path)
        if shape.says is Says.INCLUDE:
            # After `env!("CARGO_MANIFEST_DIR")`, the name starts with a slash.
            bases = folders_above(path) if shape.detail.startswith("/") else [beside]
            options = [[joined(base, shape.detail.lstrip("/"))] for base in bases]
        elif shape.detail and not shape.inside:
            options = [[joined(beside, shape.detail)]]
        else:
            names = [shape.detail] if shape.detail else [f"{shape.name}.rs", f"{shape.name}/mod.rs"]
            # A file that `#[path]` or `include!` brings in has its children beside it too.
            owns_folder = path in self.roots or path.endswith("/mod.rs")
            bases = [beside] if owns_folder else [path.removesuffix(".rs"), beside]
            options = [[joined(base, shape.inside, name) for name in names] for base in bases]
        found = ([file for file in option if file in self._files] for option in options)
        return next(filter(None, found), [])

    def _children(self, path: str) -> Iterator[tuple[str, str]]:
        for shape in self._shapes.get(path, ()):
            yield from ((shape.name, child) for child in self.declared.get((path, shape), ()))

    def _allows(self, path: str, child: str) -> set[str]:
        shapes = self._shapes.get(path, ())
        return {shape.name for shape in shapes if shape[::2] == (Says.ALLOWS, child)}

    def _descend(self, top: str, crates: set[str]) -> None:
        seen, stack = {top}, [top]
        while stack:
            path = stack.pop()
            self.crates[path] |= crates
            self.allowed[path] |= self._allows(path, "")
            for name, child in self._children(path):
                self.allowed[child] |= self.allowed[path] | self._allows(path, name)
                if child not in seen:
                    seen.add(child)
                    stack.append(child)

    def _guess(self, path: str) -> None:
        folder, _, name = _module_path(path).rpartition("/")
        usual = [f"{folder}.rs", *(joined(folder, f"{top}.rs") for top in ("mod", "lib", "main"))]
        parents = {file for file in usual if file in self._files and file != path}
        if not self.parents[path]:
            self.parents[path] = parents
            for parent in parents:
                self.guessed[parent, name].append(path)
        self._descend(path, {root for parent in parents for root in self.crates[parent]})

    def same_module(self, path: str) -> set[str]:
        """The file, and those that include it."""
        return {path, *self.includers.get(path, ())}

    def above(self, path: str) -> set[str]:
        return {parent for file in self.same_module(path) for parent in self.parents.get(file, ())}

    def nests_files(self, path: str) -> bool:
        """Whether one of its inline modules has a child in a file, which is two `super` below."""
        return any(s.says is Says.MODULE and s.inside for s in self._shapes.get(path, ()))


def _module_path(path: str) -> str:
    return path.removesuffix(".rs").removesuffix("/mod")
