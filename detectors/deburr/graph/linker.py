"""Resolves what one source file refers to, and builds its links."""

from collections.abc import Iterable, Iterator
from itertools import chain

from deburr.core.facts import EVERYTHING, OWNING_KINDS, Definition, Import, Uses
from deburr.core.zone import Zone
from deburr.graph.dynamic_uses import Use, UseKind, collect_uses, source_uses
from deburr.graph.entry_points import link_entry_points
from deburr.graph.links import Links, Method, Target
from deburr.graph.module import Module
from deburr.graph.names import NameResolver, Referents
from deburr.graph.nodes import EXPORTS, files_of, hashed, member_key, name_node, split
from deburr.languages.resolver import Origin, Resolution


def link_source(module: Module, names: NameResolver) -> Links:
    return _Linker(module, names).link()


class _Linker:
    def __init__(self, module: Module, names: NameResolver) -> None:
        self._module, self._modules, self._system = module, names.linked_modules, module.system
        self._names, self._resolver = names, names.resolver
        self._links = Links()
        self._uses: list[Use] = []
        # The nodes that each dotted path reaches, and that each method owner stands for.
        self._path_nodes: dict[str, list[str]] = {}
        self._owner_nodes: dict[str, tuple[str, ...]] = {}

    def link(self) -> Links:
        module, links, names = self._module, self._links, self._names
        # Imports come first, because most names resolve through one.
        links.targets = tuple(map(self._link_import, module.outline.imports))
        file_edges = self._edges(module.path)
        file_edges.update(module.loaded_before)
        self._link_uses(file_edges, module.outline.uses, "")
        for definition in module.outline.definitions:
            self._link_definition(definition)
        for name in module.outline.exports or ():
            if child := names.ask(self._resolver.child_of_file, module.path, name):
                file_edges.update(names.ask(self._resolver.files, child))
        self._uses += link_entry_points(module, links, names)
        links.files = frozenset(files_of(set().union(*links.edges.values())))
        links.exports_used = self._exports_used()
        uses = chain(self._uses, source_uses(module, names), self._assumed_loaded())
        links.dynamic_uses = collect_uses(uses, module.outline, names)
        links.looked_up = hashed(names.looked_up)
        return links

    def _node(self, name: str) -> str:
        return name_node(self._module.path, name)

    def _edges(self, node: str) -> set[str]:
        return self._links.edges.setdefault(node, set())

    def _exports_used(self) -> set[str]:
        module, referenced = self._module, self._links.referenced
        others = files_of(referenced) - {
            module.path,
            *self._names.ask(self._resolver.siblings, module.path),
        }
        exporting = {path for path in others if self._modules[path].exported}
        if not exporting:
            return set()
        return {
            name_node(path, name)
            for path, name in map(split, referenced)
            if path in exporting and name in self._modules[path].exported
        }

    # Names.

    def _link_uses(self, edges: set[str], uses: Uses, owner: str) -> None:
        nodes = [member_key(name) for name in uses.members]
        for path in uses.paths:
            if path not in self._path_nodes:
                self._path_nodes[path] = self._resolve_path(path)
            nodes += self._path_nodes[path]
        for name in uses.own_members:
            symbol = f"{owner}.{name}"
            is_defined = symbol in self._module.definitions
            nodes.append(self._node(symbol) if is_defined else member_key(name))
        self._links.referenced.update(nodes)
        edges.update(nodes, map(self._node, uses.imports))

    def _resolve_path(self, path: str) -> list[str]:
        module, system, root = self._module, self._system, path.partition(".")[0]
        referents = self._names.path(module, path)
        bound = referents.reached if root == path else self._names.name(module, root).reached
        if not bound and root not in system.builtins:
            self._links.dangling.add(root)
            if root != path and any(found.name_assumed for found in module.outline.imports):
                self._uses.append((UseKind.MISNAMED_IMPORT, module.path))
        if not system.enforces_privacy:
            self._note_escape(path, referents)
        # Where a module is not a value, `run()` means the function and not the module `run`.
        elif system.modules_are_values or not referents.values:
            return referents.reached + self._export_nodes(referents.modules)
        return referents.reached

    def _export_nodes(self, module_ids: Iterable[str]) -> list[str]:
        return [name_node(file, EXPORTS) for file in self._names.loads(module_ids)]

    def _note_escape(self, path: str, referents: Referents) -> None:
        """Records a module that is used as a value."""
        owner, _, attribute = path.rpartition(".")
        # A module's name gives the same access: `patch(f"{lib.__name__}.time")`.
        if owner and attribute == self._system.name_attribute:
            referents = self._names.path(self._module, owner)
        resolver = self._resolver
        for module_id in referents.modules:
            files = (
                *self._names.ask(resolver.files, module_id),
                *self._names.ask(resolver.files_below, module_id),
            )
            self._uses += [(UseKind.ESCAPED, file) for file in files]

    # Definitions.

    def _link_definition(self, definition: Definition) -> None:
        node, path = self._node(definition.symbol), self._module.path
        self._link_uses(self._edges(node), definition.uses, definition.owner or definition.symbol)
        if definition.owner:
            self._link_method(node, definition)
        else:
            self._edges(node).add(path)
            self._edges(self._node(EVERYTHING)).add(node)
            if definition.implicit:
                self._edges(path).add(node)
            if self._system.enforces_privacy and not definition.private:
                self._edges(self._node(EXPORTS)).add(node)
        for base in definition.bases:
            values = self._names.path(self._module, base).values
            self._links.bases.setdefault(node, set()).update(values)

    def _link_method(self, node: str, definition: Definition) -> None:
        name, alias, owner = definition.name, definition.alias, definition.owner
        keys: tuple[str, ...] = (
            (member_key(name), member_key(alias)) if alias else (member_key(name),)
        )
        if owner not in self._owner_nodes:
            self._owner_nodes[owner] = self._resolve_owner(owner)
        owners, private, implicit = (
            self._owner_nodes[owner],
            definition.private,
            definition.implicit,
        )
        self._edges(node).update(owners)
        # A property's getter and setter share a node, and so do overloads.
        if other := self._links.methods.get(node):
            keys = tuple(dict.fromkeys(other.keys + keys))
            private, implicit = private and other.private, implicit or other.implicit
        self._links.methods[node] = Method(name, owners, keys, private, implicit)

    def _resolve_owner(self, owner: str) -> tuple[str, ...]:
        """The types that a method belongs to, or its file if they are not all known."""
        if self._module.is_class(owner):
            return (self._node(owner),)
        referents = self._names.path(self._module, owner)
        kinds = (self._modules[path].kinds(name) for path, name in map(split, referents.values))
        if referents.values and not referents.outside and all(k <= OWNING_KINDS for k in kinds):
            return tuple(sorted(referents.values))
        return (self._module.path,)

    # Imports.

    def _link_import(self, found: Import) -> Target:
        module, names = self._module, self._names
        module_ids, origin = names.modules(module, found)
        referents = names.imported(module, found)
        children = [
            child for m in module_ids if (child := names.ask(self._resolver.child, m, found.member))
        ]
        loads = [] if found.path else names.loads((*module_ids, *children))
        self._add_import_edges(found, loads, referents)
        is_star = found.member == EVERYTHING
        if not is_star and not (referents.is_resolved or children):
            self._note_unresolved(found, Resolution(module_ids, origin))
        if found.public:
            self._link_export(found, module_ids if is_star else referents.modules)
        if origin in (Origin.THIRD_PARTY, Origin.UNCERTAIN):
            self._note_third_party(found)
        wanted = children or module_ids
        is_certain = origin is Origin.WORKSPACE and len(wanted) == 1 and not found.path
        return Target(
            origin,
            loads=tuple(loads),
            meant=tuple(names.loads(wanted)) if is_certain else (),
            is_module=bool(children) or not found.member,
            values=frozenset(referents.values),
            outside=frozenset(referents.outside),
        )

    def _add_import_edges(self, found: Import, loads: list[str], referents: Referents) -> None:
        node, path = self._node(found.key), self._module.path
        self._edges(node if found.local else path).update(loads)
        if found.member != EVERYTHING or found.path:
            self._edges(path if found.member == EVERYTHING else node).update(referents.reached)
            self._links.referenced.update(set(referents.reached) - {node})

    def _link_export(self, found: Import, module_ids: Iterable[str]) -> None:
        module, node = self._module, self._node(found.key)
        self._edges(self._node(EXPORTS)).update(self._export_nodes(module_ids))
        if found.member == EVERYTHING:
            return
        self._edges(self._node(EXPORTS)).add(node)
        self._edges(self._node(EVERYTHING)).add(node)
        # It is needed if it chooses between several names that star exports bring in.
        if module.stars and len(self._names.providers(module.path, found.key)) > 2:
            self._edges(module.path).add(node)
            self._links.referenced.add(node)

    def _note_third_party(self, found: Import) -> None:
        if not found.path and self._module.zone is not Zone.TEST:
            self._uses.append((UseKind.USES_THIRD_PARTY, self._module.role.project))

    def _note_unresolved(self, found: Import, resolution: Resolution) -> None:
        module_ids, origin = resolution
        if found.path:
            self._links.dangling.add(found.path)
        if found.path or origin is Origin.STANDARD:
            return
        if self._system.nested_packages:
            # The last part of a dotted name tells which file is meant.
            if found.member:
                module_name = found.module.rpartition(".")[2]
                self._uses.append((UseKind.UNRESOLVED, f"{module_name}.{found.member}"))
        elif origin is Origin.UNCERTAIN and not module_ids:
            self._uses.append((UseKind.UNRESOLVED, f"{EVERYTHING}.{found.member}"))
        if found.member and origin is not Origin.THIRD_PARTY:
            self._links.dangling.add(f"{found.module}:{found.member}")

    def _assumed_loaded(self) -> Iterator[Use]:
        """`import a` does not load `a.b`, so code that reads `a.b` relies on some other import."""
        module = self._module
        needed: dict[str, set[str]] = {}
        for path, reached in self._path_nodes.items():
            root, *steps = path.split(".")
            if files := self._modules.keys() & reached:
                needed.setdefault(root, set()).update(files)
            for found in module.imports.get(root, ()):
                if steps and found.bound_module:
                    submodules = (".".join([found.bound_module, *steps[:end]]) for end in (1, 2))
                    needed.setdefault(root, set()).update(submodules)
        for root, names in needed.items():
            for found, target in self._links.imports_of(module, root):
                names.difference_update(
                    target.loads,
                    *(self._names.ask(self._resolver.loaded_before, one) for one in target.loads),
                    self._system.submodules_bound(found, target.origin),
                )
            yield from ((UseKind.ASSUMED_LOADED, name) for name in names)
