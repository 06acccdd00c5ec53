"""`commented-out-code`: code that was put in a comment, and left there."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sighting, Sign
from deburr.core.zone import Zone
from deburr.rules.detector import (
    EVERY_LOUD_ZONE,
    Detector,
    Example,
    FileData,
    severity_of_size,
)
from deburr.rules.reporting import finding, plan_mends, sighted

_RULES = r"ERA001|E800|commented-?[oO]ut|no-commented-code"
_TYPICAL_LINES = 20


def detect_commented_out_code(data: FileData, config: Settings) -> list[RawFinding]:
    found = sighted(data, {Sign.COMMENTED_CODE, Sign.SWITCHED_OFF}, _RULES)
    return [_finding(one) for one in found]


def _finding(one: Sighting) -> RawFinding:
    message = f"{one.detail} of commented-out code in `{one.symbol}`"
    severity = severity_of_size(int(one.detail.split()[0].replace(",", "")), _TYPICAL_LINES)
    if one.mend:
        raw = finding(one, message, Fix.MECHANICAL, severity)
    else:
        raw = finding(one, f"{message}, which may switch something off", Fix.MANUAL, severity, 0.8)
    raw["basis"] = f"{one.detail}, where {_TYPICAL_LINES} is typical"
    return raw


COMMENTED_OUT_CODE = Detector(
    name="commented-out-code",
    tier=2,
    category="unused",
    why="It rots unseen, turns up in searches, and leaves a reader to guess whether it matters.",
    how="Delete it, since version control remembers; or switch it on again.",
    detect=detect_commented_out_code,
    zones=EVERY_LOUD_ZONE - {Zone.EXAMPLE},
    unnecessary=True,
    finds="Comments that parse as code in the file's own language.",
    spares="Prose, formulas, documentation comments, and code that the text around it offers as "
    "an example or an option.",
    fixed_by="Mechanical, and never safe: it is offered in the light bulb, and no goal makes it.",
    example=Example(
        before="def total(costs):\n    # costs = sorted(costs)\n    # print(costs)\n"
        "    return sum(costs)\n\n\nprint(total([1]))\n",
        after="def total(costs):\n    return sum(costs)\n\n\nprint(total([1]))\n",
    ),
    plan_fix=plan_mends,
)
