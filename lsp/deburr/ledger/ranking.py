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


# Below this impact a bug is as often deliberate as not, such as a catch-all around one line.
_SMALL_BUG = 0.6
_SMALL_BUGS_HEADING = "Smaller bugs"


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

    @property
    def has_only_small_bugs(self) -> bool:
        rules = [rule_of(finding.detector) for finding in self.findings]
        is_small = all(finding.impact < _SMALL_BUG for finding in self.findings)
        is_urgent = any(rule.breaks_start or rule.secret for rule in rules)
        return self.concern is Concern.BUGS and is_small and not is_urgent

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


def sections(ranked: Iterable[Cluster]) -> dict[str, list[Cluster]]:
    """By heading, for a list of all findings. Small bugs wait until after the removable files."""
    bugs, removable, other = (concern.heading for concern in Concern)
    found: dict[str, list[Cluster]] = {bugs: [], removable: [], _SMALL_BUGS_HEADING: [], other: []}
    for cluster in ranked:
        heading = _SMALL_BUGS_HEADING if cluster.has_only_small_bugs else cluster.concern.heading
        found[heading].append(cluster)
    return found
