"""What has verified a fix, and whether that is enough to keep it."""

import re
from collections.abc import Sequence

from deburr.core.finding import Applicability, Finding
from deburr.core.verdict import Verifier
from deburr.fix.checks.runner import CheckBaseline
from deburr.fix.gates.behaviour import why_unverified
from deburr.fix.proposals import Proposal
from deburr.model.work import allowed_losses, keeps_behaviour
from deburr.rules.detector import Loss

_RUNS_TESTS = re.compile(r"(?i)test|spec\b|jest|mocha|\b(?:ava|tox|nox|phpunit)\b")


def verifiers_of(
    proposal: Proposal, *, checked: bool, of: Sequence[Finding] = ()
) -> tuple[Verifier, ...]:
    """Of these of its targets, or else of all."""
    own = Verifier.BEHAVIOUR
    if proposal.only_deletes:
        is_safe = all(one.applicability is Applicability.SAFE for one in of or proposal.targets)
        own = Verifier.SAFETY_RULES if is_safe else Verifier.DECISION
    verifiers = [] if why_unverified(proposal) else [own]
    return (*verifiers, Verifier.CHECKS) if checked else tuple(verifiers)


def _can_be_compared(finding: Finding) -> bool:
    """Whether the behaviour gate could verify its fix."""
    # It is slow to import, and a goal with no model does not need it.
    from deburr.behaviour.front_ends import front_end_for

    files = (finding.file, *(place.file for place in finding.related))
    return keeps_behaviour([finding]) and all(map(front_end_for, files))


def can_be_verified(finding: Finding, *, checked: bool, allow_untested: bool) -> bool:
    """Whether a rewrite that fixes it could be kept. `checked`: a check covers its file."""
    if rewrites_test(finding):
        return checked
    return checked or allow_untested or _can_be_compared(finding)


def rewrites_test(finding: Finding) -> bool:
    return Loss.ASSERTIONS in allowed_losses([finding])


def why_test_did_not_run(findings: Sequence[Finding], results: CheckBaseline) -> str:
    """A rewritten test proves nothing until it has run, and it may not even pass."""
    reported = [name for one in results.results.values() for name in (*one.passed, *one.failed)]
    passed = [name for one in results.results.values() for name in one.passed]
    # A runner that reports no single results is taken at its word.
    is_opaque = any(
        _RUNS_TESTS.search(check.command) and not (one.passed or one.failed)
        for check, one in results.results.items()
    )
    for finding in filter(rewrites_test, findings) if not is_opaque else ():
        name = finding.symbol.rpartition(".")[2]
        pattern = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        if not any(map(pattern.search, passed)):
            how = "fails" if any(map(pattern.search, reported)) else "is not run by any check"
            return f"the rewritten test `{finding.symbol}` {how}"
    return ""
