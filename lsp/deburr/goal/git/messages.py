"""The messages of a run's commits."""

from collections import Counter
from collections.abc import Sequence

from deburr.core.finding import Finding
from deburr.core.verdict import Verifier, verified_in_words
from deburr.core.wording import counted
from deburr.workspace.redaction import redacted

_LONGEST_SUBJECT = 72
_MAX_LISTED = 40
_REMOVED = {
    "unused-import": "unused import",
    "unused-variable": "unused variable",
    "unused-export": "unused export",
    "unused-dependency": "unused dependency",
    "dead-code": "unused definition",
    "unreachable-code": "unreachable block",
    "commented-out-code": "commented-out block",
    "debug-leftover": "debugging statement",
    "shadowed-definition": "shadowed definition",
}
# These are counted in files.
_REMOVED_FILES = {
    "orphan-file": "dead file",
    "test-only-file": "test-only file",
    "unreferenced-script": "unreferenced script",
    "repo-clutter": "stray file",
}


def message_for_kind(
    findings: Sequence[Finding], removed_files: Sequence[str], verifiers: Sequence[Verifier]
) -> str:
    """For mechanical fixes of the first finding's kind, and those that they made possible."""
    counts = Counter(finding.detector for finding in findings)
    kind, count = next(iter(counts.items()))
    if kind in _REMOVED_FILES:
        subject = f"Remove {counted(len(removed_files), _REMOVED_FILES[kind])}"
    else:
        subject = f"{'Remove' if kind in _REMOVED else 'Fix'} {_described(kind, count)}"
    others = ", ".join(_described(name, count) for name, count in counts.items() if name != kind)
    body = [f"It also removes what that left unused: {others}.", ""] if others else []
    edits = (finding for finding in findings if finding.detector not in _REMOVED_FILES)
    listed = [*(f"{path}: removed" for path in removed_files), *map(_described_finding, edits)]
    return _message(subject, [*body, *_as_list(listed)], verifiers)


def _described(detector: str, count: int) -> str:
    return counted(count, (_REMOVED | _REMOVED_FILES).get(detector, f"{detector} finding"))


def message_for_fix(task: str, findings: Sequence[Finding], verifiers: Sequence[Verifier]) -> str:
    """For one edit by the model. The subject is the most precise one that fits."""
    if findings:
        first = findings[0]
        fix = f"Fix {first.detector}"
        subjects = [f"{fix} in `{first.symbol}`, {first.file}", f"{fix} in `{first.symbol}`"]
        subjects = [*(subjects if first.symbol else ()), f"{fix} in {first.file}", fix]
        body = _as_list(list(map(_described_finding, findings)))
    else:
        subjects = [f"Work towards: {task}", "Work towards the goal"]
        body = [] if len(subjects[0]) <= _LONGEST_SUBJECT else [task]
    fitting = (one for one in subjects if len(one) <= _LONGEST_SUBJECT)
    return _message(next(fitting, subjects[-1]), body, verifiers)


def _described_finding(finding: Finding) -> str:
    return f"{finding.file}: {finding.message}"


def _as_list(items: Sequence[str]) -> list[str]:
    more = [f"and {len(items) - _MAX_LISTED} more"] if len(items) > _MAX_LISTED else []
    return [f"- {item}" for item in (*items[:_MAX_LISTED], *more)]


def _message(subject: str, body: Sequence[str], verifiers: Sequence[Verifier]) -> str:
    evidence = "No check has run on this edit, and deburr could not verify it."
    if verifiers:
        evidence = f"{verified_in_words(verifiers).capitalize()}."
        evidence += "" if Verifier.CHECKS in verifiers else " No test ran."
    lines = [subject, "", *body, *([""] if body else []), evidence]
    return "".join(f"{_one_line(redacted(line))}\n" for line in lines)


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
