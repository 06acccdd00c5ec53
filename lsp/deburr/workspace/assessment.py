"""Gives a finding its applicability. A detector can make its fix unsafe, but never safe."""

import logging

from msgspec.structs import replace

from deburr.core.finding import UNATTENDED_CONFIDENCE, Applicability, Finding, Fix
from deburr.ledger.rules import rule_of
from deburr.rules.detector import Code
from deburr.safety.rules import Safety

_SAFE = "nothing else in the repository can depend on the code that it changes"
_log = logging.getLogger(__name__)


class Assessor:
    def __init__(self, code: Code, safety: Safety) -> None:
        self._code, self._safety = code, safety
        self._reasons: dict[tuple[object, ...], str] = {}

    def assessed(self, finding: Finding) -> Finding:
        if reason := self._why_unsafe(finding):
            return replace(finding, applicability=Applicability.UNSAFE, applicability_reason=reason)
        return replace(finding, applicability=Applicability.SAFE, applicability_reason=_SAFE)

    def _why_unsafe(self, finding: Finding) -> str:
        if finding.fix is not Fix.MECHANICAL:
            return finding.applicability_reason or "it has no mechanical fix"
        if finding.confidence < UNATTENDED_CONFIDENCE:
            return finding.applicability_reason or "deburr is not sure of the finding"
        key = (*finding.subject, finding.line, finding.column)
        if key not in self._reasons:
            self._reasons[key] = self._run_safety_rules(finding)
        return self._reasons[key]

    def _run_safety_rules(self, finding: Finding) -> str:
        plan_fix = rule_of(finding.detector).plan_fix
        try:
            return self._safety.why_unsafe(plan_fix([finding], self._code) if plan_fix else [])
        except Exception:
            _log.exception("the safety rules crashed on %s:%s", finding.file, finding.line)
            return "the safety rules crashed on it"
