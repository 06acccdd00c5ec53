"""One source file as the graph sees it: names and imports, with no text or positions."""

from functools import cached_property

from msgspec import Struct

from deburr.core.facts import (
    EVERYTHING,
    Definition,
    Import,
    Kind,
    Outline,
    Timing,
    Uses,
)
from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.graph.nodes import name_node
from deburr.languages.frameworks import Conventions
from deburr.languages.module_system import ModuleSystem
from deburr.languages.resolver import FileRole, ModuleResolver
from deburr.languages.spec import Language

_NO_USES = Uses()


class Module(Struct, frozen=True, eq=False, dict=True):
    path: str
    outline: Outline
    zone: Zone
    language: Language
    role: FileRole
    # The word by which other code would know it.
    module_name: str
    # The files that the language loads on the way to this one.
    loaded_before: tuple[str, ...]

    @cached_property
    def system(self) -> ModuleSystem:
        return self.language.module_system

    @cached_property
    def is_opaque(self) -> bool:
        """It gets no findings and no edits, so everything in it counts as used."""
        return self.zone in UNREPORTED_ZONES or self.outline.words is not None

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        grouped: dict[str, list[Definition]] = {}
        for definition in self.outline.definitions:
            grouped.setdefault(definition.symbol, []).append(definition)
        return grouped

    @cached_property
    def imports(self) -> dict[str, list[Import]]:
        grouped: dict[str, list[Import]] = {}
        for found in self.outline.imports:
            grouped.setdefault(found.key, []).append(found)
        return grouped

    @cached_property
    def import_indexes(self) -> dict[str, list[int]]:
        grouped: dict[str, list[int]] = {}
        for index, found in enumerate(self.outline.imports):
            grouped.setdefault(found.key, []).append(index)
        return grouped

    @cached_property
    def interface(self) -> frozenset[tuple[str, object]]:
        """Each name, with everything about it that another file's links can depend on."""
        outline = self.outline
        return frozenset(
            [
                *(
                    (d.symbol, (d.kind, d.implicit, d.private, d.exported, d.made_by))
                    for d in outline.definitions
                ),
                *((name, "redefined") for name, found in self.definitions.items() if found[1:]),
                *((i.key, (i.module, i.member, i.bound_module, i.path)) for i in outline.imports),
                *((name, "bound") for name in outline.other_names),
                *((name, "exported") for name in outline.exports or ()),
            ]
        )

    @cached_property
    def paths_read(self) -> frozenset[str]:
        """Every dotted path that its code reads, dead code included."""
        uses = (self.outline.uses, *(found.uses for found in self.outline.definitions))
        return frozenset(path for one in uses for path in one.paths)

    @cached_property
    def reads_registry(self) -> bool:
        readers = self.system.registry_readers
        return any(not readers.isdisjoint(path.split(".")) for path in self.paths_read)

    @cached_property
    def roots_read(self) -> frozenset[str]:
        return frozenset(path.partition(".")[0] for path in self.paths_read)

    @cached_property
    def import_nodes(self) -> list[str]:
        return [name_node(self.path, found.key) for found in self.outline.imports]

    @cached_property
    def repeated_imports(self) -> set[int]:
        """Top-level imports that repeat an earlier one, of a name that nothing else binds."""
        outline, repeated = self.outline, set[int]()
        if self.stars or len(self.imports) == len(outline.imports):
            return repeated
        for key, (first, *rest) in self.import_indexes.items():
            original = outline.imports[first]
            rebound = key in self.definitions or key in outline.other_names
            identical = all(outline.imports[index] == original for index in rest)
            if identical and original.timing is Timing.ALWAYS and not (rebound or original.local):
                repeated.update(rest)
        return repeated

    @cached_property
    def exported(self) -> dict[str, Definition]:
        return {found.symbol: found for found in self.outline.definitions if found.exported}

    @cached_property
    def has_exports(self) -> bool:
        return bool(self.exported) or any(found.public for found in self.outline.imports)

    @cached_property
    def star_node(self) -> str:
        return name_node(self.path, EVERYTHING)

    def binds(self, name: str) -> bool:
        return name in self.definitions or name in self.imports or name in self.outline.other_names

    def kinds(self, name: str) -> set[Kind]:
        return {definition.kind for definition in self.definitions.get(name, ())}

    def is_class(self, name: str) -> bool:
        return name in self._classes

    @cached_property
    def _classes(self) -> set[str]:
        return {found.symbol for found in self.outline.definitions if found.kind is Kind.CLASS}

    @property
    def stars(self) -> list[Import]:
        return self.imports.get(EVERYTHING, [])


def module_of(
    path: str,
    outline: Outline,
    zone: Zone,
    language: Language,
    resolver: ModuleResolver,
    conventions: Conventions,
) -> Module:
    """`conventions` are the config's. The frameworks' own are part of the resolver."""
    return Module(
        path,
        resolver.refined(path, outline),
        zone,
        language,
        conventions.applied(resolver.role(path), path),
        resolver.module_name(path),
        resolver.loaded_before(path),
    )


def as_definition(export: Import) -> Definition:
    """An export as a public definition: the same dynamic uses can reach both."""
    return Definition(export.key, Kind.ALIAS, _NO_USES, private=False)
