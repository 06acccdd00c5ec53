"""Finds reasons why a fix can't be tried now, which is cheaper than making its edits first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from deburr.core.finding import Finding, Fix
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.fix.gates.public_api import is_published
from deburr.fix.gates.scope import out_of_scope
from deburr.fix.proposals import planned_removals
from deburr.languages.resolver import Origin
from deburr.languages.spec import Part, Removal
from deburr.ledger.rules import rule_of
from deburr.rules.complexity import COMPLEXITY, has_only_too_many_parameters
from deburr.rules.naming import NAMING
from deburr.workspace.snapshot import Snapshot


@dataclass
class Obstacles:
    snapshot: Snapshot
    protected: GitIgnoreSpec
    # Findings whose code must stay: the user declined them, or a goal gave up on them.
    staying: Iterable[Finding]
    in_scope: Callable[[str], bool] = lambda path: True
    # The words of each file that has unsaved changes in an editor.
    unsaved: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._staying: dict[str, list[tuple[Span, Finding]]] = defaultdict(list)
        for finding in self.staying:
            if finding.file in self.snapshot.sources:
                start = self.snapshot.code.start_of(finding)
                self._staying[finding.file].append((Span(start, start), finding))

    def of(self, finding: Finding) -> str:
        removals = planned_removals(self.snapshot, [finding])
        paths = {finding.file, *(path for path, _ in removals)}
        reasons = [
            *(self._of_file(path, is_planned=bool(removals)) for path in sorted(paths)),
            *(self._of_removal(path, removal) for path, removal in removals),
            _why_gates_would_refuse(self.snapshot, finding) if finding.fix is Fix.MODEL else "",
        ]
        return next(filter(None, reasons), "")

    def _of_file(self, path: str, *, is_planned: bool) -> str:
        if path in self.unsaved:
            return f"{path} has unsaved changes"
        if not self.in_scope(path):
            return f"{path} would have to change too, and is outside the goal's scope"
        return out_of_scope(self.snapshot, path, self.protected, is_planned=is_planned)

    def _of_removal(self, path: str, removal: Removal) -> str:
        for start, finding in self._staying.get(path, ()):
            is_file = rule_of(finding.detector).whole_file
            is_inside = removal.part is Part.FILE if is_file else removal.span.contains(start)
            if is_inside and finding.fix is Fix.MECHANICAL:
                return f"`{finding.symbol}` in {path} would have to be removed too, but must stay"
        if not self.unsaved:
            return ""
        for needed in self._words_that_use(path, removal):
            for other, words in self.unsaved.items():
                if needed <= words:
                    return f"the unsaved changes in {other} may use it"
        return ""

    def _words_that_use(self, path: str, removal: Removal) -> Iterable[Set[str]]:
        facts = self.snapshot.facts[path]
        graph = self.snapshot.graph
        if removal.part is Part.FILE and path in graph.modules:
            yield words_in(graph.modules[path].module_name)
        elif removal.part is Part.DEPENDENCY:
            yield words_in(self.snapshot.sources[path].data[slice(*removal.span)].decode())
        elif removal.part in (Part.DEFINITION, Part.EXPORT):
            places = zip(facts.outline.definitions, facts.definition_places, strict=True)
            yield from ({d.name} for d, at in places if removal.span in (at.whole, at.name))
        elif removal.part is Part.IMPORT:
            index = facts.import_spans.index(removal.span)
            found = facts.outline.imports[index]
            target = graph.links[path].targets[index]
            if found.public:
                # An importer can rename it, so the module's name counts as a use too.
                yield from ({found.name}, words_in(graph.modules[path].module_name))
            elif not found.local and target.origin is not Origin.STANDARD:
                yield {found.name, graph.modules[path].module_name}


def _why_gates_would_refuse(snapshot: Snapshot, finding: Finding) -> str:
    """For a finding whose only fix changes a name or a signature that must stay."""
    path, symbol = finding.file, finding.symbol
    module = snapshot.graph.modules.get(path)
    definitions = module.definitions.get(symbol, ()) if module else ()
    if not definitions:
        return ""
    is_used_implicitly = any(one.implicit or one.doubt for one in definitions)
    if finding.detector == NAMING.name and (
        is_used_implicitly or is_published(snapshot, path, symbol)
    ):
        return f"code that deburr can't see may use the name `{symbol}`"
    if finding.detector == COMPLEXITY.name and (is_used_implicitly or not definitions[0].private):
        limits = snapshot.resolved_config.for_file(path).thresholds
        functions = (one for one in snapshot.facts[path].functions if one.symbol == symbol)
        if any(has_only_too_many_parameters(one, limits) for one in functions):
            return f"only a new signature would fix `{symbol}`, and it is not private"
    return ""
