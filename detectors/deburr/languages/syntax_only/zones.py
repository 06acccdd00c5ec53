"""What a path says about its zone, in the syntax-only languages."""

import re
from collections.abc import Callable, Mapping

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


def zone_finder(own: Mapping[Zone, str]) -> Callable[[str], Zone | None]:
    """A language's own patterns of paths are tried before the usual ones."""

    def zone_of(path: str) -> Zone | None:
        path = _PACKAGES.sub(r"\1", path)
        patterns = (*own.items(), *_USUAL.items())
        return next((zone for zone, pattern in patterns if re.search(pattern, path)), None)

    return zone_of
