"""Sorts a goal's findings by who can fix them, and remembers what was tried."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from deburr.schema.finding import Finding, Fix

ATTEMPTS = 3


@dataclass
class Attempts:
    """They count against the code as it is: a function that has changed starts afresh."""

    counts: Counter[tuple[str, ...]] = field(default_factory=Counter)
    refusals: dict[tuple[str, ...], str] = field(default_factory=dict)

    def refuse(self, finding: Finding, reason: str) -> None:
        # A mechanical fix would come out the same every time.
        self.counts[finding.key] += 1 if finding.fix is Fix.MODEL else ATTEMPTS
        self.refusals[finding.key] = reason

    def last_refusal(self, finding: Finding) -> str:
        return self.refusals.get(finding.key, "")

    def spent(self, finding: Finding) -> bool:
        return self.counts[finding.key] >= ATTEMPTS


@dataclass
class Backlog:
    """Each list is in queue order."""

    ready: list[Finding] = field(default_factory=list)
    for_model: list[Finding] = field(default_factory=list)
    for_person: list[Finding] = field(default_factory=list)
    # With the reason.
    stuck: list[tuple[Finding, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.ready) + len(self.for_model) + len(self.for_person) + len(self.stuck)

    def next_batch(self) -> list[Finding]:
        """One cluster for the model; or every mechanical cluster of a tier, to check them once."""
        top = self.ready[0]
        if top.fix is Fix.MODEL:
            return [finding for finding in self.ready if finding.cluster == top.cluster]
        return [f for f in self.ready if f.fix is Fix.MECHANICAL and f.tier == top.tier]

    def summary(self, why_no_model: str) -> list[str]:
        parts = []
        if self.ready:
            parts.append(f"{len(self.ready)} not reached")
        if self.for_model:
            parts.append(f"{_need(len(self.for_model))} a model ({why_no_model})")
        if self.for_person:
            parts.append(f"{_need(len(self.for_person))} a person")
        if self.stuck:
            finding, reason = self.stuck[0]
            example = f"`{finding.symbol}`: {reason.splitlines()[0]}"
            parts.append(f"{len(self.stuck)} blocked ({example})")
        return parts


def _need(count: int) -> str:
    return f"{count} need{'s' * (count == 1)}"


def sort_backlog(
    findings: Iterable[Finding],
    attempts: Attempts,
    obstacle: Callable[[Finding], str],
    *,
    has_model: bool,
) -> Backlog:
    backlog = Backlog()
    for finding in findings:
        if finding.unattended_fix is Fix.MANUAL:
            backlog.for_person.append(finding)
        elif finding.fix is Fix.MODEL and not has_model:
            backlog.for_model.append(finding)
        elif attempts.spent(finding):
            backlog.stuck.append((finding, attempts.last_refusal(finding)))
        elif reason := obstacle(finding):
            backlog.stuck.append((finding, reason))
        else:
            backlog.ready.append(finding)
    return backlog
