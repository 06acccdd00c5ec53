"""`needless-wrapper`: a private function that only passes its arguments on."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sighting, Sign
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.reporting import finding, mentions, sighted

_RULES = r"useless-(?:parent|super)-delegation|W0246|no-useless-call|wrapperFunc"
# With more callers, it is the one place where they all can be pointed elsewhere.
_MOST_CALLS = 3


def detect_needless_wrapper(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, f"`{one.symbol}` only passes its arguments to `{one.detail}`", Fix.MODEL, 0.2)
        for one in sighted(data, {Sign.WRAPPER}, _RULES)
        if _is_only_called(data, one) and not _builds(data, one)
    ]


def _is_only_called(data: FileData, one: Sighting) -> bool:
    """As a value it may be there for its signature, and a namesake may take its place."""
    name = one.names[0]
    uses = [match for match in mentions(data, name) if match.start() != one.span.start]
    calls = [match for match in uses if data.source.data.startswith(b"(", match.end())]
    namesakes = [f for f in data.facts.functions if f.symbol.rpartition(".")[2] == name]
    # `def _loads(text): return json._loads(text)` is not its own caller.
    own = one.detail.endswith((f".{name}", f":{name}"))
    return own < len(calls) == len(uses) <= _MOST_CALLS and len(namesakes) <= 1


def _builds(data: FileData, one: Sighting) -> bool:
    """What it calls is a type, so that it is a factory or a conversion."""
    if any(function.symbol == one.detail for function in data.facts.functions):
        return False
    looks_like_type = one.detail.isidentifier() and one.detail.lstrip("_")[:1].isupper()
    return (looks_like_type and not one.names[0][0].isupper()) or (
        f"type {one.detail} ".encode() in data.source.data
    )


NEEDLESS_WRAPPER = Detector(
    name="needless-wrapper",
    tier=2,
    category="structure",
    why="It adds a name to learn and a jump to follow, and no behaviour.",
    how="Call the wrapped function directly, and delete the wrapper.",
    detect=detect_needless_wrapper,
    finds="A private function whose whole body passes its own parameters, in order, to another.",
    spares="One with a reason, a decorator or a default; an override, a type guard, a factory; "
    f"one that is passed as a value, or called more than {_MOST_CALLS} times.",
    fixed_by="The model.",
    example=Example(
        before="import json\n\n\ndef _parse(text):\n    return json.loads(text)\n\n\n"
        "print(_parse(input()))\n",
        after="import json\n\nprint(json.loads(input()))\n",
    ),
    may_lose=frozenset({Loss.NAMES}),
)
