"""`state.json`: every finding that a scan has shown, and the merge of a new scan into it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from deburr.ledger.normalize import short_hash
from deburr.ledger.storage import Stored
from deburr.schema.finding import Finding, Status
from deburr.schema.settings import Thresholds


class Entry(Struct, frozen=True):
    finding: Finding
    # Those in force when a scan last saw it.
    thresholds: Thresholds


class State(Stored):
    entries: tuple[Entry, ...] = ()


def identify(
    findings: Sequence[Finding], known: Sequence[Finding], exists: Callable[[str], bool]
) -> list[Finding]:
    """Gives each finding the id under which the ledger knows it, surest match first."""
    ids: dict[int, str] = {}
    free = {old.id: old for old in known}

    def match(candidates: Iterable[Finding], key: Callable[[Finding], Hashable]) -> None:
        waiting: dict[Hashable, list[str]] = defaultdict(list)
        for old in sorted(candidates, key=lambda old: (old.status is Status.RESOLVED, old.line)):
            waiting[key(old)].append(old.id)
        for index, finding in enumerate(findings):
            if index not in ids and (same := waiting.get(key(finding))):
                ids[index] = free.pop(same.pop(0)).id

    match(free.values(), lambda f: f.key)
    match(free.values(), lambda f: f.subject)
    moved = [old for old in free.values() if old.status is not Status.RESOLVED]
    moved = [old for old in moved if not exists(old.file)]
    match(moved, lambda f: (f.detector, f.symbol, f.fingerprint, f.file.rpartition("/")[2]))
    match([m for m in moved if m.id in free], lambda f: (f.detector, f.symbol, f.fingerprint))

    taken = {old.id for old in known}
    for index, finding in enumerate(findings):
        new_id = finding.id
        while index not in ids and new_id in taken:
            new_id = short_hash(new_id)
        taken.add(ids.setdefault(index, new_id))
    return [replace(finding, id=ids[index]) for index, finding in enumerate(findings)]


def merge(
    state: State,
    findings: Sequence[Finding],
    thresholds: Thresholds,
    unconfirmed: Callable[[Entry], bool],
) -> State:
    """`findings` are identified, and include the hidden ones, which the ledger does not keep."""
    entries = {
        finding.id: Entry(replace(finding, narrative=None), thresholds)
        for finding in findings
        if finding.shown
    }
    silenced = {finding.id for finding in findings if finding.status is Status.STALE}
    for entry in state.entries:
        old = entry.finding
        if old.id not in entries:
            owed = old.status is not Status.RESOLVED
            stale = owed and (old.id in silenced or unconfirmed(entry))
            status = Status.STALE if stale else Status.RESOLVED
            entries[old.id] = replace(entry, finding=replace(old, status=status))
    return State(entries=tuple(entries[key] for key in sorted(entries)))
