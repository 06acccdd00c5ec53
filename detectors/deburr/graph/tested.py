"""Files of an application that nothing loads but tests of their own.

A test is a file's own if it is named after the file and refers to no other production code. A
fixture or a mock in a production folder has no such test, and so stays alive.
"""

import re
from collections.abc import Iterator

from deburr.core.zone import Zone
from deburr.graph.clues import Clue
from deburr.graph.doubts import Doubts
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.merged_graph import union
from deburr.graph.needs import Needs
from deburr.graph.nodes import files_of, split

_NAMING_CLUES = (Clue.NAMED, Clue.ESCAPED, Clue.INSPECTED)
_NAME_PART = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")
_TEST_WORDS = frozenset({"test", "tests", "spec"})


def _words(name: str) -> set[str]:
    return {word.lower() for word in _NAME_PART.findall(name)}


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


class OnlyTested:
    def __init__(self, liveness: Liveness, needs: Needs, orphans: set[str]) -> None:
        self._liveness, self._needs = liveness, needs
        self._units, self._links = liveness.whole.modules, liveness.whole.links
        self._tests = {
            path
            for path, unit in self._units.items()
            if unit.zone is Zone.TEST and not is_opaque(unit)
        }
        # The files that are needed without the tests, each with the file that first needed it.
        self.needed: dict[str, str] = {}
        needs.spread(self._in_use(orphans), self.needed)
        self.suspects = self._units.keys() - self.needed.keys() - self._tests - orphans
        # Each test that refers to a suspect, with those that it does.
        self.testing = {
            test: touched
            for test in (self._tests if self.suspects else ())
            if (touched := self.suspects & (needs.of(test) | self._named_by(test)))
        }
        self.files = self._convicted() if self.suspects else set()

    def tests_of(self, files: set[str]) -> list[str]:
        return sorted(test for test, touched in self.testing.items() if touched & files)

    def _in_use(self, orphans: set[str]) -> Iterator[str]:
        liveness = self._liveness
        started = liveness.whole.all_clues[Clue.STARTED]
        for path, links in self._links.items():
            if path not in self._tests and links.roots:
                yield from files_of(links.roots)
        for path in self._units.keys() - self._tests - orphans:
            unit = self._units[path]
            of_application = unit.role.project in started and not unit.role.shipped
            if path not in liveness.alive or is_opaque(unit) or not of_application:
                yield path

    def _named_by(self, path: str) -> set[str]:
        found = self._links[path].clues
        return files_of(node for clue in _NAMING_CLUES for node in found.get(clue, ()))

    def _convicted(self) -> set[str]:
        kept = dict(self.needed)
        self._needs.spread(self._doubted(), kept)
        helpers = {test for test, users in self._needs.users(set(self.testing)).items() if users}
        while True:
            files = self.suspects.difference(kept)
            live_folders = set(map(_folder, kept))
            wanted = union(
                touched & files
                for test, touched in self.testing.items()
                if test in helpers or not self._is_own_test(test, files, live_folders)
            )
            if not wanted:
                return files
            self._needs.spread(wanted, kept)

    def _doubted(self) -> list[str]:
        """A test that patches a file by name is a user of the file, and not a doubt."""
        whole = self._liveness.whole
        others = [links.clues for path, links in self._links.items() if path not in self._tests]
        naming = {clue: union(some.get(clue, set()) for some in others) for clue in _NAMING_CLUES}
        doubts = Doubts(whole, {**whole.all_clues, **naming}, self._liveness.alive)
        return [path for path in self.suspects if doubts.of_file(self._units[path])]

    def _is_own_test(self, test: str, files: set[str], live_folders: set[str]) -> bool:
        subjects = self._needs.of(test) & files
        on_the_way = {p for path in subjects for p in self._units[path].layout.loaded_before(path)}
        outside = {
            node
            for node in union(self._links[test].edges.values())
            for path in [split(node)[0]]
            if path and path not in files and self._units[path].zone is Zone.PRODUCTION
        }
        names = [self._units[path].module_name for path in subjects]
        names += map(_stem, subjects)
        names += [f.rpartition("/")[2] for f in set(map(_folder, subjects)) - live_folders]
        return outside <= on_the_way and any(_is_named_after(test, name) for name in names)


def _is_named_after(test: str, name: str) -> bool:
    words, wanted = _words(_stem(test)), _words(name)
    subject = words - _TEST_WORDS
    alike = subject and wanted and (subject <= wanted or wanted <= subject)
    return bool(alike) and (subject != words or "__tests__/" in test)
