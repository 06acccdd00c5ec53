"""Marks the nodes that a set of roots reaches, and keeps the marks right when the graph changes.

A method is reached when its class is reached and some reached code uses a member of its name.
Methods that override each other are reached together, since a call may dispatch to any.
"""

from collections.abc import Container, Iterable, Iterator, Mapping

from deburr.core.facts import EVERYTHING
from deburr.graph.incremental import Keys, Table
from deburr.graph.merged_graph import Dispatch, MergedGraph
from deburr.graph.nodes import name_node, split

# The nodes by which a node was first reached: a user, a class and a key, or for a root itself.
Cause = tuple[str, ...]


class Search:
    """A breadth-first search that can be continued from more roots."""

    def __init__(
        self,
        edges: Mapping[str, set[str]],
        methods: Mapping[str, set[str]],
        dispatch: Mapping[str, Dispatch],
        known: Container[str] = (),
    ) -> None:
        """`known` holds the nodes that were reached before this search."""
        self._edges, self._methods, self._dispatch, self._known = edges, methods, dispatch, known
        self.causes: dict[str, Cause] = {}

    def has_reached(self, node: str) -> bool:
        return node in self.causes or node in self._known

    def mark(self, roots: Iterable[str], *, with_members: bool = False) -> list[str]:
        """Returns the newly reached nodes. `with_members` marks all of a reached file or class."""
        new: dict[str, Cause] = {root: (root,) for root in roots if not self.has_reached(root)}
        self.causes.update(new)
        return self.follow(list(new), with_members=with_members)

    def follow(self, queue: list[str], *, with_members: bool = False) -> list[str]:
        """Marks what these reached nodes lead to, and appends that to them."""
        causes, known = self.causes, self._known
        for node in queue:
            targets: Iterable[str] = self._edges.get(node, ())
            if dispatch := self._dispatch.get(node):
                targets = (*targets, *dispatch.overrides)
            elif with_members and not split(node)[1]:
                targets = (*targets, name_node(node, EVERYTHING))
            for target in targets:
                if target not in causes and target not in known:
                    causes[target] = (node,)
                    queue.append(target)
            for method in self._methods.get(node, ()):
                if method in causes or method in known:
                    continue
                if found := self._method_cause(method, needs_call=not with_members):
                    causes[method] = found
                    queue.append(method)
        return queue

    def _method_cause(self, method: str, *, needs_call: bool) -> Cause | None:
        dispatch = self._dispatch[method]
        for owner in dispatch.owners:
            if self.has_reached(owner):
                if not (needs_call and dispatch.keys):
                    return (owner,)
                return next(((owner, key) for key in dispatch.keys if self.has_reached(key)), None)
        return None


def reachable(
    name: str, graph: MergedGraph, roots: Keys, start: Table[Cause] | None = None
) -> Table[Cause]:
    """A step. `start` holds what some of the roots reach, which saves a first run that work.

    After an edit it unmarks the nodes whose cause is gone, and marks again from the nodes around.
    """
    rules = graph.edges.data, graph.methods.data, graph.dispatch.data
    old: Mapping[str, Cause] = graph.steps.before(name)
    if not old:
        search = Search(*rules)
        search.causes.update(start.data if start is not None else {})
        search.mark(roots.data)
        return graph.steps.update(name, search.causes)

    lost = _with_consequences(graph, old, _without_cause(graph, old, roots))
    search = Search(*rules, known=_Remaining(old, lost))
    search.mark(node for node in (*roots.changed, *lost) if node in roots.data)
    methods = [node for node in {*lost, *graph.dispatch.changed} if node in graph.dispatch.data]
    around = {
        *graph.edges.changed,
        *graph.users_of(lost),
        *methods,
        *(owner for method in methods for owner in graph.dispatch.data[method].owners),
        *(method for key in lost for method in graph.methods.data.get(key, ())),
    }
    search.follow(list(filter(search.has_reached, around)))
    return graph.steps.update(name, search.causes, lost.difference(search.causes))


class _Remaining(Container[str]):
    def __init__(self, marked: Container[str], lost: Container[str]) -> None:
        self._marked, self._lost = marked, lost

    def __contains__(self, node: object) -> bool:
        return node in self._marked and node not in self._lost


def _without_cause(graph: MergedGraph, causes: Mapping[str, Cause], roots: Keys) -> Iterator[str]:
    """The nodes that an edit has taken their cause from."""
    edges, dispatch = graph.edges, graph.dispatch
    for node in roots.changed:
        if node not in roots.data and causes.get(node) == (node,):
            yield node
    for node in edges.changed:
        targets = edges.before.get(node, set()) - edges.data.get(node, set())
        yield from (target for target in targets if causes.get(target) == (node,))
    for method in dispatch.changed:
        if method in causes and (was := dispatch.before.get(method)):
            yield method
            yield from (key for key in was.overrides if causes.get(key) == (method,))


def _with_consequences(
    graph: MergedGraph, causes: Mapping[str, Cause], nodes: Iterable[str]
) -> set[str]:
    """These nodes, and all that were first reached through them."""
    lost = set(nodes)
    queue = list(lost)
    for node in queue:
        dispatch = graph.dispatch.data.get(node)
        for other in (
            *graph.edges.data.get(node, ()),
            *graph.methods.data.get(node, ()),
            *(dispatch.overrides if dispatch else ()),
        ):
            if other not in lost and node in causes.get(other, ()):
                lost.add(other)
                queue.append(other)
    return lost
