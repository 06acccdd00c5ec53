"""`plan.json`: the queue of open findings, in the order in which they should be fixed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.finding import Finding, Status
from deburr.system.records import Stored


class Progress(StrEnum):
    TODO = "todo"
    IN_PROGRESS = "in_progress"
    DONE = "done"
    BLOCKED = "blocked"


class PlanItem(Struct, frozen=True):
    id: str
    cluster: str
    status: Progress = Progress.TODO
    plan_pos: int | None = None
    reason: str = ""
    # The fingerprint of the code for which it is blocked.
    code: str = ""


class Plan(Stored, dict=True):
    items: tuple[PlanItem, ...] = ()

    @cached_property
    def _by_id(self) -> dict[str, PlanItem]:
        return {item.id: item for item in self.items}

    def item(self, finding_id: str) -> PlanItem:
        return self._by_id.get(finding_id) or PlanItem(finding_id, "")

    @cached_property
    def places(self) -> dict[str, int]:
        return {item.id: item.plan_pos for item in self.items if item.plan_pos is not None}

    @property
    def blocked(self) -> dict[str, str]:
        return {item.id: item.reason for item in self.items if item.status is Progress.BLOCKED}

    def ordered(self, findings: Iterable[Finding]) -> list[Finding]:
        """T1 comes first: it is cheaper to delete code than to refactor it."""
        places = self.places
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
        return Plan(
            items=tuple(
                _updated(self.item(finding.id), finding, blocked.get(finding.id))
                for finding in self.ordered(findings)
                if finding.status is Status.OPEN or finding.id in self._by_id
            )
        )

    def marked(self, findings: Iterable[Finding], status: Progress, reason: str = "") -> "Plan":
        is_blocked = status is Progress.BLOCKED
        codes = {finding.id: finding.fingerprint if is_blocked else "" for finding in findings}
        return Plan(
            items=tuple(
                replace(item, status=status, reason=reason, code=codes[item.id])
                if item.id in codes
                else item
                for item in self.items
            )
        )

    def led_by(self, ids: Sequence[str]) -> "Plan":
        """Puts these ids first. Other manually placed items keep their order."""
        leading = set(ids)
        others = sorted(self.places.keys() - leading, key=self.places.__getitem__)
        return self._placed({key: at for at, key in enumerate([*ids, *others], 1)})

    def unplaced(self, ids: Collection[str]) -> "Plan":
        return self._placed({key: at for key, at in self.places.items() if key not in ids})

    def _placed(self, places: Mapping[str, int]) -> "Plan":
        return Plan(items=tuple(replace(item, plan_pos=places.get(item.id)) for item in self.items))


def _updated(item: PlanItem, finding: Finding, refusal: str | None) -> PlanItem:
    status = item.status
    reason = ""
    code = ""
    if finding.status is Status.RESOLVED:
        status = Progress.DONE
    elif refusal is not None:
        status = Progress.BLOCKED
        reason = refusal
        code = finding.fingerprint
    elif status is Progress.BLOCKED and item.code in ("", finding.fingerprint):
        reason, code = item.reason, finding.fingerprint
    elif status is not Progress.IN_PROGRESS:
        status = Progress.TODO
    return PlanItem(item.id, finding.cluster, status, item.plan_pos, reason, code)
