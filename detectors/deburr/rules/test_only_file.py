"""`test-only-file`: a module of an application that only its own tests load.

A test is a file's own if it is named after the file and refers to no other production code. A
fixture or a mock in a production folder has no such test, so it is not reported.
"""

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis, ModuleEdit
from deburr.graph.confidence import Confidence, Feature, Rating
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.merged_graph import union
from deburr.graph.nodes import files_of, split
from deburr.graph.possible_uses import PossibleUses
from deburr.rules.dead_files import (
    ONLY_TESTED,
    file_finding,
    in_feature,
    plan_file_fixes,
    unloaded_files,
)
from deburr.rules.detector import Detector, Example, FileData, with_reason

_USES_BY_NAME = (UseKind.NAMED, UseKind.ESCAPED, UseKind.INSPECTED)
_NAME_PART = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")
# What test runners look for in a file's name.
_TEST_AFFIXES = frozenset({"test", "tests", "spec"})


class FilesOnlyTested(Analysis[None]):
    """Finds `files`. `OrphanFiles` groups them into features, and records them."""

    def analyze(self) -> None:
        needs, orphans = self.run.needs, unloaded_files(self.run)
        self._tests = {path for path, m in self.run.modules.items() if m.zone is Zone.TEST}
        # The files that are needed without the tests, each with the file that first needed it.
        self._needed: dict[str, str] = {}
        needs.mark_reachable(self._in_use(orphans), self._needed)
        self._candidates = self.graph.modules.keys() - self._needed.keys() - self._tests - orphans
        # Each test that refers to a candidate, with those candidates.
        self.subjects_by_test: dict[str, set[str]] = {}
        self.files: set[str] = set()
        if not self._candidates:
            return
        for test in self._tests:
            if subjects := self._candidates & (needs.of(test) | self._named_by(test)):
                self.subjects_by_test[test] = subjects
        self.files = self._confirmed()

    def tests_of(self, files: set[str]) -> list[str]:
        return sorted(test for test, subjects in self.subjects_by_test.items() if subjects & files)

    def watched_nodes(self) -> set[str]:
        return self._candidates

    def survives(self, edit: ModuleEdit) -> bool:
        path, needed = edit.module.path, self._needed
        if path in self.subjects_by_test:
            return edit.old_links.edges == edit.links.edges
        for other in edit.changed_references():
            if path in self._candidates or other in self._candidates:
                return False
            becomes_needed = path in needed and other not in needed
            if other in self.subjects_by_test or needed.get(other) == path or becomes_needed:
                return False
        return True

    def _in_use(self, orphans: set[str]) -> Iterator[str]:
        """The entry points other than tests, and the files that this detector does not judge."""
        for path, links in self.graph.links.items():
            if path not in self._tests and links.roots:
                yield from files_of(links.roots)
        for path in self.graph.modules.keys() - self._tests - orphans:
            module = self.graph.modules[path]
            in_application = self.graph.has_entry_point(module) and not module.role.shipped
            if path not in self.liveness.alive or module.is_opaque or not in_application:
                yield path

    def _named_by(self, path: str) -> set[str]:
        uses = self.graph.links[path].dynamic_uses
        return files_of(node for kind in _USES_BY_NAME for node in uses.get(kind, ()))

    def _confirmed(self) -> set[str]:
        """Drops the candidates that any other test uses, until nothing changes."""
        needs, kept = self.run.needs, dict(self._needed)
        needs.mark_reachable(self._possibly_used(), kept)
        helpers = {test for test, users in needs.users(set(self.subjects_by_test)).items() if users}
        while True:
            files = self._candidates.difference(kept)
            live_folders = set(map(dirname, kept))
            used = union(
                subjects & files
                for test, subjects in self.subjects_by_test.items()
                if test in helpers or not self._is_own_test(test, files, live_folders)
            )
            if not used:
                return files
            needs.mark_reachable(used, kept)

    def _possibly_used(self) -> list[str]:
        """A test that patches a file by name counts as its test, and not as a dynamic use."""
        graph = self.graph
        others = [links.dynamic_uses for p, links in graph.links.items() if p not in self._tests]
        by_name = {kind: union(uses.get(kind, set()) for uses in others) for kind in _USES_BY_NAME}
        rules = PossibleUses(graph, {**graph.all_uses, **by_name}, self.liveness.alive)
        return [path for path in self._candidates if rules.of_file(graph.modules[path])]

    def _is_own_test(self, test: str, files: set[str], live_folders: set[str]) -> bool:
        modules = self.graph.modules
        subjects = self.run.needs.of(test) & files
        packages = {p for path in subjects for p in modules[path].resolver.loaded_before(path)}
        for node in union(self.graph.links[test].edges.values()) - packages:
            path = split(node)[0]
            if path and path not in files and modules[path].zone is Zone.PRODUCTION:
                return False
        names = [modules[path].module_name for path in subjects]
        names += map(_stem, subjects)
        names += map(basename, set(map(dirname, subjects)) - live_folders)
        return any(_is_named_after(test, name) for name in names)


def _is_named_after(test: str, name: str) -> bool:
    words, wanted = _words(_stem(test)), _words(name)
    subject = words - _TEST_AFFIXES
    matches = subject and wanted and (subject <= wanted or wanted <= subject)
    return bool(matches) and (subject != words or "__tests__/" in test)


def _words(name: str) -> set[str]:
    return {word.lower() for word in _NAME_PART.findall(name)}


def _stem(path: str) -> str:
    return basename(path).rpartition(".")[0]


def rate_test_only(feature: Feature) -> Rating:
    if feature.is_single_file:
        return Rating(Confidence.POSSIBLY_USED, "it may be new work that is not wired in yet")
    return Rating(Confidence.LIKELY_DEAD)


def detect_test_only_file(data: FileData, config: Settings) -> list[RawFinding]:
    rating, membership = data.analysis.orphan, data.analysis.membership
    if rating is None or membership is None or not membership.only_tested:
        return []
    name = data.path.rpartition("/")[2]
    claim, remark = f"only its own tests load `{name}`", with_reason("", rating.reason)
    return [in_feature(file_finding(name, claim, data.facts.code_lines, rating, remark), data)]


TEST_ONLY_FILE = Detector(
    name=ONLY_TESTED,
    tier=3,
    category="unused",
    finds="a feature of an application that only its own tests load",
    why="Its passing tests make it look like part of the application, which never runs it.",
    how="Wire it in, or remove it with its tests.",
    spares="A single file, which may be new work, and fixtures that other tests use.",
    fixed_by="mechanical, once you have answered a question",
    example=Example(
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n#- rates.py\n'
        "VAT = 0.2\n#- invoice.py\nfrom rates import VAT\n\n\ndef tax(net):\n"
        "    return net * VAT\n#- test_invoice.py\nfrom invoice import tax\n\n\n"
        "def test_tax():\n    assert tax(10) == 2\n",
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_test_only_file,
    analyses=(FilesOnlyTested,),
    needs_graph=True,
    whole_file=True,
    fixed_on_disk=True,
    plan_fix=plan_file_fixes,
)
