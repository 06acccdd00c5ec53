"""One file's part of the graph. It changes only with the file, or with a name that it looked at."""

from msgspec import Struct

from deburr.graph.clues import Clues
from deburr.languages.resolver import Origin


class Method(Struct, frozen=True, array_like=True, gc=False):
    node: str
    name: str
    # The member keys that reach it, once its class is reached.
    keys: tuple[str, ...]
    private: bool
    implicit: bool


class Target(Struct, frozen=True, array_like=True, gc=False):
    """Where an import leads."""

    origin: Origin
    # The files that it loads, and of those the ones that it is surely after.
    loads: tuple[str, ...]
    meant: tuple[str, ...]
    is_module: bool
    values: frozenset[str]
    outside: frozenset[str]


class Links(Struct, eq=False, array_like=True):
    edges: dict[str, set[str]] = {}
    methods: dict[str, list[Method]] = {}
    # For each method, the classes or the file that it lives with.
    owners: dict[str, tuple[str, ...]] = {}
    bases: dict[str, set[str]] = {}
    # What is alive whatever else is, and what is alive if the project is published.
    roots: set[str] = set()
    public: set[str] = set()
    # Every node that this file's code names, dead code included.
    referenced: set[str] = set()
    # Of those, the ones that it can name only because they are exported.
    borrowed: set[str] = set()
    targets: tuple[Target, ...] = ()
    clues: Clues = {}
    # Names and imports that lead nowhere.
    dangling: set[str] = set()
    # The nodes that linking it looked at, `hashed`.
    consulted: bytes = b""
    # The files that any of its code, dead code included, loads or names something in.
    files: frozenset[str] = frozenset()

    @property
    def shape(self) -> tuple[object, ...]:
        """All that typing inside a function leaves alone."""
        return self.edges.keys(), self.methods, self.bases, self.roots, self.public, self.targets
