"""Sorts a goal's findings by who can fix them, and picks the next ones."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field

from deburr.core.finding import Finding, Fix
from deburr.fix.attempts import Attempts
from deburr.goal.questions import can_be_asked
from deburr.ledger.rules import rule_of
from deburr.model.errors import DeclinedError
from deburr.rules.dead_code import DEAD_CODE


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
        """Dead files, or else the fixes of the first tier that has any, to be checked together."""
        mechanical = [one for one in self.candidates if one.fix is Fix.MECHANICAL]
        top = next((one for one in sorted(mechanical, key=_stage) if not self.obstacle(one)), None)
        if top is None:
            return []
        batch = (one for one in mechanical if _stage(one) == _stage(top) and not self.obstacle(one))
        # Dead code comes last, so that its commit gets the imports that it leaves unused.
        return sorted(
            batch, key=lambda one: (one.detector == DEAD_CODE.name, one.detector, one.cluster)
        )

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

    def for_questions(self) -> list[Finding]:
        return [one for one in self.for_person if can_be_asked(one) and not self.obstacle(one)]

    def summary(self, why_no_model: str) -> list[str]:
        stuck = [(f, reason) for f in self.candidates if (reason := self.obstacle(f))]
        parts: list[str] = []
        if ready := len(self.candidates) - len(stuck):
            parts.append(f"{ready} not reached")
        if self.for_model:
            parts.append(f"{_need(len(self.for_model))} a model ({why_no_model})")
        if undecided := len(self.for_questions()):
            parts.append(f"{_need(undecided)} your decision")
        if manual := len(self.for_person) - undecided:
            parts.append(f"{_need(manual)} a manual fix")
        declined = [one for one in stuck if one[1].startswith(DeclinedError.PREFIX)]
        blocked = [one for one in stuck if not one[1].startswith(DeclinedError.PREFIX)]
        for some, state in ((declined, "handed to you"), (blocked, "blocked")):
            for finding, reason in some[:1]:
                parts.append(f"{len(some)} {state} (`{finding.symbol}`: {reason.splitlines()[0]})")
        return parts


def _stage(finding: Finding) -> int:
    """A file goes before anything in it is edited."""
    return 0 if rule_of(finding.detector).whole_file else finding.tier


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
    chosen: Set[str],
) -> Backlog:
    """`chosen` has the ids of those that a person has asked for, even if their fix is unsafe."""
    backlog = Backlog(obstacle)
    for finding in findings:
        if (finding.fix if finding.id in chosen else finding.unattended_fix) is Fix.MANUAL:
            backlog.for_person.append(finding)
        elif finding.fix is Fix.MODEL and not can_be_fixed(finding):
            backlog.for_model.append(finding)
        else:
            backlog.candidates.append(finding)
    return backlog
