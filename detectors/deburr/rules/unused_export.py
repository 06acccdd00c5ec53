"""`unused-export`: live code that is offered to other modules, none of which uses it."""

from collections.abc import Iterator, Sequence

from deburr.core.facts import FileFacts, label
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.graph.confidence import Confidence
from deburr.languages.registry import source_language
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import (
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    fix_for,
    with_reason,
)


def _exports(facts: FileFacts) -> Iterator[tuple[str, Removal]]:
    for found, span in zip(facts.outline.imports, facts.import_spans, strict=True):
        if found.public:
            yield found.key, Removal(Part.IMPORT, span)
    for definition, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        if definition.exported:
            yield definition.symbol, Removal(Part.EXPORT, place.name)


def detect_unused_export(data: FileData, config: Settings) -> list[RawFinding]:
    if not data.verdicts.exports:
        return []
    first = dict(reversed(list(_exports(data.facts))))
    by_hand = source_language(data.path).module_system.exports_by_spelling
    return [
        {
            "span": first[key].span,
            "symbol": label(key),
            "message": with_reason(
                f"`{label(key)}` is exported, and no other module uses it", caution.reason
            ),
            "confidence": caution.standing.confidence,
            "severity": 0.1,
            "fix": Fix.MANUAL if by_hand else fix_for(caution),
            "doubt": caution.reason,
            "silenced": caution.standing is Confidence.MENTIONED,
        }
        for key, caution in data.verdicts.exports.items()
    ]


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    return [
        (finding.file, removal)
        for finding in findings
        for key, removal in _exports(code.facts[finding.file])
        if label(key) == finding.symbol
    ]


UNUSED_EXPORT = Detector(
    name="unused-export",
    tier=2,
    category="unused",
    finds="live code that is exported, and that no other module uses",
    why="It makes the module look more used than it is, and nobody dares to change it.",
    how="Stop exporting it. The code itself is in use, and stays.",
    spares="What a library publishes, and what a framework reads.",
    fixed_by="mechanical; a person in Go",
    example=Example(
        '#- main.js\nimport { area } from "./shapes.js";\n\nconsole.log(area(2));\n'
        "#- shapes.js\nexport const PI = 3.14;\nexport const area = (r) => PI * r * r;\n",
        '#- main.js\nimport { area } from "./shapes.js";\n\nconsole.log(area(2));\n'
        "#- shapes.js\nconst PI = 3.14;\nexport const area = (r) => PI * r * r;\n",
    ),
    detect=detect_unused_export,
    needs_graph=True,
    plan_fix=_plan_fix,
)
