"""What the fixer is asked to do: fix findings, or carry out a task."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.rules.detector import Loss
from deburr.rules.registry import DETECTORS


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
    names = {finding.detector for finding in findings} & DETECTORS.keys()
    return frozenset(loss for name in names for loss in DETECTORS[name].may_lose)
