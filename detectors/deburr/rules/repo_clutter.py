"""`repo-clutter`: files that belong in no repository. There is one finding for each kind."""

from deburr.clones.file_clones import Litter, Pile
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.rules.detector import (
    EVERY_LOUD_ZONE,
    Detector,
    Example,
    FileData,
    severity_of_size,
)

_NAME = "repo-clutter"
_TYPICAL_FILES = 10
_MOST_NAMED, _MOST_RELATED = 3, 100
_TOP = Span(0, 0)
_CLAIMS = {
    Litter.REPORTS: "status reports have piled up",
    Litter.BACKUPS: "backup copies lie among the files",
    Litter.LOGS: "saved output lies among the files",
    Litter.BUILT: "build output is committed",
}


def detect_repo_clutter(data: FileData, config: Settings) -> list[RawFinding]:
    return [_finding(pile, data) for pile in data.clones.piles]


def _finding(pile: Pile, data: FileData) -> RawFinding:
    kind, paths = pile
    more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
    size = sum(_TYPICAL_FILES if path.endswith("/") else 1 for path in paths)
    listed = [path for path in paths if path in data.others and path != data.path]
    return {
        "span": _TOP,
        "content": _TOP,
        "symbol": kind.value,
        "message": f"{_CLAIMS[kind]}: {', '.join(paths[:_MOST_NAMED])}{more}",
        "confidence": 0.85,
        "severity": severity_of_size(size, _TYPICAL_FILES),
        "basis": f"{counted(size, 'file')}, where {_TYPICAL_FILES} is typical",
        "count": len(paths),
        "fix": Fix.MANUAL,
        "related": [(path, _TOP, "also clutter") for path in listed[:_MOST_RELATED]],
        "cluster": f"{_NAME}:{kind}",
    }


REPO_CLUTTER = Detector(
    name=_NAME,
    tier=2,
    category="clutter",
    why="It buries the files that matter, and misleads whoever searches or reads the repository.",
    how="Delete it: the history keeps it. Add what tools write to `.gitignore`.",
    detect=detect_repo_clutter,
    zones=EVERY_LOUD_ZONE,
    needs_graph=True,
    finds="piles of status reports, backup copies, saved logs and committed build output",
    spares="guides and changelogs; one or two reports; what git ignores; the data of tests; "
    "the committed build of a GitHub action",
    fixed_by="a person",
    example=Example(
        """\
#- FIXES_SUMMARY.md
All fixed.
#- IMPLEMENTATION_COMPLETE.md
All done.
#- FINAL_STATUS.md
It works.
#- README.md
How to run it.
""",
        "#- README.md\nHow to run it.\n",
    ),
)
