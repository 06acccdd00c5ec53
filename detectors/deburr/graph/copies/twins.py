"""Decides which namesakes are two versions of one thing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from deburr.graph.copies import resemblance
from deburr.graph.copies.namesakes import Namesakes, among_definitions, among_paths, folder_of
from deburr.graph.copies.ties import Side, Twins, Use
from deburr.graph.copies.usage import Usage
from deburr.graph.graph import Graph
from deburr.syntax.facts import FileFacts
from deburr.syntax.versions import Mark

# How alike they must be, by mark: where production uses both, and where it does not.
_LEAST = {Mark.FAINT: (0.85, 0.6), Mark.LIKELY: (0.6, 0.3), Mark.SURE: (0, 0)}
# Two files of a folder have less to do with each other than two parts of a file.
_LEAST_APART = 0.3
_LEAST_OF_FOLDERS = 0.5
# One that builds on the other is a wrapper or a subclass, unless it is a copy all the same.
_LEAST_IF_BUILT_ON = 0.85


class _Suspects(NamedTuple):
    pair: Namesakes
    alike: resemblance.Resemblance
    # The files of the marked one, and of the other.
    files: tuple[frozenset[str], frozenset[str]]


@dataclass(frozen=True)
class Versions:
    by_file: Mapping[str, tuple[Twins, ...]] = field(default_factory=dict)
    # The files that count, by folder; and the namesakes among paths, and in each folder.
    _folders: Mapping[str, list[str]] = field(default_factory=dict)
    _among_paths: Collection[Namesakes] = ()
    _among_definitions: Mapping[str, list[Namesakes]] = field(default_factory=dict)
    _suspects: Mapping[Namesakes, _Suspects | None] = field(default_factory=dict)
    _usage: Usage = field(default_factory=Usage)

    def with_files(self, paths: Collection[str]) -> "Versions":
        folders = defaultdict(list)
        for path in sorted(paths):
            folders[folder_of(path)].append(path)
        suspects = {
            pair: found for pair, found in self._suspects.items() if not pair.marked.is_folder
        }
        return replace(
            self, _folders=dict(folders), _among_paths=among_paths(folders), _suspects=suspects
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
            pair: self._suspects[pair]
            if pair in self._suspects
            and pair.marked.path not in paths
            and pair.other.path not in paths
            else self._suspected(pair, facts)
            for pairs in (self._among_paths, *in_folders.values())
            for pair in pairs
        }
        likely = sorted(filter(None, suspects.values()), key=_outermost_first)
        sides = {
            s: files
            for found in likely
            for s, files in zip(found.pair[:2], found.files, strict=True)
        }
        usage = self._usage.of(sides, graph)
        by_file: dict[str, tuple[Twins, ...]] = {}
        for found in likely:
            told = by_file.get(min(found.files[0]), ())
            if not any(_contains(wider, found.pair) for wider in told):
                for twins in _judged(found, usage, facts, graph):
                    by_file |= {
                        p: (*by_file.get(p, ()), twins) for p in found.files[0] | found.files[1]
                    }
        return Versions(by_file, self._folders, self._among_paths, in_folders, suspects, usage)

    def _suspected(self, pair: Namesakes, facts: Mapping[str, FileFacts]) -> _Suspects | None:
        marked, other, least = pair.marked, pair.other, _LEAST[pair.version.mark][1]
        if marked.is_folder:
            ours = self._below(marked)
            theirs = self._below(other) - ours
            alike = resemblance.of_folders(marked, other, ours | theirs)
            least = max(least, _LEAST_OF_FOLDERS)
            if marked.path.startswith(other.path):
                theirs &= {other.path + path.removeprefix(marked.path) for path in ours}
        else:
            ours, theirs = frozenset([marked.path]), frozenset([other.path])
            alike = resemblance.of_code(marked, other, facts)
            least = max(least, _LEAST_APART * bool(marked.symbol and ours != theirs))
        return _Suspects(pair, alike, (ours, theirs)) if alike.best >= least else None

    def _below(self, side: Side) -> frozenset[str]:
        folders = (paths for name, paths in self._folders.items() if name.startswith(side.path))
        return frozenset().union(*folders)


def _outermost_first(found: _Suspects) -> tuple[bool, Side]:
    return bool(found.pair.marked.symbol), found.pair.marked


def _contains(wider: Twins, pair: Namesakes) -> bool:
    sides = (wider.marked, wider.other)
    return any(a.holds(*pair.marked) and b.holds(*pair.other) for a, b in (sides, sides[::-1]))


def _judged(
    found: _Suspects, usage: Usage, facts: Mapping[str, FileFacts], graph: Graph
) -> Iterator[Twins]:
    (marked, other, version, both_numbered), alike, (ours, theirs) = found
    uses = usage.use(marked, ours, graph), usage.use(other, theirs, graph)
    has_graph = all(graph.units[min(files)].language.has_graph for files in found.files)
    both = not has_graph or all(map(_in_production, uses))
    if marked.symbol:
        built_on = any(
            resemblance.builds_on(*sides, facts) for sides in [(marked, other), (other, marked)]
        )
    else:
        built_on = not (
            theirs.isdisjoint(usage.users(marked, ours))
            and ours.isdisjoint(usage.users(other, theirs))
        )
    # The copy of a folder still imports from the first.
    if built_on and not marked.is_folder and alike.code < _LEAST_IF_BUILT_ON:
        return
    # Numbered versions that are all in use are stages of a format or an API.
    if (alike.code if both else alike.best) >= _LEAST[version.mark][not both] and not (
        both and both_numbered
    ):
        anchors = min(ours), min(theirs)
        yield Twins(marked, other, anchors, len(ours), uses if has_graph else None)


def _in_production(use: Use) -> bool:
    return use.is_root or bool(use.production)
