"""`test-only-file`: a module of an application that only its own tests load.

A test is a file's own if it is named after the file and refers to no other production code. A
fixture or a mock in a production folder has no such test, so it is not reported.
"""

import re
from dataclasses import replace
from posixpath import basename, dirname

from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.confidence import Confidence, Feature, Rating
from deburr.graph.dynamic_uses import DynamicUses, UseKind
from deburr.graph.links import Links
from deburr.graph.merged_graph import FileEntry, union
from deburr.graph.module import Module
from deburr.graph.nodes import files_of, split
from deburr.rules.dead_files import (
    ONLY_TESTED,
    file_finding,
    in_feature,
    plan_file_fixes,
)
from deburr.rules.detector import Detector, Example, FileData, with_reason

_USES_BY_NAME = (UseKind.NAMED, UseKind.ESCAPED, UseKind.INSPECTED)
_NAME_PART = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")
# What test runners look for in a file's name.
_TEST_AFFIXES = frozenset({"test", "tests", "spec"})


class FilesOnlyTested(Analysis[None]):
    """Finds `files`. `OrphanFiles` groups them into features, and records them."""

    def analyze(self) -> None:
        graph = self.graph
        # The files that no entry point and no dynamic use loads.
        self.orphans = self.once(self._unloaded)
        self._tests = self.for_each_checked(self._test_needs)
        self._in_use = graph.steps.union("in use", graph.for_each_file(self._kept_by))
        # The files that are not needed without the tests.
        self._candidates = self.once(self._unneeded)
        # Each test that refers to a candidate, with those candidates.
        self.subjects_by_test = self.once(self._subjects)
        self._named = graph.merge_uses("by name", graph.for_each_file(self._uses), _USES_BY_NAME)
        self.files = self.once(self._confirmed)

    def tests_of(self, files: set[str]) -> list[str]:
        return sorted(test for test, subjects in self.subjects_by_test.items() if subjects & files)

    def _unloaded(self) -> dict[str, bool]:
        return {
            node: True
            for node, rating in self.liveness.ratings.items()
            if rating.level is Confidence.LIKELY_DEAD and not split(node)[1]
            if not self.graph.modules[node].is_opaque
        }

    def _test_needs(self, module: Module, links: Links) -> set[str]:
        """For a test: itself, and the files that it refers to or names."""
        if module.zone is not Zone.TEST:
            return set()
        uses = links.dynamic_uses
        named = files_of(node for kind in _USES_BY_NAME for node in uses.get(kind, ()))
        return named.union(self.run.needs.of(module.path), [module.path])

    def _kept_by(self, path: str, entry: FileEntry, links: Links) -> set[str]:
        """The entry points other than tests, and the files that this detector does not judge."""
        if _is_test(entry):
            return set()
        kept = files_of(links.roots)
        if entry.language and path not in self.orphans:
            module = self.graph.modules[path]
            in_application = not module.role.shipped and self.graph.has_entry_point(module)
            if module.is_opaque or not in_application or path not in self.liveness.alive:
                kept.add(path)
        return kept

    def _unneeded(self) -> dict[str, bool]:
        judged = self.graph.modules.keys() - {*self._in_use, *self._tests, *self.orphans}
        needed = self.run.needs.with_needed(self._in_use) if judged else set()
        return dict.fromkeys(judged - needed, True)

    def _subjects(self) -> dict[str, set[str]]:
        candidates = set(self._candidates)
        tests = self._tests.items() if candidates else ()
        return {test: subjects for test, needs in tests if (subjects := needs & candidates)}

    def _uses(self, path: str, entry: FileEntry, links: Links) -> DynamicUses:
        """A test that patches a file by name counts as its test, and not as a dynamic use."""
        return {} if _is_test(entry) else links.dynamic_uses

    def _confirmed(self) -> dict[str, bool]:
        """Drops the candidates that any other test uses, until nothing changes."""
        if not self._candidates:
            return {}
        needs, rules = self.run.needs, self.liveness.possible_uses
        rules = replace(rules, uses={**rules.uses, **self._named})
        used = {path for path in self._candidates if rules.of_file(self.graph.modules[path])}
        kept = needs.with_needed([*self._in_use, *used])
        helpers = {test for test, users in needs.users(set(self.subjects_by_test)).items() if users}
        while True:
            files = self._candidates.keys() - kept
            live_folders = set(map(dirname, kept))
            used = union(
                subjects & files
                for test, subjects in self.subjects_by_test.items()
                if test in helpers or not self._is_own_test(test, files, live_folders)
            )
            if not used:
                return dict.fromkeys(files, True)
            kept |= needs.with_needed(used)

    def _is_own_test(self, test: str, files: set[str], live_folders: set[str]) -> bool:
        modules = self.graph.modules
        subjects = self.run.needs.of(test) & files
        packages = {p for path in subjects for p in modules[path].loaded_before}
        for node in union(self.graph.links[test].edges.values()) - packages:
            path = split(node)[0]
            if path and path not in files and modules[path].zone is Zone.PRODUCTION:
                return False
        names = [modules[path].module_name for path in subjects]
        names += map(_stem, subjects)
        names += map(basename, set(map(dirname, subjects)) - live_folders)
        return any(_is_named_after(test, name) for name in names)


def _is_test(entry: FileEntry) -> bool:
    return entry.language is not None and entry.zone is Zone.TEST and entry.gets_findings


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
