"""What a path says about its zone, in the structural languages."""

import re
from collections.abc import Mapping

from deburr.core.zone import Zone

_USUAL = {
    Zone.TEST: r"(?i)(?:^|/)(?:_*tests?_*|specs?|testing|testdata|fixtures?|e2e|bench(?:marks?)?)/"
    r"|(?:^|/)tests?[_.-][^/]*$|[_.-](?:tests?|spec|unittest)\.\w+$",
    Zone.EXAMPLE: r"(?i)(?:^|/)(?:[^/]*[ _.-])?(?:examples?|samples?|demos?|docs?|snippets)/",
}
# Below a source root, folders are the names of packages: `com/example/demo`.
_PACKAGES = re.compile(
    r"(?:(?<=/)|^)((?:src/\w+/)?(?:java|kotlin|scala[\d.+-]*)/|src/(?=com/|org/)).*/"
)

JVM = {
    Zone.GENERATED: r"(?:^|/)(?:build/(?:tmp|intermediates)"
    r"|target/[^/]*(?:generated|scala-)[^/]*)/",
    Zone.VENDORED: r"(?:^|/)\.mvn/",
    Zone.TEST: r"(?:^|/)src/(?:it|jmh|test\w*|\w+Test\w*)/"
    r"|^(?!(?:.*/)?src/main/).*(?:Tests?|IT|Suite)\.\w+$",
}


def zone_of(own: Mapping[Zone, str], path: str) -> Zone | None:
    path = _PACKAGES.sub(r"\1", path)
    patterns = (*own.items(), *_USUAL.items())
    return next((zone for zone, pattern in patterns if re.search(pattern, path)), None)
