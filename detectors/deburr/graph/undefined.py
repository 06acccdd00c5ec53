"""Names that a file reads, and that nothing binds."""

from collections.abc import Mapping
from functools import cached_property

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag
from deburr.graph.clues import Clue
from deburr.graph.links import Links
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.graph.names import Resolver
from deburr.languages.dependencies import Dependencies
from deburr.languages.resolver import Origin


def has_unknown_names(path: str, modules: Mapping[str, Module]) -> bool:
    """Whether the file may bind names that its outline does not list."""
    resolver = Resolver(modules)
    return any(
        unit.outline.words is not None
        or EVERYTHING in unit.outline.hinted(DynamicUse.INSPECTED)
        or any(resolver.modules(unit, star).origin is not Origin.WORKSPACE for star in unit.stars)
        or not all(resolver.loads(unit, resolver.modules(unit, s).modules) for s in unit.stars)
        for unit in resolver.star_closure(path)
    )


class UndefinedNames:
    """It holds only what no stable edit changes, so it serves for later versions of a file."""

    def __init__(self, whole: MergedGraph, supply: Dependencies) -> None:
        self._whole, self._supply = whole, supply

    @cached_property
    def _shared(self) -> set[str]:
        names: set[str] = set()
        for unit in self._whole.modules.values():
            names |= unit.outline.hinted(DynamicUse.INJECTED)
            if unit.outline.has(FileFlag.PLAIN_SCRIPT):
                names.update(unit.definitions, unit.outline.other_names)
        if self._supply.pages_share_names:
            pages = self._whole.links.keys() - self._whole.modules.keys()
            names.update(*(self._whole.links[path].clues.get(Clue.WORD, ()) for path in pages))
        return names

    @cached_property
    def _bound_elsewhere(self) -> set[str]:
        modules = self._whole.modules.values()
        return {name for unit in modules for name in (*unit.definitions, *unit.imports)}

    def of(self, unit: Module, links: Links, modules: Mapping[str, Module]) -> tuple[str, ...]:
        outline, supply = unit.outline, self._supply
        names = [
            name
            for name in sorted(links.dangling - outline.hinted(DynamicUse.EXCUSED))
            if name.isidentifier()
            and not supply.is_global(unit.path, name)
            and name not in self._shared
            and (not supply.may_be_global(name) or self._is_meant_locally(unit, name))
        ]
        if not names or outline.has(FileFlag.PLAIN_SCRIPT):
            return ()
        stars_bind = not unit.language.module_system.explicit_exports
        inspected = EVERYTHING in outline.hinted(DynamicUse.INSPECTED) or outline.words is not None
        return (
            ()
            if inspected or (stars_bind and has_unknown_names(unit.path, modules))
            else tuple(names)
        )

    def _is_meant_locally(self, unit: Module, name: str) -> bool:
        return name in unit.outline.hinted(DynamicUse.TAG) or name in self._bound_elsewhere
