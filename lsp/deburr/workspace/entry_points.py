"""Finds the config's entry points that name nothing. A slip in one would let live code go."""

from deburr.graph.language_graph import LanguageGraph
from deburr.graph.names import Resolver
from deburr.workspace.snapshot import Snapshot


def unmatched_entry_points(snapshot: Snapshot) -> list[str]:
    """Of the files that a glob matches, only one has to have the name."""
    families, resolved_config = snapshot.graph.families.values(), snapshot.resolved_config
    return [
        written
        for written, entries in resolved_config.entry_points(snapshot.contents).items()
        if not any(_names_something(realm, entry) for realm in families for entry in entries)
    ]


def _names_something(realm: LanguageGraph, entry: str) -> bool:
    resolver, layout = Resolver(realm.modules), realm.layout
    return any(
        not names or resolver.providers(file, layout.member_key(names[0]))
        for file, names in layout.named_by(entry, "")
    )
