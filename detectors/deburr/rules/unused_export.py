"""`unused-export`: live code that is offered to other modules, none of which uses it."""

import posixpath
from collections.abc import Iterator, Sequence
from operator import attrgetter

from deburr.core.facts import EVERYTHING, FileFacts, Kind, Outline, label
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.confidence import CERTAINLY_DEAD, Confidence, FileAnalysis, Rating
from deburr.graph.links import Links
from deburr.graph.module import Module, as_definition
from deburr.graph.nodes import EXPORTS, name_node, split
from deburr.languages.javascript.marks import NAMED_IN_DECLARATIONS, SHARED_EXPORT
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

_TYPE_KINDS = (Kind.INTERFACE, Kind.ALIAS)
# Such an export may be unused, and yet can't simply be removed. Its finding is hidden.
_REASONS_TO_STAY = (NAMED_IN_DECLARATIONS, SHARED_EXPORT)


class UnusedExports(Analysis[tuple[str, Rating]]):
    """Reports the key of a re-export, or the symbol of a definition.

    An export of dead code is not reported, because it is removed with that code.
    """

    def analyze(self) -> None:
        exports_used = attrgetter("exports_used")
        self._used = self.graph.steps.union_of("exports used", self.graph.links, exports_used)
        self.report(self.for_each_checked(self._unused_in))

    def _unused_in(self, module: Module, links: Links) -> list[tuple[str, Rating]]:
        if not (module.has_exports and self._is_checked(module)):
            return []
        unused = [*self._unused_definitions(module), *self._unused_reexports(module, links)]
        return list(dict(unused).items())

    def _is_checked(self, module: Module) -> bool:
        liveness = self.liveness
        if module.zone is not Zone.PRODUCTION or module.path not in liveness.alive:
            return False
        if name_node(module.path, EVERYTHING) in liveness.alive:
            return False
        exports = name_node(module.path, EXPORTS)
        if any(
            exports in nodes for nodes in (liveness.alive, liveness.ratings, self.graph.referenced)
        ):
            return False
        # An export list that the language does not require suggests a library.
        return module.system.enforces_privacy or self.graph.has_entry_point(module)

    def _unused_definitions(self, module: Module) -> Iterator[tuple[str, Rating]]:
        liveness = self.liveness
        for symbol, definition in module.exported.items():
            node = name_node(module.path, symbol)
            if node in liveness.alive and node not in self._used and node not in liveness.roots:
                yield symbol, liveness.rate_export(module, definition) or CERTAINLY_DEAD

    def _unused_reexports(self, module: Module, links: Links) -> Iterator[tuple[str, Rating]]:
        liveness = self.liveness
        for index, (found, target) in enumerate(links.imports(module)):
            is_needed = found.purpose and found.purpose not in _REASONS_TO_STAY
            if not found.public or is_needed or found.member == EVERYTHING:
                continue
            node = module.import_nodes[index]
            is_used = node in self.graph.referenced or node in liveness.roots
            # A dead definition is reported itself, and its export goes with it.
            dead = (split(value) for value in target.values if value not in liveness.alive)
            if not is_used and not any(n in self.graph.modules[p].definitions for p, n in dead):
                ratings = [
                    liveness.rate_export(module, as_definition(found)),
                    liveness.rate_import(module, index),
                    Rating(Confidence.POSSIBLY_USED, found.purpose) if found.purpose else None,
                ]
                yield found.key, max(filter(None, ratings), default=CERTAINLY_DEAD)


def _exports(facts: FileFacts) -> Iterator[tuple[str, Removal]]:
    for found, span in zip(facts.outline.imports, facts.import_spans, strict=True):
        if found.public:
            yield found.key, Removal(Part.IMPORT, span)
    for definition, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        if definition.exported:
            yield definition.symbol, Removal(Part.EXPORT, place.name)


