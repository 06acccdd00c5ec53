"""`unused-dependency`: a declared package that nothing imports or runs."""

import re

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.rules.detector import Detector, Example, FileData

_LISTED = rb"""(?m)^[^#\n]*?(?<![\w@/.-])(%b)(?![\w/-])"""


def detect_unused_dependency(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        {
            "span": _place(data.source.parsable, name),
            "symbol": name,
            "message": f"nothing imports or runs the dependency `{name}`",
            "confidence": 0.8 if sure else 0.5,
            "severity": 0.15,
            "fix": Fix.MANUAL,
        }
        for name, sure in data.verdicts.dependencies.items()
    ]


def _place(text: bytes, name: str) -> Span:
    """A description or a list of keywords may have the word before the dependencies do."""
    section = re.search(rb'dependencies"?\s*[\]=:]', text)
    pattern = re.compile(_LISTED % re.escape(name.encode()))
    start = text.rfind(b"\n", 0, section.start()) + 1 if section else 0
    listed = pattern.search(text, start) or pattern.search(text)
    return Span(*listed.span(1)) if listed else Span(0, 0)


_MAIN = '#- main.py\nimport requests\n\nprint(requests.get("http://localhost"))\n'

UNUSED_DEPENDENCY = Detector(
    name="unused-dependency",
    tier=3,
    category="unused",
    finds="a run-time dependency that no code imports, and no string, config or launcher names",
    why="It is installed, audited and upgraded for nothing, and an agent may start to use it.",
    how="Remove it from the manifest, and run the project's checks in a fresh install.",
    spares="Development dependencies, frozen lists, and what is known to work without an import: "
    "drivers, servers, plug-ins, peers of other packages, style sheets.",
    fixed_by="a person",
    example=Example(
        f"#- requirements.txt\nrequests\npandas\n{_MAIN}", f"#- requirements.txt\nrequests\n{_MAIN}"
    ),
    detect=detect_unused_dependency,
    needs_graph=True,
    unnecessary=True,
)
