"""Adds to the verdicts what is broken or out of place, as opposed to unused."""

from collections.abc import Mapping

from deburr.core.facts import DynamicUse, Outline
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.confidence import Broken, FileAnalysis
from deburr.graph.dependencies import DependencyUses
from deburr.graph.layers import Layers
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.undefined import UndefinedNames
from deburr.graph.unresolved import Unresolved, first_of_each
from deburr.languages.dependencies import Dependencies


class Faults:
    def __init__(
        self,
        liveness: Liveness,
        supply: Dependencies,
        outlines: Mapping[str, Outline],
        settings: Settings,
    ) -> None:
        whole = self._whole = liveness.whole
        self._outlines = outlines
        self._units = {path: unit for path, unit in whole.modules.items() if not is_opaque(unit)}
        self.undefined = UndefinedNames(whole, supply)
        self._unresolved = Unresolved(whole, supply)
        self._dependencies = DependencyUses(whole, supply, outlines)
        self._layers = Layers(settings.layers, whole)
        self._broken = {
            path: dict(self._unresolved.imports(unit))
            for path, unit in self._units.items()
            if unit.zone is not Zone.EXAMPLE
        }
        first_of_each(self._broken, self._units)
        every = [found for some in self._broken.values() for found in some.values()]
        self._undeclared = {found.package for found in every if found.package}
        # An edit that adds or drops a string with one of these may change a verdict.
        self.watched = self._dependencies.watched | self._undeclared

    def add_to(self, verdicts: dict[str, FileAnalysis]) -> None:
        """`verdicts` makes an entry on first use."""
        whole = self._whole
        for path, unit in self._units.items():
            if names := self.undefined.of(unit, whole.links[path], whole.modules):
                verdicts[path].undefined = names
            if broken := self._confirmed(self._broken.get(path, {})):
                verdicts[path].broken = broken
            if crossings := dict(self._layers.crossings(unit)):
                verdicts[path].crossings = crossings
        for requirement in self._dependencies.unused():
            # It may be what provides a package that seems undeclared.
            unsure = requirement.guessed and bool(self._undeclared)
            verdicts[requirement.manifest].dependencies[requirement.name] = not unsure
        layout = next(iter(whole.modules.values())).layout
        for path, outline in self._outlines.items():
            launches = path and path not in whole.modules and DynamicUse.LAUNCHED in outline.hints
            if launches and (missing := self._unresolved.programs(path, outline, layout)):
                verdicts[path].programs = missing

    def _confirmed(self, broken: dict[int, Broken]) -> dict[int, Broken]:
        """A config or a launcher that names a package may alias or install it."""
        return {
            index: found
            for index, found in broken.items()
            if not (found.package and self._dependencies.configured(found.package))
        }
