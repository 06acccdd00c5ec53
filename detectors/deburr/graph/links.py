"""One file's part of the graph. It changes only with the file, or with a name that it looked at."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from deburr.graph import clues
from deburr.graph.clues import Clue, Clues
from deburr.graph.names import Resolver
from deburr.graph.nodes import member_key, name_node, split
from deburr.graph.units import Unit
from deburr.languages.hooks import Layout, Origin
from deburr.schema.zone import Zone
from deburr.syntax.facts import EVERYTHING, Definition, Hint, Import, Outline, Trait, Uses


class Method(NamedTuple):
    node: str
    name: str
    # The member keys that reach it, once its class is reached.
    keys: tuple[str, ...]
    private: bool


class Target(NamedTuple):
    """Where an import leads."""

    origin: Origin
    # The files that it loads, and of those the one that it is surely after.
    loads: tuple[str, ...]
    file: str
    is_module: bool
    values: frozenset[str]


@dataclass(eq=False)
class Links:
    edges: dict[str, set[str]] = field(default_factory=dict)
    methods: dict[str, list[Method]] = field(default_factory=dict)
    bases: dict[str, set[str]] = field(default_factory=dict)
    # What is alive whatever else is, and what is alive if the project is published.
    roots: set[str] = field(default_factory=set)
    public: set[str] = field(default_factory=set)
    # Every node that this file's code names, dead code included.
    referenced: set[str] = field(default_factory=set)
    targets: tuple[Target, ...] = ()
    clues: Clues = field(default_factory=dict)
    # Names and imports that lead nowhere.
    dangling: set[str] = field(default_factory=set)
    consulted: set[str] = field(default_factory=set)

    @property
    def shape(self) -> tuple[object, ...]:
        """All that typing inside a function leaves alone."""
        return self.edges.keys(), self.methods, self.bases, self.roots, self.public, self.targets


def link_companion(
    path: str, outline: Outline, layouts: list[Layout], units: Mapping[str, Unit]
) -> Links:
    resolver = Resolver(units)
    links = Links(consulted=resolver.consulted)
    found = list(clues.text_clues(path, outline, layouts, resolver))
    started = [
        (hint, file, names)
        for hint in (Hint.LAUNCHED, Hint.DECLARED)
        for text in outline.hinted(hint)
        for layout in layouts
        for file, names in layout.named_by(text)
    ]
    for hint, file, names in started:
        unit, nodes = units[file], resolver.providers(file, names[0]) if names else []
        links.referenced.update(nodes)
        links.roots.update((file, *nodes))
        if hint is Hint.LAUNCHED or not names:
            links.roots.add(name_node(file, EVERYTHING))
        found += [(Clue.HANDED, node) for node in nodes]
        found += [(Clue.MEMBER, name) for name in names[1:]]
        if unit.zone is Zone.PRODUCTION and not unit.role.keeps_names:
            found.append((Clue.STARTED, unit.role.project))
        if outline.has(Trait.DEPLOYS):
            found.append((Clue.DEPLOYED, unit.role.project))
    links.clues = clues.collected(found)
    return links


def link_source(unit: Unit, units: Mapping[str, Unit]) -> Links:
    return _Linker(unit, units).link()


class _Linker:
    def __init__(self, unit: Unit, units: Mapping[str, Unit]) -> None:
        self._unit, self._units = unit, units
        self._resolver = Resolver(units)
        self._links = Links(consulted=self._resolver.consulted)
        self._paths: dict[str, list[str]] = {}
        self._clues: list[tuple[Clue, str]] = []

    def link(self) -> Links:
        unit, links, resolver = self._unit, self._links, self._resolver
        self._edges(unit.path).update(
            unit.layout.loaded_before(unit.path), self._used(unit.outline.uses, "")
        )
        for definition in unit.outline.definitions:
            self._definition(definition)
        links.targets = tuple(map(self._import, unit.outline.imports))
        for name in unit.outline.exports or ():
            if child := unit.layout.child_of_file(unit.path, name):
                self._edges(unit.path).update(unit.layout.files(child))
        self._entries()
        links.clues = clues.collected(
            chain(
                self._clues,
                self._traits(),
                clues.text_clues(unit.path, unit.outline, [unit.layout], resolver),
                clues.lookup_clues(unit, self._units, resolver),
                clues.loader_clues(unit),
                self._assumed_loaded(),
                clues.class_clues(unit, self._units, resolver),
            )
        )
        return links

    def _node(self, name: str) -> str:
        return name_node(self._unit.path, name)

    def _edges(self, node: str) -> set[str]:
        return self._links.edges.setdefault(node, set())

    def _used(self, uses: Uses, owner: str) -> set[str]:
        nodes = set(map(member_key, uses.members))
        for path in uses.paths:
            nodes.update(self._path(path))
        for name in uses.own_members:
            if f"{owner}.{name}" in self._unit.definitions:
                nodes.add(self._node(f"{owner}.{name}"))
                self._clues.append((Clue.OWN_METHOD, self._node(f"{owner}.{name}")))
            else:
                nodes.add(member_key(name))
        self._links.referenced |= nodes
        return nodes.union(map(self._node, uses.imports))

    def _path(self, path: str) -> list[str]:
        if path not in self._paths:
            unit, root = self._unit, path.partition(".")[0]
            meaning = self._resolver.path(unit, path)
            self._paths[path] = meaning.reached
            # A module's name is as good as the module: `patch(f"{lib.__name__}.time")`.
            value = self._resolver.path(unit, path[:-9]) if path.endswith(".__name__") else meaning
            for module in value.modules:
                files = (*unit.layout.files(module), *unit.layout.files_below(module))
                self._clues += [(Clue.ESCAPED, file) for file in files]
            if not self._resolver.path(unit, root).reached and root not in unit.language.builtins:
                self._links.dangling.add(root)
        return self._paths[path]

    def _definition(self, definition: Definition) -> None:
        node, owner = self._node(definition.symbol), definition.owner
        owner_node = self._node(owner) if owner else self._unit.path
        self._edges(node).update(self._used(definition.uses, owner or definition.symbol))
        self._edges(node).add(owner_node)
        if definition.implicit:
            self._edges(owner_node).add(node)
        if owner:
            keys = tuple(member_key(name) for name in (definition.name, definition.alias) if name)
            method = Method(node, definition.name, keys, definition.private)
            self._links.methods.setdefault(owner_node, []).append(method)
        else:
            self._edges(self._node(EVERYTHING)).add(node)
        for base in definition.bases:
            values = self._resolver.path(self._unit, base).values
            self._links.bases.setdefault(node, set()).update(values)

    def _import(self, found: Import) -> Target:
        unit, resolver = self._unit, self._resolver
        modules, origin = unit.layout.resolve(unit.path, found.module)
        meaning = resolver.imported(unit, found)
        children = [child for m in modules if (child := unit.layout.child(m, found.member))]
        loads = resolver.loads(unit, (*modules, *children))
        node = self._node(found.key)
        self._edges(node if found.local else unit.path).update(loads)
        if found.member != EVERYTHING:
            self._edges(node).update(meaning.reached)
            self._links.referenced.update(set(meaning.reached) - {node})
            leads_on = meaning.values or meaning.modules or meaning.outside
            self._note_unresolved(
                found, origin, missing=not ((meaning.reached and leads_on) or children)
            )
        if origin in (Origin.THIRD_PARTY, Origin.UNCERTAIN) and unit.zone is not Zone.TEST:
            self._clues.append((Clue.USES_THIRD_PARTY, unit.role.project))
        wanted = resolver.loads(unit, children or modules)
        sure = origin is Origin.WORKSPACE and len(wanted) == 1
        is_module = bool(children) or not found.member
        values = frozenset(meaning.values)
        return Target(origin, tuple(loads), wanted[0] if sure else "", is_module, values)

    def _assumed_loaded(self) -> clues.Found:
        """`import a` does not load `a.b`: code that reads it relies on some other import."""
        unit = self._unit
        loaded: dict[str, set[str]] = {}
        for found, target in zip(unit.outline.imports, self._links.targets, strict=True):
            above = [file for path in target.loads for file in unit.layout.loaded_before(path)]
            outside = unit.language.submodules_bound(found, target.origin)
            loaded.setdefault(found.key, set()).update(target.loads, above, outside)
        for path, reached in self._paths.items():
            root, *rest = path.split(".")
            needed = {node for node in reached if node in self._units}
            for found in unit.imports.get(root, ()) if rest else ():
                if found.bound_module:
                    needed.update(".".join([found.bound_module, *rest[:end]]) for end in (1, 2))
            yield from (
                (Clue.ASSUMED_LOADED, name) for name in needed.difference(loaded.get(root, ()))
            )

    def _note_unresolved(self, found: Import, origin: Origin, *, missing: bool) -> None:
        if not found.member or not missing or origin is Origin.STANDARD:
            return
        self._clues.append((Clue.UNRESOLVED, f"{found.module.rpartition('.')[2]}.{found.member}"))
        if origin is not Origin.THIRD_PARTY:
            self._links.dangling.add(f"{found.module}:{found.member}")

    def _entries(self) -> None:
        unit, links, role = self._unit, self._links, self._unit.role
        if unit.zone in (Zone.TEST, Zone.EXAMPLE):
            links.roots.update((unit.path, *map(self._node, unit.definitions)))
        if unit.zone is Zone.TEST:
            self._clues.append((Clue.TESTED, role.project))
        if unit.zone is not Zone.PRODUCTION:
            return
        runs = unit.outline.has(Trait.RUNS) or role.loaded
        starts = unit.outline.has(Trait.STARTS) or (role.main and runs)
        if starts or role.loaded:
            links.roots.add(unit.path)
        if role.shipped or (starts and (role.main or not role.keeps_names)):
            self._clues.append((Clue.STARTED, role.project))
        if role.keeps_names:
            links.roots.update(self._surface(unit.path))
        if role.public:
            links.public.update((unit.path, *self._surface(unit.path), *self._reexports()))

    def _surface(self, path: str) -> set[str]:
        """The public definitions of the file, and all that its star imports bring in."""
        nodes: set[str] = set()
        for unit in self._resolver.star_closure(path):
            self._resolver.consulted.add(unit.path)
            names = {d.symbol for d in unit.outline.definitions if not d.private and not d.owner}
            if unit.path != path:
                names.update(i.key for i in unit.outline.imports if i.member and not i.local)
            for name in (names | (unit.outline.exports or set())) - {EVERYTHING}:
                nodes.update(self._resolver.providers(unit.path, name))
        return nodes

    def _reexports(self) -> Iterable[str]:
        """The imports through which a public module publishes what would otherwise be private."""
        unit = self._unit
        for found, target in zip(unit.outline.imports, self._links.targets, strict=True):
            if found.local or found.name.startswith("_") or not target.loads:
                continue
            hidden = any(self._units[split(value)[0]].role.private for value in target.values)
            if unit.role.facade or (hidden and unit.outline.exports is None):
                self._links.referenced.add(self._node(found.key))
                yield self._node(found.key)
                if target.is_module:
                    self._clues += [(Clue.ESCAPED, file) for file in target.loads[-1:]]

    def _traits(self) -> clues.Found:
        unit = self._unit
        # Another project's loaders are for its own modules.
        if unit.zone not in (Zone.VENDORED, Zone.GENERATED):
            for trait in unit.outline.hinted(Hint.TRAIT):
                yield Clue.TRAIT, trait
                if unit.zone is not Zone.TEST:
                    yield Clue.PRODUCTION_TRAIT, trait
