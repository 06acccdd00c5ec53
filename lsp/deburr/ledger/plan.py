"""`plan.json`: the queue of open findings, in the order in which they should be fixed."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from deburr.ledger.storage import Stored
from deburr.schema.finding import Finding, Status


class Progress(StrEnum):
    TODO = "todo"
    IN_PROGRESS = "in_progress"
    DONE = "done"
    BLOCKED = "blocked"


class Item(Struct, frozen=True):
    id: str
    cluster: str
    status: Progress = Progress.TODO
    plan_pos: int | None = None
    reason: str = ""


class Plan(Stored):
    items: tuple[Item, ...] = ()

    def ordered(self, findings: Iterable[Finding]) -> list[Finding]:
        """T1 comes first: it is cheaper to delete code than to refactor it."""
        places = {item.id: item.plan_pos for item in self.items if item.plan_pos is not None}
        return sorted(
            findings,
            key=lambda f: (
                f.id not in places,
                places.get(f.id, 0),
                f.tier,
                -f.impact,
                -f.confidence,
                -f.count,
                f.id,
            ),
        )

    def updated(self, findings: Sequence[Finding], blocked: Mapping[str, str]) -> "Plan":
        """`blocked` gives, by id, why a goal gave up on a finding."""
        known = {item.id: item for item in self.items}
        items = []
        for finding in self.ordered(findings):
            item = replace(known.get(finding.id, Item(finding.id, "")), cluster=finding.cluster)
            if finding.status is Status.RESOLVED:
                item = replace(item, status=Progress.DONE, reason="")
            elif finding.id in blocked:
                item = replace(item, status=Progress.BLOCKED, reason=blocked[finding.id])
            elif item.status is Progress.DONE:
                item = replace(item, status=Progress.TODO)
            if finding.status is Status.OPEN or finding.id in known:
                items.append(item)
        return Plan(items=tuple(items))
