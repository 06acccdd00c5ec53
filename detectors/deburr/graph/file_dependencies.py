"""Dependencies between files. A file can be removed only if no remaining code refers to it."""

from collections.abc import Iterable
from itertools import chain

from deburr.graph.components import closure
from deburr.graph.links import Links
from deburr.graph.merged_graph import FileEntry, MergedGraph
from deburr.graph.nodes import files_of

_NO_FILES: frozenset[str] = frozenset()


class FileDependencies:
    def __init__(self, graph: MergedGraph) -> None:
        self._referred_to = graph.for_each_file(_referred_to)
        # A type's file depends on the files that add methods to the type.
        self._extensions = graph.steps.group("extensions", graph.for_each_file(_extended), dict)

    def of(self, path: str) -> frozenset[str]:
        return self._referred_to.get(path, _NO_FILES).union(self._extensions.get(path, ()))

    def users(self, paths: set[str]) -> dict[str, list[str]]:
        """For each of these files, the others that need it."""
        users: dict[str, list[str]] = {path: [] for path in paths}
        for user in sorted({*self._referred_to, *self._extensions}) if paths else ():
            for path in self.of(user) & paths:
                users[path].append(user)
        return users

    def with_needed(self, roots: Iterable[str]) -> set[str]:
        """The roots, and every file that they need."""
        return closure(roots, self.of)


def _referred_to(path: str, entry: FileEntry, links: Links) -> frozenset[str]:
    return links.files - {path}


def _extended(path: str, entry: FileEntry, links: Links) -> dict[str, set[str]]:
    owners = {method.owners for method in links.methods.values()}
    return {other: {path} for other in files_of(chain(*owners)) - {path}}
