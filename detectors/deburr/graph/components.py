"""Connected components."""

from collections.abc import Iterable, Mapping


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
