"""Tells where files have gone since the last scan."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import eq

from msgspec.structs import replace

from deburr.core.finding import Finding
from deburr.core.source import split_words
from deburr.ledger.marks import sketch_of, sketch_similarity, unpacked

_SKETCH_SIZE = 24
_SAME_FILE = 0.7
# A file with the same name in another folder needs less similarity.
_SAME_NAMESAKE = 0.5

_Sketches = Mapping[str, frozenset[int]]


def file_sketch(data: bytes) -> str:
    return sketch_of(split_words(data), _SKETCH_SIZE)


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def find_moves(gone: Mapping[str, str], arrived: Mapping[str, str]) -> dict[str, str]:
    """Maps old paths to new ones. Both arguments map paths to sketches."""
    old = {path: unpacked(sketch) for path, sketch in gone.items()}
    new = {path: unpacked(sketch) for path, sketch in arrived.items()}
    namesakes = defaultdict(list)
    for path in new:
        namesakes[base_name(path)].append(path)
    moves = _paired({path: namesakes[base_name(path)] for path in old}, old, new, _SAME_NAMESAKE)
    rest = sorted(new.keys() - set(moves.values()))
    return moves | _paired(dict.fromkeys(old.keys() - moves, rest), old, new, _SAME_FILE)


def _paired(
    candidates: Mapping[str, Sequence[str]], old: _Sketches, new: _Sketches, least: float
) -> dict[str, str]:
    """Pairs the most similar files first.

    Ties go to the paths with more trailing parts in common.
    """
    pairs = sorted(
        (-alike, -_shared_steps(source, target), source, target)
        for source, targets in candidates.items()
        for target in targets
        if (alike := sketch_similarity(old[source], new[target])) >= least
    )
    moves: dict[str, str] = {}
    taken = set()
    for *_, source, target in pairs:
        if source not in moves and target not in taken:
            moves[source] = target
            taken.add(target)
    return moves


def _shared_steps(left: str, right: str) -> int:
    return sum(map(eq, left.split("/")[::-1], right.split("/")[::-1]))


def moved_to(finding: Finding, path: str) -> Finding:
    """The finding at a new path. A finding on a whole file has the file's name as its symbol."""
    named_after_file = finding.symbol == base_name(finding.file)
    folder = path.rpartition("/")[0] or "."
    by_folder = finding.cluster.startswith(f"{finding.detector}:")
    return replace(
        finding,
        file=path,
        symbol=base_name(path) if named_after_file else finding.symbol,
        cluster=f"{finding.detector}:{folder}" if by_folder else finding.cluster,
    )
