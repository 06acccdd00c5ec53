"""`leftover-version`: a second version of a function, class, file or folder, beside the first.

It works in three steps: pair the names that differ only by a version mark, keep the pairs whose
contents are similar, and then check who uses each side.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from deburr.clones.alignment import runs_of
from deburr.core.facts import Definition, FileFacts, Kind, Place, is_export_key
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.version_names import Mark, Version, plain, version_in
from deburr.core.wording import counted
from deburr.core.zone import Zone
from deburr.graph.graph import Graph
from deburr.graph.nodes import GROUP_NODES, member_key, name_node, split
from deburr.languages.registry import source_language
from deburr.rules.detector import (
    Detector,
    Example,
    FileData,
    Workspace,
    WorkspaceIndex,
    severity_of_size,
)

_TYPICAL_LINES, _TYPICAL_FILES = 150, 3
_TOP = Span(0, 0)

_CALLABLE_KINDS = frozenset({Kind.FUNCTION, Kind.METHOD})
# Variables are left out: `old_value` is not a version of `value`.
_VERSIONED_KINDS = _CALLABLE_KINDS | {Kind.CLASS, Kind.TYPE}
# A folder that holds old versions of the files in its parent.
_ARCHIVE_FOLDER = re.compile(
    r"(?i)[._]*(old|legacy|bak|orig|original|backups?|archived?|deprecated)[\d._-]*"
)
# More than this is a numbering scheme, or generated code.
_MAX_VERSIONS, _MAX_PAIRS_IN_FOLDER = 10, 100
_FILTER_LENGTH = 8
# Languages and frameworks prescribe these names, so sharing one shows nothing.
_PRESCRIBED_NAMES = frozenset({
    "init", "main", "index", "mod", "logger", "log", "app", "router", "constructor", "page",
    "route", "layout",
})  # fmt: skip

# The similarity that each mark needs. If production uses both sides, only their code counts.
_MIN_SIMILARITY = {Mark.WEAK: 0.6, Mark.LIKELY: 0.3, Mark.CERTAIN: 0}
_MIN_IF_BOTH_USED = {Mark.WEAK: 0.85, Mark.LIKELY: 0.6, Mark.CERTAIN: 0}
_MIN_ACROSS_FILES = 0.3
_MIN_FOR_FOLDERS = 0.5
_MIN_SHARED_WITH_GROWN = 2
# A side that uses the other is a wrapper or a subclass, unless it is nearly a copy.
_MIN_IF_WRAPPING = 0.85


class Side(NamedTuple):
    """A definition, a file, or a folder, whose path ends in a slash."""

    path: str
    symbol: str = ""

    @property
    def is_folder(self) -> bool:
        return self.path == "" or self.path.endswith("/")

    def contains(self, path: str, symbol: str) -> bool:
        inside = path == self.path or (self.is_folder and path.startswith(self.path))
        return inside and (not self.symbol or f"{symbol}.".startswith(f"{self.symbol}."))


class _NamePair(NamedTuple):
    marked: Side
    other: Side
    version: Version
    # The other has a version number too, as the stages of a format or an API do.
    both_numbered: bool


class _Candidate(NamedTuple):
    """A name pair whose sides are similar enough."""

    pair: _NamePair
    # From 0 to 1.
    code_similarity: float
    marked_files: frozenset[str]
    other_files: frozenset[str]


class Use(NamedTuple):
    """The first production file and the first test that use one side."""

    production: str = ""
    tests: str = ""
    # It is an entry point, or is published.
    is_root: bool = False
    is_dead: bool = False

    @property
    def in_production(self) -> bool:
        return self.is_root or bool(self.production)


class VersionPair(NamedTuple):
    marked: Side
    other: Side
    # The first file of each side, and how many files the marked side has.
    anchors: tuple[str, str]
    files: int
    # None in a language that has no graph.
    uses: tuple[Use, Use] | None


# Step 1: pair the names.


def _folder_of(path: str) -> str:
    """With a trailing slash, or "" for the root."""
    return path[: path.rstrip("/").rfind("/") + 1]


def _base_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _pair_names(named: Iterable[tuple[object, str, Side]]) -> Iterator[_NamePair]:
    """Each item is a scope, a name and a side. Only sides in the same scope are paired."""
    groups: dict[tuple[object, str], list[tuple[Side, Version | None]]] = defaultdict(list)
    for scope, name, side in named:
        version = version_in(name)
        groups[scope, version.base if version else plain(name)].append((side, version))
    for (_, base), members in groups.items():
        if base and 1 < len(members) <= _MAX_VERSIONS:
            yield from _pair_group(members)


def _pair_group(members: list[tuple[Side, Version | None]]) -> Iterator[_NamePair]:
    members.sort(key=lambda member: (member[1] is not None, member[0]))
    # A definition is paired within its own file if possible.
    first_in_file = {side.path: (side, version) for side, version in reversed(members)}
    for side, version in members[1:]:
        other, other_version = first_in_file[side.path]
        if other == side:
            other, other_version = members[0]
        if version is None or _spelling(other) == _spelling(side):
            continue
        # `vec2` and `vec3` are two different things.
        if other_version and max(version.mark, other_version.mark) is Mark.WEAK:
            continue
        yield _NamePair(side, other, version, bool(other_version and other_version.numbered))


def _spelling(side: Side) -> str:
    return plain(side.symbol or _base_name(side.path))


def _path_pairs(files_by_folder: Mapping[str, Collection[str]]) -> list[_NamePair]:
    folders = set[str]()
    for folder in files_by_folder:
        while folder and folder not in folders:
            folders.add(folder)
            folder = _folder_of(folder)
    named = ((_folder_of(folder), _base_name(folder), Side(folder)) for folder in sorted(folders))
    # `http2/` has the same files as `http/`, and is no leftover.
    pairs = [
        pair
        for pair in _pair_names(named)
        if pair.version.mark > Mark.WEAK or not pair.marked.path[-2].isdigit()
    ]
    for folder, paths in files_by_folder.items():
        stems = [path[len(folder) : path.rfind(".")] for path in paths]
        if any(map(version_in, stems)):
            families = (source_language(path).family for path in paths)
            pairs += _pair_names(zip(families, stems, map(Side, paths), strict=True))
    archived = Version("", Mark.CERTAIN, numbered=False)
    for folder in folders:
        if _ARCHIVE_FOLDER.fullmatch(_base_name(folder)):
            pairs.append(_NamePair(Side(folder), Side(_folder_of(folder)), archived, False))
    return pairs


def _definition_pairs(paths: Collection[str], facts: Mapping[str, FileFacts]) -> list[_NamePair]:
    """Among the files of one folder."""
    marked = {symbol for path in paths for symbol in facts[path].fingerprints.marked}
    versions = filter(None, (version_in(symbol.rpartition(".")[2]) for symbol in marked))
    # A quick filter for the names that may be the base of a marked one.
    endings = tuple({version.base[-_FILTER_LENGTH:] for version in versions if version.base})
    if not endings:
        return []
    named = (
        (_scope(path, found), found.symbol.rpartition(".")[2], Side(path, found.symbol))
        for path in paths
        for found in facts[path].outline.definitions
        if found.symbol in marked or found.symbol.lower().replace("_", "").endswith(endings)
        if found.kind in _VERSIONED_KINDS
    )
    return sorted(_pair_names(named))[:_MAX_PAIRS_IN_FOLDER]


def _scope(path: str, found: Definition) -> object:
    """A method pairs within its class, a function with a function, and a type with a type."""
    owner = (path, found.owner) if found.owner else None
    return source_language(path).family, owner, found.kind in _CALLABLE_KINDS


# Step 2: compare the contents.


class _Contents(NamedTuple):
    token_runs: set[int]
    used_names: set[str]
    defined_names: set[str]


def _contents(side: Side, facts: FileFacts) -> _Contents:
    contents = _Contents(set(), set(), set())
    for index, body in zip(facts.fingerprints.functions, facts.fingerprints.bodies, strict=True):
        if side.contains(side.path, facts.functions[index].symbol):
            contents.token_runs.update(runs_of(body.shape))
    for found in facts.outline.definitions:
        if not side.contains(side.path, found.symbol):
            continue
        steps = (step for path in found.uses.paths for step in path.split("."))
        used = {*steps, *found.uses.members, *found.uses.own_members}
        contents.used_names.update(used - {found.name})
        version = version_in(found.name)
        name = version.base if version else plain(found.name)
        is_member = found.symbol != side.symbol and found.kind is not Kind.ALIAS
        if is_member and name not in _PRESCRIBED_NAMES:
            contents.defined_names.add(name)
    return contents


def _dice(ours: Set[object], theirs: Set[object], min_shared: int = 1) -> float:
    shared = len(ours & theirs)
    return 2 * shared / (len(ours) + len(theirs)) if shared >= min_shared else 0


def _compare_code(pair: _NamePair, facts: Mapping[str, FileFacts]) -> _Candidate | None:
    marked, other = pair.marked, pair.other
    ours, theirs = _contents(marked, facts[marked.path]), _contents(other, facts[other.path])
    code = _dice(ours.token_runs, theirs.token_runs)
    defined = _dice(ours.defined_names, theirs.defined_names, 2 if marked.symbol else 1)
    used = _dice(ours.used_names, theirs.used_names, 3)
    threshold = _MIN_SIMILARITY[pair.version.mark]
    if marked.symbol:
        if marked.path != other.path:
            threshold = max(threshold, _MIN_ACROSS_FILES)
        our_name, their_name = (side.symbol.rpartition(".")[2] for side in (marked, other))
        wraps = their_name in ours.used_names or our_name in theirs.used_names
        if wraps and code < _MIN_IF_WRAPPING:
            return None
    if max(code, defined, used) < threshold:
        return None
    return _Candidate(pair, code, frozenset([marked.path]), frozenset([other.path]))


def _compare_folders(pair: _NamePair, folders: Mapping[str, list[str]]) -> _Candidate | None:
    """Their similarity is the share of the marked folder's files that the other has too."""
    marked, other = pair.marked.path, pair.other.path
    ours = _files_below(marked, folders)
    theirs = _files_below(other, folders) - ours
    names = [path.removeprefix(marked) for path in ours]
    chosen = [
        name
        for name in names
        if plain(_base_name(name).rpartition(".")[0]) not in _PRESCRIBED_NAMES
    ]
    # `archive/page.tsx` below `page.tsx` is a route.
    if not chosen and marked.startswith(other):
        return None
    compared = chosen or names
    shared = sum(other + name in ours or other + name in theirs for name in compared)
    # A copy may have grown since, so the smaller side counts.
    has_grown = shared >= _MIN_SHARED_WITH_GROWN and not marked.startswith(other)
    share = shared / (min(len(compared), len(theirs)) if has_grown else len(compared))
    if share < max(_MIN_SIMILARITY[pair.version.mark], _MIN_FOR_FOLDERS):
        return None
    if marked.startswith(other):
        theirs &= {other + name for name in names}
    return _Candidate(pair, share, ours, theirs)


