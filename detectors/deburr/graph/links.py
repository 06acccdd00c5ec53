"""One file's part of the graph. It changes only with the file, or with a name that it looked up."""

from collections.abc import Iterator

from msgspec import Struct

from deburr.core.facts import Import
from deburr.graph.dynamic_uses import DynamicUses
from deburr.graph.module import Module
from deburr.languages.resolver import Origin


class Method(Struct, frozen=True, array_like=True, gc=False):
    name: str
    # The classes or the file that it belongs to.
    owners: tuple[str, ...]
    # The member keys that reach it, once its class is reached.
    keys: tuple[str, ...]
    private: bool
    implicit: bool


class Target(Struct, frozen=True, array_like=True, gc=False):
    """Where an import leads."""

    origin: Origin
    # The files that it may load, and of those the ones that it certainly refers to.
    loads: tuple[str, ...]
    meant: tuple[str, ...]
    is_module: bool
    # What the imported name can be: nodes of the workspace, and dotted paths outside it.
    values: frozenset[str]
    outside: frozenset[str]


class Links(Struct, eq=False, array_like=True):
    edges: dict[str, set[str]] = {}
    methods: dict[str, Method] = {}
    bases: dict[str, set[str]] = {}
    # The entry points, and the nodes that are entry points if the project is published.
    roots: set[str] = set()
    public: set[str] = set()
    # Every node that this file's code names, dead code included.
    referenced: set[str] = set()
    # Of those, the ones that it can name only because another file exports them.
    exports_used: set[str] = set()
    # One for each import.
    targets: tuple[Target, ...] = ()
    dynamic_uses: DynamicUses = {}
    # Names and imports that could not be resolved.
    dangling: set[str] = set()
    # Hashes of the nodes that linking looked up. If one of those changes, these links are stale.
    looked_up: bytes = b""
    # The files that its code loads or refers to, dead code included.
    files: frozenset[str] = frozenset()

    def imports(self, module: Module) -> Iterator[tuple[Import, Target]]:
        """Each import of this file's module, with its target."""
        return zip(module.outline.imports, self.targets, strict=True)

    def imports_of(self, module: Module, key: str) -> list[tuple[Import, Target]]:
        """Only the imports that bind this key."""
        indexes = module.import_indexes.get(key, ())
        return [(module.outline.imports[index], self.targets[index]) for index in indexes]
