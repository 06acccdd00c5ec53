"""How much two namesakes have in common, from 0 to 1."""

from collections.abc import Collection, Iterator, Mapping, Set
from typing import NamedTuple

from deburr.clones.alignment import runs_of
from deburr.clones.file_clones import Side
from deburr.core.facts import Definition, FileFacts, Kind
from deburr.core.version_names import plain, version_in

# Any file or class may have these.
_COMMON = frozenset(
    {
        "init",
        "main",
        "index",
        "mod",
        "logger",
        "log",
        "app",
        "router",
        "constructor",
        "page",
        "route",
        "layout",
    }
)


class Resemblance(NamedTuple):
    code: float
    # By their code, by what they use, or by the names that they define.
    best: float


def _share(ours: Set[object], theirs: Set[object], least: int = 1) -> float:
    shared = len(ours & theirs)
    return 2 * shared / (len(ours) + len(theirs)) if shared >= least else 0


def of_folders(marked: Side, other: Side, paths: Collection[str]) -> Resemblance:
    """The share of the marked one's files that the other has too."""
    names = [path.removeprefix(marked.path) for path in paths if path.startswith(marked.path)]
    telling = [name for name in names if plain(name.rpartition(".")[0]) not in _COMMON]
    telling = telling or names
    share = sum(other.path + name in paths for name in telling) / len(telling)
    return Resemblance(share, share)


def of_code(marked: Side, other: Side, facts: Mapping[str, FileFacts]) -> Resemblance:
    sides = [(side, facts[side.path]) for side in (marked, other)]
    runs, used, defined = (
        [set(part(side, file)) for side, file in sides] for part in (_runs, _used, _defined)
    )
    code, names = _share(runs[0], runs[1]), _share(defined[0], defined[1], 1 + bool(marked.symbol))
    return Resemblance(code, max(code, names, _share(used[0], used[1], 3)))


def is_built_on(one: Side, other: Side, facts: Mapping[str, FileFacts]) -> bool:
    """Whether one of two definitions calls or extends the other."""
    return any(
        used.symbol.rpartition(".")[2] in _used(user, facts[user.path])
        for user, used in [(one, other), (other, one)]
    )


def _definitions(side: Side, file: FileFacts) -> Iterator[Definition]:
    return (found for found in file.outline.definitions if side.holds(side.path, found.symbol))


def _runs(side: Side, file: FileFacts) -> Iterator[object]:
    for at, body in zip(file.fingerprints.functions, file.fingerprints.bodies, strict=True):
        if side.holds(side.path, file.functions[at].symbol):
            yield from runs_of(body.shape)


def _used(side: Side, file: FileFacts) -> Iterator[object]:
    for found in _definitions(side, file):
        paths = (part for path in found.uses.paths for part in path.split("."))
        yield from {*paths, *found.uses.members, *found.uses.own_members} - {found.name}


def _defined(side: Side, file: FileFacts) -> Iterator[object]:
    for found in _definitions(side, file):
        version = version_in(found.name)
        name = version.base if version else plain(found.name)
        if found.symbol != side.symbol and name not in _COMMON and found.kind is not Kind.ALIAS:
            yield name
