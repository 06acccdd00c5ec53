"""Finds the imports that are needed for the side effects of the files that they load."""

from collections.abc import Callable

from deburr.core.facts import AT_LOAD_TIME, EVERYTHING, FileFlag, Import, Timing
from deburr.graph.components import closure
from deburr.graph.incremental import Keys
from deburr.graph.links import Links, Target
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.languages.module_system import ImportRisk


class ImportEffects:
    def __init__(
        self, graph: MergedGraph, is_used: Callable[[str, str], bool], assumed_loaded: Keys
    ) -> None:
        """`is_used` takes a path and a key. Code uses `assumed_loaded` files without an import."""
        self._is_used, self._assumed_loaded = is_used, assumed_loaded
        self._surely_loads = graph.for_each_module(self._surely_loaded)
        self._may_load = graph.for_each_module(_maybe_loaded)
        self._with_effects = graph.for_each_module(self._has_effects)
        # It saves walking a long chain of harmless files from each of its links.
        self._leads_to_effects = graph.steps.once("leads to effects", self._loaders_of_effects)

    def lost_without(self, path: str, found: Import, target: Target) -> str:
        """A file with effects that may not be loaded without this import, or ""."""
        if found.timing is Timing.NEVER or not self._leads_to_effects.has_any(target.loads):
            return ""
        loaded_anyway = closure([path], self._surely_loads.get)
        lost = closure(target.loads, self._may_load.get, loaded_anyway)
        return min(filter(self._with_effects.__contains__, lost), default="")

    def _surely_loaded(self, module: Module, links: Links) -> set[str]:
        loaded = set(module.loaded_before)
        for found, target in links.imports(module):
            if target.meant and found.timing is Timing.ALWAYS and self._stays(module, found):
                loaded.update(target.loads)
        return loaded

    def _stays(self, module: Module, found: Import) -> bool:
        is_kept = found.member == EVERYTHING or bool(found.purpose)
        return is_kept or self._is_used(module.path, found.key)

    def _has_effects(self, module: Module, links: Links) -> bool:
        if module.outline.has(FileFlag.HAS_EFFECTS) or module.outline.words is not None:
            return True
        return module.path in self._assumed_loaded or any(
            module.system.import_risk(found, target.origin) is ImportRisk.KNOWN_EFFECT
            for found, target in links.imports(module)
            if not target.loads and found.timing in AT_LOAD_TIME
        )

    def _loaders_of_effects(self) -> dict[str, bool]:
        loaders: dict[str, set[str]] = {}
        for path, loaded in self._may_load.items():
            for other in loaded:
                loaders.setdefault(other, set()).add(path)
        return dict.fromkeys(closure(self._with_effects, loaders.get), True)


def _maybe_loaded(module: Module, links: Links) -> set[str]:
    loads = (
        target.loads for found, target in links.imports(module) if found.timing in AT_LOAD_TIME
    )
    return set(module.loaded_before).union(*loads)