def _files_below(top: str, folders: Mapping[str, list[str]]) -> frozenset[str]:
    return frozenset().union(*(folders[folder] for folder in folders if folder.startswith(top)))


# Step 3: check who uses each side.


class _Users:
    """Which files refer to the candidates. Only files with new links are searched again."""

    def __init__(
        self, graph: Graph, candidates: Iterable[_Candidate], old: "_Users | None"
    ) -> None:
        self.graph = graph
        self._wanted = set[str]()
        for found in candidates:
            self._wanted.update(_nodes(graph, found.pair.marked, found.marked_files))
            self._wanted.update(_nodes(graph, found.pair.other, found.other_files))
        # By file: the wanted nodes that it refers to.
        self._references: dict[str, set[str]] = {}
        if not self._wanted:
            return
        reusable = old if old and old._wanted == self._wanted else None
        for path, links in graph.links.items():
            if reusable and reusable.graph.links.get(path) is links:
                nodes = reusable._references.get(path)
            else:
                nodes = (self._wanted & links.referenced) | (self._wanted & links.files)
            if nodes:
                self._references[path] = nodes

    def of(self, side: Side, files: Collection[str]) -> list[str]:
        nodes = set(_nodes(self.graph, side, files))
        return sorted(
            path
            for path, found in self._references.items()
            if not nodes.isdisjoint(found)
            if path not in files or (side.symbol and _is_used_in_own_file(self.graph, side))
        )

    def use(self, side: Side, files: Collection[str]) -> Use:
        graph, users = self.graph, self.of(side, files)
        test = next((path for path in users if graph.modules[path].zone is Zone.TEST), "")
        if all(_is_dead(graph, path, side.symbol) for path in files):
            return Use(tests=test, is_dead=True)
        live = (
            path
            for path in users
            if graph.modules[path].zone is Zone.PRODUCTION
            and _is_live_user(graph, path, side, files)
        )
        return Use(next(live, ""), test, any(_is_root(graph, path, side.symbol) for path in files))


