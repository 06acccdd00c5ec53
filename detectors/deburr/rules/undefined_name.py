"""`undefined-name`: a name that code reads, and that no scope binds."""

from collections.abc import Iterator

from deburr.core.facts import Kind, Uses
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.languages.registry import source_language
from deburr.rules.detector import EVERY_LOUD_ZONE, Detector, Example, FileData, Loss


def detect_undefined_name(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        {
            "span": span,
            "symbol": name,
            "message": f"`{name}` is not defined, so this code fails when it runs",
            "confidence": 0.95,
            "severity": 0.8,
            "fix": Fix.MODEL,
        }
        for name in data.verdicts.undefined
        if (span := min(_uses(data, name), default=None))
    ]


def _uses(data: FileData, name: str) -> Iterator[Span]:
    """The first in each definition that reads it. One that is only in a string is not found."""

    def reads(uses: Uses) -> bool:
        return any(path.partition(".")[0] == name for path in uses.paths)

    facts, first_use = data.facts, source_language(data.path).first_use
    places = zip(facts.outline.definitions, facts.definition_places, strict=True)
    spans = [place.whole for definition, place in places if reads(definition.uses)]
    if reads(facts.outline.uses):
        spans += _outside_functions(data)
    return filter(None, (first_use(data.source, span, name) for span in spans))


def _outside_functions(data: FileData) -> Iterator[Span]:
    start = 0
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    for whole in sorted(at.whole for found, at in places if found.kind is not Kind.VARIABLE):
        if whole.start > start:
            yield Span(start, whole.start)
        start = max(start, whole.end)
    yield Span(start, len(data.source.data))


UNDEFINED_NAME = Detector(
    name="undefined-name",
    tier=3,
    category="bug",
    finds="a name that no scope binds",
    why="The line fails as soon as it runs, often in an error path that no test takes.",
    how="Import or define the name, or correct its spelling.",
    spares="Files with a star import from outside the workspace or with `globals()`; names that "
    "the code tests for, or that another script or a page provides; plain browser scripts; types. "
    "The compilers of Go and Rust refuse such a name themselves.",
    fixed_by="model",
    example=Example(
        'def save(text):\n    logger.info("saving")\n    return text\n',
        "import logging\n\nlogger = logging.getLogger(__name__)\n\n\n"
        'def save(text):\n    logger.info("saving")\n    return text\n',
    ),
    detect=detect_undefined_name,
    zones=EVERY_LOUD_ZONE,
    needs_graph=True,
    may_lose=frozenset({Loss.CALLS}),
)
