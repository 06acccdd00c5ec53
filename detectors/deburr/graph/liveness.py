"""What the entry points reach, and how the rest stands.

Life spreads four times, each from weaker seeds than the last: the entry points; doubts; mentions
in files that get no findings; orphan files and weak doubts. What none of them reaches is dead.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import filterfalse

from deburr.core.facts import Definition, Import
from deburr.core.settings import Settings
from deburr.core.zone import QUIET_ZONES, Zone
from deburr.graph.clues import Clue
from deburr.graph.confidence import Caution, Confidence
from deburr.graph.doubts import Doubts
from deburr.graph.links import Target
from deburr.graph.loading import Loading, imports_of
from deburr.graph.merged_graph import MergedGraph, union
from deburr.graph.module import Module, as_definition
from deburr.graph.nodes import BUNDLES, name_node, split
from deburr.graph.reach import Reach

Rule = Callable[[Module, str], Caution | None]


def is_opaque(unit: Module) -> bool:
    """Whether all of the file counts as in use, since none of it will be edited."""
    return unit.zone in QUIET_ZONES or unit.outline.words is not None


def _in_files(nodes: set[str], paths: set[str]) -> set[str]:
    return {node for node in nodes if split(node)[0] in paths} if paths else set()


def _weak(reason: str) -> Caution | None:
    return Caution(Confidence.HELD, reason, by_hand=False) if reason else None


class Liveness:
    def __init__(self, whole: MergedGraph, settings: Settings) -> None:
        self.whole = whole
        self._units, self._links = modules, links = whole.modules, whole.links
        deployed = {p for p in whole.all_clues[Clue.DEPLOYED] if settings.kind_of(p) != "library"}
        shipped = [unit for unit in modules.values() if unit.role.shipped]
        self.published = {unit.path for unit in shipped if unit.role.project not in deployed}
        self.roots = union(file.roots for file in links.values())
        self.roots |= union(links[path].public for path in self.published)
        self._reach = Reach(whole.edges, whole.methods, whole.family, self.published)
        tests = {path for path, unit in modules.items() if unit.zone is Zone.TEST}
        self._reach.spread(self.roots - _in_files(self.roots, tests))
        self.through_tests = set(self._reach.spread(self.roots))
        self.alive = set(self._reach.reached)
        self.carried = self._reach.carried

        # How each node stands that is neither alive nor dead.
        self.cautions: dict[str, Caution] = {}
        self._pending: dict[str, Caution] = {}
        self.unreached = set(filterfalse(self.alive.__contains__, whole.edges))
        self._doubts = {
            Confidence.DOUBTED: Doubts(whole, whole.own_clues, self.alive),
            Confidence.MENTIONED: Doubts(whole, whole.all_clues, self.alive),
        }
        for standing in self._doubts:
            self._spread(standing, partial(self._doubt, standing))
        assumed = whole.all_clues[Clue.ASSUMED_LOADED]
        self._loading = Loading(modules, links, set(self._reach.reached), assumed)
        self._spread(Confidence.HELD, self._weak_doubt)
        self.dead = self.unreached - self._reach.reached

    def import_caution(self, unit: Module, index: int) -> Caution | None:
        found, target = unit.outline.imports[index], self._links[unit.path].targets[index]
        for standing, doubts in self._doubts.items():
            if reason := doubts.of_import(unit, found, target):
                return Caution(standing, reason)
        return self._import_for_effect(unit, found, target)

    def doubt_about(self, unit: Module, definition: Definition) -> str:
        return self._doubts[Confidence.MENTIONED].of_definition(unit, definition)

    def export_caution(self, unit: Module, export: Definition) -> Caution | None:
        for standing, doubts in self._doubts.items():
            if reason := doubts.of_definition(unit, export):
                return Caution(standing, reason)
        return _weak(self._doubts[Confidence.MENTIONED].weak_doubt(unit, export))

    def _spread(self, standing: Confidence, rule: Rule) -> None:
        """A seed counts once its file or class is reached, at the standing of that moment."""
        reach, pending = self._reach, self._pending
        for node in self.unreached - reach.reached - pending.keys():
            path, name = split(node)
            if name not in BUNDLES and (caution := rule(self._units[path], name)):
                pending[node] = caution
        inherited = Caution(standing, inherited=True)
        while seeds := [node for node in pending if self._owner_is_reached(node)]:
            cautions = {node: pending.pop(node)._replace(standing=standing) for node in seeds}
            cautions |= self._behind_exports(cautions)
            for node in reach.spread(seeds, whole=standing is Confidence.HELD):
                self.cautions[node] = cautions.get(node, inherited)

    def _behind_exports(self, cautions: dict[str, Caution]) -> dict[str, Caution]:
        """What is said of an export is said of the name that it exports."""
        return {
            name_node(path, found.path): caution
            for node, caution in sorted(cautions.items())
            for path, key in [split(node)]
            for found in self._units[path].imports.get(key, ())
            if found.public and found.path
        }

    def _owner_is_reached(self, node: str) -> bool:
        return not split(node)[1] or not self._reach.reached.isdisjoint(self.whole.owners(node))

    def _doubt(self, standing: Confidence, unit: Module, name: str) -> Caution | None:
        if is_opaque(unit):
            return Caution(standing) if standing is Confidence.MENTIONED else None
        reason = next(filter(None, self._reasons(self._doubts[standing], unit, name)), "")
        return Caution(standing, reason) if reason else None

    def _reasons(self, doubts: Doubts, unit: Module, name: str) -> Iterator[str]:
        if not name:
            yield doubts.of_file(unit)
        for definition in unit.definitions.get(name, ()):
            yield doubts.of_definition(unit, definition)
        # A function's own import goes with the function.
        for found, target in imports_of(unit, self._links[unit.path], name):
            if found.public:
                yield doubts.of_definition(unit, as_definition(found))
                yield doubts.of_import(unit, found, target)
            elif not found.local:
                yield found.purpose or doubts.of_import(unit, found, target)

    def _weak_doubt(self, unit: Module, name: str) -> Caution | None:
        if not name:
            return Caution(Confidence.HELD)
        doubts = self._doubts[Confidence.MENTIONED]
        cautions = [_weak(doubts.weak_doubt(unit, d)) for d in unit.definitions.get(name, ())]
        for found, target in imports_of(unit, self._links[unit.path], name):
            if found.public:
                cautions.append(_weak(doubts.weak_doubt(unit, as_definition(found))))
            if not found.local:
                cautions.append(self._import_for_effect(unit, found, target))
        return next(filter(None, cautions), None) or self._strands_import(unit, name)

    def _import_for_effect(self, unit: Module, found: Import, target: Target) -> Caution | None:
        """Some ways to write an import say that loading the module is its purpose."""
        has_code = unit.definitions or unit.outline.uses.paths
        bare = not unit.language.module_system.explicit_exports and (
            target.is_module or not has_code
        )
        if not (bare or found.local or unit.role.facade):
            return None
        effect = self._loading.effect_lost_without(unit.path, found, target)
        return Caution(Confidence.DOUBTED, f"loading {effect} has effects") if effect else None

    def _strands_import(self, unit: Module, name: str) -> Caution | None:
        """Where the compiler refuses an unused import, one that must stay holds its last users."""
        node = name_node(unit.path, name)
        for user in (node, *(method.node for method in self.whole.methods.get(node, ()))):
            home = self._units[split(user)[0]]
            for index, imported in enumerate(home.import_nodes if home.role.rejects_unused else ()):
                last = imported in self.whole.edges[user] and imported not in self.alive
                if last and (caution := self.import_caution(home, index)):
                    lost = home.outline.imports[index].name
                    return Caution(Confidence.HELD, f"`{lost}` would go with it: {caution.reason}")
        return None
