"""`orphan-file`: a module that no entry point loads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from deburr.core.facts import FileFlag
from deburr.core.finding import RawFinding
from deburr.core.settings import Settings
from deburr.graph.analysis import Analysis
from deburr.graph.components import connected_groups
from deburr.graph.confidence import Confidence, Feature, Membership, OrphanGroup, Rating
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.rules.dead_files import (
    ORPHAN,
    file_finding,
    in_feature,
    lines_in,
    plan_file_fixes,
)
from deburr.rules.detector import Detector, Example, FileData, with_reason
from deburr.rules.test_only_file import FilesOnlyTested, rate_test_only

# Code among documents or fixtures is there to be read.
_NOT_MEANT_TO_BE_LOADED = re.compile(r"^(?:docs?|specs)/(?!src/)|(?:^|/)fixtures/")
# Where component generators put their output, and how many orphans make a group there.
_GENERATOR_FOLDER = re.compile(r"(?:.*/)?components/(?:ui|shadcn|icons)(?=/)")
_MIN_GENERATED_GROUP = 4
# In any other folder: how many files that not even dead code refers to.
_MIN_GROUP = 12


class OrphanFiles(Analysis[None]):
    """Fills `FileAnalysis.orphan` and `FileAnalysis.membership`.

    Orphans and test-only files that refer to each other form a feature, which is removed whole.
    """

    def analyze(self) -> None:
        self._tested = self.run.get(FilesOnlyTested)
        self._orphans = self._tested.orphans
        self._membership = self.run.fields["membership"] = self.once(self._memberships)
        self.run.fields["orphan"] = self.for_each_checked(self._rate)

    def _rate(self, module: Module, links: Links) -> Rating | None:
        membership = self._membership.get(module.path)
        if membership and membership.only_tested:
            return rate_test_only(membership.feature)
        rating = self.liveness.ratings.get(module.path)
        return rating if rating and _has_content(module) else None

    def _memberships(self) -> dict[str, Membership]:
        dead = {*self._orphans, *self._tested.files}
        edges = {path: set(self.run.needs.of(path) & dead) for path in dead}
        referenced = set().union(*edges.values())
        groups = {path: group for group in self._groups(referenced) for path in group.files}
        for path, others in edges.items():
            # Features that share only a group of components are not one feature.
            others.difference_update(groups)
            others.add(groups[path].files[0] if path in groups else path)
        for subjects in self._tested.subjects_by_test.values():
            for path in subjects & dead:
                edges[path] |= subjects & dead
        components: dict[str, set[str]] = defaultdict(set)
        for path, representative in connected_groups(edges).items():
            components[representative].add(path)
        features = (self._feature(files, referenced, groups) for files in components.values())
        return {
            path: Membership(feature, groups.get(path), path not in self._orphans)
            for feature in filter(None, features)
            for path in feature.reported
        }

    def _groups(self, referenced: set[str]) -> Iterator[OrphanGroup]:
        folders: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._orphans):
            if _has_content(self.graph.modules[path]):
                generated = _GENERATOR_FOLDER.match(path)
                folders[generated[0] if generated else path.rpartition("/")[0]].append(path)
        for folder, files in folders.items():
            is_generated = _GENERATOR_FOLDER.match(files[0]) and len(files) >= _MIN_GENERATED_GROUP
            if is_generated or len(set(files) - referenced) >= _MIN_GROUP:
                yield OrphanGroup(folder, tuple(files))

    def _feature(
        self, files: set[str], referenced: set[str], groups: Mapping[str, OrphanGroup]
    ) -> Feature | None:
        reported = sorted(path for path in files if _has_content(self.graph.modules[path]))
        if not reported:
            return None

        def head_first(path: str) -> tuple[bool, bool, int]:
            leads_group = path in groups and groups[path].files[0] == path
            return not leads_group, path in referenced, -len(self.run.needs.of(path) & files)

        return Feature(
            head=min(reported, key=head_first),
            files=tuple(sorted(files)),
            reported=tuple(reported),
            tests=tuple(self._tested.tests_of(files)),
        )


def _has_content(module: Module) -> bool:
    """A package file that only re-exports names is not worth a finding of its own."""
    is_only_a_package = module.role.facade or not module.system.imports_load_files
    has_imports = module.imports and not module.role.facade
    has_code = module.definitions or has_imports or module.outline.has(FileFlag.HAS_EFFECTS)
    return bool(has_code) or not is_only_a_package


def detect_orphan_file(data: FileData, config: Settings) -> list[RawFinding]:
    rating, membership = data.analysis.orphan, data.analysis.membership
    if rating is None or (membership and membership.only_tested):
        return []
    group = membership.group if membership else None
    if group and group.files[0] == data.path:
        return [in_feature(_group_finding(data, group, rating), data)]
    name = data.path.rpartition("/")[2]
    remark = with_reason("", "" if rating.level is Confidence.LIKELY_DEAD else rating.reason)
    claim = f"no entry point loads `{name}`"
    finding = file_finding(name, claim, data.facts.code_lines, rating, remark)
    finding["silenced"] |= group is not None
    if _NOT_MEANT_TO_BE_LOADED.search(data.path) or _is_scaffold(data):
        finding["confidence"] = min(finding["confidence"], 0.6)
    return [in_feature(finding, data)]


def _is_scaffold(data: FileData) -> bool:
    """A project's template may leave an index with only a comment, for exports to come."""
    return not data.facts.code_lines and data.path.rpartition("/")[2].startswith("index.")


def _group_finding(data: FileData, group: OrphanGroup, rating: Rating) -> RawFinding:
    folder = f"{group.folder or '.'}/"
    claim = f"no entry point loads {len(group.files)} of the files in `{folder}`"
    finding = file_finding(folder, claim, lines_in(data, group.files), rating)
    finding["count"] = len(group.files)
    return finding


ORPHAN_FILE = Detector(
    name=ORPHAN,
    tier=2,
    category="unused",
    finds="a file, or a group of them, that no entry point loads",
    why="It is either a leftover or a feature that was never wired in.",
    how="Remove it or import it. If something outside starts it, add it to `entry-points`.",
    spares="Files that a launcher, a config, a string or a convention names. One under `docs/`, "
    "`specs/` or `fixtures/` is hidden, and so is an index file with no code.",
    fixed_by="mechanical. It is safe only for a committed file that nothing can load.",
    example=Example(
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n#- exporter.py\n'
        "def export(rows):\n    return list(rows)\n",
        '#- main.py\nif __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_orphan_file,
    analyses=(OrphanFiles,),
    needs_graph=True,
    unnecessary=True,
    whole_file=True,
    fixed_on_disk=True,
    plan_fix=plan_file_fixes,
)
