"""Matches each `wontfix` decision to its finding without using ids, as a fresh clone must."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from deburr.core.finding import Finding
from deburr.ledger.decisions import Decision
from deburr.ledger.identity import IsDefined, is_distinctive, resemble


class _Search:
    """Each method is one matching strategy. An ambiguous match declines nothing."""

    def __init__(self, findings: Sequence[Finding], detectors: set[str], holds: IsDefined) -> None:
        self._holds = holds
        self._by_subject: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
        self._by_file: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        self._by_code: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for finding in findings:
            if finding.detector in detectors:
                self._by_subject[finding.subject].append(finding)
                self._by_file[finding.detector, finding.file].append(finding)
                self._by_code[finding.detector, finding.fingerprint].append(finding)

    def _peers(self, decision: Decision) -> list[Finding]:
        found = self._by_subject[decision.subject]
        peers = (f for f in found if f.marks.scope == decision.scope or not decision.context)
        return sorted(peers, key=lambda f: (f.line, f.column))

    def _has_left(self, decision: Decision) -> bool:
        return not self._holds(decision.path, decision.scope or decision.symbol)

    def untouched(self, decision: Decision) -> list[Finding]:
        return [
            f
            for f in self._peers(decision)
            if f.fingerprint == decision.fingerprint and decision.context in ("", f.marks.context)
        ]

    def in_its_place(self, decision: Decision) -> list[Finding]:
        peers = self._peers(decision)
        if len(peers) == decision.of:
            return peers[decision.nth - 1 : decision.nth]
        same = [f for f in peers if f.fingerprint == decision.fingerprint]
        return same if len(peers) > decision.of else []

    def renamed(self, decision: Decision) -> list[Finding]:
        if not self._has_left(decision):
            return []
        distinctive = is_distinctive(decision.sketch)
        return [
            f
            for f in self._by_file[decision.detector, decision.path]
            if (distinctive and resemble(f.marks.sketch, decision.sketch))
            or (f.marks.context == decision.context and f.fingerprint == decision.fingerprint)
            or (f.marks.context == decision.context and f.marks.sketch == decision.sketch != "")
        ]

    def moved(self, decision: Decision) -> list[Finding]:
        if not self._has_left(decision):
            return []
        is_gone = not self._holds(decision.path, "")
        return [
            f
            for f in self._by_code[decision.detector, decision.fingerprint]
            if f.symbol == decision.symbol
            and (
                is_distinctive(decision.sketch) or (is_gone and f.marks.context == decision.context)
            )
        ]


def find_declined(
    decisions: Iterable[Decision], findings: Sequence[Finding], holds: IsDefined
) -> dict[str, Decision]:
    """The decision for each declined finding, by the finding's id."""
    waiting = list(decisions)
    if not waiting:
        return {}
    search = _Search(findings, {decision.detector for decision in waiting}, holds)
    ways: list[Callable[[Decision], list[Finding]]]
    ways = [search.untouched, search.in_its_place, search.renamed, search.moved]
    declined: dict[str, Decision] = {}
    for way in ways:
        unmatched = []
        for decision in waiting:
            fitting = [f for f in way(decision) if f.id not in declined]
            # A linter's finding has no marks, so its decision covers all identical findings.
            if len(fitting) == 1 or (fitting and not decision.context):
                declined |= {finding.id: decision for finding in fitting}
            else:
                unmatched.append(decision)
        waiting = unmatched
    return declined
