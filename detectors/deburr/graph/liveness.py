"""Gives each node a confidence that it is unused.

Nodes are marked in four passes, each from weaker roots than the last:

1. entry points, which makes a node alive;
2. nodes with a possible dynamic use;
3. nodes that are mentioned in a file which gets no findings;
4. orphan files, and nodes whose removal a person must confirm.

Code used only by uncertain code gets the same confidence. What no pass reaches is dead.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from deburr.core.facts import Definition, FileFlag, Import
from deburr.core.zone import Zone
from deburr.graph.confidence import Confidence, Rating
from deburr.graph.dynamic_uses import DynamicUses, UseKind
from deburr.graph.import_effects import ImportEffects
from deburr.graph.incremental import Keys, Table
from deburr.graph.links import Links, Target
from deburr.graph.merged_graph import FileEntry, MergedGraph
from deburr.graph.module import Module, as_definition
from deburr.graph.nodes import files_of, name_node, names_by_file, split
from deburr.graph.possible_uses import PossibleUses, possible_uses
from deburr.graph.reachability import Search, reachable

# Rates a module's name, or with "" the module itself. None means that it is no root of the pass.
_RootRule = Callable[[Module, str], Rating | None]
# These count from any file: a project keeps a half-typed entry point.
_OF_PROJECTS = frozenset({UseKind.HAS_ENTRY_POINT, UseKind.DEPLOYED})


class _Root(NamedTuple):
    rating: Rating
    # For an export, the names behind it. They get the same rating.
    exported: tuple[str, ...]


class Liveness:
    def __init__(self, graph: MergedGraph) -> None:
        self.graph, steps = graph, graph.steps
        roots = graph.for_each_file(self._roots_in)
        self.roots: Keys = steps.union("roots", roots)
        others = steps.for_each("other roots", roots, lambda path: self._not_tests(roots[path]))
        without_tests = reachable("without tests", graph, steps.union("not tests", others))
        self.alive: Keys = reachable("alive", graph, self.roots, without_tests)
        # The nodes that only tests reach, their own included.
        self.through_tests = steps.difference("through tests", self.alive, without_tests)
        unreached = steps.difference("unreached", graph.edges, self.alive)
        # By file, the names that are not alive. The file's own is "".
        self.unreached_in = steps.once("unreached by file", lambda: names_by_file(unreached))

        # Of each pass so far, by file.
        self._roots: list[Table[dict[str, _Root]]] = []
        # For each node that is neither alive nor dead.
        self.ratings: Table[Rating] = steps.input("no ratings", {})
        self._rules: dict[Confidence, PossibleUses] = {}
        own = possible_uses("own", graph, graph.for_each_file(_own_uses), self.alive)
        self._mark_possible_uses(Confidence.POSSIBLY_USED, own)
        other = possible_uses("other", graph, graph.for_each_file(self._other_uses), self.alive)
        self.possible_uses = own.joined(other)
        self._mark_possible_uses(Confidence.MENTIONED, self.possible_uses)
        # By kind: the dynamic uses in every file.
        self.uses = self.possible_uses.uses
        is_used = partial(_is_reached, self.unreached_in, self.ratings)
        self._effects = ImportEffects(graph, is_used, self.uses[UseKind.ASSUMED_LOADED])
        self._mark(Confidence.LIKELY_DEAD, self._needs_confirmation)
        self.dead = steps.difference("dead", unreached, self.ratings)

    def rate_import(self, module: Module, index: int) -> Rating | None:
        """For an import that no code reads. None means that it is certainly unused."""
        found, target = module.outline.imports[index], self.graph.links[module.path].targets[index]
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
        return bool(self.possible_uses.of_definition(module, definition))

    # The first pass.

    def _roots_in(self, path: str, entry: FileEntry, links: Links) -> set[str]:
        is_published = links.public and path in self.graph.published
        return links.roots | links.public if is_published else links.roots

    def _not_tests(self, nodes: set[str]) -> set[str]:
        tests = set(filter(self.graph.tests.__contains__, files_of(nodes)))
        return {node for node in nodes if split(node)[0] not in tests} if tests else nodes

    # The other passes.

    def _other_uses(self, path: str, entry: FileEntry, links: Links) -> DynamicUses:
        """Those of the files that get no findings."""
        if entry.gets_findings:
            return {}
        # What a file with a syntax error names counts only once something may load that file.
        if _is_invalid(entry) and not _is_reached(self.unreached_in, self.ratings, path, ""):
            return {}
        words = entry.outline.words if entry.language and entry.outline.words else ()
        mentioned = links.dynamic_uses.get(UseKind.WORD, set()).union(words)
        return {**links.dynamic_uses, UseKind.WORD: mentioned}

    def _mark_possible_uses(self, level: Confidence, rules: PossibleUses) -> None:
        self._rules[level] = rules
        self._mark(level, partial(self._possible_use, level))

    def _mark(self, level: Confidence, rule: _RootRule) -> None:
        steps, name = self.graph.steps, level.name
        rated = steps.for_each(f"{name} roots", self.unreached_in, partial(self._rated, rule))
        self._roots.append(rated)
        self.ratings = steps.once(f"{name} ratings", partial(self._ratings_after, level))

    def _rated(self, rule: _RootRule, path: str) -> dict[str, _Root]:
        module, roots = self.graph.modules[path], {}
        for name in self.unreached_in[path]:
            node = name_node(path, name) if name else path
            if node not in self.ratings and (rating := rule(module, name)):
                exports = (one for one in module.imports.get(name, ()) if one.public and one.path)
                roots[node] = _Root(rating, tuple(name_node(path, one.path) for one in exports))
        return roots

    def _ratings_after(self, level: Confidence) -> dict[str, Rating]:
        """One pass. A root counts once its file or class is reached, perhaps in a later pass."""
        graph, ratings = self.graph, dict(self.ratings.items())
        pending: dict[str, _Root] = {}
        for of_pass in reversed(self._roots):
            for roots in of_pass.values():
                pending.update(roots)
        pending = {node: root for node, root in pending.items() if node not in ratings}
        search = Search(graph.edges, graph.methods, graph.dispatch, known=self.alive)
        search.causes.update(dict.fromkeys(ratings, ()))
        inherited = Rating(level, inherited=True)
        while ready := [node for node in pending if self._owner_is_reached(node, search)]:
            own = _root_ratings({node: pending.pop(node) for node in ready}, level)
            for node in search.mark(ready, with_members=level is Confidence.LIKELY_DEAD):
                ratings[node] = own.get(node, inherited)
        return ratings

    def _owner_is_reached(self, node: str, search: Search) -> bool:
        is_file = not split(node)[1]
        return is_file or any(map(search.has_reached, self.graph.owners(node)))

    def _possible_use(self, level: Confidence, module: Module, name: str) -> Rating | None:
        if module.is_opaque and (name or not _is_invalid(self.graph.entries[module.path])):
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
        for found, target in self._imports_of(module, name):
            if found.public:
                yield rules.of_definition(module, as_definition(found))
                yield rules.of_import(module, found, target)
            # An import inside a function is rated with that function.
            elif not found.local:
                yield found.purpose or rules.of_import(module, found, target)

    def _imports_of(self, module: Module, key: str) -> Iterable[tuple[Import, Target]]:
        return (
            self.graph.links[module.path].imports_of(module, key) if key in module.imports else ()
        )

    def _needs_confirmation(self, module: Module, name: str) -> Rating | None:
        if not name:
            # A tool may load a file that nothing imports.
            return Rating(Confidence.LIKELY_DEAD)
        ratings = [self._unconfirmed(module, found) for found in module.definitions.get(name, ())]
        for found, target in self._imports_of(module, name):
            if found.public:
                ratings.append(self._unconfirmed(module, as_definition(found)))
            if not found.local:
                ratings.append(self._imported_for_effect(module, found, target))
        return next(filter(None, ratings), None) or self._last_user_of_import(module, name)

    def _unconfirmed(self, module: Module, definition: Definition) -> Rating | None:
        reason = self.possible_uses.why_unconfirmed(module, definition)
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
        for user in (node, *sorted(self.graph.methods.get(node, ()))):
            home = self.graph.modules[split(user)[0]]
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


def _own_uses(path: str, entry: FileEntry, links: Links) -> DynamicUses:
    """Those of the files that get findings."""
    uses = links.dynamic_uses
    return (
        uses if entry.gets_findings else {kind: uses[kind] for kind in _OF_PROJECTS & uses.keys()}
    )


def _is_invalid(entry: FileEntry) -> bool:
    is_checked = entry.language is not None and entry.zone is Zone.PRODUCTION
    return is_checked and entry.outline.has(FileFlag.INVALID)


def _is_reached(unreached_in: Table[set[str]], ratings: Keys, path: str, name: str) -> bool:
    if name not in unreached_in.get(path, ()):
        return True
    return (name_node(path, name) if name else path) in ratings


def _root_ratings(roots: Mapping[str, _Root], level: Confidence) -> dict[str, Rating]:
    own = {node: root.rating._replace(level=level) for node, root in roots.items()}
    return own | {name: own[node] for node in sorted(roots) for name in roots[node].exported}
