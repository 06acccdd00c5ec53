"""Gives each node a confidence that it is unused.

Nodes are marked in four passes, each from weaker roots than the last:

1. entry points, which makes a node alive;
2. nodes with a possible dynamic use;
3. nodes that are mentioned in a file which gets no findings;
4. orphan files, and nodes whose removal a person must confirm.

Code used only by uncertain code gets the same confidence. What no pass reaches is dead.
"""

from collections.abc import Callable, Iterator
from functools import partial

from deburr.core.facts import Definition, Import
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.confidence import Confidence, Rating
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.import_effects import ImportEffects
from deburr.graph.links import Target
from deburr.graph.merged_graph import MergedGraph, union
from deburr.graph.module import Module, as_definition
from deburr.graph.nodes import GROUP_NODES, name_node, split
from deburr.graph.possible_uses import PossibleUses
from deburr.graph.reachability import Reachability

# Rates a module's name, or with "" the module itself. None means that it is no root of the pass.
_RootRule = Callable[[Module, str], Rating | None]


class Liveness:
    def __init__(self, graph: MergedGraph, settings: Settings) -> None:
        self.graph = graph
        self._modules, self._links = graph.modules, graph.links
        # The files that code outside the workspace may import.
        self.published = _published_files(graph, settings)
        self.roots = union(file.roots for file in graph.links.values())
        self.roots |= union(graph.links[path].public for path in self.published)

        self._marks = Reachability(graph.edges, graph.methods, graph.hierarchy, self.published)
        tests = {path for path, module in graph.modules.items() if module.zone is Zone.TEST}
        self._marks.mark_reachable(root for root in self.roots if split(root)[0] not in tests)
        # The nodes that only tests reach, their own included.
        self.through_tests = set(self._marks.mark_reachable(self.roots))
        self.alive = set(self._marks.reached)
        self.unreached = graph.edges.keys() - self.alive

        # For each node that is neither alive nor dead.
        self.ratings: dict[str, Rating] = {}
        # Roots of a pass that wait for their file or class to be reached.
        self._pending: dict[str, Rating] = {}
        self._rules = {Confidence.POSSIBLY_USED: PossibleUses(graph, graph.own_uses, self.alive)}
        self._mark(Confidence.POSSIBLY_USED, partial(self._possible_use, Confidence.POSSIBLY_USED))
        graph.count_uses_of(graph.invalid & self._marks.reached)
        self._rules[Confidence.MENTIONED] = PossibleUses(graph, graph.all_uses, self.alive)
        self._mark(Confidence.MENTIONED, partial(self._possible_use, Confidence.MENTIONED))
        assumed = graph.all_uses[UseKind.ASSUMED_LOADED]
        self._effects = ImportEffects(graph.modules, graph.links, set(self._marks.reached), assumed)
        self._mark(Confidence.LIKELY_DEAD, self._needs_confirmation)
        self.dead = self.unreached - self._marks.reached

    def first_reached_by(self, node: str, target: str) -> bool:
        return self._marks.first_reached_by(node, target)

    def rate_import(self, module: Module, index: int) -> Rating | None:
        """For an import that no code reads. None means that it is certainly unused."""
        found, target = module.outline.imports[index], self._links[module.path].targets[index]
        for level, rules in self._rules.items():
            if reason := rules.of_import(module, found, target):
                return Rating(level, reason)
        return self._imported_for_effect(module, found, target)

    def rate_export(self, module: Module, export: Definition) -> Rating | None:
        """For an export that no other module uses. None means that it is certainly unused."""
        for level, rules in self._rules.items():
            if reason := rules.of_definition(module, export):
                return Rating(level, reason)
        return self._unconfirmed(module, export)

    def has_possible_use(self, module: Module, definition: Definition) -> bool:
        return bool(self._rules[Confidence.MENTIONED].of_definition(module, definition))

    def _mark(self, level: Confidence, rule: _RootRule) -> None:
        """One pass. A root counts once its file or class is reached, perhaps in a later pass."""
        marks, pending = self._marks, self._pending
        for node in self.unreached - marks.reached - pending.keys():
            path, name = split(node)
            if name not in GROUP_NODES and (rating := rule(self._modules[path], name)):
                pending[node] = rating
        inherited = Rating(level, inherited=True)
        while roots := [node for node in pending if self._owner_is_reached(node)]:
            ratings = {}
            for node in roots:
                rating = pending.pop(node)
                ratings[node] = rating if rating.level is level else rating._replace(level=level)
            ratings |= self._exported_names(ratings)
            for node in marks.mark_reachable(roots, with_members=level is Confidence.LIKELY_DEAD):
                self.ratings[node] = ratings.get(node, inherited)

    def _exported_names(self, ratings: dict[str, Rating]) -> dict[str, Rating]:
        """The name behind an export gets the export's rating."""
        names = {}
        for node in sorted(ratings):
            path, key = split(node)
            for found in self._modules[path].imports.get(key, ()):
                if found.public and found.path:
                    names[name_node(path, found.path)] = ratings[node]
        return names

    def _owner_is_reached(self, node: str) -> bool:
        is_file = node in self._modules
        return is_file or not self._marks.reached.isdisjoint(self.graph.owners(node))

    def _possible_use(self, level: Confidence, module: Module, name: str) -> Rating | None:
        if module.is_opaque and (name or module.path not in self.graph.invalid):
            return Rating(level) if level is Confidence.MENTIONED else None
        for reason in self._reasons(self._rules[level], module, name):
            if reason:
                return Rating(level, reason)
        return None

    def _reasons(self, rules: PossibleUses, module: Module, name: str) -> Iterator[str]:
        if not name:
            yield rules.of_file(module)
        for definition in module.definitions.get(name, ()):
            yield rules.of_definition(module, definition)
        if name not in module.imports:
            return
        for found, target in self.graph.imports_of(module, name):
            if found.public:
                yield rules.of_definition(module, as_definition(found))
                yield rules.of_import(module, found, target)
            # An import inside a function is rated with that function.
            elif not found.local:
                yield found.purpose or rules.of_import(module, found, target)

    def _needs_confirmation(self, module: Module, name: str) -> Rating | None:
        if not name:
            # A tool may load a file that nothing imports.
            return Rating(Confidence.LIKELY_DEAD)
        ratings = [self._unconfirmed(module, found) for found in module.definitions.get(name, ())]
        for found, target in self.graph.imports_of(module, name):
            if found.public:
                ratings.append(self._unconfirmed(module, as_definition(found)))
            if not found.local:
                ratings.append(self._imported_for_effect(module, found, target))
        return next(filter(None, ratings), None) or self._last_user_of_import(module, name)

    def _unconfirmed(self, module: Module, definition: Definition) -> Rating | None:
        reason = self._rules[Confidence.MENTIONED].why_unconfirmed(module, definition)
        return Rating(Confidence.LIKELY_DEAD, reason, manual_fix=False) if reason else None

    def _imported_for_effect(self, module: Module, found: Import, target: Target) -> Rating | None:
        """Some ways to write an import suggest that loading the module is its purpose."""
        has_code = module.definitions or module.outline.uses.paths
        is_bare = not module.system.has_side_effect_imports and (target.is_module or not has_code)
        if not (is_bare or found.local or module.role.facade or module.reads_registry):
            return None
        if effect := self._effects.lost_without(module.path, found, target):
            return Rating(Confidence.POSSIBLY_USED, f"loading {effect} has effects")
        return None

    def _last_user_of_import(self, module: Module, name: str) -> Rating | None:
        """If the compiler rejects unused imports, an import that must stay needs a user."""
        node = name_node(module.path, name)
        for user in (node, *(method.node for method in self.graph.methods.get(node, ()))):
            home = self._modules[split(user)[0]]
            if not home.role.rejects_unused:
                continue
            for index, imported in enumerate(home.import_nodes):
                is_last = imported in self.graph.edges[user] and imported not in self.alive
                if is_last and (rating := self.rate_import(home, index)):
                    lost = home.outline.imports[index].name
                    return Rating(
                        Confidence.LIKELY_DEAD, f"`{lost}` would go with it: {rating.reason}"
                    )
        return None


def _published_files(graph: MergedGraph, settings: Settings) -> set[str]:
    """A project that is deployed counts as an application, unless the config says otherwise."""
    deployed = {p for p in graph.all_uses[UseKind.DEPLOYED] if settings.kind_of(p) != "library"}
    return {
        path
        for path, module in graph.modules.items()
        if module.role.shipped and module.role.project not in deployed
    }
