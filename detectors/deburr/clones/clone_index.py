"""All that is repeated across the workspace. A change makes a new one that shares the rest."""

from collections.abc import Callable, Collection, Mapping

from msgspec import Struct
from msgspec.structs import replace

from deburr.clones.clutter import find_piles
from deburr.clones.file_clones import FileClones, Litter, Pile
from deburr.clones.groups import Copies
from deburr.clones.index import Bonds
from deburr.clones.versions import Versions
from deburr.core.facts import FileFacts
from deburr.core.zone import QUIET_ZONES, Zone
from deburr.graph.graph import Graph

_IGNORE_FILE = ".gitignore"


class CloneIndex(Struct, frozen=True):
    _copies: Copies = Copies()
    _versions: Versions = Versions()
    _piles: Mapping[str, tuple[Pile, ...]] = {}
    # The files whose code is compared: those of production.
    _compared: frozenset[str] = frozenset()

    @staticmethod
    def of(
        facts: Mapping[str, FileFacts], graph: Graph, bonds: Bonds, before: Mapping[str, FileFacts]
    ) -> "CloneIndex":
        """`before` has each file that has changed since the bonds were made, as it was then."""
        compared = frozenset(p for p, unit in graph.modules.items() if unit.zone is Zone.PRODUCTION)
        differing = (compared ^ bonds.paths).union(before)
        copies, _ = Copies.of(bonds, {**facts, **before}).changed(
            {path: facts[path] if path in compared else None for path in differing}
        )
        versions = Versions().with_files(compared).changed(facts, compared, facts, graph)
        return CloneIndex(copies, versions, {}, compared)

    def bonds(self) -> Bonds:
        return self._copies.bonds()

    def clones(self, path: str) -> FileClones:
        return FileClones(
            self._copies.by_file.get(path, ()),
            self._versions.by_file.get(path, ()),
            self._piles.get(path, ()),
        )

    def changed(
        self, before: Mapping[str, FileFacts | None], facts: Mapping[str, FileFacts], graph: Graph
    ) -> tuple["CloneIndex", set[str]]:
        """`before` has the old facts of each changed file. Also gives the files with new ties."""
        modules, compared, versions = graph.modules, self._compared, self._versions
        counting = {p for p in before if p in modules and modules[p].zone is Zone.PRODUCTION}
        moved = compared.intersection(before) ^ counting
        if moved:
            compared ^= moved
            versions = versions.with_files(compared)
        copies, affected = self._copies.changed(
            {path: facts[path] if path in counting else None for path in counting | moved}
        )
        renamed = moved | {p for p in counting - moved if _renamed(before[p], facts[p])}
        versions = versions.changed(before, renamed, facts, graph)
        affected |= _differing(self._versions.by_file, versions.by_file)
        return CloneIndex(copies, versions, self._piles, compared), affected

    def swept(
        self, paths: Collection[str], committed: Collection[str], zone_of: Callable[[str], Zone]
    ) -> tuple["CloneIndex", set[str]]:
        """For another list of files. Also gives the files with new ties."""
        piles: dict[str, tuple[Pile, ...]] = {}
        for pile in find_piles(paths, committed, lambda path: zone_of(path) is not Zone.EXCLUDED):
            # Build output gets no findings itself, and the ignore file is where it is mended.
            places = [_IGNORE_FILE, *sorted(paths, key=lambda path: (path.count("/"), path))]
            for path in places if pile.kind is Litter.BUILT else pile.paths:
                if path in paths and zone_of(path) not in QUIET_ZONES:
                    piles[path] = (*piles.get(path, ()), pile)
                    break
        return replace(self, _piles=piles), _differing(self._piles, piles)


def _renamed(old: FileFacts | None, new: FileFacts) -> bool:
    before, after = old.outline.definitions if old else (), new.outline.definitions
    return [(d.symbol, d.kind) for d in before] != [(d.symbol, d.kind) for d in after]


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> set[str]:
    paths = () if old is new else old.keys() | new.keys()
    return {path for path in paths if old.get(path) != new.get(path)}
