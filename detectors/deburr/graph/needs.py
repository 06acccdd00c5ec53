"""Which files need which. A file can go only when no code that stays refers to it, dead or not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from deburr.graph.links import Links
from deburr.graph.nodes import files_of


class Needs:
    def __init__(self, links: Mapping[str, Links]) -> None:
        self._links = links
        # A type needs the files that give it methods, although it does not name them.
        self._extensions: dict[str, set[str]] = defaultdict(set)
        for path, file in links.items():
            for owner in files_of(file.methods) - {path} if file.methods else ():
                self._extensions[owner].add(path)

    def of(self, path: str) -> frozenset[str]:
        return self._links[path].files.union(self._extensions.get(path, ())) - {path}

    def users(self, paths: set[str]) -> dict[str, list[str]]:
        """For each of these files, the others that need it."""
        users: dict[str, list[str]] = {path: [] for path in paths}
        for user in self._links if paths else ():
            for path in self.of(user) & paths:
                users[path].append(user)
        return users

    def spread(self, seeds: Iterable[str], reached: dict[str, str]) -> None:
        """Adds all that the seeds need, each with the file through which it was first reached."""
        found = sorted(set(seeds).difference(reached))
        reached.update(dict.fromkeys(found, ""))
        for path in found:
            if fresh := sorted(self.of(path).difference(reached)):
                reached.update(dict.fromkeys(fresh, path))
                found += fresh
