"""What the entry points reach, and how the rest stands.

Life spreads four times, each from weaker seeds than the last: the entry points; doubts; mentions
in files that get no findings; holds. What none of them reaches is dead.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from deburr.graph import clues
from deburr.graph.clues import Clue
from deburr.graph.doubts import Doubts
from deburr.graph.holds import Holds
from deburr.graph.links import Links
from deburr.graph.loading import Loading, imports_of
from deburr.graph.nodes import name_node, split
from deburr.graph.reach import Reach, families
from deburr.graph.standing import Caution, Standing
from deburr.graph.units import Unit
from deburr.schema.zone import QUIET_ZONES, Zone
from deburr.syntax.facts import EVERYTHING

Rule = Callable[[Unit, str], Caution | None]


def is_opaque(unit: Unit) -> bool:
    """Whether all of the file counts as in use, since none of it will be edited."""
    return unit.zone in QUIET_ZONES or unit.outline.words is not None


class Liveness:
    def __init__(
        self,
        units: Mapping[str, Unit],
        links: Mapping[str, Links],
        zones: Mapping[str, Zone],
        *,
        always_published: bool,
    ) -> None:
        self._units, self._links = units, links
        self.edges = {node: to for file in links.values() for node, to in file.edges.items()}
        self.methods = {node: to for file in links.values() for node, to in file.methods.items()}
        self.referenced: set[str] = set().union(*(file.referenced for file in links.values()))
        family = families({node: to for file in links.values() for node, to in file.bases.items()})

        quiet = {path for path in links if zones[path] in QUIET_ZONES}
        own_clues = clues.merged(file.clues for path, file in links.items() if path not in quiet)
        all_clues = clues.merged([own_clues, *(links[path].clues for path in quiet)])
        for unit in units.values():
            all_clues[Clue.WORD].update(unit.outline.words or ())

        deployed = set() if always_published else all_clues[Clue.DEPLOYED]
        shipped = [unit for unit in units.values() if unit.role.shipped]
        published = {unit.path for unit in shipped if unit.role.project not in deployed}
        self._reach = Reach(self.edges, self.methods, family, published)
        self._reach.spread(set().union(*(file.roots for file in links.values())))
        self._reach.spread(set().union(*(links[path].public for path in published)))
        alive = set(self._reach.reached)

        # How each node stands that is neither alive nor dead.
        self.cautions: dict[str, Caution] = {}
        self._pending: dict[str, Caution] = {}
        self._doubts = {
            standing: Doubts(found, units, family, self.referenced, alive)
            for standing, found in ((Standing.DOUBTED, own_clues), (Standing.MENTIONED, all_clues))
        }
        for standing in self._doubts:
            self._spread(standing, partial(self._doubt, standing))
        used = set(self._reach.reached)
        public: set[str] = set().union(*(links[unit.path].public for unit in shipped))
        self._holds = Holds(all_clues, Loading(units, links, used, all_clues[Clue.ASSUMED_LOADED]), used, public)
        self._spread(Standing.HELD, self._hold)
        self.dead = self.edges.keys() - self._reach.reached

    def import_caution(self, unit: Unit, index: int) -> Caution | None:
        found, target = unit.outline.imports[index], self._links[unit.path].targets[index]
        for standing, doubts in self._doubts.items():
            if reason := doubts.of_import(unit, found, target):
                return Caution(standing, reason)
        return self._holds.of_import(unit, found, target)

    def _spread(self, standing: Standing, rule: Rule) -> None:
        """A seed counts once its file or class is reached, at the standing of that moment."""
        reach, pending = self._reach, self._pending
        for node in self.edges.keys() - reach.reached - pending.keys():
            path, name = split(node)
            if name != EVERYTHING and (caution := rule(self._units[path], name)):
                pending[node] = caution
        inherited = Caution(standing, inherited=True)
        while seeds := [node for node in pending if self._owner_is_reached(node)]:
            cautions = {node: pending.pop(node)._replace(standing=standing) for node in seeds}
            for node in reach.spread(seeds, whole=standing is Standing.HELD):
                self.cautions[node] = cautions.get(node, inherited)

    def _owner_is_reached(self, node: str) -> bool:
        path, name = split(node)
        owner = name.rpartition(".")[0]
        return not name or (name_node(path, owner) if owner else path) in self._reach.reached

    def _doubt(self, standing: Standing, unit: Unit, name: str) -> Caution | None:
        if is_opaque(unit):
            return Caution(standing) if standing is Standing.MENTIONED else None
        reason = next(filter(None, self._reasons(self._doubts[standing], unit, name)), "")
        return Caution(standing, reason) if reason else None

    def _reasons(self, doubts: Doubts, unit: Unit, name: str) -> Iterator[str]:
        if not name:
            yield doubts.of_file(unit)
        for definition in unit.definitions.get(name, ()):
            yield doubts.of_definition(unit, definition)
        for found, target in (
            imports_of(unit, self._links[unit.path]) if name in unit.imports else ()
        ):
            # A function's own import goes with the function.
            if found.key == name and not found.local:
                yield found.purpose or doubts.of_import(unit, found, target)

    def _hold(self, unit: Unit, name: str) -> Caution | None:
        if not name:
            return Caution(Standing.HELD)
        cautions = [self._holds.of_definition(unit, d) for d in unit.definitions.get(name, ())]
        for found, target in (
            imports_of(unit, self._links[unit.path]) if name in unit.imports else ()
        ):
            if found.key == name and not found.local:
                cautions.append(self._holds.of_import(unit, found, target))
        return next(filter(None, cautions), None)

    def dead_users(self) -> dict[str, set[str]]:
        """For each dead node, the dead nodes that refer to it. A class speaks for its methods."""
        users: dict[str, set[str]] = defaultdict(set)
        whole = {m.node: node for node in self.dead for m in self.methods.get(node, ())}
        by_key: dict[str, list[str]] = defaultdict(list)
        for owner in self.methods.keys() - self.dead:
            for method in self.methods[owner]:
                for key in method.keys if method.node in self.dead else ():
                    by_key[key].append(method.node)
        for node in self.dead:
            if split(node)[1] == EVERYTHING:
                continue
            user = whole.get(node, node)
            for target in self.edges[node]:
                for used in [target] if target in self.dead else by_key.get(target, ()):
                    users[whole.get(used, used)].add(user)
        return dict(users)
