"""`placeholder`: a stub or made-up data that poses as an implementation."""

import re

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sign
from deburr.rules.detector import Detector, Example, FileData
from deburr.rules.reporting import finding, sighted

_RULES = r"FIX00|TD00|fixme|no-warning-comments|clippy::todo|godox"
# A file with such a path is make-believe by design.
_HONEST_PATH = re.compile(
    r"(?i)mock|fake|dummy|stub|demo|sample|seed|fixture|simul|synthetic|stories|template"
    r"|(?:^|/)(?:setup)?tests?[-_.]"
)
_PLATFORM = re.compile(
    r"[_.](?:windows|linux|darwin|plan9|js|wasm|amd64|arm64|s390x|web|native)\.\w+$"
)


def detect_placeholder(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, f"`{one.symbol}` {one.detail}", Fix.MANUAL, 0.6, 0.85)
        for one in sighted(data, {Sign.STUB, Sign.MADE_UP_DATA}, _RULES)
        if not (_HONEST_PATH.search(data.path) or _is_for_one_platform(data))
    ]


def _is_for_one_platform(data: FileData) -> bool:
    """There, a function that refuses says that the platform lacks the thing."""
    return bool(_PLATFORM.search(data.path)) or b"\n//go:build " in b"\n" + data.source.data


PLACEHOLDER = Detector(
    name="placeholder",
    tier=3,
    category="bug",
    why="Callers and users take its answer for a real one.",
    how="Write the real thing, or make it fail openly until then.",
    detect=detect_placeholder,
    finds="In production code: a function that admits to being unwritten, a check that passes "
    "everything, mock data, and a measure that is drawn at random.",
    spares="Abstract methods and hooks for subclasses; a to-do in code that works; functions and "
    "files that are named as mocks, demos, seeds or simulations.",
    fixed_by="A person: only they know what it should do.",
    example=Example(
        before="def is_paid(order):\n    # TODO: ask the payment service\n    return True\n\n\n"
        "print(is_paid)\n",
        after="def is_paid(order):\n    return order.paid >= order.total\n\n\nprint(is_paid)\n",
    ),
)
