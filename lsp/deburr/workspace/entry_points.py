"""Finds configured entry points that match nothing. A typo in one could get live code deleted."""

from deburr.graph.language_graph import LanguageGraph
from deburr.graph.names import NameResolver
from deburr.workspace.snapshot import Snapshot


def unmatched_entry_points(snapshot: Snapshot) -> list[str]:
    """Of the files that a glob matches, only one has to have the name."""
    families = snapshot.graph.families.values()
    resolved_config = snapshot.resolved_config
    return [
        written
        for written, entries in resolved_config.entry_points(snapshot.contents).items()
        if not any(_names_something(graph, entry) for graph in families for entry in entries)
    ]


def _names_something(graph: LanguageGraph, entry: str) -> bool:
    resolver = graph.resolver
    name_resolver = NameResolver(graph.modules, resolver)
    return any(
        not names or name_resolver.providers(file, resolver.member_key(names[0]))
        for file, names in resolver.named_by(entry, "")
    )