def _nodes(graph: Graph, side: Side, files: Iterable[str]) -> list[str]:
    if not side.symbol:
        return list(files)
    owner, _, name = side.symbol.rpartition(".")
    node = name_node(side.path, side.symbol)
    if owner:
        return [node, member_key(name)]
    # Other files refer to it through its exports.
    exports = (one for one in graph.modules[side.path].outline.imports if one.path == side.symbol)
    return [node, *(name_node(side.path, one.key) for one in exports)]


def _is_used_in_own_file(graph: Graph, side: Side) -> bool:
    """A recursive call and an export do not count."""
    nodes = _nodes(graph, side, ())
    for node, targets in graph.links[side.path].edges.items():
        path, name = split(node)
        is_code = name not in GROUP_NODES and not is_export_key(name)
        if is_code and not targets.isdisjoint(nodes) and not side.contains(path, name):
            return True
    return False


def _is_live_user(graph: Graph, path: str, side: Side, files: Collection[str]) -> bool:
    """Not through dead code, an unused import, or a script that nothing starts."""
    links, analysis = graph.links[path], graph.file_analyses.get(path)
    if analysis is None:
        return True
    if analysis.script or _is_dead(graph, path, ""):
        return False
    if not side.symbol:
        loading = {at for at, to in enumerate(links.targets) if not set(to.loads).isdisjoint(files)}
        return not loading or not loading <= analysis.imports.keys()
    unused = {graph.modules[path].import_nodes[index] for index in analysis.imports}
    nodes = _nodes(graph, side, ())
    users = (node for node, to in links.edges.items() if not to.isdisjoint(nodes))
    names = (split(node)[1] for node in users if node not in unused)
    return any(name not in GROUP_NODES and not _is_dead(graph, path, name) for name in names)


