"""`swallowed-error`: a catch-all that hides every failure."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sign
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.reporting import finding, sighted

_RULES = (
    r"E722|BLE001|[SB]11[02]|SIM105|(?:broad|bare)-except|W07(?:02|03|18)|no-empty|noEmptyBlock"
    r"|nilerr|errcheck|SA9003|(?i:empty_?catch|Suppressed|Swallowed)|nosec"
)
_FAULTS = {
    Sign.SILENT_HANDLER: ("drops every error without a trace", 0.5),
    Sign.EMPTY_RESULT: ("turns every error into an empty result, without a trace", 0.5),
    Sign.FAKED_SUCCESS: ("reports success after any error", 0.8),
}


def detect_swallowed_error(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, f"a handler in `{one.symbol}` {fault}", Fix.MODEL, severity, 0.9)
        for one in sighted(data, _FAULTS, _RULES)
        for fault, severity in [_FAULTS[one.sign]]
    ]


SWALLOWED_ERROR = Detector(
    name="swallowed-error",
    tier=3,
    category="bug",
    why="Lost data and plain bugs look like success, and leave nothing to debug from.",
    how="Catch only the errors that are expected, and log the rest or let them rise.",
    detect=detect_swallowed_error,
    finds="A handler for every error that does nothing, returns an empty value or reports success.",
    spares="One that logs, reports or rethrows; one whose comment gives a reason; tidying up, "
    "probing and parsing that may fail; an attempt with a fallback after it.",
    fixed_by="The model.",
    example=Example(
        before="def save(path, text):\n    try:\n        path.write_text(text)\n"
        "    except Exception:\n        pass\n\n\nprint(save)\n",
        after="def save(path, text):\n    path.write_text(text)\n\n\nprint(save)\n",
    ),
    may_lose=frozenset({Loss.STRINGS}),
)
