"""Dependencies between files. A file can be removed only if no remaining code refers to it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from deburr.graph.links import Links
from deburr.graph.nodes import files_of


class FileDependencies:
    def __init__(self, links: Mapping[str, Links]) -> None:
        self._links = links
        # A type's file depends on the files that add methods to the type.
        self._extensions: dict[str, set[str]] = defaultdict(set)
        for path, file in links.items():
            for owner in files_of(file.methods) - {path}:
                self._extensions[owner].add(path)

    def of(self, path: str) -> frozenset[str]:
        return self._links[path].files.union(self._extensions.get(path, ())) - {path}

    def users(self, paths: set[str]) -> dict[str, list[str]]:
        """For each of these files, the others that need it."""
        users: dict[str, list[str]] = {path: [] for path in paths}
        if not paths:
            return users
        for user in self._links:
            for path in self.of(user) & paths:
                users[path].append(user)
        return users

    def mark_reachable(self, roots: Iterable[str], reached: dict[str, str]) -> None:
        """Adds every file that the roots need, each with the file that first needed it."""
        found = sorted(set(roots).difference(reached))
        reached.update(dict.fromkeys(found, ""))
        for path in found:
            if new := sorted(self.of(path).difference(reached)):
                reached.update(dict.fromkeys(new, path))
                found += new
