"""Sorts a goal's findings by who can fix them, and picks the next ones."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from deburr.core.finding import Finding, Fix
from deburr.fix.attempts import Attempts
from deburr.model.errors import DeclinedError


@dataclass
class Backlog:
    """Each list is in queue order."""

    # Why a finding can't be tried now, or "". It is slow, so it is called only when needed.
    obstacle: Callable[[Finding], str]
    candidates: list[Finding] = field(default_factory=list)
    for_model: list[Finding] = field(default_factory=list)
    for_person: list[Finding] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.candidates) + len(self.for_model) + len(self.for_person)

    def _ready(self, wanted: Callable[[Finding], bool]) -> Iterator[Finding]:
        return (f for f in self.candidates if wanted(f) and not self.obstacle(f))

    def top(self) -> Finding | None:
        return next(self._ready(lambda _: True), None)

    def mechanical_batch(self) -> list[Finding]:
        """All mechanical fixes of the first tier that has any, to be checked together."""
        top = next(self._ready(lambda f: f.fix is Fix.MECHANICAL), None)
        if top is None:
            return []
        batch = self._ready(lambda f: f.fix is Fix.MECHANICAL and f.tier == top.tier)
        return sorted(batch, key=lambda finding: finding.cluster)

    def ready_for_model(self) -> list[Finding]:
        return list(self._ready(lambda finding: finding.fix is Fix.MODEL))

    def model_clusters(
        self, most: int, attempts: Attempts, rank: Callable[[Finding], tuple[float, float]]
    ) -> list[list[Finding]]:
        """Up to `most` clusters with no file in common, the lowest rank first.

        Untried clusters come before refused ones.
        """
        ordered = sorted(self.ready_for_model(), key=lambda one: (attempts.count(one), rank(one)))
        chosen: list[list[Finding]] = []
        taken: set[str] = set()
        for ready in by_cluster(ordered):
            files = {f.file for f in ready} | {place.file for f in ready for place in f.related}
            if taken.isdisjoint(files):
                chosen.append(ready)
                taken |= files
            if len(chosen) == most:
                break
        return chosen

    def summary(self, why_no_model: str) -> list[str]:
        stuck = [(f, reason) for f in self.candidates if (reason := self.obstacle(f))]
        parts = []
        if ready := len(self.candidates) - len(stuck):
            parts.append(f"{ready} not reached")
        if self.for_model:
            parts.append(f"{_need(len(self.for_model))} a model ({why_no_model})")
        if self.for_person:
            parts.append(f"{_need(len(self.for_person))} a manual fix")
        declined = [one for one in stuck if one[1].startswith(DeclinedError.PREFIX)]
        blocked = [one for one in stuck if not one[1].startswith(DeclinedError.PREFIX)]
        for some, state in ((declined, "handed to you"), (blocked, "blocked")):
            for finding, reason in some[:1]:
                parts.append(f"{len(some)} {state} (`{finding.symbol}`: {reason.splitlines()[0]})")
        return parts


def by_cluster(findings: Iterable[Finding]) -> list[list[Finding]]:
    clusters: dict[str, list[Finding]] = {}
    for finding in findings:
        clusters.setdefault(finding.cluster, []).append(finding)
    return list(clusters.values())


def _need(count: int) -> str:
    return "1 needs" if count == 1 else f"{count} need"


def sort_backlog(
    findings: Iterable[Finding],
    obstacle: Callable[[Finding], str],
    can_be_fixed: Callable[[Finding], bool],
    *,
    named: bool,
) -> Backlog:
    backlog = Backlog(obstacle)
    for finding in findings:
        if (finding.fix if named else finding.unattended_fix) is Fix.MANUAL:
            backlog.for_person.append(finding)
        elif finding.fix is Fix.MODEL and not can_be_fixed(finding):
            backlog.for_model.append(finding)
        else:
            backlog.candidates.append(finding)
    return backlog
