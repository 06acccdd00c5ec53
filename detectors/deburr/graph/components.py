"""Connected components, and the transitive closure."""

from collections.abc import Callable, Container, Iterable, Mapping


def connected_groups(edges: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Maps each node that has an edge to the lowest node of its component, by union-find."""
    parent: dict[str, str] = {}

    def find(node: str) -> str:
        while parent.setdefault(node, node) != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for node, targets in edges.items():
        for target in targets:
            lower, higher = sorted((find(node), find(target)))
            parent[higher] = lower
    return {node: find(node) for node in list(parent)}


def closure(
    starts: Iterable[str],
    successors: Callable[[str], Iterable[str] | None],
    known: Container[str] = (),
) -> set[str]:
    """The starts, and all that they lead to without passing through a known node."""
    seen = {node for node in starts if node not in known}
    queue = list(seen)
    for node in queue:
        for other in successors(node) or ():
            if other not in seen and other not in known:
                seen.add(other)
                queue.append(other)
    return seen
