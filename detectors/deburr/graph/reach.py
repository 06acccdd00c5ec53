"""Spreads life along the graph's edges."""

from collections.abc import Collection, Iterable, Mapping

from deburr.graph.links import Method
from deburr.graph.nodes import member_key, name_node, split
from deburr.syntax.facts import EVERYTHING


def families(bases: Mapping[str, set[str]]) -> dict[str, str]:
    """Maps each class that has a base or a subclass to one class of its family."""
    leader: dict[str, str] = {}

    def find(node: str) -> str:
        while leader.setdefault(node, node) != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    for node, parents in bases.items():
        for parent in parents:
            leader[find(parent)] = find(node)
    return {node: find(node) for node in list(leader)}


class Reach:
    """A method lives when its class does and something calls a method of its name.

    Overrides live and die together: a call of one may end in any of them.
    """

    def __init__(
        self,
        edges: Mapping[str, set[str]],
        methods: Mapping[str, list[Method]],
        family: Mapping[str, str],
        published: Collection[str],
    ) -> None:
        self._edges, self._methods = edges, methods
        self._family, self._published = family, published
        self.reached: set[str] = set()
        # For each node, those that life first got to through it.
        self.first_reached: dict[str, set[str]] = {}
        self._waiting: dict[str, list[str]] = {}
        self._override_key: dict[str, str] = {}

    def spread(self, seeds: Iterable[str], *, whole: bool = False) -> list[str]:
        """Returns the nodes that it newly reaches. `whole` takes in all of a file or class."""
        reached, edges = self.reached, self._edges
        found = sorted(set(seeds) - reached)
        reached.update(found)
        for node in found:
            fresh = edges[node] - reached if node in edges else set()
            if node in self._methods:
                fresh.update(self._open_class(node, whole=whole))
            if node in self._waiting:
                fresh.update(self._waiting.pop(node))
            if node in self._override_key:
                fresh.add(self._override_key[node])
            if whole and not split(node)[1]:
                fresh.add(name_node(node, EVERYTHING))
            if fresh:
                fresh -= reached
                reached |= fresh
                found += fresh
                self.first_reached[node] = fresh
        return found

    def _open_class(self, node: str, *, whole: bool) -> list[str]:
        published, family = split(node)[0] in self._published, self._family.get(node)
        called = []
        for method in self._methods[node]:
            keys = method.keys
            if family:
                key = self._override_key[method.node] = member_key(f"{family}#{method.name}")
                keys = (*keys, key)
                if method.node in self.reached:
                    called.append(key)
            public = published and not method.private
            if whole or public or method.implicit or not self.reached.isdisjoint(keys):
                called.append(method.node)
            else:
                for key in keys:
                    self._waiting.setdefault(key, []).append(method.node)
        return called
