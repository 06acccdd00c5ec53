"""What the fixer is asked to do: mend findings, or carry out a task."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.rules.detector import Loss
from deburr.rules.registry import DETECTORS


class Task(NamedTuple):
    """Work in the user's words. It may change behaviour, and no test."""

    words: str
    # Such as a failing command's output. The source files that it names are shown.
    evidence: str = ""
    # To be shown first.
    files: tuple[str, ...] = ()


Work = Sequence[Finding] | Task


def allowed_losses(findings: Iterable[Finding]) -> frozenset[Loss]:
    """A linter or a review declares none."""
    names = {finding.detector for finding in findings} & DETECTORS.keys()
    return frozenset(loss for name in names for loss in DETECTORS[name].may_lose)
