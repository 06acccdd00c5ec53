"""Matches a scan's findings with the ledger's, so that each keeps its id."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from deburr.core.finding import Finding, Status
from deburr.ledger.marks import short_hash, sketch_similarity, unpacked

# Takes a path and a name: whether the file still defines the name or, for "", still exists.
IsDefined = Callable[[str, str], bool]

_RENAMED = 0.75
# Code with fewer distinct words than this could be anywhere by chance.
_DISTINCTIVE_WORDS = 6
# The limit on pairwise comparisons for one detector in one file.
_MAX_PAIRS = 10_000

# The keys for matching within a file, most certain first: unchanged, moved, edited, renamed.
_KEYS: tuple[Callable[[Finding], Hashable], ...] = (
    lambda f: (f.key, f.marks.scope, f.marks.context),
    lambda f: (f.key, f.marks.scope),
    lambda f: (f.subject, f.marks.scope),
    lambda f: (f.key, f.marks.context),
)


def is_distinctive(sketch: str) -> bool:
    return len(unpacked(sketch)) >= _DISTINCTIVE_WORDS


def resemble(left: str, right: str) -> bool:
    return sketch_similarity(unpacked(left), unpacked(right)) >= _RENAMED


class _Matching:
    def __init__(self, known: Iterable[Finding]) -> None:
        self.ids: dict[int, str] = {}
        # The findings that are not matched yet, by their index in the scan.
        self.new: dict[int, Finding] = {}
        in_order = sorted(known, key=lambda f: (f.status is Status.RESOLVED, f.line, f.column))
        self.free = {old.id: old for old in in_order}

    def owed(self) -> list[Finding]:
        return [old for old in self.free.values() if old.status is not Status.RESOLVED]

    def pair(self, index: int, old_id: str) -> None:
        self.ids[index] = old_id
        del self.new[index], self.free[old_id]

    def by_key(self, candidates: Iterable[Finding], key: Callable[[Finding], Hashable]) -> None:
        waiting: dict[Hashable, list[str]] = defaultdict(list)
        if not self.new:
            return
        for old in reversed(list(candidates)):
            waiting[key(old)].append(old.id)
        if not waiting:
            return
        for index, finding in list(self.new.items()):
            if same := waiting.get(key(finding)):
                self.pair(index, same.pop())

    def by_likeness(self) -> None:
        """For code that was renamed, and perhaps edited a little."""
        groups = defaultdict(list)
        if not self.new:
            return
        for old in self.owed():
            groups[old.detector, old.file].append((old.id, unpacked(old.marks.sketch)))
        pairs = []
        for index, finding in self.new.items():
            group = groups[finding.detector, finding.file]
            if not group or len(group) ** 2 > _MAX_PAIRS:
                continue
            own = unpacked(finding.marks.sketch)
            for old_id, sketch in group:
                if (similarity := sketch_similarity(own, sketch)) >= _RENAMED:
                    pairs.append((-similarity, index, old_id))
        for _, index, old_id in sorted(pairs):
            if index in self.new and old_id in self.free:
                self.pair(index, old_id)


def _match(matching: _Matching, holds: IsDefined) -> None:
    for key in _KEYS:
        matching.by_key(matching.free.values(), key)
    # Of several identical findings, the renamed one is the one whose function is gone.
    orphaned = (old for old in matching.owed() if not holds(old.file, old.marks.scope))
    matching.by_key(orphaned, lambda f: f.key)
    matching.by_key(matching.free.values(), lambda f: f.key)
    # A linter's findings have no marks.
    unmarked = (old for old in matching.free.values() if not old.marks.context)
    matching.by_key(unmarked, lambda f: f.subject)
    matching.by_key(matching.owed(), lambda f: (f.detector, f.file, f.fingerprint))
    matching.by_likeness()

    # Code that went to another file.
    def left() -> Iterator[Finding]:
        return (f for f in matching.owed() if not holds(f.file, f.marks.scope or f.symbol))

    distinctive = (old for old in left() if is_distinctive(old.marks.sketch))
    matching.by_key(distinctive, lambda f: (f.detector, f.symbol, f.fingerprint))
    in_function = (old for old in left() if old.marks.scope)
    matching.by_key(in_function, lambda f: (f.detector, f.symbol, f.marks.scope))
    # A resolved finding has returned with its original id, as after a change of branch.
    past = (old for old in matching.free.values() if old.status is Status.RESOLVED)
    matching.by_key(past, lambda f: f.id)


def _match_hidden(matching: _Matching) -> None:
    """Matches hidden findings strictly: one may have been there all along beside a fixed one."""
    matching.by_key(matching.free.values(), _KEYS[0])
    distinct = (
        old
        for old in matching.free.values()
        if old.status in (Status.STALE, Status.RESOLVED)
        or not old.marks.scope
        or is_distinctive(old.marks.sketch)
    )
    matching.by_key(distinct, _KEYS[1])
    stale = (old for old in matching.free.values() if old.status is Status.STALE)
    matching.by_key(stale, _KEYS[2])


def hiding_in(hidden: Sequence[Finding], known: Iterable[Finding]) -> set[str]:
    """The ids of those known findings that are among the hidden ones."""
    matching = _Matching(known)
    matching.new = dict(enumerate(hidden))
    _match_hidden(matching)
    return set(matching.ids.values())


def identify(
    findings: Sequence[Finding], known: Sequence[Finding], holds: IsDefined
) -> list[Finding]:
    """The findings with their stable ids. The paths in `known` must already reflect file moves."""
    matching = _Matching(known)
    doubted = {at: f for at, f in enumerate(findings) if not f.shown and f.status != Status.STALE}
    matching.new = {at: finding for at, finding in enumerate(findings) if at not in doubted}
    _match(matching, holds)
    unknown, matching.new = matching.new, doubted
    _match_hidden(matching)

    ids = matching.ids
    taken = {old.id for old in known}
    for index, finding in (unknown | matching.new).items():
        ids[index] = finding.id
        while ids[index] in taken:
            ids[index] = short_hash(ids[index])
        taken.add(ids[index])
    return [f if f.id == ids[at] else replace(f, id=ids[at]) for at, f in enumerate(findings)]
