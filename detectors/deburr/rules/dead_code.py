"""`dead-code`: a function, class, method or constant that no entry point reaches."""

from collections.abc import Sequence

from deburr.core.facts import FileFacts, Kind, Place, label
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.graph.confidence import Confidence, Verdict
from deburr.graph.nodes import name_node, split
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import (
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    fix_for,
    severity_of_size,
    with_reason,
)
from deburr.rules.sizes import size_basis

_TYPICAL_LINES = 40


def _places(facts: FileFacts) -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = {}
    for definition, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        places.setdefault(definition.symbol, []).append(place)
    return places


def detect_dead_code(data: FileData, config: Settings) -> list[RawFinding]:
    findings = _unused_inner_functions(data.facts)
    if data.verdicts.definitions:
        places = _places(data.facts)
        kinds = {
            definition.symbol: definition.kind for definition in data.facts.outline.definitions
        }
        findings += [
            _finding(data, f"{kinds[symbol]} `{label(symbol)}`", symbol, places[symbol], verdict)
            for symbol, verdict in data.verdicts.definitions.items()
        ]
    return findings


def _finding(
    data: FileData, subject: str, symbol: str, places: list[Place], verdict: Verdict
) -> RawFinding:
    caution, users = verdict.caution, [split(user) for user in verdict.users]
    if users:
        more = f" and {len(users) - 1} more" if len(users) > 1 else ""
        message = f"{subject} is used only by dead code: `{label(users[0][1])}`{more}"
    elif caution.inherited:
        message = f"{subject} is used only by code that may itself be unused"
    else:
        message = with_reason(f"no live code uses {subject}", caution.reason)
    return {
        "span": places[0].name,
        "content": places[0].whole,
        "symbol": label(symbol),
        "message": message,
        "confidence": caution.standing.confidence,
        "severity": severity_of_size(sum(place.lines for place in places), _TYPICAL_LINES),
        "basis": size_basis(sum(place.lines for place in places), _TYPICAL_LINES),
        "count": len(places),
        "fix": fix_for(caution),
        "related": [
            (path, _places(data.others[path])[name][0].name, f"used by `{label(name)}`")
            for path, name in users[:10]
        ],
        "cluster_file": verdict.group or data.path,
        "doubt": "code that may be in use refers to it" if caution.inherited else caution.reason,
        "silenced": caution.standing is Confidence.MENTIONED,
    }


def _unused_inner_functions(facts: FileFacts) -> list[RawFinding]:
    return [
        {
            "span": local.places[0].name,
            "content": local.places[0].whole,
            "symbol": f"{local.function}.{local.name}",
            "message": f"function `{local.name}` is defined in `{local.function}` and never used",
            "confidence": (Confidence.HELD if local.doubt else Confidence.DEAD).confidence,
            "severity": severity_of_size(sum(p.lines for p in local.places), _TYPICAL_LINES),
            "basis": size_basis(sum(p.lines for p in local.places), _TYPICAL_LINES),
            "count": len(local.places),
            "fix": Fix.MECHANICAL,
        }
        for local in facts.unread_locals
        if local.kind is Kind.FUNCTION
    ]


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    """A definition takes its dead users along, and the imports that name it."""
    removals: Removals = [
        (finding.file, Removal(Part.DEFINITION, place.whole))
        for finding in findings
        for start in [code.start_of(finding)]
        for local in code.facts[finding.file].unread_locals
        if local.places[0].name.start == start
        for place in local.places
    ]
    for path, names in _doomed(findings, code).items():
        facts = code.facts[path]
        places = _places(facts)
        spans = [place.whole for name in names for place in places.get(name, ())]
        removals += [
            (path, Removal(Part.DEFINITION, span))
            for span in spans
            if not any(other != span and other.contains(span) for other in spans)
        ]
        removals += [
            (path, Removal(Part.IMPORT, span))
            for found, span in zip(facts.outline.imports, facts.import_spans, strict=True)
            if found.key in names and not found.local
        ]
    return removals


def _doomed(findings: Sequence[Finding], code: Code) -> dict[str, set[str]]:
    doomed: dict[str, set[str]] = {}
    for finding in findings:
        facts, start = code.facts[finding.file], code.start_of(finding)
        places = zip(facts.outline.definitions, facts.definition_places, strict=True)
        nodes = [name_node(finding.file, d.symbol) for d, at in places if at.name.start == start]
        for node in code.graph.realm_of(finding.file).judgment.dead_code.goes_with(nodes):
            path, name = split(node)
            doomed.setdefault(path, set()).add(name)
    return doomed


DEAD_CODE = Detector(
    name="dead-code",
    tier=2,
    category="unused",
    finds="a function, class, method, type or constant that nothing alive uses",
    why="It is read, searched and kept up for nothing, and an agent may build on it.",
    how="Delete it, with the dead code that calls it.",
    spares="Whatever an entry point, a framework, a string, a template or a run-time lookup "
    "could reach.",
    fixed_by="mechanical",
    example=Example(
        'def old_greeting():\n    return "hi"\n\n\nif __name__ == "__main__":\n'
        '    print("hello")\n',
        'if __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_dead_code,
    needs_graph=True,
    unnecessary=True,
    plan_fix=_plan_fix,
)
