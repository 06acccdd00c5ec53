"""Spreads life along the graph's edges."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise

from deburr.core.facts import EVERYTHING
from deburr.graph.links import Method
from deburr.graph.nodes import member_key, name_node, split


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


def _lives_uncalled(method: Method, *, published: bool) -> bool:
    return method.implicit or (published and not method.private)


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
        # What each step reached, in order.
        self._steps: list[set[str]] = []
        self._waiting: dict[str, list[str]] = {}
        self._override_key: dict[str, str] = {}
        # Only a method of such a name can come to wait for one of its overrides.
        self._awaited = set(self._names_that_need_a_call(methods.keys() & family.keys()))

    def _names_that_need_a_call(self, classes: Iterable[str]) -> Iterator[str]:
        for node in classes:
            published = split(node)[0] in self._published
            for method in self._methods[node]:
                if not _lives_uncalled(method, published=published):
                    yield method.name

    def spread(self, seeds: Iterable[str], *, whole: bool = False) -> list[str]:
        """Returns the nodes that it newly reaches. `whole` takes in all of a file or class."""
        found: list[str] = []
        step = set(seeds) - self.reached
        while step:
            self.reached |= step
            self._steps.append(step)
            found += step
            step = self._after(step, whole=whole) - self.reached
        return found

    def carried(self, node: str, target: str) -> bool:
        """Whether this edge is the one that is taken to have brought life to its target."""
        for before, step in pairwise(self._steps):
            if target in step:
                return node in before and node == min(
                    (other for other in before if target in self._edges.get(other, ())), default=""
                )
        return False

    def _after(self, step: set[str], *, whole: bool) -> set[str]:
        """A step's edges are followed all at once, with no loop of Python's."""
        fresh: set[str] = set().union(*filter(None, map(self._edges.get, step)))
        for node in self._methods.keys() & step:
            fresh.update(self._open_class(node, whole=whole))
        for key in self._waiting.keys() & step:
            fresh.update(self._waiting.pop(key))
        fresh.update(filter(None, map(self._override_key.get, step)))
        if whole:
            fresh.update(name_node(node, EVERYTHING) for node in step if not split(node)[1])
        return fresh

    def _open_class(self, node: str, *, whole: bool) -> list[str]:
        published, family = split(node)[0] in self._published, self._family.get(node)
        family_key, called = member_key(family or ""), []
        for method in self._methods[node]:
            keys = method.keys
            if family and method.name in self._awaited:
                key = self._override_key[method.node] = f"{family_key}#{method.name}"
                keys = (*keys, key)
                if method.node in self.reached:
                    called.append(key)
            lives = whole or _lives_uncalled(method, published=published)
            if lives or not self.reached.isdisjoint(keys):
                called.append(method.node)
            else:
                for key in keys:
                    self._waiting.setdefault(key, []).append(method.node)
        return called
