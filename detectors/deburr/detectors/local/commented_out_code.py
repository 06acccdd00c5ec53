"""`commented-out-code`: code that was put in a comment, and left there."""

import re

from deburr.detectors.detector import (
    EVERY_LOUD_ZONE,
    Detector,
    Example,
    FileData,
    severity_of_size,
)
from deburr.detectors.local.reporting import finding, mentions, plan_mends, sighted
from deburr.schema.finding import Fix, RawFinding
from deburr.schema.settings import Settings
from deburr.schema.zone import Zone
from deburr.syntax.sightings import Sighting, Sign
from deburr.syntax.source import words_in

_RULES = r"ERA001|E800|commented-?[oO]ut|no-commented-code"
_TYPICAL_LINES = 20


def detect_commented_out_code(data: FileData, config: Settings) -> list[RawFinding]:
    found = sighted(data, {Sign.COMMENTED_CODE, Sign.SWITCHED_OFF}, _RULES)
    return [_finding(data, one) for one in found]


def _finding(data: FileData, one: Sighting) -> RawFinding:
    message = f"{one.detail} of commented-out code in `{one.symbol}`"
    severity = severity_of_size(int(one.detail.split()[0].replace(",", "")), _TYPICAL_LINES)
    if one.mend and not _holds_code(data, one):
        raw = finding(one, message, Fix.MECHANICAL, severity)
    else:
        raw = finding(one, f"{message}, which may switch something off", Fix.MANUAL, severity, 0.8)
    raw["basis"] = f"{one.detail}, where {_TYPICAL_LINES} is typical"
    return raw


def _holds_code(data: FileData, one: Sighting) -> bool:
    """It may be the last use of a definition, which would go after it."""
    if any(symbol.rpartition(".")[2] in one.names for symbol in data.verdicts.definitions):
        return True
    code = data.source.data[slice(*one.span)].decode()
    if not data.verdicts.holding.isdisjoint(words_in(code)):
        return True
    # What it calls through an import may be held by a doubt as well, which hides the last use.
    imported = {found.name for found in data.facts.outline.imports}
    return any(
        path[0] in imported
        and (len(path) == 1 or re.search(r"[a-z](?:_[a-z]|[A-Z])", path[-1]))
        and len(mentions(data, path[-1])) <= code.count(path[-1]) + (len(path) == 1)
        for call in re.findall(r"\w+(?:(?:\.|::)\w+)*(?=\()", code)
        for path in [re.split(r"\.|::", call)]
    )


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
    fixed_by="Mechanical. A person decides on an import, a registration, a check, an entry of a "
    "list, code with a note, and the last use of a definition.",
    example=Example(
        before="def total(costs):\n    # costs = sorted(costs)\n    # print(costs)\n"
        "    return sum(costs)\n\n\nprint(total([1]))\n",
        after="def total(costs):\n    return sum(costs)\n\n\nprint(total([1]))\n",
    ),
    plan_fix=plan_mends,
)
