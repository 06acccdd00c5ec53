"""`layer-violation`: an import against the layers that the config declares."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.rules.detector import Detector, Example, FileData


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
        for index, (target, own, higher) in data.verdicts.crossings.items()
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
    fixed_by="model",
    example=Example(
        f"{_CONFIG}#- web/limits.py\nPAGE = 20\n"
        "#- core/search.py\nfrom web.limits import PAGE\n\nprint(PAGE)\n",
        f"{_CONFIG}#- core/limits.py\nPAGE = 20\n"
        "#- core/search.py\nfrom core.limits import PAGE\n\nprint(PAGE)\n",
    ),
    detect=detect_layer_violation,
    needs_graph=True,
)
