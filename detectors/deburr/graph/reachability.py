"""Marks the nodes that a set of roots reaches."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise

from deburr.core.facts import EVERYTHING
from deburr.graph.links import Method
from deburr.graph.nodes import member_key, name_node, split


def connected_groups(edges: Mapping[str, set[str]]) -> dict[str, str]:
    """Maps each node that has an edge to one representative of its component, by union-find."""
    parent: dict[str, str] = {}

    def find(node: str) -> str:
        while parent.setdefault(node, node) != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for node, targets in edges.items():
        for target in targets:
            parent[find(target)] = find(node)
    return {node: find(node) for node in list(parent)}


def _needs_no_call(method: Method, *, published: bool) -> bool:
    return method.implicit or (published and not method.private)


class Reachability:
    """A breadth-first search that can be continued from more roots.

    A method is reached when its class is reached and some reached code uses a member of its name.
    Methods that override each other are reached together, since a call may dispatch to any.
    """

    def __init__(
        self,
        edges: Mapping[str, set[str]],
        methods: Mapping[str, list[Method]],
        hierarchy: Mapping[str, str],
        published: Collection[str],
    ) -> None:
        self._edges, self._methods = edges, methods
        self._hierarchy, self._published = hierarchy, published
        self.reached: set[str] = set()
        # The nodes of each level of the search, in order.
        self._levels: list[set[str]] = []
        # By key: the methods of reached classes that wait for a call.
        self._waiting: dict[str, list[str]] = {}
        # For each method, a key that it shares with its overrides.
        self._override_keys: dict[str, str] = {}
        # Only a method with one of these names can wait for an override.
        self._overridable = set(self._names_that_need_a_call(methods.keys() & hierarchy.keys()))

    def mark_reachable(self, roots: Iterable[str], *, with_members: bool = False) -> list[str]:
        """Returns the newly reached nodes. `with_members` marks all of a reached file or class."""
        found: list[str] = []
        level = set(roots) - self.reached
        while level:
            self.reached |= level
            self._levels.append(level)
            found += level
            level = self._successors(level, with_members=with_members) - self.reached
        return found

    def first_reached_by(self, node: str, target: str) -> bool:
        """Whether this is the target's edge in the search tree. Of several, the lowest counts."""
        for previous, level in pairwise(self._levels):
            if target in level:
                parents = (other for other in previous if target in self._edges.get(other, ()))
                return node in previous and node == min(parents, default="")
        return False

    def _names_that_need_a_call(self, classes: Iterable[str]) -> Iterator[str]:
        for node in classes:
            published = split(node)[0] in self._published
            for method in self._methods[node]:
                if not _needs_no_call(method, published=published):
                    yield method.name

    def _successors(self, level: set[str], *, with_members: bool) -> set[str]:
        found: set[str] = set().union(*filter(None, map(self._edges.get, level)))
        for node in self._methods.keys() & level:
            found.update(self._enter_class(node, with_members=with_members))
        for key in self._waiting.keys() & level:
            found.update(self._waiting.pop(key))
        found.update(filter(None, map(self._override_keys.get, level)))
        if with_members:
            found.update(name_node(node, EVERYTHING) for node in level if not split(node)[1])
        return found

    def _enter_class(self, node: str, *, with_members: bool) -> list[str]:
        """The methods that are reached with this class. The others start to wait for a call."""
        published, hierarchy = split(node)[0] in self._published, self._hierarchy.get(node)
        found = []
        for method in self._methods[node]:
            keys = method.keys
            if hierarchy and method.name in self._overridable:
                key = self._override_keys[method.node] = member_key(f"{hierarchy}#{method.name}")
                keys = (*keys, key)
                if method.node in self.reached:
                    found.append(key)
            is_kept = with_members or _needs_no_call(method, published=published)
            if is_kept or not self.reached.isdisjoint(keys):
                found.append(method.node)
            else:
                for key in keys:
                    self._waiting.setdefault(key, []).append(method.node)
        return found
