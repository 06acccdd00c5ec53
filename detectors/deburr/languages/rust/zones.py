"""What Cargo's conventions say about a path."""

import re

from deburr.core.zone import Zone

_ZONES = [
    (zone, re.compile(rf"(?:^|/)(?:{pattern})"))
    for zone, pattern in [
        (Zone.GENERATED, r"target/(?:[^/]+/)?(?:debug|release|package)/"),
        (Zone.TEST, r"(?:tests?|testsuite|test[-_]?data|fixtures|benches|fuzz_targets)/"),
        (Zone.TEST, r"(?:[^/]*_)?tests?\.rs$"),
        (Zone.EXAMPLE, r"examples/"),
    ]
]


def zone_of(path: str) -> Zone | None:
    return next((zone for zone, pattern in _ZONES if pattern.search(path)), None)
