"""`layer-violation`: an import from a lower layer to a higher one, as the config orders them."""

from typing import NamedTuple

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.graph.analysis import Analysis
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.nodes import files_of
from deburr.languages.frameworks import matches
from deburr.rules.detector import Detector, Example, FileData


class Violation(NamedTuple):
    import_index: int
    target: str
    own_layer: str
    target_layer: str


class LayerViolations(Analysis[Violation]):
    def analyze(self) -> None:
        declared = self.run.settings.layers
        self._layers = [(layer,) if isinstance(layer, str) else layer for layer in declared]
        self.report(self.for_each_checked(self._violations))

    def _level(self, path: str) -> int | None:
        """Level 0 is the highest. A file that matches two layers belongs to the first."""
        return next((at for at, globs in enumerate(self._layers) if matches(globs, path)), None)

    def _violations(self, module: Module, links: Links) -> list[Violation]:
        """One for each imported file."""
        own = self._level(module.path)
        if own is None or own == 0:
            return []
        found: dict[str, Violation] = {}
        for index, (one, target) in enumerate(links.imports(module)):
            path = min(files_of(target.values) if one.path else target.meant, default="")
            level = self._level(path) if path else None
            if level is not None and level < own and path not in found:
                found[path] = Violation(index, path, self._layers[own][0], self._layers[level][0])
        return list(found.values())


def detect_layer_violation(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        {
            "span": data.facts.import_spans[index],
            "symbol": target,
            "message": f"this imports {target}, but `{own}` is a layer below `{higher}`",
            "confidence": 0.95,
            "severity": 0.4,
            "fix": Fix.MODEL,
        }
        for index, target, own, higher in LayerViolations.results(data.analysis)
    ]


_CONFIG = '#- deburr.toml\nlayers = ["web/", "core/"]\n'

LAYER_VIOLATION = Detector(
    name="layer-violation",
    tier=4,
    category="structure",
    finds="an import from a lower layer to a higher one, as `layers` in the config orders them",
    why="The lower layer can no longer be used, tested or understood without the higher one.",
    how="Move what both need down, or have the higher layer pass it in.",
    spares="Files in no layer, and tests.",
    fixed_by="the model",
    example=Example(
        f"{_CONFIG}#- web/limits.py\nPAGE = 20\n"
        "#- core/search.py\nfrom web.limits import PAGE\n\nprint(PAGE)\n",
        f"{_CONFIG}#- core/limits.py\nPAGE = 20\n"
        "#- core/search.py\nfrom core.limits import PAGE\n\nprint(PAGE)\n",
    ),
    detect=detect_layer_violation,
    analyses=(LayerViolations,),
    needs_graph=True,
    keeps_behaviour=True,
)
