"""One version of the workspace: what each top-level name refers to, and what is inlined."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from deburr.behaviour import ir
from deburr.behaviour.modules import Definition, Key, Module
from deburr.core.facts import FileFlag
from deburr.graph.graph import Graph
from deburr.languages.resolver import ModuleResolver

_LONGEST_IMPORT_CHAIN = 12


class External(NamedTuple):
    """A built-in, or a name from a package, as the steps of its path."""

    steps: tuple[str, ...]


class Namespace(NamedTuple):
    """A module of the workspace. A folder with no `__init__.py` has no file."""

    file: str
    module_id: str
    importer: str


Referent = Definition | External | Namespace


class Program:
    def __init__(self, graph: Graph, lower: Callable[[str], Module | None]) -> None:
        self._graph, self._lower = graph, lower
        self._modules: dict[str, Module] = {}
        self._resolved: dict[Key, Referent] = {}
        # The definitions that are evaluated. All others are outside the comparison.
        self.inlined: set[Key] = set()
        # Those of them that the change adds or removes.
        self.edited: set[Key] = set()
        # Inlined methods whose name the other version lacks, so any receiver means them.
        self.unique_methods: dict[str, Definition] = {}
        # For a definition that was moved or renamed, its key in the new version.
        self.moved_to: dict[Key, Key] = {}
        # For a renamed method, its old name.
        self.old_names: dict[str, str] = {}

    def module(self, path: str) -> Module:
        """Empty if the file is not there, or can't be lowered."""
        if path not in self._modules:
            self._modules[path] = self._lower(path) or Module(path)
        return self._modules[path]

    def identity(self, referent: Referent) -> tuple[str, ...]:
        """It is the same in both versions for the same thing."""
        if isinstance(referent, Definition):
            return self.moved_to.get(referent.key, referent.key)
        if isinstance(referent, Namespace):
            return (referent.file or referent.module_id,)
        return referent.steps

    def resolve(self, path: str, name: str) -> Referent:
        if (path, name) not in self._resolved:
            self._resolved[path, name] = self._bound(path, name, 0) or External((name,))
        return self._resolved[path, name]

    def _bound(self, path: str, name: str, depth: int) -> Referent | None:
        module = self.module(path)
        if name in module.definitions:
            return module.definitions[name]
        if name in module.imports:
            return self.imported(path, module.imports[name], depth + 1)
        if name in module.reassigned:
            return module.definitions.get(name) or Definition(path, name, ir.Name(name), 0)
        return self._from_stars(module, name, depth) if module.exports is None else None

    def _from_stars(self, module: Module, name: str, depth: int) -> Referent | None:
        for star in module.stars if depth < _LONGEST_IMPORT_CHAIN else ():
            source = self.imported(module.path, ir.Import(star))
            if isinstance(source, Namespace) and (found := self.exported(source, name, depth + 1)):
                return found
        return None

    def imported(self, path: str, node: ir.Import, depth: int = 0) -> Referent:
        source = self._namespace(path, node.module)
        is_whole = node.member in ("", "default")
        if source is None or depth > _LONGEST_IMPORT_CHAIN:
            steps = self._package_path(path, node.module)
            return External(steps if is_whole else (*steps, node.member))
        if not node.member:
            return source
        missing = source if is_whole else External((source.file or source.module_id, node.member))
        return self.exported(source, node.member, depth) or missing

    def _namespace(self, path: str, module: str) -> Namespace | None:
        ids = self._resolver(path).resolve(path, module).modules
        return self._namespace_of(path, ids[0]) if ids else None

    def _namespace_of(self, importer: str, module_id: str) -> Namespace:
        files = self._resolver(importer).files(module_id)
        return Namespace(files[0] if files else "", module_id, importer)

    def _resolver(self, path: str) -> ModuleResolver:
        return self._graph.resolver_of(path)

    def _package_path(self, path: str, module: str) -> tuple[str, ...]:
        if module.startswith(("./", "../")):
            return (posixpath.normpath(posixpath.join(posixpath.dirname(path), module)),)
        return tuple(module.split(".")) if self.module(path).exports is None else (module,)

    def exported(self, source: Namespace, name: str, depth: int = 0) -> Referent | None:
        module = self.module(source.file)
        if module.exports is None:
            # A package may import its own submodule, under the same name.
            child = self._resolver(source.importer).child(source.module_id, name)
            found = self._bound(source.file, name, depth)
            if child and (found is None or isinstance(found, External)):
                return self._namespace_of(source.importer, child)
            return found
        match module.exports.get(name):
            case ir.Name(local):
                return self._bound(source.file, local, depth)
            case ir.Import() as other:
                return self.imported(source.file, other, depth + 1)
        return self._from_stars(module, name, depth)

    def files_loaded_by(self, paths: Iterable[str]) -> set[str]:
        links = self._graph.links
        targets = (target for path in paths if path in links for target in links[path].targets)
        return {file for target in targets for file in target.meant}

    def has_flag(self, path: str, flag: FileFlag) -> bool:
        return self._graph.modules[path].outline.has(flag)

    # Classes.

    def classes_with(self, member: str) -> Iterator[Definition]:
        """Those of the whole workspace that define this member themselves."""
        for path, owner in self._owners_by_member.get(member, ()):
            yield from filter(None, [self.module(path).definitions.get(owner)])

    @cached_property
    def _owners_by_member(self) -> dict[str, list[Key]]:
        owners: dict[str, list[Key]] = {}
        for path, module in self._graph.modules.items():
            for found in module.outline.definitions:
                if found.owner:
                    owners.setdefault(found.name, []).append((path, found.owner))
        return owners

    def relative_with(self, method: Definition) -> str:
        """A base or a subclass of the method's class that has a member of the same name."""
        owner, name = self.class_of(method), method.short_name
        if owner is None or name.endswith("__") or name == "constructor":
            return ""
        for other in self.classes_with(name):
            is_related = other in self.ancestors(owner) or owner in self.ancestors(other)
            if other is not owner and is_related and not {other.key, owner.key} <= self.edited:
                return other.name
        return ""

    def member(self, owner: Definition, name: str) -> Definition | None:
        for ancestor in self.ancestors(owner):
            if found := self.module(ancestor.path).definitions.get(f"{ancestor.name}.{name}"):
                return found
        return None

    def ancestors(self, owner: Definition) -> Iterator[Definition]:
        """The class, and its bases as far as they are in the workspace."""
        waiting, seen = [owner], set()
        while waiting:
            found = waiting.pop()
            if found.key not in seen and isinstance(found.node, ir.Class):
                seen.add(found.key)
                yield found
                bases = (self.referent_of(found.path, base) for base in reversed(found.node.bases))
                waiting += (base for base in bases if isinstance(base, Definition))

    def referent_of(self, path: str, node: ir.Node) -> Referent | None:
        """For a name or a dotted path."""
        if isinstance(node, ir.Name):
            return self.resolve(path, node.name)
        if isinstance(node, ir.Import):
            return self.imported(path, node)
        if not isinstance(node, ir.Attribute):
            return None
        owner = self.referent_of(path, node.owner)
        if isinstance(owner, External):
            return External((*owner.steps, node.name))
        return self.exported(owner, node.name) if isinstance(owner, Namespace) else None

    def class_of(self, member: Definition) -> Definition | None:
        return self.module(member.path).definitions.get(member.owner)
