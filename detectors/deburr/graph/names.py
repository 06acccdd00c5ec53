"""Resolves a name or a dotted path, through imports and re-exports."""

from collections.abc import Iterable, Mapping
from itertools import filterfalse

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import EVERYTHING, DynamicUse, Import
from deburr.graph.answers import AnswerLog
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node, split
from deburr.languages.resolver import ModuleResolver, Origin, Resolution

# An import whose path starts with its own name never reaches a fixed point.
_MAX_ROUNDS = 40


class Referents(Struct, gc=False):
    """Everything that an expression could refer to."""

    # Module ids, as the `ModuleResolver` gives them.
    modules: set[str] = set()
    # The nodes of definitions and other bindings.
    values: set[str] = set()
    # Full paths of things from outside the workspace, and whether one is a standard module.
    outside: set[str] = set()
    standard_module: bool = False
    # The nodes that evaluating the expression uses directly.
    reached: list[str] = []

    @property
    def is_resolved(self) -> bool:
        return bool(self.reached and (self.values or self.modules or self.outside))


class NameResolver(AnswerLog):
    """Resolves names for one file, and records what its results depend on."""

    def __init__(self, modules: Mapping[str, Module], resolver: ModuleResolver) -> None:
        super().__init__()
        self.linked_modules, self.resolver = modules, resolver
        self._names: dict[tuple[str, str], Referents] = {}
        self._imports: dict[tuple[str, Import], Referents] = {}
        self._closures: dict[str, list[Module]] = {}
        # For imports of a path in scope, which can be cyclic: the final results, and the
        # provisional ones while `_solve` iterates.
        self._scoped_paths: dict[tuple[str, Import], Referents] = {}
        self._provisional: dict[tuple[str, Import], Referents] = {}
        self._provisional_closures: dict[str, list[Module]] = {}
        self._used_provisional = False
        self.looked_up: set[str] = set()

    def path(self, module: Module, path: str) -> Referents:
        if "." not in path:
            return self.name(module, path)
        root, *rest = path.split(".")
        referents = self.name(module, root)
        reached = list(referents.reached)
        for name in rest:
            is_module = (referents.modules or referents.standard_module) and not referents.values
            if not is_module or module.system.modules_may_be_objects:
                reached += self._methods(referents, name) or [member_key(name)]
            outside = referents.outside
            referents = self._members(referents.modules, name) if referents.modules else Referents()
            for known in outside:
                referents.outside.add(f"{known}.{name}")
            reached += referents.reached
        referents.reached = reached
        return referents

    def _methods(self, receiver: Referents, name: str) -> list[str]:
        """The methods of this name, if the receiver is known to be of classes that define it."""
        if receiver.outside or receiver.modules:
            return []
        methods = []
        for path, owner in (split(c) for node in receiver.values for c in self._classes_of(node)):
            home, symbol = self.linked_modules[path], f"{owner}.{name}"
            self.looked_up.add(name_node(path, symbol))
            if not (home.is_class(owner) and symbol in home.definitions):
                return []
            methods.append(name_node(path, symbol))
        return methods

    def _classes_of(self, node: str) -> set[str]:
        """For a variable that is only ever given one constructor's result. Else the node itself."""
        path, name = split(node)
        home = self.linked_modules[path]
        found = home.definitions.get(name, [])
        if len(found) != 1 or not found[0].made_by or name in home.outline.other_names:
            return {node}
        maker = self.name(home, found[0].made_by)
        return maker.values if maker.values and not maker.outside else {node}

    def imported(self, module: Module, found: Import) -> Referents:
        if known := self._imports.get((module.path, found)):
            return known
        referents, nodes = self._import_step(module, found)
        if nodes:
            self._follow(referents, nodes)
        if not self._provisional:
            self._imports[module.path, found] = referents
        return referents

    def loads(self, modules: Iterable[str]) -> list[str]:
        return [path for one in modules for path in self.ask(self.resolver.files, one)]

    def providers(self, path: str, name: str) -> list[str]:
        """The nodes that bind the name in this file, itself or through its star imports."""
        nodes = []
        own = self.linked_modules[path]
        if EVERYTHING not in own.imports:
            node = name_node(path, name)
            self.looked_up.update((node, own.star_node))
            return [node] if own.binds(name) else []
        sources = self.star_closure(path) if self.resolver.star_takes(name) else [own]
        for module in sources:
            node = name_node(module.path, name)
            self.looked_up.add(node)
            if module.binds(name):
                nodes.append(node)
        return nodes

    def modules(self, module: Module, found: Import) -> Resolution:
        """The modules that an import loads, or takes every member of."""
        if not found.path:
            return self.ask(self.resolver.resolve, module.path, found.module)
        referents = self._scoped_path(module, found)
        inside = referents.modules or referents.values
        return Resolution(
            tuple(sorted(referents.modules)), Origin.WORKSPACE if inside else Origin.THIRD_PARTY
        )

    def star_closure(self, path: str) -> list[Module]:
        """The file, and every file whose names its star imports bring in."""
        if path in self._closures:
            return self._closures[path]
        if path in self._provisional_closures:
            self._used_provisional = True
            return self._provisional_closures[path]
        closure, seen, final = [self.linked_modules[path]], {path}, True
        for module in closure:
            self.looked_up.add(module.star_node)
            for star in module.stars:
                files = dict.fromkeys(self.loads(self.modules(module, star).modules))
                closure += [self.linked_modules[file] for file in files if file not in seen]
                seen.update(files)
                final &= not star.path or (module.path, star) in self._scoped_paths
        (self._closures if final else self._provisional_closures)[path] = closure
        return closure

    def has_unknown_names(self, path: str) -> bool:
        """Whether the file may bind names that no outline lists."""
        for module in self.star_closure(path):
            outline = module.outline
            if outline.words is not None or EVERYTHING in outline.hinted(DynamicUse.INSPECTED):
                return True
            for star in module.stars:
                module_ids, origin = self.modules(module, star)
                if origin is not Origin.WORKSPACE or not self.loads(module_ids):
                    return True
        return False

    def _scoped_path(self, module: Module, found: Import) -> Referents:
        key = (module.path, found)
        if key not in self._scoped_paths:
            if self._provisional:
                self._used_provisional = True
                return self._provisional.setdefault(key, Referents())
            self._solve(key)
        return self._scoped_paths[key]

    def _solve(self, first: tuple[str, Import]) -> None:
        """Resolves this import and those that it depends on, by iterating to a fixed point."""
        provisional = self._provisional = {first: Referents()}
        for _ in range(_MAX_ROUNDS):
            before = dict(provisional)
            for key in reversed(before):
                self._used_provisional = False
                provisional[key] = self.path(self.linked_modules[key[0]], key[1].path)
                if not self._used_provisional:
                    self._scoped_paths[key] = provisional[key]
            self._provisional_closures = {}
            if first in self._scoped_paths or provisional == before:
                break
        self._provisional = {}
        self._scoped_paths.update(provisional)

    def _bindings(self, module: Module, name: str) -> list[str]:
        nodes = self.providers(module.path, name)
        if siblings := self.ask(self.resolver.siblings, module.path):
            # A member key stands for this name in any file.
            self.looked_up.add(member_key(name))
            nodes += [
                name_node(path, name)
                for path in siblings
                if path != module.path and name in self.linked_modules[path].definitions
            ]
        return nodes

    def name(self, module: Module, name: str) -> Referents:
        key = module.path, name
        if key in self._names:
            return self._names[key]
        if self.resolver.has_implicit_names:
            referents = self._implicit_or_bound(module, name)
        else:
            referents = self._bound(module, name, self.providers(module.path, name))
        if not (referents.reached or referents.modules):
            referents.outside.add(name)
        if not self._provisional:
            self._names[key] = referents
        return referents

    def _implicit_or_bound(self, module: Module, name: str) -> Referents:
        resolver = self.resolver
        if child := self.ask(resolver.keyword_module, module.path, name):
            return Referents(modules={child}, reached=list(self.ask(resolver.files, child)))
        referents = self._bound(module, name, self._bindings(module, name))
        if outer := self.ask(resolver.outer_module, module.path, name):
            referents.modules.add(outer)
            referents.reached += self.ask(resolver.files, outer)
        return referents

    def _bound(self, module: Module, name: str, nodes: list[str]) -> Referents:
        referents = Referents(reached=list(nodes))
        if nodes:
            self._follow(referents, nodes)
        else:
            self._add_submodules(referents, module, name)
        return referents

    def _add_submodules(self, referents: Referents, module: Module, name: str) -> None:
        """An imported submodule is a name of its package, and a star import passes that on."""
        if not (module.stars or module.path.endswith(module.system.package_file)):
            return
        for source in self.star_closure(module.path):
            if child := self.ask(self.resolver.child_of_file, source.path, name):
                referents.modules.add(child)
                referents.reached += self.ask(self.resolver.files, child)

    def _members(self, modules: Iterable[str], name: str) -> Referents:
        referents = Referents()
        self._follow(referents, self._member_step(referents, modules, name))
        return referents

    def _member_step(self, referents: Referents, modules: Iterable[str], name: str) -> list[str]:
        nodes: list[str] = []
        for module_id in sorted(modules):
            if child := self.ask(self.resolver.child, module_id, name):
                referents.modules.add(child)
                referents.reached += self.ask(self.resolver.files, child)
            for path in self.ask(self.resolver.files, module_id):
                nodes += self.providers(path, self.resolver.member_key(name))
        referents.reached += nodes
        return nodes

    def _import_step(self, module: Module, found: Import) -> tuple[Referents, list[str]]:
        if found.path:
            own = self._scoped_path(module, found)
            return replace(
                own, modules={*own.modules}, values={*own.values}, outside={*own.outside}
            ), []
        referents = Referents()
        modules, origin = self.ask(
            self.resolver.resolve, module.path, found.bound_module or found.module
        )
        if origin is not Origin.WORKSPACE:
            referents.outside.add(found.bound_module or f"{found.module}.{found.member}")
            referents.standard_module = origin is Origin.STANDARD and not found.member
        if found.member:
            return referents, self._member_step(referents, modules, found.member)
        referents.modules.update(modules)
        return referents, []

    def _follow(self, referents: Referents, nodes: list[str]) -> None:
        seen, stack = set(nodes), list(nodes)
        while stack:
            node = stack.pop()
            path, name = split(node)
            module = self.linked_modules[path]
            if name in module.definitions or name in module.outline.other_names:
                referents.values.add(node)
            for found in module.imports.get(name, ()):
                known = self._imports.get((path, found))
                step, further = (known, []) if known else self._import_step(module, found)
                referents.modules |= step.modules
                referents.values |= step.values
                referents.outside |= step.outside
                referents.standard_module |= step.standard_module
                if further:
                    stack += filterfalse(seen.__contains__, further)
                    seen.update(further)
