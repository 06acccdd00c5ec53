"""The progress gate: the findings are gone or clearly smaller, and no others take their place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set

from deburr.core.facts import label
from deburr.core.finding import Finding
from deburr.fix.proposals import Proposal
from deburr.rules.naming import NAMING
from deburr.rules.registry import DETECTORS
from deburr.workspace.snapshot import Snapshot

# A rewrite must remove at least this share of its targets' debt.
_CLEAR_GAIN = 0.1
# Debt levels off for very large functions. There, a fix counts as progress if it extracts this many
# lines, or this share of the cognitive complexity.
_STEP_LINES, _STEP_SHARE = 15, 0.15

_Subject = tuple[str, str, str]
Debts = Counter[_Subject]


def _debts(findings: Iterable[Finding], hidden_targets: Set[_Subject] = frozenset()) -> Debts:
    """Strict debt in thousandths, so that an ignore comment is no progress.

    Findings of linters and reviews are left out. Their own tools recheck them after the write.
    """
    debts: Debts = Counter()
    for finding in findings:
        if finding.detector in DETECTORS:
            counts = finding.shown or finding.subject in hidden_targets
            debts[finding.subject] += round(finding.debt * 1000) if counts else 0
    return debts


def _counted(proposal: Proposal) -> list[Finding]:
    """The findings after the fix, except those that it merely uncovered or split."""
    if not proposal.only_deletes:
        inherited = _unused_like_target(proposal)
        known_subjects = {finding.subject for finding in proposal.before.findings}
        return [
            finding
            for finding in proposal.after.findings
            if finding.subject in known_subjects
            or (finding.detector, finding.file) not in inherited
        ]
    known = {finding.key for finding in proposal.before.findings}
    return [finding for finding in proposal.after.findings if finding.key in known]


def _unused_like_target(proposal: Proposal) -> set[tuple[str, str]]:
    """A helper of code that is unused, or used only by tests, is reported as that code was."""
    return {
        (finding.detector, finding.file)
        for target in proposal.targets
        for finding in proposal.before.findings_in(target.file)
        if finding.category == "unused" and f"{target.symbol}.".startswith(f"{finding.symbol}.")
    }


def _kept_names(proposal: Proposal) -> Iterator[str]:
    """An alias or a wrapper under the old name would hide a `naming` finding, and fix nothing."""
    for target in proposal.targets:
        if target.detector == NAMING.name and target.file in proposal.texts:
            outline = proposal.after.facts[target.file].outline
            if any(label(one.symbol) == target.symbol for one in outline.definitions):
                yield f"`{target.symbol}` is still defined; rename it and every use of it"


def progress(proposal: Proposal) -> Iterator[str]:
    if not proposal.only_deletes and not proposal.touched:
        yield "the fix changes nothing"
        return
    # A finding on a folder of dead files stays until the last of them goes.
    if not (proposal.task or (proposal.only_deletes and proposal.deleted)):
        yield from _kept_names(proposal)
        yield from _debt_left(proposal)


def _debt_left(proposal: Proposal) -> Iterator[str]:
    hidden = {found.subject for found in proposal.targets if not found.shown}
    before = _debts(proposal.before.findings, hidden)
    after = _debts(_counted(proposal), hidden)
    stepped = {
        found.subject
        for found in proposal.targets
        if after[found.subject] and _is_step(proposal, found)
    }
    owed = 0.0
    for subject, debt in _debts(proposal.targets, hidden).items():
        wanted = 0 if subject in stepped else max(debt * _CLEAR_GAIN, 1)
        owed += wanted
        if before[subject] - after[subject] < wanted:
            left = [f.message for f in proposal.after.findings if f.subject == subject]
            yield f"the finding is still there: {left[0] if left else subject[2]}"
            return
    if not proposal.only_deletes and before.total() - after.total() < owed:
        new = [f.message for f in proposal.after.findings if after[f.subject] > before[f.subject]]
        how = "adds as much debt as it removes" if owed else "adds debt"
        yield f"the fix {how}: {'; '.join(new[:3])}"


def fixed_findings(before: Snapshot, after: Snapshot) -> tuple[Finding, ...]:
    """The findings that are gone, or clearly smaller."""
    was = _debts(before.findings)
    now = _debts(after.findings)
    shown = (finding for finding in before.findings if finding.shown)
    return tuple(f for f in shown if now[f.subject] < was[f.subject] * (1 - _CLEAR_GAIN))


def _is_step(proposal: Proposal, finding: Finding) -> bool:
    """Whether the fix has extracted a substantial part of the finding's function into a new one."""
    path = finding.file
    before = proposal.before
    after = proposal.after
    if proposal.only_deletes or path not in proposal.texts or path not in before.facts:
        return False
    start = before.code.start_of(finding)
    facts = before.facts[path]
    old = next((one for one in facts.functions if one.place.name.start == start), None)
    if old is None:
        return False
    added = sum(len(after.facts[file].functions) for file in proposal.texts) - sum(
        len(before.facts[file].functions) for file in proposal.texts if file in before.facts
    )
    return added > 0 and any(
        new.cognitive < old.cognitive * (1 - _STEP_SHARE)
        or (new.lines <= old.lines - _STEP_LINES and new.cognitive <= old.cognitive)
        for new in after.facts[path].functions
        if (new.symbol, new.signature) == (old.symbol, old.signature)
    )
