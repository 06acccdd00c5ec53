"""`test-only-code`: a definition in production code that only tests use."""

from deburr.core.facts import label
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.rules.detector import Detector, Example, FileData, severity_of_size
from deburr.rules.sizes import size_basis

_TYPICAL_LINES = 40
# Anything shorter is an accessor that lets a test look inside.
_SHORTEST = 4


def detect_test_only_code(data: FileData, config: Settings) -> list[RawFinding]:
    if not data.verdicts.only_tested:
        return []
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    last = {found.symbol: (found, place) for found, place in places}
    return [
        {
            "span": place.name,
            "content": place.whole,
            "symbol": label(found.symbol),
            "message": f"only tests use {found.kind} `{label(found.symbol)}`",
            "confidence": 0.8,
            "severity": severity_of_size(place.lines, _TYPICAL_LINES),
            "basis": size_basis(place.lines, _TYPICAL_LINES),
            "fix": Fix.MANUAL,
        }
        for found, place in map(last.__getitem__, data.verdicts.only_tested)
        if place.lines >= _SHORTEST
    ]


_PRICES = "#- prices.py\ndef net(price):\n    return price / 1.2\n"
_MAIN = '#- main.py\nfrom prices import net\n\nif __name__ == "__main__":\n    print(net(12))\n'

TEST_ONLY_CODE = Detector(
    name="test-only-code",
    tier=3,
    category="unused",
    finds="a function, method or class in production code that only tests use",
    why="Its passing tests make it look like a working feature, which the product never runs.",
    how="Wire it in, remove it with its tests, or move it among the tests' helpers.",
    spares="What a library publishes, definitions of under four lines, overrides, and names that "
    "say they are for tests, such as `reset_cache`.",
    fixed_by="a person",
    example=Example(
        f"{_PRICES}\n\ndef discounted(price):\n    if price > 100:\n        return price * 0.9\n"
        f"    return price\n{_MAIN}#- test_prices.py\nfrom prices import discounted\n\n\n"
        "def test_discount():\n    assert discounted(200) == 180\n",
        _PRICES + _MAIN,
    ),
    detect=detect_test_only_code,
    needs_graph=True,
)
