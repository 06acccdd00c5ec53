"""What a name or a dotted path stands for, followed through imports and re-exports."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from deburr.graph.nodes import member_key, name_node, split
from deburr.graph.units import Unit
from deburr.languages.hooks import Origin, Resolution
from deburr.syntax.facts import EVERYTHING, Import


@dataclass(slots=True)
class Meaning:
    """Everything that an expression could stand for."""

    modules: set[str] = field(default_factory=set)
    # The nodes of definitions and other bindings.
    values: set[str] = field(default_factory=set)
    # Full paths of things from outside the workspace, and whether one is a standard module.
    outside: set[str] = field(default_factory=set)
    standard_module: bool = False
    # The nodes that evaluating it reaches at first hand.
    reached: list[str] = field(default_factory=list)


class Resolver:
    """Resolves for one file, and remembers which names of other files it looked at."""

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = units
        self._names: dict[str, Meaning] = {}
        self._closures: dict[str, list[Unit]] = {}
        # Imports of a path that are being followed. One may lead back to itself.
        self._following: set[tuple[str, Import]] = set()
        self.consulted: set[str] = set()

    def path(self, unit: Unit, path: str) -> Meaning:
        root, *rest = path.split(".")
        meaning = self._name(unit, root)
        if not rest:
            return meaning
        reached = list(meaning.reached)
        for name in rest:
            if meaning.values or not (meaning.modules or meaning.standard_module):
                reached.append(member_key(name))
            outside = {f"{known}.{name}" for known in meaning.outside}
            meaning = self._members(unit, meaning.modules, name)
            meaning.outside |= outside
            reached += meaning.reached
        meaning.reached = reached
        return meaning

    def imported(self, unit: Unit, found: Import) -> Meaning:
        meaning, nodes = self._import_step(unit, found)
        self._follow(meaning, nodes)
        return meaning

    def loads(self, unit: Unit, modules: Iterable[str]) -> list[str]:
        return [path for module in modules for path in unit.layout.files(module)]

    def providers(self, path: str, name: str) -> list[str]:
        """The nodes that bind the name in this file, itself or through its star imports."""
        nodes = []
        own = self._units[path]
        for unit in self.star_closure(path) if own.layout.star_takes(name) else [own]:
            node = name_node(unit.path, name)
            self.consulted.add(node)
            if unit.binds(name):
                nodes.append(node)
        return nodes

    def modules(self, unit: Unit, found: Import) -> Resolution:
        """The modules that an import loads, or takes every member of."""
        if not found.path:
            return unit.layout.resolve(unit.path, found.module)
        meaning = self._own_path(unit, found)
        inside = meaning.modules or meaning.values
        return Resolution(
            tuple(sorted(meaning.modules)), Origin.WORKSPACE if inside else Origin.THIRD_PARTY
        )

    def star_closure(self, path: str) -> list[Unit]:
        """The file, and all whose names its star imports bring in."""
        if path in self._closures:
            return self._closures[path]
        closure = self._closures[path] = [self._units[path]]
        for unit in closure:
            self.consulted.add(name_node(unit.path, EVERYTHING))
            for star in unit.stars:
                files = dict.fromkeys(self.loads(unit, self.modules(unit, star).modules))
                closure += [self._units[f] for f in files if self._units[f] not in closure]
        if self._following and closure[0].stars:
            # It may lack what the imports that are being followed would bring in.
            del self._closures[path]
        return closure

    def _own_path(self, unit: Unit, found: Import) -> Meaning:
        if (unit.path, found) in self._following:
            return Meaning()
        self._following.add((unit.path, found))
        meaning = self.path(unit, found.path)
        self._following.remove((unit.path, found))
        return meaning

    def _bindings(self, unit: Unit, name: str) -> list[str]:
        nodes = self.providers(unit.path, name)
        if siblings := unit.layout.siblings(unit.path):
            # A member key stands for this name in any file.
            self.consulted.add(member_key(name))
            nodes += [
                name_node(path, name)
                for path in siblings
                if path != unit.path and name in self._units[path].definitions
            ]
        return nodes

    def _name(self, unit: Unit, name: str) -> Meaning:
        node = name_node(unit.path, name)
        if node not in self._names:
            if child := unit.layout.keyword_module(unit.path, name):
                return Meaning(modules={child}, reached=list(unit.layout.files(child)))
            nodes = self._bindings(unit, name)
            meaning = Meaning(reached=list(nodes))
            self._follow(meaning, nodes)
            # Importing a submodule makes it a name of its package, which a star import passes on.
            for giver in () if nodes else self.star_closure(unit.path):
                if child := unit.layout.child_of_file(giver.path, name):
                    meaning.modules.add(child)
                    meaning.reached += unit.layout.files(child)
            if not meaning.reached:
                meaning.outside.add(name)
            if self._following:
                return meaning
            self._names[node] = meaning
        return self._names[node]

    def _members(self, unit: Unit, modules: Iterable[str], name: str) -> Meaning:
        meaning = Meaning()
        self._follow(meaning, self._member_step(unit, meaning, modules, name))
        return meaning

    def _member_step(
        self, unit: Unit, meaning: Meaning, modules: Iterable[str], name: str
    ) -> list[str]:
        nodes: list[str] = []
        for module in sorted(modules):
            if child := unit.layout.child(module, name):
                meaning.modules.add(child)
                meaning.reached += unit.layout.files(child)
            for path in unit.layout.files(module):
                nodes += self.providers(path, unit.layout.member_key(name))
        meaning.reached += nodes
        return nodes

    def _import_step(self, unit: Unit, found: Import) -> tuple[Meaning, list[str]]:
        if found.path:
            own = self._own_path(unit, found)
            return replace(
                own, modules={*own.modules}, values={*own.values}, outside={*own.outside}
            ), []
        meaning = Meaning()
        modules, origin = unit.layout.resolve(unit.path, found.bound_module or found.module)
        if origin is not Origin.WORKSPACE:
            meaning.outside.add(found.bound_module or f"{found.module}.{found.member}")
            meaning.standard_module = origin is Origin.STANDARD and not found.member
        if found.member:
            return meaning, self._member_step(unit, meaning, modules, found.member)
        meaning.modules.update(modules)
        return meaning, []

    def _follow(self, meaning: Meaning, nodes: list[str]) -> None:
        seen, stack = set(nodes), list(nodes)
        while stack:
            node = stack.pop()
            path, name = split(node)
            unit = self._units[path]
            if name in unit.definitions or name in unit.outline.other_names:
                meaning.values.add(node)
            for found in unit.imports.get(name, ()):
                step, further = self._import_step(unit, found)
                meaning.modules |= step.modules
                meaning.values |= step.values
                meaning.outside |= step.outside
                meaning.standard_module |= step.standard_module
                stack += [node for node in further if node not in seen]
                seen.update(further)
