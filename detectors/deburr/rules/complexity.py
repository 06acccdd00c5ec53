"""`complexity`: a function that is too tangled or too long to hold in one's head."""

import math
import re

from deburr.core.facts import FunctionMetrics
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings, Thresholds
from deburr.languages.common.pragmas import is_waiver
from deburr.languages.registry import source_language
from deburr.rules.detector import Context, Detector, Example, FileData

# Other linters' names for a tangled function, and for a long list of parameters.
_TANGLE_RULES = re.compile(r"C901|R091[25]|too-many-(?:branches|statements)|complexity|gocyclo")
_PARAMETER_RULES = re.compile(r"R091[37]|too.many.(?:positional.)?arguments|max-params")
# Severity is measured against these, so that no config can make a function owe less.
_USUAL = Thresholds()
_COGNITIVE = "cognitive complexity"
_OF_SIZE = ("cyclomatic complexity", "lines")
# Below this cognitive complexity, a function of any size reads from top to bottom.
_PLAIN = 15
# Below both of these, a function is a short list of independent steps.
_SHALLOW, _SHORT = 4, 100


def _measures(function: FunctionMetrics, limits: Thresholds) -> list[tuple[str, int, int]]:
    return [
        (_COGNITIVE, function.cognitive, limits.cognitive),
        ("cyclomatic complexity", function.cyclomatic, limits.cyclomatic),
        ("nesting", function.nesting, limits.nesting),
        ("lines", function.lines, limits.lines),
        ("parameters", function.parameters, limits.parameters),
    ]


def detect_complexity(data: FileData, config: Settings) -> list[RawFinding]:
    findings: list[RawFinding] = []
    limits = config.thresholds
    for function in data.facts.functions:
        excess = [
            f"{name} {value} (limit {limit})"
            for name, value, limit in _measures(function, limits)
            if value > limit
        ]
        if not excess:
            continue
        worst, measure = max(
            (value / limit, f"{name} {value}") for name, value, limit in _measures(function, _USUAL)
        )
        is_hidden = _is_tolerable(function, limits) or _is_waived(data, function, limits)
        findings.append(
            {
                "span": function.place.name,
                "content": function.place.whole,
                "symbol": function.symbol,
                "message": f"`{function.symbol}` is hard to follow: {', '.join(excess)}",
                "confidence": 0.6 if is_hidden else 1.0,
                "severity": worst / (worst + 2),
                "basis": f"{measure}, {worst:.1f} times the usual limit",
                "fix": Fix.MODEL,
            }
        )
    return findings


def _is_waived(data: FileData, function: FunctionMetrics, limits: Thresholds) -> bool:
    """Only a pragma that names such a rule counts. A bare `noqa` is mostly about something else."""
    header = data.source.line(data.source.line_of(function.place.name.start)).decode()
    comment = header.partition(source_language(data.path).comments.marker)[2]
    rules = _PARAMETER_RULES if has_only_too_many_parameters(function, limits) else _TANGLE_RULES
    return is_waiver(comment) and bool(rules.search(comment))


def _is_tolerable(function: FunctionMetrics, limits: Thresholds) -> bool:
    """A limit that the user has set holds as it is."""
    pairs = zip(_measures(function, limits), _measures(function, _USUAL), strict=True)
    return all(
        limit == usual and value <= limit * _tolerance(name, function)
        for (name, value, limit), (_, _, usual) in pairs
        if value > limit
    )


def _tolerance(measure: str, function: FunctionMetrics) -> float:
    """Markup, data and a flat list of conditions are long, and easy to read."""
    if measure in _OF_SIZE:
        return math.inf if function.cognitive < _PLAIN else 2
    is_flat = function.nesting < _SHALLOW and function.lines < _SHORT
    return 2 if is_flat and measure == _COGNITIVE else 1


def has_only_too_many_parameters(function: FunctionMetrics, limits: Thresholds) -> bool:
    exceeded = [name for name, value, limit in _measures(function, limits) if value > limit]
    return len(exceeded) == 1 and function.parameters > limits.parameters


COMPLEXITY = Detector(
    name="complexity",
    tier=3,
    category="structure",
    finds="a function over a threshold of cyclomatic or cognitive complexity, nesting, length "
    "or required parameters",
    why="Each branch is a path to understand and to test, so changes here go wrong most often.",
    how="Return early, move steps into well-named helpers, or turn a chain of tests into a table.",
    spares="Tests, and the cases of a `switch`, which read as a table. A function that is only "
    "over the default limit of length or cyclomatic complexity is hidden, unless it is twice over "
    "it and has some tangle too. So is one of under 100 lines and 4 levels of nesting that is at "
    "most twice the default limit of cognitive complexity, and one whose first line waives "
    "such a rule of another linter.",
    fixed_by="the model",
    example=Example(
        "def cells(book):\n    for sheet in book:\n        if sheet.visible:\n"
        "            for row in sheet:\n                if row.filled:\n"
        "                    for cell in row:\n                        if cell.value:\n"
        "                            yield cell\n",
        "def cells(book):\n    sheets = (sheet for sheet in book if sheet.visible)\n"
        "    rows = (row for sheet in sheets for row in sheet if row.filled)\n"
        "    yield from (cell for row in rows for cell in row if cell.value)\n",
    ),
    detect=detect_complexity,
    keeps_behaviour=True,
    context=Context.BRANCHES,
)
