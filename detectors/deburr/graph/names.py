"""What a name or a dotted path stands for, followed through imports and re-exports."""

from collections.abc import Iterable, Mapping
from itertools import chain, filterfalse

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.facts import EVERYTHING, Import
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node, split
from deburr.languages.resolver import Origin, Resolution

# An import whose path starts with its own name would grow for ever.
_MOST_ROUNDS = 40


class Meaning(Struct, gc=False):
    """Everything that an expression could stand for."""

    modules: set[str] = set()
    # The nodes of definitions and other bindings.
    values: set[str] = set()
    # Full paths of things from outside the workspace, and whether one is a standard module.
    outside: set[str] = set()
    standard_module: bool = False
    # The nodes that evaluating it reaches at first hand.
    reached: list[str] = []

    @property
    def leads_somewhere(self) -> bool:
        return bool(self.reached and (self.values or self.modules or self.outside))


class Resolver:
    """Resolves for one file, and remembers which names of other files it looked at."""

    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._units = modules
        self._names: dict[tuple[str, str], Meaning] = {}
        self._imports: dict[tuple[str, Import], Meaning] = {}
        self._closures: dict[str, list[Module]] = {}
        # What each import of a path stands for; and the guesses so far, while some are worked out.
        self._own_paths: dict[tuple[str, Import], Meaning] = {}
        self._guesses: dict[tuple[str, Import], Meaning] = {}
        self._guessed_closures: dict[str, list[Module]] = {}
        self._used_guess = False
        self.consulted: set[str] = set()

    def path(self, unit: Module, path: str) -> Meaning:
        if "." not in path:
            return self.name(unit, path)
        root, *rest = path.split(".")
        meaning = self.name(unit, root)
        reached = list(meaning.reached)
        for name in rest:
            if meaning.values or not (meaning.modules or meaning.standard_module):
                reached.append(member_key(name))
            outside = meaning.outside
            meaning = self._members(unit, meaning.modules, name) if meaning.modules else Meaning()
            for known in outside:
                meaning.outside.add(f"{known}.{name}")
            reached += meaning.reached
        meaning.reached = reached
        return meaning

    def imported(self, unit: Module, found: Import) -> Meaning:
        if known := self._imports.get((unit.path, found)):
            return known
        meaning, nodes = self._import_step(unit, found)
        if nodes:
            self._follow(meaning, nodes)
        if not self._guesses:
            self._imports[unit.path, found] = meaning
        return meaning

    def loads(self, unit: Module, modules: Iterable[str]) -> list[str]:
        return [*chain.from_iterable(map(unit.layout.files, modules))]

    def providers(self, path: str, name: str) -> list[str]:
        """The nodes that bind the name in this file, itself or through its star imports."""
        nodes = []
        own = self._units[path]
        if EVERYTHING not in own.imports:
            node = name_node(path, name)
            self.consulted.update((node, own.star_node))
            return [node] if own.binds(name) else []
        for unit in self.star_closure(path) if own.layout.star_takes(name) else [own]:
            node = name_node(unit.path, name)
            self.consulted.add(node)
            if unit.binds(name):
                nodes.append(node)
        return nodes

    def modules(self, unit: Module, found: Import) -> Resolution:
        """The modules that an import loads, or takes every member of."""
        if not found.path:
            return unit.layout.resolve(unit.path, found.module)
        meaning = self._own_path(unit, found)
        inside = meaning.modules or meaning.values
        return Resolution(
            tuple(sorted(meaning.modules)), Origin.WORKSPACE if inside else Origin.THIRD_PARTY
        )

    def star_closure(self, path: str) -> list[Module]:
        """The file, and all whose names its star imports bring in."""
        if path in self._closures:
            return self._closures[path]
        if path in self._guessed_closures:
            self._used_guess = True
            return self._guessed_closures[path]
        closure, seen, final = [self._units[path]], {path}, True
        for unit in closure:
            self.consulted.add(unit.star_node)
            for star in unit.stars:
                files = dict.fromkeys(self.loads(unit, self.modules(unit, star).modules))
                closure += [self._units[file] for file in files if file not in seen]
                seen.update(files)
                final &= not star.path or (unit.path, star) in self._own_paths
        (self._closures if final else self._guessed_closures)[path] = closure
        return closure

    def _own_path(self, unit: Module, found: Import) -> Meaning:
        key = (unit.path, found)
        if key not in self._own_paths:
            if self._guesses:
                self._used_guess = True
                return self._guesses.setdefault(key, Meaning())
            self._settle(key)
        return self._own_paths[key]

    def _settle(self, first: tuple[str, Import]) -> None:
        """Imports may lead to each other, so all that this one needs are resolved in rounds."""
        guesses = self._guesses = {first: Meaning()}
        for _ in range(_MOST_ROUNDS):
            before = dict(guesses)
            for key in reversed(before):
                self._used_guess = False
                guesses[key] = self.path(self._units[key[0]], key[1].path)
                if not self._used_guess:
                    self._own_paths[key] = guesses[key]
            self._guessed_closures = {}
            if first in self._own_paths or guesses == before:
                break
        self._guesses = {}
        self._own_paths.update(guesses)

    def _bindings(self, unit: Module, name: str) -> list[str]:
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

    def name(self, unit: Module, name: str) -> Meaning:
        key = unit.path, name
        if key not in self._names:
            if child := unit.layout.keyword_module(unit.path, name):
                return Meaning(modules={child}, reached=list(unit.layout.files(child)))
            nodes = self._bindings(unit, name)
            meaning = Meaning(reached=list(nodes))
            if nodes:
                self._follow(meaning, nodes)
            # Importing a submodule makes it a name of its package, which a star import passes on.
            for giver in () if nodes else self.star_closure(unit.path):
                if child := unit.layout.child_of_file(giver.path, name):
                    meaning.modules.add(child)
                    meaning.reached += unit.layout.files(child)
            if outer := unit.layout.outer_module(unit.path, name):
                meaning.modules.add(outer)
                meaning.reached += unit.layout.files(outer)
            if not meaning.reached:
                meaning.outside.add(name)
            if self._guesses:
                return meaning
            self._names[key] = meaning
        return self._names[key]

    def _members(self, unit: Module, modules: Iterable[str], name: str) -> Meaning:
        meaning = Meaning()
        self._follow(meaning, self._member_step(unit, meaning, modules, name))
        return meaning

    def _member_step(
        self, unit: Module, meaning: Meaning, modules: Iterable[str], name: str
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

    def _import_step(self, unit: Module, found: Import) -> tuple[Meaning, list[str]]:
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
                known = self._imports.get((path, found))
                step, further = (known, []) if known else self._import_step(unit, found)
                meaning.modules |= step.modules
                meaning.values |= step.values
                meaning.outside |= step.outside
                meaning.standard_module |= step.standard_module
                if further:
                    stack += filterfalse(seen.__contains__, further)
                    seen.update(further)