def _grouped(facts: FileFacts, analysis: FileAnalysis) -> list[tuple[list[str], Rating]]:
    """The keys that each finding is about. A barrel's re-exports make one finding."""
    passed_on = {found.key for found in facts.outline.imports if found.public and found.module}
    groups: dict[tuple[str, Rating], list[str]] = {}
    for key, rating in UnusedExports.results(analysis):
        groups.setdefault(("" if key in passed_on else key, rating), []).append(key)
    return [(keys, rating) for (_, rating), keys in groups.items()]


def detect_unused_export(data: FileData, config: Settings) -> list[RawFinding]:
    if not UnusedExports.results(data.analysis):
        return []
    first = dict(reversed(list(_exports(data.facts))))
    system = source_language(data.path).module_system
    # A package's own file lists its interface, whichever way its users import the names.
    is_package = posixpath.basename(data.path) == system.package_file
    intended = first.keys() if is_package else _types_of_exports(data.facts.outline)
    return [
        {
            "span": first[keys[0]].span,
            "symbol": label(keys[0]),
            "message": with_reason(_claim(keys), rating.reason),
            "confidence": min(rating.level.confidence, 0.6 if keys[0] in intended else 1),
            "severity": min(0.1 * len(keys), 0.5),
            "count": len(keys),
            "fix": Fix.MANUAL if system.exports_by_spelling else fix_for(rating),
            "related": [(data.path, first[key].span, f"`{label(key)}`") for key in keys[1:]],
            "doubt": rating.reason,
            "silenced": rating.level is Confidence.MENTIONED,
        }
        for keys, rating in _grouped(data.facts, data.analysis)
    ]


def _types_of_exports(outline: Outline) -> set[str]:
    """The keys of types that are exported so that a caller can name what it passes or gets."""
    exports = {found.key: found.path for found in outline.imports if found.public}
    exported = set(exports.values())
    types = {found.symbol for found in outline.definitions if found.kind in _TYPE_KINDS}
    users = (found for found in outline.definitions if (found.owner or found.symbol) in exported)
    # A call that makes an export, such as `forwardRef<Props>(...)`, may count as the file's own.
    offered = types & {*outline.uses.paths, *(path for found in users for path in found.uses.paths)}
    return {key for key, symbol in exports.items() if symbol in offered}


def _claim(keys: list[str]) -> str:
    if len(keys) == 1:
        return f"`{label(keys[0])}` is exported, and no other module uses that export"
    return f"`{label(keys[0])}` and {len(keys) - 1} more are re-exported, and no module uses them"


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    removals: Removals = []
    for finding in findings:
        facts = code.facts[finding.file]
        for keys, _ in _grouped(facts, code.graph.file_analyses[finding.file]):
            if label(keys[0]) == finding.symbol:
                removals += [(finding.file, one) for key, one in _exports(facts) if key in keys]
    return removals


UNUSED_EXPORT = Detector(
    name="unused-export",
    tier=2,
    category="unused",
    finds="live code that is exported, and that no other module uses",
    why="It makes the module look more used than it is, which discourages changes to it.",
    how="Stop exporting it. The code itself is in use, and stays.",
    spares="What a library publishes, and what a framework reads. A type that another export "
    "uses is hidden, and so is a name in the `__all__` of an `__init__.py`.",
    fixed_by="mechanical; a person in Go",
    example=Example(
        '#- main.js\nimport { area } from "./shapes.js";\n\nconsole.log(area(2));\n'
        "#- shapes.js\nexport const PI = 3.14;\nexport const area = (r) => PI * r * r;\n",
        '#- main.js\nimport { area } from "./shapes.js";\n\nconsole.log(area(2));\n'
        "#- shapes.js\nconst PI = 3.14;\nexport const area = (r) => PI * r * r;\n",
    ),
    detect=detect_unused_export,
    analyses=(UnusedExports,),
    needs_graph=True,
    plan_fix=_plan_fix,
)
