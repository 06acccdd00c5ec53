"""Clusters, and the order in which people should read them."""

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from deburr.core.finding import FEATURE_CLUSTER, Finding
from deburr.ledger.rules import BUG, rule_of
from deburr.rules.dead_code import DEAD_CODE

# Below this impact a bug is as often deliberate as not, such as a catch-all around some lines.
_SMALL_BUG = 0.6


class Concern(IntEnum):
    """The sections of a listing, in their order."""

    BUGS = 0
    REMOVABLE = 1
    SMALL_BUGS = 2
    OTHER = 3

    @property
    def heading(self) -> str:
        return ("Probable bugs", "Removable code", "Smaller bugs", "Largest debts")[self]


def is_probable_bug(finding: Finding) -> bool:
    return finding.category == BUG or rule_of(finding.detector).secret


def _concern_of(finding: Finding) -> Concern:
    rule = rule_of(finding.detector)
    if is_probable_bug(finding):
        is_small = finding.impact < _SMALL_BUG and not (rule.breaks_start or rule.secret)
        return Concern.SMALL_BUGS if is_small else Concern.BUGS
    is_removable = rule.whole_file or finding.detector == DEAD_CODE.name
    return Concern.REMOVABLE if is_removable else Concern.OTHER


class Cluster(NamedTuple):
    name: str
    findings: list[Finding]

    @property
    def title(self) -> str:
        first = self.findings[0]
        place = self.name.removeprefix(f"{first.detector}:")
        if self.name.startswith(f"{FEATURE_CLUSTER}:") or place == self.name:
            return self.name
        in_folder = place == "." or any(f.file.startswith(f"{place}/") for f in self.findings)
        return f"{first.detector} in {place}/" if in_folder else self.name

    @property
    def tier(self) -> int:
        return self.findings[0].tier

    @property
    def debt(self) -> float:
        return math.fsum(finding.debt for finding in self.findings)

    @property
    def concern(self) -> Concern:
        return min(map(_concern_of, self.findings))

    @property
    def has_bug(self) -> bool:
        return any(map(is_probable_bug, self.findings))

    def in_reading_order(self) -> list[Finding]:
        return sorted(self.findings, key=lambda f: (f.file, f.line, f.column))


def clusters(findings: Iterable[Finding]) -> list[Cluster]:
    """Groups the findings. Clusters are in the order of their first finding."""
    members: dict[str, list[Finding]] = {}
    for finding in findings:
        members.setdefault(finding.cluster, []).append(finding)
    return [Cluster(name, found) for name, found in members.items()]


def by_concern(found: Iterable[Cluster], lines_of: Callable[[Cluster], int]) -> list[Cluster]:
    """Within a concern: what keeps the program from starting, the most lines, the most debt."""

    def rank(cluster: Cluster) -> tuple[int, bool, int, float, str]:
        concern, debt = cluster.concern, cluster.debt
        if concern in (Concern.BUGS, Concern.SMALL_BUGS):
            debt = max(finding.debt * finding.confidence for finding in cluster.findings)
        lines = lines_of(cluster) if concern is Concern.REMOVABLE else 0
        breaks_start = any(rule_of(one.detector).breaks_start for one in cluster.findings)
        return concern, not breaks_start, -lines, -debt, cluster.name

    return sorted(found, key=rank)
