"""The shortest way to a node from the most telling entry point or doubt that reaches it.

A scan keeps no such ways, and the order in which it spreads life differs from run to run.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from deburr.core.facts import EVERYTHING
from deburr.graph.confidence import Confidence
from deburr.graph.liveness import Liveness
from deburr.graph.nodes import name_node, split
from deburr.graph.origins import Cause, Start
from deburr.graph.reach import Reach

_WEAK_STARTS = (Start.SCRIPT, Start.EXAMPLE, Start.TEST)


class Chains:
    def __init__(self, liveness: Liveness, causes: Mapping[str, Cause]) -> None:
        self._whole = whole = liveness.whole
        self._came_from: dict[str, str] = {}
        self._keys = {m.node: m.keys for methods in whole.methods.values() for m in methods}
        self._called: dict[str, list[str]] = defaultdict(list)
        for method, keys in self._keys.items():
            for key in keys:
                self._called[key].append(method)

        reach = Reach(whole.edges, whole.methods, whole.family, liveness.published)
        roots = sorted(causes, key=lambda node: (causes[node].rank, node))
        strong = [kind for kind in Start if kind not in _WEAK_STARTS]
        for kinds in (strong, *([kind] for kind in _WEAK_STARTS)):
            seeds = [node for node in roots if causes[node].kind in kinds]
            self._trace(seeds, set(reach.spread(seeds)))
        for standing in (Confidence.DOUBTED, Confidence.MENTIONED, Confidence.HELD):
            nodes = {n for n, caution in liveness.cautions.items() if caution.standing is standing}
            seeds = sorted(node for node in nodes if not liveness.cautions[node].inherited)
            self._trace(seeds, nodes, whole=standing is Confidence.HELD)

    def to(self, node: str) -> list[str]:
        chain = [node]
        while self._came_from.get(chain[-1]):
            chain.append(self._came_from[chain[-1]])
        return chain[::-1]

    def _trace(self, seeds: Iterable[str], within: set[str], *, whole: bool = False) -> None:
        came_from = self._came_from
        steps = {seed: "" for seed in seeds if seed in within}
        while steps:
            came_from.update(steps)
            queue = list(steps)
            for node in queue:
                fresh = sorted(within.intersection(self._next(node, whole)).difference(came_from))
                came_from.update(dict.fromkeys(fresh, node))
                queue += fresh
            steps = dict(self._opened_methods(within))

    def _next(self, node: str, whole: bool) -> Iterator[str]:
        yield from self._whole.edges.get(node, ())
        yield from filter(self._reached_owner, self._called.get(node, ()))
        if whole and not split(node)[1]:
            yield name_node(node, EVERYTHING)

    def _reached_owner(self, method: str) -> str:
        return next((node for node in self._whole.owners(method) if node in self._came_from), "")

    def _opened_methods(self, within: set[str]) -> Iterator[tuple[str, str]]:
        """Those that were called before their class was reached, or live with it or an override."""
        traced = within.intersection(self._came_from)
        overrides = {self._override(node): node for node in sorted(traced & self._keys.keys())}
        for method in sorted((within - traced) & self._keys.keys()):
            if owner := self._reached_owner(method):
                causes = (*self._keys[method], overrides.get(self._override(method), ""), owner)
                if cause := next((node for node in causes if node in traced), ""):
                    yield method, cause

    def _override(self, method: str) -> tuple[str, str]:
        """The same for all that override each other."""
        owner = self._whole.owners(method)[0]
        return self._whole.family.get(owner, owner), method.rpartition(".")[2]
