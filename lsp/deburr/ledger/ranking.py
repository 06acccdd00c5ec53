"""Clusters, and the order in which people should read them."""

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from deburr.core.finding import FEATURE_CLUSTER, Finding
from deburr.ledger.rules import BUG, rule_of


class Concern(IntEnum):
    BUGS = 0
    REMOVABLE = 1
    OTHER = 2

    @property
    def heading(self) -> str:
        return ("Probable bugs", "Removable features and files", "Largest debts")[self]


def concern_of(finding: Finding) -> Concern:
    rule = rule_of(finding.detector)
    if finding.category == BUG or rule.secret:
        return Concern.BUGS
    return Concern.REMOVABLE if rule.whole_file else Concern.OTHER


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
        return min(map(concern_of, self.findings))

    def in_reading_order(self) -> list[Finding]:
        return sorted(self.findings, key=lambda f: (f.file, f.line, f.column))


def clusters(findings: Iterable[Finding]) -> list[Cluster]:
    """Groups the findings. Clusters are in the order of their first finding."""
    members: dict[str, list[Finding]] = {}
    for finding in findings:
        members.setdefault(finding.cluster, []).append(finding)
    return [Cluster(name, found) for name, found in members.items()]


def by_concern(found: Iterable[Cluster], lines_of: Callable[[Cluster], int]) -> list[Cluster]:
    """What keeps the program from starting, other bugs, the most removable lines, the most debt."""

    def rank(cluster: Cluster) -> tuple[int, bool, float, str]:
        concern = cluster.concern
        if concern is Concern.BUGS:
            size = max(finding.debt * finding.confidence for finding in cluster.findings)
        else:
            size = lines_of(cluster) if concern is Concern.REMOVABLE else cluster.debt
        breaks_start = any(rule_of(one.detector).breaks_start for one in cluster.findings)
        return concern, not breaks_start, -size, cluster.name

    return sorted(found, key=rank)
