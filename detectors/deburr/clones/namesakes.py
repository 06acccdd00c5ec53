"""Pairs each marked name, of a definition, a file or a folder, with the one that it is beside."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from deburr.clones.file_clones import Side
from deburr.core.facts import Definition, FileFacts, Kind
from deburr.core.version_names import Mark, Version, plain, version_in
from deburr.languages.registry import source_language

_CALLED = frozenset({Kind.FUNCTION, Kind.METHOD})
# A variable's name says too little: `old_value` is not a version of `value`.
_VERSIONED = _CALLED | {Kind.CLASS, Kind.TYPE}
# A folder that holds versions of what lies around it.
_SHELF = re.compile(
    r"(?i)[._]*(old|legacy|bak|orig|original|backups?|archived?|deprecated)[\d._-]*"
)
_TELLING_END = 8
# More than this is a scheme of numbering, or the work of a generator.
_MOST_VERSIONS, _MOST_IN_A_FOLDER = 10, 100


class Namesakes(NamedTuple):
    marked: Side
    other: Side
    version: Version
    # The other has a version's number too, as the stages of a format or an API do.
    both_numbered: bool


def folder_of(path: str) -> str:
    return path[: path.rstrip("/").rfind("/") + 1]


def _name_of(path: str) -> str:
    return path[len(folder_of(path)) :].rstrip("/")


def _paired(named: Iterable[tuple[object, str, Side]]) -> Iterator[Namesakes]:
    """Each is a side with its name, after what must be the same for both of a pair."""
    kin: dict[tuple[object, str], list[tuple[Side, Version | None]]] = defaultdict(list)
    for sort, name, side in named:
        version = version_in(name)
        kin[sort, version.base if version else plain(name)].append((side, version))
    for (_, base), members in kin.items():
        if not (base and 1 < len(members) <= _MOST_VERSIONS):
            continue
        members.sort(key=lambda member: (member[1] is not None, member[0]))
        # A definition's twin is first looked for in its own file.
        first = {side.path: (side, version) for side, version in reversed(members)}
        for side, version in members[1:]:
            other, others = first[side.path] if first[side.path][0] != side else members[0]
            # `vec2` and `vec3` are two things.
            faint = version and others and max(version.mark, others.mark) is Mark.FAINT
            if version and not faint and _spelling(other) != _spelling(side):
                yield Namesakes(side, other, version, bool(others and others.numbered))


def _spelling(side: Side) -> str:
    return plain(side.symbol or _name_of(side.path))


def among_paths(files: Mapping[str, Collection[str]]) -> list[Namesakes]:
    """`files` are by folder."""
    folders = set[str]()
    for folder in files:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder_of(folder)
    named = ((folder_of(folder), _name_of(folder), Side(folder)) for folder in sorted(folders))
    # `http2/` has the same files as `http/`.
    found = [
        pair
        for pair in _paired(named)
        if pair.version.mark > Mark.FAINT or not pair.marked.path[-2].isdigit()
    ]
    for folder, paths in files.items():
        stems = [path[len(folder) : path.rfind(".")] for path in paths]
        if any(map(version_in, stems)):
            families = (source_language(path).family for path in paths)
            found += _paired(zip(families, stems, map(Side, paths), strict=True))
    shelves = (folder for folder in folders if _SHELF.fullmatch(_name_of(folder)))
    shelved = Version("", Mark.SURE, numbered=False)
    return found + [Namesakes(Side(f), Side(folder_of(f)), shelved, False) for f in shelves]


def among_definitions(paths: Collection[str], facts: Mapping[str, FileFacts]) -> list[Namesakes]:
    """For the files of one folder."""
    marked = {symbol for path in paths for symbol in facts[path].fingerprints.marked}
    versions = filter(None, (version_in(symbol.rpartition(".")[2]) for symbol in marked))
    # A quick test for a name that may be the base of one of them.
    ends = tuple({version.base[-_TELLING_END:] for version in versions if version.base})
    named = (
        (_sort(path, found), found.symbol.rpartition(".")[2], Side(path, found.symbol))
        for path in (paths if ends else ())
        for found in facts[path].outline.definitions
        if found.symbol in marked or found.symbol.lower().replace("_", "").endswith(ends)
        if found.kind in _VERSIONED
    )
    return sorted(_paired(named))[:_MOST_IN_A_FOLDER]


def _sort(path: str, found: Definition) -> object:
    """A method's twin is in its class, and a function's is a function."""
    return source_language(path).family, found.owner and (path, found.owner), found.kind in _CALLED
