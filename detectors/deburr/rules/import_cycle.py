"""`import-cycle`: modules that import each other as they load."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.rules.detector import Detector, Example, FileData, severity_of_size

_TYPICAL_MODULES = 5
_LONGEST_LISTING = 6


def detect_import_cycle(data: FileData, config: Settings) -> list[RawFinding]:
    if data.verdicts.cycle is None:
        return []
    ring, size = data.verdicts.cycle
    paths = [path for path, _ in ring]
    listed = paths if len(paths) <= _LONGEST_LISTING else [*paths[:_LONGEST_LISTING], "…"]
    knot = f" ({size} modules are tied together)" if size > len(listed) else ""
    name = data.path.rpartition("/")[2]
    return [
        {
            "span": data.facts.import_spans[ring[0][1]],
            "symbol": name,
            "message": f"`{name}` is in an import cycle: {' → '.join([*listed, data.path])}{knot}",
            "confidence": 0.95,
            "severity": severity_of_size(size, _TYPICAL_MODULES),
            "basis": f"{size} modules, where {_TYPICAL_MODULES} is typical",
            "count": size,
            "fix": Fix.MODEL,
            "related": [
                (path, data.others[path].import_spans[index], f"imports {following}")
                for (path, index), following in zip(ring[1:], [*paths[2:], data.path], strict=True)
            ],
        }
    ]


IMPORT_CYCLE = Detector(
    name="import-cycle",
    tier=4,
    category="structure",
    finds="files that import each other as they load",
    why="Whether it loads depends on which module is imported first, and none stands alone.",
    how="Move what the modules share into a module of its own, or pass it in as an argument.",
    spares="Imports inside functions, and those that only a type checker sees.",
    fixed_by="model",
    example=Example(
        "#- orders.py\nimport users\n\nLIMIT = 5\nprint(users.QUOTA)\n#- users.py\n"
        "import orders\n\nQUOTA = orders.LIMIT\n",
        "#- limits.py\nLIMIT = 5\n#- orders.py\nimport users\n\nprint(users.QUOTA)\n"
        "#- users.py\nimport limits\n\nQUOTA = limits.LIMIT\n",
    ),
    detect=detect_import_cycle,
    needs_graph=True,
)
