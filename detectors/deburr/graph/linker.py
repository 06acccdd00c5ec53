"""Resolves what one source file refers to, and makes its links."""

from collections.abc import Iterable, Mapping
from itertools import chain

from deburr.core.facts import (
    EVERYTHING,
    OWNING_KINDS,
    Definition,
    DynamicUse,
    FileFlag,
    Import,
    Uses,
)
from deburr.core.zone import Zone
from deburr.graph import clues
from deburr.graph.clues import Clue
from deburr.graph.entries import link_entries
from deburr.graph.links import Links, Method, Target
from deburr.graph.loading import imports_of
from deburr.graph.module import Module
from deburr.graph.names import Meaning, Resolver
from deburr.graph.nodes import SURFACE, files_of, hashed, member_key, name_node, split
from deburr.languages.resolver import Origin, Resolution


def link_source(unit: Module, modules: Mapping[str, Module]) -> Links:
    return _Linker(unit, modules).link()


class _Linker:
    def __init__(self, unit: Module, modules: Mapping[str, Module]) -> None:
        self._unit, self._units = unit, modules
        self._resolver = Resolver(modules)
        self._links = Links()
        self._paths: dict[str, list[str]] = {}
        self._prefix = name_node(unit.path, "")
        self._owner_nodes: dict[str, tuple[str, ...]] = {}
        self._clues: list[tuple[Clue, str]] = []

    def link(self) -> Links:
        unit, links, resolver = self._unit, self._links, self._resolver
        # Once these are resolved, so is most of every name.
        links.targets = tuple(map(self._import, unit.outline.imports))
        self._edges(unit.path).update(unit.layout.loaded_before(unit.path))
        self._use(self._edges(unit.path), unit.outline.uses, "")
        for definition in unit.outline.definitions:
            self._definition(definition)
        for name in unit.outline.exports or ():
            if child := unit.layout.child_of_file(unit.path, name):
                self._edges(unit.path).update(unit.layout.files(child))
        self._clues += link_entries(unit, links, self._units, resolver)
        links.files = frozenset(files_of(set().union(*links.edges.values())))
        others = files_of(links.referenced) - {unit.path, *unit.layout.siblings(unit.path)}
        exporting = {path for path in others if self._units[path].exported}
        if exporting:
            links.borrowed = {n for n in links.referenced if self._is_borrowed(n, exporting)}
        found = chain(
            self._clues,
            self._traits(),
            clues.text_clues(unit.path, unit.outline, unit.layout, resolver),
            clues.lookup_clues(unit, self._units, resolver),
            clues.loader_clues(unit),
            self._assumed_loaded(),
            clues.class_clues(unit, self._units, resolver),
        )
        links.clues = clues.collected(
            clues.through_stars(found, self._units, resolver), unit.outline
        )
        links.consulted = hashed(resolver.consulted)
        return links

    def _is_borrowed(self, node: str, exporting: set[str]) -> bool:
        path, name = split(node)
        return path in exporting and name in self._units[path].exported

    def _node(self, name: str) -> str:
        return self._prefix + name

    def _edges(self, node: str) -> set[str]:
        return self._links.edges.setdefault(node, set())

    def _use(self, edges: set[str], uses: Uses, owner: str) -> None:
        nodes, known = [*map(member_key, uses.members)], self._paths
        for path in uses.paths:
            nodes += known[path] if path in known else self._path(path)
        for name in uses.own_members:
            if (symbol := f"{owner}.{name}") in self._unit.definitions:
                nodes.append(self._prefix + symbol)
            else:
                nodes.append(member_key(name))
        self._links.referenced.update(nodes)
        edges.update(nodes, map(self._prefix.__add__, uses.imports))

    def _path(self, path: str) -> list[str]:
        unit, root = self._unit, path.partition(".")[0]
        meaning = self._resolver.path(unit, path)
        self._paths[path] = meaning.reached
        if unit.language.module_system.explicit_exports:
            # A compiled language has no module as a value: `run()` is not `mod run`.
            whole = unit.language.module_system.duck_typed or not meaning.values
            self._paths[path] = meaning.reached + self._surfaces(meaning.modules if whole else ())
        elif meaning.modules or path.endswith(".__name__"):
            self._note_escape(path, meaning)
        bound = meaning.reached if root == path else self._resolver.name(unit, root).reached
        if not bound and root not in unit.language.module_system.builtins:
            self._links.dangling.add(root)
            if root != path and any(found.name_assumed for found in unit.outline.imports):
                self._clues.append((Clue.MISNAMED_IMPORT, unit.path))
        return self._paths[path]

    def _surfaces(self, modules: Iterable[str]) -> list[str]:
        return [name_node(file, SURFACE) for file in self._resolver.loads(self._unit, modules)]

    def _note_escape(self, path: str, meaning: Meaning) -> None:
        unit = self._unit
        # A module's name is as good as the module: `patch(f"{lib.__name__}.time")`.
        value = self._resolver.path(unit, path[:-9]) if path.endswith(".__name__") else meaning
        for module in value.modules:
            files = (*unit.layout.files(module), *unit.layout.files_below(module))
            self._clues += [(Clue.ESCAPED, file) for file in files]

    def _owners(self, owner: str) -> tuple[str, ...]:
        if self._unit.is_class(owner):
            return (self._node(owner),)
        meaning = self._resolver.path(self._unit, owner)
        # If the name could stand for a type from outside, nothing here can tell that it is dead.
        values = [] if meaning.outside else sorted(meaning.values)
        owning = [n for n in values if self._units[split(n)[0]].kinds(split(n)[1]) <= OWNING_KINDS]
        return tuple(values) if values and owning == values else (self._unit.path,)

    def _definition(self, definition: Definition) -> None:
        node, owner = self._prefix + definition.symbol, definition.owner
        edges = self._edges(node)
        self._use(edges, definition.uses, owner or definition.symbol)
        if owner:
            name, alias = definition.name, definition.alias
            keys = (member_key(name), member_key(alias)) if alias else (member_key(name),)
            method = Method(node, name, keys, definition.private, definition.implicit)
            if owner not in self._owner_nodes:
                self._owner_nodes[owner] = self._owners(owner)
            self._links.owners[node] = owners = self._owner_nodes[owner]
            edges.update(owners)
            for owner_node in owners:
                self._links.methods.setdefault(owner_node, []).append(method)
        else:
            edges.add(self._unit.path)
            self._edges(self._prefix + EVERYTHING).add(node)
            if definition.implicit:
                self._edges(self._unit.path).add(node)
            if self._unit.language.module_system.explicit_exports and not definition.private:
                self._edges(self._node(SURFACE)).add(node)
        for base in definition.bases:
            values = self._resolver.path(self._unit, base).values
            self._links.bases.setdefault(node, set()).update(values)

    def _import(self, found: Import) -> Target:
        unit, resolver = self._unit, self._resolver
        modules, origin = resolver.modules(unit, found)
        meaning = resolver.imported(unit, found)
        children = [child for m in modules if (child := unit.layout.child(m, found.member))]
        loads = [] if found.path else resolver.loads(unit, (*modules, *children))
        self._connect(found, loads, meaning)
        if found.member != EVERYTHING:
            missing = not (meaning.leads_somewhere or children)
            self._note_unresolved(found, Resolution(modules, origin), missing=missing)
        if found.public:
            self._export(found, modules if found.member == EVERYTHING else meaning.modules)
        if origin in (Origin.THIRD_PARTY, Origin.UNCERTAIN):
            self._note_third_party(found)
        wanted = children or modules
        sure = origin is Origin.WORKSPACE and len(wanted) == 1 and not found.path
        return Target(
            origin,
            tuple(loads),
            tuple(resolver.loads(unit, wanted)) if sure else (),
            bool(children) or not found.member,
            frozenset(meaning.values),
            frozenset(meaning.outside),
        )

    def _connect(self, found: Import, loads: list[str], meaning: Meaning) -> None:
        node, path = self._node(found.key), self._unit.path
        self._edges(node if found.local else path).update(loads)
        if found.member != EVERYTHING or found.path:
            self._edges(path if found.member == EVERYTHING else node).update(meaning.reached)
            self._links.referenced.update(set(meaning.reached) - {node})

    def _note_third_party(self, found: Import) -> None:
        if not found.path and self._unit.zone is not Zone.TEST:
            self._clues.append((Clue.USES_THIRD_PARTY, self._unit.role.project))

    def _export(self, found: Import, modules: Iterable[str]) -> None:
        self._edges(self._node(SURFACE)).update(self._surfaces(modules))
        if found.member != EVERYTHING:
            self._edges(self._node(SURFACE)).add(self._node(found.key))
            self._edges(self._node(EVERYTHING)).add(self._node(found.key))
        # It settles which one is meant, of several that star exports bring in.
        named = found.member != EVERYTHING and self._unit.stars
        if named and len(self._resolver.providers(self._unit.path, found.key)) > 2:
            self._edges(self._unit.path).add(self._node(found.key))
            self._links.referenced.add(self._node(found.key))

    def _assumed_loaded(self) -> clues.Found:
        """`import a` does not load `a.b`: code that reads it relies on some other import."""
        unit = self._unit
        needed: dict[str, set[str]] = {}
        for path, reached in self._paths.items():
            root, _, rest = path.partition(".")
            if files := self._units.keys() & reached:
                needed.setdefault(root, set()).update(files)
            for found in unit.imports.get(root, ()) if rest else ():
                if found.bound_module:
                    steps = rest.split(".")
                    modules = (".".join([found.bound_module, *steps[:end]]) for end in (1, 2))
                    needed.setdefault(root, set()).update(modules)
        for root, names in needed.items():
            for found, target in imports_of(unit, self._links, root):
                names.difference_update(
                    target.loads,
                    *map(unit.layout.loaded_before, target.loads),
                    unit.language.module_system.submodules_bound(found, target.origin),
                )
            yield from ((Clue.ASSUMED_LOADED, name) for name in names)

    def _note_unresolved(self, found: Import, resolution: Resolution, *, missing: bool) -> None:
        modules, origin = resolution
        if found.path and missing:
            self._links.dangling.add(found.path)
        if found.path or not missing or origin is Origin.STANDARD:
            return
        if self._unit.language.module_system.explicit_exports:
            lost = origin is Origin.UNCERTAIN and not modules
            self._clues += [(Clue.UNRESOLVED, f"{EVERYTHING}.{found.member}")] * lost
        elif found.member:
            module = found.module.rpartition(".")[2]
            self._clues.append((Clue.UNRESOLVED, f"{module}.{found.member}"))
        if found.member and origin is not Origin.THIRD_PARTY:
            self._links.dangling.add(f"{found.module}:{found.member}")

    def _traits(self) -> clues.Found:
        unit = self._unit
        # Another project's loaders are for its own modules.
        if unit.zone not in (Zone.VENDORED, Zone.GENERATED):
            for trait in unit.outline.hinted(DynamicUse.TRAIT):
                yield Clue.TRAIT, trait
                if unit.zone is not Zone.TEST:
                    yield Clue.PRODUCTION_TRAIT, trait
            if unit.outline.has(FileFlag.LOADS_ANY_MODULE) and unit.zone is not Zone.TEST:
                yield Clue.LOADS_ANY, clues.loader_scope(unit)
