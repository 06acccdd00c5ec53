"""Which files form a package, and what it is for."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping

from msgspec import Struct

from deburr.core.zone import Zone
from deburr.languages.go.shapes import FOR_A_TOOL, HAS_MAIN, PROGRAM, package_in

_ZONES = [
    # The `go` command skips these.
    (Zone.EXCLUDED, re.compile(r"(?:^|/)(?:testdata/|[_.][^/]*$)")),
    (Zone.TEST, re.compile(r"_test\.go$")),
    (Zone.EXAMPLE, re.compile(r"(?:^|/)_?examples?/")),
]


def zone_of(path: str) -> Zone | None:
    return next((zone for zone, pattern in _ZONES if pattern.search(path)), None)


class GoPackage(Struct, eq=False):
    """It has the files of every platform at once, so that what any of them uses is alive."""

    folder: str
    name: str
    files: tuple[str, ...] = ()
    with_tests: tuple[str, ...] = ()
    mains: list[str] = []
    # How many of its files an ordinary build takes.
    built: int = 0

    @property
    def is_program(self) -> bool:
        return self.name == PROGRAM

    @property
    def is_product(self) -> bool:
        """It is no test, example or generator."""
        return self.built > 0 and zone_of(f"{self.folder}/package.go") is None

    @property
    def is_importable(self) -> bool:
        return not self.is_program and "internal" not in self.folder.split("/")


def read_packages(
    files: Collection[str], shapes: Mapping[str, frozenset[str]]
) -> dict[str, GoPackage]:
    """The package of each file. A file with no package clause joins its folder's largest."""
    names = {path: package_in(shapes.get(path, frozenset())) for path in sorted(files)}
    counts = Counter((posixpath.dirname(path), name) for path, name in names.items() if name)
    commonest = dict(sorted(counts, key=counts.__getitem__))
    packages: dict[tuple[str, str], GoPackage] = {}
    found: dict[str, GoPackage] = {}
    for path, name in names.items():
        folder, shape = posixpath.dirname(path), shapes.get(path, frozenset())
        key = folder, name or commonest.get(folder, "").removesuffix("_test")
        package = found[path] = packages.setdefault(key, GoPackage(*key))
        package.with_tests += (path,)
        if not path.endswith("_test.go"):
            package.files += (path,)
            if FOR_A_TOOL not in shape:
                package.built += 1
            if HAS_MAIN in shape:
                package.mains.append(path)
    return found
