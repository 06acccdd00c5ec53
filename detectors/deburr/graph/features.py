"""Gathers the files that no entry point loads into features, which are shown and removed whole."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from deburr.core.facts import FileFlag
from deburr.graph.confidence import Confidence, Feature, Kit, Membership
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.module import Module
from deburr.graph.needs import Needs
from deburr.graph.reach import families
from deburr.graph.scripts import guarded_files, unreferenced_scripts
from deburr.graph.tested import OnlyTested

# Where component generators put their output, and how many unused files make a kit there.
_KIT_FOLDER = re.compile(r"(?:.*/)?components/(?:ui|icons)(?=/)")
_SMALLEST_KIT = 4
# In any other folder: how many files that nothing at all refers to.
_SMALLEST_HEAP = 12


def has_content(unit: Module) -> bool:
    """A package's file that only gathers names is not worth a finding of its own."""
    imports = unit.imports and not unit.role.facade
    return bool(unit.definitions or imports or unit.outline.has(FileFlag.HAS_EFFECTS))


class DeadFiles:
    def __init__(self, liveness: Liveness) -> None:
        self._units, self._needs = liveness.whole.modules, Needs(liveness.whole.links)
        self._orphans = {
            path
            for path in self._units.keys() & liveness.cautions.keys()
            if liveness.cautions[path].standing is Confidence.HELD
            and not is_opaque(self._units[path])
        }
        self._tested = OnlyTested(liveness, self._needs, self._orphans)
        self._guarded = guarded_files(liveness.whole)
        self._watched = self._orphans.union(self._tested.suspects, self._tested.testing)
        self.scripts = unreferenced_scripts(liveness, self._needs, self._guarded)
        self.memberships = dict(self._memberships(self._orphans | self._tested.files))

    @property
    def in_question(self) -> set[str]:
        """The live files about which a string or a word could change a verdict."""
        return self._tested.suspects | self._guarded

    def holds_after(self, path: str, before: Links, after: Links) -> bool:
        """Whether this change in what one file refers to leaves the features and scripts alone."""
        if path in self._tested.testing:
            return before.edges == after.edges
        needed = self._tested.needed
        return all(
            self._watched.isdisjoint((path, other))
            and other not in self._guarded
            and needed.get(other) != path
            and (other in needed or path not in needed)
            for other in (before.files ^ after.files) - {path}
        )

    def _memberships(self, dead: set[str]) -> Iterator[tuple[str, Membership]]:
        clones = {path: set(self._needs.of(path) & dead) for path in dead}
        used = set().union(*clones.values())
        kits = {path: kit for kit in self._kits(used) for path in kit.files}
        for path, others in clones.items():
            # A kit is shared by features that have nothing else in common.
            others.difference_update(kits)
            others.add(kits[path].files[0] if path in kits else path)
        for touched in self._tested.testing.values():
            for path in touched & dead:
                clones[path] |= touched & dead
        groups: dict[str, set[str]] = defaultdict(set)
        for path, leader in families(clones).items():
            groups[leader].add(path)
        for files in groups.values():
            if feature := self._feature(files, used, kits):
                for path in feature.reported:
                    yield path, Membership(feature, kits.get(path), path not in self._orphans)

    def _kits(self, used: set[str]) -> Iterator[Kit]:
        folders: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._orphans):
            if has_content(self._units[path]):
                known = _KIT_FOLDER.match(path)
                folders[known[0] if known else path.rpartition("/")[0]].append(path)
        for folder, files in folders.items():
            generated = _KIT_FOLDER.match(files[0]) and len(files) >= _SMALLEST_KIT
            if generated or len(set(files) - used) >= _SMALLEST_HEAP:
                yield Kit(folder, tuple(files))

    def _feature(self, files: set[str], used: set[str], kits: Mapping[str, Kit]) -> Feature | None:
        reported = sorted(path for path in files if has_content(self._units[path]))
        if not reported:
            return None

        def rank(path: str) -> tuple[bool, bool, int]:
            leads_kit = path in kits and kits[path].files[0] == path
            return not leads_kit, path in used, -len(self._needs.of(path) & files)

        return Feature(
            min(reported, key=rank),
            tuple(sorted(files)),
            tuple(reported),
            tuple(self._tested.tests_of(files)),
        )
