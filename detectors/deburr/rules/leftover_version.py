"""`leftover-version`: a second version of a function, class, file or folder, beside the first."""

from deburr.clones.file_clones import Side, Twins, Use
from deburr.core.facts import FileFacts, Place
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.rules.detector import Detector, Example, FileData, severity_of_size

_TYPICAL_LINES, _TYPICAL_FILES = 150, 3
_TOP = Span(0, 0)


def detect_leftover_version(data: FileData, config: Settings) -> list[RawFinding]:
    return [_finding(twins, data) for twins in data.clones.twins if twins.anchors[0] == data.path]


def _name(side: Side) -> str:
    name = side.path.rstrip("/").rpartition("/")[2]
    return side.symbol or (f"{name or '.'}/" if side.is_folder else name)


def _place(side: Side, facts: FileFacts) -> Place:
    places = zip(facts.outline.definitions, facts.definition_places, strict=True)
    whole_file = Place(_TOP, _TOP, facts.code_lines)
    return next((place for found, place in places if found.symbol == side.symbol), whole_file)


def _who_uses(twins: Twins, uses: tuple[Use, Use]) -> str:
    names = _name(twins.marked), _name(twins.other)

    def which(used: list[bool]) -> str:
        named = [f"`{name}`" for name, is_used in zip(names, used, strict=True) if is_used]
        return ("neither", *named, "both")[len(named) + all(used)]

    production = which([use.in_production for use in uses])
    return f"production uses {production}, and the tests use {which([bool(u.tests) for u in uses])}"


def _finding(twins: Twins, data: FileData) -> RawFinding:
    marked, other, anchor = twins.marked, twins.other, twins.anchors[1]
    place = _place(marked, data.facts)
    where = f" in {anchor}" if other.symbol and anchor != data.path else ""
    message = f"`{_name(marked)}` is another version of `{_name(other)}`{where}"
    related = [(anchor, _place(other, data.others[anchor]).name, f"`{_name(other)}`")]
    if twins.uses:
        message += f"; {_who_uses(twins, twins.uses)}"
        related += [
            (path, _TOP, f"{verb} `{_name(side)}`")
            for side, use in zip((marked, other), twins.uses, strict=True)
            for path, verb in [(use.production, "uses"), (use.tests, "tests")]
            if path
        ]
    size, typical, unit = (
        (twins.files, _TYPICAL_FILES, "file")
        if marked.is_folder
        else (place.lines, _TYPICAL_LINES, "line")
    )
    return {
        "span": place.name,
        "content": place.whole,
        "symbol": _name(marked),
        "message": message,
        "confidence": 0.8,
        "severity": severity_of_size(size, typical),
        "basis": f"{counted(size, unit)}, where {typical} is typical",
        "count": twins.files,
        "fix": Fix.MANUAL,
        "related": related,
    }


LEFTOVER_VERSION = Detector(
    name="leftover-version",
    tier=4,
    category="duplication",
    why="Nobody can tell which one counts. Fixes and tests go to the one that does not run.",
    how="Choose one, move every caller and test to it, give it the plain name, delete the other.",
    detect=detect_leftover_version,
    needs_graph=True,
    finds="`parse_v2` beside `parse`, for functions, classes, files and folders, and who uses each",
    spares="numbered versions that production all uses, such as `v1/` and `v2/`; a wrapper or a "
    "subclass of the other; names like `simple_tag` or `to_copy` whose code is not alike",
    fixed_by="a person",
    example=Example(
        """\
def parse(line):
    return line.split(",")


def parse_v2(line):
    return [cell.strip() for cell in line.split(",")]


if __name__ == "__main__":
    print(parse("a,b"), parse_v2("c, d"))
""",
        """\
def parse(line):
    return [cell.strip() for cell in line.split(",")]


if __name__ == "__main__":
    print(parse("a,b"), parse("c, d"))
""",
    ),
)
