"""`shadowed-definition`: a function, class or route that another of its name keeps from running."""

from deburr.core.facts import Redefinition
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.languages.registry import language_of
from deburr.rules.detector import REPORTED_ZONES, Detector, Example, FileData


def detect_shadowed_definition(data: FileData, config: Settings) -> list[RawFinding]:
    language = language_of(data.path)
    if language is None:
        return []
    return [
        _finding(data, one) for one in language.redefinitions(language, data.source, data.facts)
    ]


def _finding(data: FileData, pair: Redefinition) -> RawFinding:
    winner, loser = (data.source.data[slice(*at.whole)] for at in (pair.winner, pair.loser))
    same = winner.split() == loser.split()
    fate = "an earlier route takes its requests" if pair.is_route else "a later one replaces it"
    difference = "" if same else ", with other code"
    return {
        "span": pair.loser.name,
        "content": pair.loser.whole,
        "symbol": pair.name,
        "message": f"this `{pair.name}` never runs: {fate}{difference}",
        "confidence": 0.95,
        "severity": 0.3 if same else 0.8,
        "basis": "both have the same code" if same else "the two differ",
        "fix": Fix.MANUAL,
        "related": [(data.path, pair.winner.name, "this one runs")],
    }


_FIRST = "def total(items):\n    return sum(item.price * item.count for item in items)\n"

SHADOWED_DEFINITION = Detector(
    name="shadowed-definition",
    tier=3,
    category="bug",
    finds="a function, class or route that is defined twice in one file, or a route behind a "
    "wider one",
    why="Only one of the two ever runs, and the other may be the better one.",
    how="Compare the two, keep what is right in one, and delete or rename the other.",
    spares="Overloads, setters, definitions under a condition or with a decorator that may "
    "register them, and handlers that call `next()`.",
    fixed_by="a person",
    example=Example(
        f"{_FIRST}\n\ndef total(items):\n    return sum(item.price for item in items)\n", _FIRST
    ),
    detect=detect_shadowed_definition,
    zones=REPORTED_ZONES,
)
