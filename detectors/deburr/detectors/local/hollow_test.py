"""`hollow-test`: a test that can't fail."""

import re

from deburr.detectors.detector import Detector, Example, FileData, Loss
from deburr.detectors.local.reporting import finding, sighted
from deburr.schema.finding import Fix, RawFinding
from deburr.schema.settings import Settings
from deburr.schema.zone import Zone
from deburr.syntax.sightings import Sighting, Sign

_RULES = r"expect-expect|assertions-in-tests|assertions_on_constants|S2699|PLR0124|comparison-with"
_FAULTS = {
    Sign.NO_ASSERTION: ("asserts nothing", 0.5),
    Sign.TAUTOLOGY: ("asserts only what is always true", 0.7),
    Sign.ACCEPTS_ERROR: ("accepts both success and an error", 0.7),
    Sign.CAUGHT_ASSERTION: ("catches the failure of its own assertions", 0.8),
}
_CAN_FAIL = rb"(?i)assert|expect|should|raise|throw|panic|fail|fatal|unwrap"


def detect_hollow_test(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, f"the test `{one.symbol}` {fault}", Fix.MODEL, severity, 0.9)
        for one in sighted(data, _FAULTS, _RULES)
        for fault, severity in [_FAULTS[one.sign]]
        if _is_run(data) and not _has_help(data, one)
    ]


def _is_run(data: FileData) -> bool:
    """Elsewhere, `test_connection` is a function like any other. Rust marks its tests."""
    return bool(re.search(r"(?i:test|spec)", data.path)) or b"#[" in data.source.data


def _has_help(data: FileData, one: Sighting) -> bool:
    """It calls a function that may assert for it: one of this file, or one that it inherits."""
    own = {f.symbol.rpartition(".")[2]: f.place.whole for f in data.facts.functions}
    for path in one.names:
        receiver, _, name = path.rpartition(".")
        if name in own and re.search(_CAN_FAIL, data.source.data[slice(*own[name])]):
            return True
        if receiver in ("self", "this") and name not in own:
            return True
    return False


HOLLOW_TEST = Detector(
    name="hollow-test",
    tier=3,
    category="bug",
    why="It stays green while the code is wrong, and its name says that the case is covered.",
    how="Assert the one result that is right.",
    detect=detect_hollow_test,
    zones=frozenset({Zone.TEST, Zone.PRODUCTION}),
    finds="A test with no assertion, or whose assertions are always true, accept both success and "
    "an error, or are caught by its own handler.",
    spares="One that calls a helper which may assert; a skipped one; one whose name or comment "
    "says that running without an error is the point.",
    fixed_by="The model.",
    example=Example(
        before="#- test_sum.py\ndef test_sum():\n    print(sum([1, 2]))\n",
        after="#- test_sum.py\ndef test_sum():\n    assert sum([1, 2]) == 3\n",
    ),
    may_lose=frozenset({Loss.STRINGS, Loss.CALLS}),
)
