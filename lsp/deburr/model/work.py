"""What the fixer is asked to do: fix findings, or carry out a task."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.ledger.rules import rule_of
from deburr.rules.detector import Context, Loss


class Task(NamedTuple):
    """A request in the user's words. It may change behaviour, but not tests."""

    words: str
    # Such as a failing command's output. The source files that it names are shown.
    evidence: str = ""
    # To be shown first.
    files: tuple[str, ...] = ()


Work = Sequence[Finding] | Task


def allowed_losses(findings: Iterable[Finding]) -> frozenset[Loss]:
    """What a fix for these findings may remove. Linters and reviews allow nothing."""
    return frozenset(loss for finding in findings for loss in rule_of(finding.detector).may_lose)


def keeps_behaviour(findings: Iterable[Finding]) -> bool:
    """Whether their fix is a pure refactoring. That is not known of a linter's or a review's."""
    return all(rule_of(finding.detector).keeps_behaviour for finding in findings)


def contexts_of(findings: Iterable[Finding]) -> frozenset[Context]:
    return frozenset(rule_of(finding.detector).context for finding in findings)
