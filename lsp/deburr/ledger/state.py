"""`state.json`: every finding that a scan has shown, and the merge of a new scan into it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct, field, json
from msgspec.structs import replace

from deburr.detectors.registry import DETECTORS
from deburr.ledger.normalize import ZONE_WEIGHTS, short_hash
from deburr.ledger.storage import Stored
from deburr.schema.finding import Finding, Status
from deburr.schema.settings import Settings
from deburr.schema.zone import Zone


class Entry(Struct, frozen=True):
    finding: Finding
    # The key, in `State.configs`, of the config in force when a scan last saw it.
    config: str = ""
    # Its tier times its zone's weight: as it is now, and the most that it has been.
    weight: float = 1
    full_weight: float = 1

    @property
    def at_full_weight(self) -> Finding:
        """What it owes strictly: neither a lower tier nor a quieter zone takes anything off."""
        if self.full_weight <= self.weight:
            return self.finding
        return replace(self.finding, impact=self.finding.impact * self.full_weight / self.weight)


class State(Stored):
    entries: tuple[Entry, ...] = ()
    configs: dict[str, Settings] = field(default_factory=dict)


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
    settings: Settings,
    zone_of: Callable[[str], Zone],
    unconfirmed: Callable[[Entry], bool],
) -> State:
    """`findings` are identified, and include the hidden ones, which the ledger does not keep."""
    config = short_hash(json.encode(settings))
    owing = {e.finding.id: e for e in state.entries if e.finding.status is not Status.RESOLVED}
    entries = {
        finding.id: _seen(finding, config, zone_of(finding.file), owing.get(finding.id))
        for finding in findings
        if finding.shown
    }
    silenced = {finding.id for finding in findings if finding.status is Status.STALE}
    for entry in state.entries:
        old = entry.finding
        if old.id not in entries:
            stale = old.id in owing and (old.id in silenced or unconfirmed(entry))
            status = Status.STALE if stale else Status.RESOLVED
            entries[old.id] = replace(entry, finding=replace(old, status=status))
    needed = {e.config for e in entries.values() if e.finding.status is not Status.RESOLVED}
    configs = {**state.configs, config: settings}
    return State(
        entries=tuple(entries[key] for key in sorted(entries)),
        configs={key: configs[key] for key in sorted(needed & configs.keys())},
    )


def _seen(finding: Finding, config: str, zone: Zone, earlier: Entry | None) -> Entry:
    weight, usual = (
        tier * ZONE_WEIGHTS[zone] for tier in (finding.tier, DETECTORS[finding.detector].tier)
    )
    full_weight = max(weight, usual, earlier.full_weight if earlier else 0)
    return Entry(replace(finding, narrative=None), config, weight, full_weight)
