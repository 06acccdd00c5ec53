"""Looks up a finding's detector, with a stand-in for linters and the review."""

from deburr.rules.detector import REPORTED_ZONES, Detector
from deburr.rules.registry import DETECTORS

REVIEW = "review"
BUG = "bug"


def rule_of(name: str) -> Detector:
    if name in DETECTORS:
        return DETECTORS[name]
    if name == REVIEW:
        why, how = "A model found it by reading the code.", "Change the code, then review it again."
    else:
        why, how = "One of the project's own linters reports it.", "See that linter's manual."
    category = REVIEW if name == REVIEW else "lint"
    return Detector(name, 3, category, why, how, lambda data, config: [], REPORTED_ZONES)