def _is_dead(graph: Graph, path: str, symbol: str) -> bool:
    return path in graph.file_analyses and graph.file_analyses[path].is_dead(symbol)


def _is_root(graph: Graph, path: str, symbol: str) -> bool:
    module, roots = graph.modules[path], graph.links[path].roots
    published = module.role.shipped and module.role.public and not module.role.deploys
    if not symbol:
        return bool(roots) or published
    return name_node(path, symbol) in roots or any(
        found.implicit or (published and not found.private) for found in module.definitions[symbol]
    )


def _confirm(candidate: _Candidate, users: _Users) -> VersionPair | None:
    (marked, other, version, both_numbered), similarity, ours, theirs = candidate
    anchors, uses = (min(ours), min(theirs)), None
    if all(users.graph.modules[path].language.has_graph for path in anchors):
        uses = users.use(marked, ours), users.use(other, theirs)
    both_used = all(use.in_production for use in uses or ())
    # Numbered or legacy versions that are all in use are stages of a format or an API.
    are_stages = both_numbered or "legacy" in marked.symbol.lower()
    if both_used and (are_stages or similarity < _MIN_IF_BOTH_USED[version.mark]):
        return None
    # This is only for files, because a copied folder still imports from the original.
    may_wrap = not (marked.symbol or marked.is_folder) and similarity < _MIN_IF_WRAPPING
    if may_wrap and (
        other.path in users.of(marked, ours) or marked.path in users.of(other, theirs)
    ):
        return None
    return VersionPair(marked, other, anchors, len(ours), uses)


