"""Gives a finding its applicability. A detector can make its fix unsafe, but never safe."""

import logging
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from deburr.core.finding import UNATTENDED_CONFIDENCE, Applicability, Finding, Fix
from deburr.ledger.rules import rule_of
from deburr.rules.dead_files import ORPHAN, orphans_in
from deburr.rules.detector import Code, Removals
from deburr.safety.rules import Safety

_SAFE = "nothing else in the repository can depend on the code that it changes"
_log = logging.getLogger(__name__)


class Assessor:
    def __init__(self, code: Code, safety: Safety) -> None:
        self._code, self._safety = code, safety
        self._reasons: dict[tuple[object, ...], str] = {}

    def assessed(self, finding: Finding) -> Finding:
        if reason := str(self._why_unsafe(finding)):
            return replace(finding, applicability=Applicability.UNSAFE, applicability_reason=reason)
        return replace(finding, applicability=Applicability.SAFE, applicability_reason=_SAFE)

    def _why_unsafe(self, finding: Finding) -> str:
        if finding.fix is not Fix.MECHANICAL:
            return finding.applicability_reason or "it has no mechanical fix"
        # The graph is never sure of a file or a dependency, so the safety rules alone decide.
        is_decided_by_rules = finding.shown and rule_of(finding.detector).fixed_on_disk
        if finding.confidence < UNATTENDED_CONFIDENCE and not is_decided_by_rules:
            return finding.applicability_reason or "deburr is not sure of the finding"
        key = (*finding.subject, finding.line, finding.column)
        if key not in self._reasons:
            try:
                self._reasons[key] = self._run_safety_rules(finding)
            except Exception:
                _log.exception("the safety rules crashed on %s:%s", finding.file, finding.line)
                self._reasons[key] = "the safety rules crashed on it"
        return self._reasons[key]

    def _run_safety_rules(self, finding: Finding) -> str:
        if finding.detector != ORPHAN or finding.file not in self._orphans:
            return self._safety.why_unsafe(self._plan(finding.detector, [finding]))
        # A finding on many files is safe if any of them can go.
        membership = self._code.graph.file_analyses[finding.file].membership
        files = membership.group.files if membership and membership.group else (finding.file,)
        return self._staying[finding.file] if self._staying.keys() >= set(files) else ""

    def all_reasons(self, finding: Finding) -> list[str]:
        """Every reason against its fix. The assessment stops at the first."""
        removals = self._plan(finding.detector, [finding])
        if finding.detector != ORPHAN:
            return self._safety.all_reasons(removals)
        paths = dict.fromkeys([finding.file, *(path for path, _ in removals)])
        reasons = (self._safety.reasons_of_file(path, self._orphans) for path in paths)
        return [reason for some in reasons for reason in some]

    def removals(self, findings: Iterable[Finding]) -> Removals:
        """What their fixes remove. A safe fix leaves out the dead files that must stay."""
        removals: Removals = []
        for (name, is_safe), group in groupby(sorted(findings, key=_kind), _kind):
            planned = self._plan(name, list(group))
            staying = self._staying if is_safe and name == ORPHAN else {}
            removals += (one for one in planned if one[0] not in staying)
        return removals

    def _plan(self, detector: str, findings: list[Finding]) -> Removals:
        plan_fix = rule_of(detector).plan_fix
        return plan_fix(findings, self._code) if plan_fix else []

    @cached_property
    def _orphans(self) -> set[str]:
        return orphans_in(self._code)

    @cached_property
    def _staying(self) -> dict[str, str]:
        return self._safety.why_files_stay(self._orphans)


def _kind(finding: Finding) -> tuple[str, bool]:
    return finding.detector, finding.applicability is Applicability.SAFE
