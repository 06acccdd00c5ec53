"""Pairs each marked name, of a definition, a file or a folder, with the one that it is beside."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from deburr.graph.copies.ties import Side
from deburr.languages.registry import source_language
from deburr.syntax.facts import FileFacts, Kind
from deburr.syntax.versions import Version, plain, version_in

_CALLED = frozenset({Kind.FUNCTION, Kind.METHOD})
# A variable's name says too little: `old_value` is not a version of `value`.
_VERSIONED = _CALLED | {Kind.CLASS, Kind.TYPE}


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
        if len(members) < 2 or not base:
            continue
        members.sort(key=lambda member: (member[1] is not None, member[0]))
        # A definition's twin is first looked for in its own file.
        first = {side.path: (side, version) for side, version in reversed(members)}
        for side, version in members[1:]:
            other, others = first[side.path] if first[side.path][0] != side else members[0]
            if version and other != side and _spelling(other) != _spelling(side):
                yield Namesakes(side, other, version, bool(others and others.numbered))


def _spelling(side: Side) -> str:
    return plain(side.symbol or _name_of(side.path))


def among_paths(paths: Collection[str]) -> list[Namesakes]:
    folders = set[str]()
    for path in paths:
        while (path := folder_of(path)) and path not in folders:
            folders.add(path)
    files = (
        (
            (folder_of(path), source_language(path).family),
            _name_of(path).rpartition(".")[0],
            Side(path),
        )
        for path in paths
    )
    found = [*_paired(files), *_paired((folder_of(f), _name_of(f), Side(f)) for f in folders)]
    # A folder that is called only `old` or `backup` holds versions of what lies around it.
    for folder in folders:
        if (version := version_in(_name_of(folder))) and not (version.base or version.numbered):
            found.append(Namesakes(Side(folder), Side(folder_of(folder)), version, False))
    return found


def among_definitions(paths: Iterable[str], facts: Mapping[str, FileFacts]) -> list[Namesakes]:
    """For the files of one folder. A method's twin is in its class."""
    symbols = (symbol for path in paths for symbol in facts[path].prints.marked)
    versions = filter(None, (version_in(symbol.rpartition(".")[2]) for symbol in symbols))
    bases = tuple({version.base[-3:] for version in versions})
    return list(
        _paired(
            (
                (family, owner and (path, owner), found.kind in _CALLED),
                name,
                Side(path, found.symbol),
            )
            for path in (paths if bases else ())
            for family, marked in [(source_language(path).family, facts[path].prints.marked)]
            for found in facts[path].outline.definitions
            if found.kind in _VERSIONED
            and (plain(found.symbol).endswith(bases) or found.symbol in marked)
            for owner, _, name in [found.symbol.rpartition(".")]
        )
    )