def _pairs_by_file(
    candidates: Iterable[_Candidate], users: _Users
) -> dict[str, tuple[VersionPair, ...]]:
    """A pair that lies inside a reported pair of files or folders is left out."""
    by_file: dict[str, tuple[VersionPair, ...]] = {}
    for found in sorted(candidates, key=lambda c: (bool(c.pair.marked.symbol), c.pair.marked)):
        outer_pairs = by_file.get(min(found.marked_files), ())
        if any(_lies_inside(found.pair, outer) for outer in outer_pairs):
            continue
        if pair := _confirm(found, users):
            for path in found.marked_files | found.other_files:
                by_file[path] = (*by_file.get(path, ()), pair)
    return by_file


def _lies_inside(pair: _NamePair, outer: VersionPair) -> bool:
    return any(
        first.contains(*pair.marked) and second.contains(*pair.other)
        for first, second in ((outer.marked, outer.other), (outer.other, outer.marked))
    )


@dataclass(frozen=True, eq=False)
class VersionIndex(WorkspaceIndex[VersionPair]):
    """Gives a file each pair that it is part of. Only pairs in changed files are compared again."""

    # The production source files, and the same by folder.
    files: frozenset[str] = frozenset()
    folders: Mapping[str, list[str]] = field(default_factory=dict)
    path_pairs: Collection[_NamePair] = ()
    # By folder.
    definition_pairs: Mapping[str, list[_NamePair]] = field(default_factory=dict)
    candidates: Mapping[_NamePair, _Candidate | None] = field(default_factory=dict)
    users: _Users | None = None

    def updated(
        self, workspace: Workspace, before: Mapping[str, FileFacts | None]
    ) -> "VersionIndex":
        facts, graph = workspace.facts, workspace.graph
        production = graph.production_files(before)
        added_or_removed = self.files.intersection(before) ^ production
        files, folders, path_pairs = self.files, self.folders, self.path_pairs
        if added_or_removed:
            files ^= added_or_removed
            folders = _by_folder(files)
            path_pairs = _path_pairs(folders)

        definition_pairs = dict(self.definition_pairs)
        renamed = {
            p for p in production - added_or_removed if _names(before[p]) != _names(facts[p])
        }
        for folder in set(map(_folder_of, added_or_removed | renamed)):
            definition_pairs.pop(folder, None)
            if pairs := _definition_pairs(folders.get(folder, ()), facts):
                definition_pairs[folder] = pairs

        candidates = {}
        for pair in chain(path_pairs, *definition_pairs.values()):
            if pair.marked.is_folder:
                is_stale = bool(added_or_removed)
            else:
                is_stale = pair.marked.path in before or pair.other.path in before
            if pair in self.candidates and not is_stale:
                candidates[pair] = self.candidates[pair]
            else:
                candidates[pair] = _compare(pair, folders, facts)

        users, by_file = self.users, self.by_file
        if users is None or users.graph is not graph or candidates != self.candidates:
            similar = list(filter(None, candidates.values()))
            users = _Users(graph, similar, self.users)
            by_file = _pairs_by_file(similar, users)
        return VersionIndex(
            by_file, files, folders, path_pairs, definition_pairs, candidates, users
        )


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in sorted(paths):
        folders.setdefault(_folder_of(path), []).append(path)
    return folders


def _names(facts: FileFacts | None) -> list[tuple[str, Kind]]:
    return [(found.symbol, found.kind) for found in facts.outline.definitions] if facts else []


