"""What runs when a file is imported: cycles, and imports that are needed for their effects."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from deburr.core.facts import EVERYTHING, FileFlag, Import, Kind, Timing
from deburr.core.zone import Zone
from deburr.graph.links import Links, Target
from deburr.graph.module import Module
from deburr.graph.nodes import name_node, split
from deburr.languages.module_system import ImportRisk

_ON_IMPORT = (Timing.ALWAYS, Timing.CONDITIONAL)
_WORTH_REMEMBERING = 20
_ERASED_KINDS = frozenset({Kind.INTERFACE, Kind.ALIAS})

# Each step is a file and the index of its import of the next.
Ring = tuple[tuple[str, int], ...]


def imports_of(unit: Module, links: Links, key: str) -> list[tuple[Import, Target]]:
    """The imports that bind this key, each with its target."""
    imports = unit.outline.imports
    indexes = unit.import_indexes.get(key, ())
    return [(imports[index], links.targets[index]) for index in indexes]


def _all_imports(unit: Module, links: Links) -> Iterator[tuple[Import, Target]]:
    return zip(unit.outline.imports, links.targets, strict=True)


class Loading:
    def __init__(
        self,
        modules: Mapping[str, Module],
        links: Mapping[str, Links],
        used: set[str],
        assumed: set[str],
    ) -> None:
        self._units, self._links, self._used = modules, links, used
        # Files that some code needs to be loaded, and does not import.
        self._assumed = assumed
        self._loaded_anyway: dict[str, set[str]] = {}
        # Files that load nothing with effects. A long chain of them is walked only once.
        self._inert: set[str] = set()
        self._effects: dict[str, bool] = {}

    def effect_lost_without(self, path: str, found: Import, target: Target) -> str:
        """A file with effects that only this import is sure to load, or ""."""
        if found.timing is Timing.NEVER or not target.loads:
            return ""
        if self._inert.issuperset(target.loads):
            return ""
        if path not in self._loaded_anyway:
            self._loaded_anyway[path] = self._closure([path], set(), self._stays)
        lost = self._closure(target.loads, self._loaded_anyway[path], self._may_run)
        effect = min(filter(self._has_effects, lost), default="")
        if not effect and len(lost) > _WORTH_REMEMBERING:
            every = self._closure(target.loads, self._inert, self._may_run)
            self._inert |= set() if any(map(self._has_effects, every)) else every
        return effect

    def _stays(self, path: str, found: Import, target: Target) -> bool:
        used = name_node(path, found.key) in self._used
        wanted = found.member == EVERYTHING or used or bool(found.purpose)
        return wanted and found.timing is Timing.ALWAYS and bool(target.meant)

    @staticmethod
    def _may_run(path: str, found: Import, target: Target) -> bool:
        return found.timing in _ON_IMPORT

    def _closure(
        self, starts: Iterable[str], known: set[str], counts: Callable[[str, Import, Target], bool]
    ) -> set[str]:
        seen = set(starts) - known
        stack = list(seen)
        while stack:
            unit = self._units[stack.pop()]
            fresh = set(unit.layout.loaded_before(unit.path))
            for found, target in _all_imports(unit, self._links[unit.path]):
                if target.loads and counts(unit.path, found, target):
                    fresh.update(target.loads)
            fresh = fresh - seen - known
            seen |= fresh
            stack += fresh
        return seen

    def _has_effects(self, path: str) -> bool:
        if path not in self._effects:
            self._effects[path] = self._acts(path)
        return self._effects[path]

    def _acts(self, path: str) -> bool:
        unit = self._units[path]
        return (
            unit.outline.has(FileFlag.HAS_EFFECTS)
            or path in self._assumed
            or unit.outline.words is not None
            or any(
                unit.language.module_system.import_risk(found, target.origin)
                is ImportRisk.KNOWN_EFFECT
                for found, target in _all_imports(unit, self._links[path])
                if not target.loads and found.timing in _ON_IMPORT
            )
        )


def import_edges(unit: Module, links: Links, modules: Mapping[str, Module]) -> dict[str, int]:
    """The files that this one surely imports as it loads, each with its first import's index."""
    edges: dict[str, int] = {}
    if unit.zone is Zone.PRODUCTION:
        for index, (found, target) in enumerate(_all_imports(unit, links)):
            if found.timing not in _ON_IMPORT:
                continue
            if unit.role.elides_imports and _is_only_a_type(target, modules):
                continue
            for path in target.meant:
                if path != unit.path:
                    edges.setdefault(path, index)
    return edges


def _is_only_a_type(target: Target, modules: Mapping[str, Module]) -> bool:
    kinds = [modules[path].kinds(name) for path, name in map(split, target.values)]
    return bool(kinds) and all(found and found <= _ERASED_KINDS for found in kinds)


def find_cycles(edges: Mapping[str, dict[str, int]]) -> dict[str, tuple[Ring, int]]:
    """For each knot of files, under its first path: the shortest ring there, and its size."""
    return {
        min(knot): (_shortest_ring(edges, knot), len(knot))
        for knot in _components(edges)
        if len(knot) > 1
    }


def _components(edges: Mapping[str, dict[str, int]]) -> Iterator[set[str]]:
    """Kosaraju's algorithm."""
    importers: dict[str, list[str]] = {}
    for path, targets in edges.items():
        for target in targets:
            importers.setdefault(target, []).append(path)
    placed: set[str] = set()
    for start in reversed(_finishing_order(edges)):
        knot = [] if start in placed else [start]
        placed.add(start)
        for path in knot:
            fresh = set(importers.get(path, ())) - placed
            placed |= fresh
            knot += fresh
        yield set(knot)


def _finishing_order(edges: Mapping[str, dict[str, int]]) -> list[str]:
    order: list[str] = []
    seen: set[str] = set()
    stack = [("", iter(edges))]
    while stack:
        following = next((path for path in stack[-1][1] if path not in seen), None)
        if following is None:
            order.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(edges.get(following, ()))))
    return order[:-1]


def _shortest_ring(edges: Mapping[str, dict[str, int]], knot: set[str]) -> Ring:
    first = min(knot)
    came_from: dict[str, str] = {}
    queue = [first]
    for path in queue:
        fresh = [target for target in edges[path] if target in knot and target not in came_from]
        came_from.update(dict.fromkeys(fresh, path))
        queue += fresh
    ring: list[tuple[str, int]] = []
    target = first
    while not ring or target != first:
        ring.append((came_from[target], edges[came_from[target]][target]))
        target = came_from[target]
    return tuple(reversed(ring))
