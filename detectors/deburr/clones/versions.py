"""Keeps the workspace's twins up to date. Only the namesakes in changed files are compared anew."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from deburr.clones.file_clones import Side, Twins
from deburr.clones.namesakes import Namesakes, among_definitions, among_paths, folder_of
from deburr.clones.twins import Suspects, judged, suspect_code, suspect_folders
from deburr.clones.usage import Usage
from deburr.core.facts import FileFacts
from deburr.graph.graph import Graph


class Versions(Struct, frozen=True):
    by_file: Mapping[str, tuple[Twins, ...]] = {}
    # The files that count, by folder; and the namesakes among paths, and in each folder.
    _folders: Mapping[str, list[str]] = {}
    _among_paths: Collection[Namesakes] = ()
    _among_definitions: Mapping[str, list[Namesakes]] = {}
    _suspects: Mapping[Namesakes, Suspects | None] = {}
    _usage: Usage = Usage()
    # The graph by which the suspects were judged.
    _graph: Graph | None = None

    def with_files(self, paths: Collection[str]) -> "Versions":
        folders = defaultdict(list)
        for path in sorted(paths):
            folders[folder_of(path)].append(path)
        kept = {pair: found for pair, found in self._suspects.items() if not pair.marked.is_folder}
        pairs = among_paths(folders)
        return replace(
            self, _folders=dict(folders), _among_paths=pairs, _suspects=kept, _graph=None
        )

    def changed(
        self,
        paths: Collection[str],
        renamed: Collection[str],
        facts: Mapping[str, FileFacts],
        graph: Graph,
    ) -> "Versions":
        """Of the files that have changed, `renamed` are those that define other names now."""
        in_folders = dict(self._among_definitions)
        for folder in set(map(folder_of, renamed)):
            in_folders.pop(folder, None)
            if pairs := among_definitions(self._folders.get(folder, ()), facts):
                in_folders[folder] = pairs
        suspects = {
            pair: self._suspected(pair, paths, facts)
            for pairs in (self._among_paths, *in_folders.values())
            for pair in pairs
        }
        if graph is self._graph and suspects == self._suspects:
            return self
        likely = sorted(filter(None, suspects.values()), key=_outermost_first)
        sides = (zip(found.pair[:2], found.files, strict=True) for found in likely)
        usage = self._usage.of({side: files for two in sides for side, files in two}, graph)
        by_file = _twins_by_file(likely, usage, graph)
        return Versions(
            by_file, self._folders, self._among_paths, in_folders, suspects, usage, graph
        )

    def _suspected(
        self, pair: Namesakes, changed: Collection[str], facts: Mapping[str, FileFacts]
    ) -> Suspects | None:
        if pair in self._suspects and not (
            pair.marked.path in changed or pair.other.path in changed
        ):
            return self._suspects[pair]
        if pair.marked.is_folder:
            return suspect_folders(pair, self._folders)
        return suspect_code(pair, facts)


def _outermost_first(found: Suspects) -> tuple[bool, Side]:
    return bool(found.pair.marked.symbol), found.pair.marked


def _twins_by_file(
    suspects: Iterable[Suspects], usage: Usage, graph: Graph
) -> dict[str, tuple[Twins, ...]]:
    by_file: dict[str, tuple[Twins, ...]] = {}
    for found in suspects:
        ours, theirs = found.files
        told = any(_contains(wider, found.pair) for wider in by_file.get(min(ours), ()))
        if not told and (twins := judged(found, usage, graph)):
            by_file |= {path: (*by_file.get(path, ()), twins) for path in ours | theirs}
    return by_file


def _contains(wider: Twins, pair: Namesakes) -> bool:
    sides = (wider.marked, wider.other)
    return any(a.holds(*pair.marked) and b.holds(*pair.other) for a, b in (sides, sides[::-1]))