def _compare(
    pair: _NamePair, folders: Mapping[str, list[str]], facts: Mapping[str, FileFacts]
) -> _Candidate | None:
    return _compare_folders(pair, folders) if pair.marked.is_folder else _compare_code(pair, facts)


def detect_leftover_version(data: FileData, config: Settings) -> list[RawFinding]:
    pairs = VersionIndex.results(data)
    return [_finding(pair, data) for pair in pairs if pair.anchors[0] == data.path]


def _name(side: Side) -> str:
    name = _base_name(side.path)
    return side.symbol or (f"{name or '.'}/" if side.is_folder else name)


def _place(side: Side, facts: FileFacts) -> Place:
    places = zip(facts.outline.definitions, facts.definition_places, strict=True)
    whole_file = Place(_TOP, _TOP, facts.code_lines)
    return next((place for found, place in places if found.symbol == side.symbol), whole_file)


def _who_uses(pair: VersionPair, uses: tuple[Use, Use]) -> str:
    names = _name(pair.marked), _name(pair.other)

    def which(used: list[bool]) -> str:
        if all(used):
            return "both"
        return f"`{names[used.index(True)]}`" if any(used) else "neither"

    if all(use.is_root and not use.production for use in uses):
        return "each is an entry point of its own"
    for name, use in zip(names, uses, strict=True):
        if not (use.is_dead or use.in_production or use.tests):
            return f"no live code refers to `{name}`, but something may look it up by name"
    production = which([use.in_production for use in uses])
    tests = which([bool(use.tests) for use in uses])
    return f"production uses {production}, and the tests import {tests}"


def _finding(pair: VersionPair, data: FileData) -> RawFinding:
    marked, other, anchor = pair.marked, pair.other, pair.anchors[1]
    place = _place(marked, data.facts)
    where = f" in {anchor}" if other.symbol and anchor != data.path else ""
    message = f"`{_name(marked)}` is another version of `{_name(other)}`{where}"
    related = [(anchor, _place(other, data.others[anchor]).name, f"`{_name(other)}`")]
    if pair.uses:
        message += f"; {_who_uses(pair, pair.uses)}"
        related += [
            (path, _TOP, f"{verb} `{_name(side)}`")
            for side, use in zip((marked, other), pair.uses, strict=True)
            for path, verb in [(use.production, "uses"), (use.tests, "tests")]
            if path
        ]
    if marked.is_folder:
        size, typical, unit = pair.files, _TYPICAL_FILES, "file"
    else:
        size, typical, unit = place.lines, _TYPICAL_LINES, "line"
    return {
        "span": place.name,
        "content": place.whole,
        "symbol": _name(marked),
        "message": message,
        "confidence": 0.8,
        "severity": severity_of_size(size, typical),
        "basis": f"{counted(size, unit)}, where {typical} is typical",
        "count": pair.files,
        "fix": Fix.MANUAL,
        "related": related,
    }


LEFTOVER_VERSION = Detector(
    name="leftover-version",
    tier=4,
    category="duplication",
    why="It is unclear which one is current, so fixes and tests go to the one that never runs.",
    how="Choose one, move every caller and test to it, give it the plain name, delete the other.",
    detect=detect_leftover_version,
    index=VersionIndex,
    needs_graph=True,
    explains_dead_code=True,
    finds="`parse_v2` beside `parse`, for functions, classes, files and folders, and who uses each",
    spares="numbered versions that production all uses, such as `v1/` and `v2/`; a wrapper or a "
    "subclass of the other; names like `simple_tag` or `to_copy` whose code is not alike",
    fixed_by="a person",
    example=Example(
        """\
def parse(line):
    return line.split(",")


def parse_v2(line):
    return [cell.strip() for cell in line.split(",")]


if __name__ == "__main__":
    print(parse("a,b"), parse_v2("c, d"))
""",
        """\
def parse(line):
    return [cell.strip() for cell in line.split(",")]


if __name__ == "__main__":
    print(parse("a,b"), parse("c, d"))
""",
    ),
)
