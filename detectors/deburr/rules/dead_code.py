"""`dead-code`: a function, class, method or constant that no entry point reaches."""

from collections.abc import Iterable, Sequence

from deburr.core.facts import EVERYTHING, FileFacts, FileFlag, Kind, Place, label
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.graph.analysis import Analysis
from deburr.graph.components import connected_groups
from deburr.graph.confidence import CERTAINLY_DEAD, Confidence, UnusedDefinition
from deburr.graph.links import Links
from deburr.graph.module import Module
from deburr.graph.nodes import GROUP_NODES, files_of, name_node, split
from deburr.languages.spec import Part, Removal
from deburr.rules.dead_files import whole_files
from deburr.rules.detector import (
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    fix_for,
    severity_of_size,
    size_basis,
    with_reason,
)

_TYPICAL_LINES = 40
_MAX_RELATED = 10


class DeadDefinitions(Analysis[None]):
    """Fills `FileAnalysis.definitions`, and knows which dead code uses which."""

    def analyze(self) -> None:
        self._users = self.once(self._dead_users)
        # For each dead node, the first file of the dead code that it is connected with.
        self._first_file = self.once(self._first_files)
        self.run.fields["definitions"] = self.for_each_checked(self._unused_in)

    def _unused_in(self, module: Module, links: Links) -> dict[str, UnusedDefinition]:
        names = module.definitions.keys() & self.liveness.unreached_in.get(module.path, ())
        nodes = {name: name_node(module.path, name) for name in sorted(names)}
        return {
            name: self._describe(node) for name, node in nodes.items() if not self._is_covered(node)
        }

    def _first_files(self) -> dict[str, str]:
        return {node: split(first)[0] for node, first in connected_groups(self._users).items()}

    def removed_with(self, nodes: Iterable[str]) -> set[str]:
        """These nodes, and the dead users and imports that would dangle without them."""
        removed = self._users_of(nodes, through_definitions=True)
        return removed.union(*(self.graph.methods.get(node, ()) for node in removed))

    def _describe(self, node: str) -> UnusedDefinition:
        if rating := self.liveness.ratings.get(node):
            if not rating.manual_fix and node in self.graph.referenced:
                rating = rating._replace(manual_fix=True)
            return UnusedDefinition(rating)
        users = self._users_of([node], through_definitions=False) - {node}
        cluster_file = self._first_file.get(node, "")
        named_users = tuple(sorted(filter(self._is_definition, users)))
        return UnusedDefinition(CERTAINLY_DEAD, named_users, cluster_file)

    def _is_definition(self, node: str) -> bool:
        path, name = split(node)
        return name in self.graph.modules[path].definitions

    def _is_covered(self, node: str) -> bool:
        """Whether its file or its class is reported as a whole."""
        dead, ratings = self.liveness.dead, self.liveness.ratings
        for owner in (split(node)[0], *self.graph.owners(node)):
            if owner in dead or (
                owner in ratings and ratings[owner].level is Confidence.LIKELY_DEAD
            ):
                return True
        return False

    def _users_of(self, nodes: Iterable[str], *, through_definitions: bool) -> set[str]:
        stack = list(nodes)
        seen = set(stack)
        while stack:
            new = self._users.get(stack.pop(), set()) - seen
            seen |= new
            stack += [node for node in new if through_definitions or not self._is_definition(node)]
        return seen

    def _dead_users(self) -> dict[str, set[str]]:
        """For each dead node, its dead users. A dead class includes its methods."""
        graph, dead = self.graph, self.liveness.dead
        dead_class = {m: node for node in sorted(dead) for m in graph.methods.get(node, ())}
        users: dict[str, set[str]] = {}
        for node in dead:
            if split(node)[1] in GROUP_NODES:
                continue
            for target in graph.edges[node]:
                for used in [target] if target in dead else self._dead_methods_named(target):
                    user = dead_class.get(node, node)
                    users.setdefault(dead_class.get(used, used), set()).add(user)
        return users

    def _dead_methods_named(self, target: str) -> list[str]:
        """For a member key: the dead methods of live classes that it would reach."""
        graph, dead = self.graph, self.liveness.dead
        if split(target)[0] or target in self.liveness.alive:
            return []
        methods = graph.methods.get(target, ())
        return [one for one in methods if one in dead and not dead.has_any(graph.owners(one))]


def _places(facts: FileFacts) -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = {}
    for definition, place in zip(facts.outline.definitions, facts.definition_places, strict=True):
        places.setdefault(definition.symbol, []).append(place)
    return places


def detect_dead_code(data: FileData, config: Settings) -> list[RawFinding]:
    findings = _unused_inner_functions(data.facts)
    if data.analysis.definitions:
        places = _places(data.facts)
        kinds = {
            definition.symbol: definition.kind for definition in data.facts.outline.definitions
        }
        findings += [
            _finding(data, f"{kinds[symbol]} `{label(symbol)}`", symbol, places[symbol], unused)
            for symbol, unused in data.analysis.definitions.items()
        ]
    return findings


def _finding(
    data: FileData, subject: str, symbol: str, places: list[Place], unused: UnusedDefinition
) -> RawFinding:
    rating, users = unused.rating, [split(user) for user in unused.users]
    lines = sum(place.lines for place in places)
    if users:
        more = f" and {len(users) - 1} more" if len(users) > 1 else ""
        message = f"{subject} is used only by dead code: `{label(users[0][1])}`{more}"
    elif rating.inherited:
        message = f"{subject} is used only by code that may itself be unused"
    else:
        message = with_reason(f"no live code uses {subject}", rating.reason)
    return {
        "span": places[0].name,
        "content": places[0].whole,
        "symbol": label(symbol),
        "message": message,
        "confidence": rating.level.confidence,
        "severity": severity_of_size(lines, _TYPICAL_LINES),
        "basis": size_basis(lines, _TYPICAL_LINES),
        "count": len(places),
        "fix": fix_for(rating),
        "related": [
            (path, _places(data.others[path])[name][0].name, f"used by `{label(name)}`")
            for path, name in users[:_MAX_RELATED]
        ],
        "cluster_file": unused.cluster_file or data.path,
        "doubt": "code that may be in use refers to it" if rating.inherited else rating.reason,
        "silenced": rating.level is Confidence.MENTIONED,
    }


def _unused_inner_functions(facts: FileFacts) -> list[RawFinding]:
    return [
        {
            "span": local.places[0].name,
            "content": local.places[0].whole,
            "symbol": f"{local.function}.{local.name}",
            "message": f"function `{local.name}` is defined in `{local.function}` and never used",
            "confidence": (Confidence.LIKELY_DEAD if local.doubt else Confidence.DEAD).confidence,
            "severity": severity_of_size(sum(p.lines for p in local.places), _TYPICAL_LINES),
            "basis": size_basis(sum(p.lines for p in local.places), _TYPICAL_LINES),
            "count": len(local.places),
            "fix": Fix.MECHANICAL,
        }
        for local in facts.unread_locals
        if local.kind is Kind.FUNCTION
    ]


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    """A definition is removed with its dead users, and with the imports that name it.

    A file that holds only dead code goes whole, or stays whole.
    """
    removals: Removals = []
    for finding in findings:
        start = code.start_of(finding)
        for local in code.facts[finding.file].unread_locals:
            if local.places[0].name.start == start:
                spans = [place.whole for place in local.places]
                removals += [(finding.file, Removal(Part.DEFINITION, span)) for span in spans]
    for path, names in sorted(_names_to_remove(findings, code).items()):
        facts = code.facts[path]
        if _is_all_dead(code, path):
            removals += [*whole_files(code, [path]), *_star_imports_of(code, path)]
        places = _places(facts)
        spans = [place.whole for name in sorted(names) for place in places.get(name, ())]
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


def _star_imports_of(code: Code, path: str) -> Removals:
    return [
        (user, Removal(Part.IMPORT, span))
        for user, module in code.graph.modules.items()
        if path in code.graph.links[user].files
        for (found, target), span in zip(
            code.graph.links[user].imports(module), code.facts[user].import_spans, strict=False
        )
        if found.member == EVERYTHING and target.meant == (path,)
    ]


def _names_to_remove(findings: Sequence[Finding], code: Code) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for finding in findings:
        facts, start = code.facts[finding.file], code.start_of(finding)
        places = zip(facts.outline.definitions, facts.definition_places, strict=True)
        nodes = [name_node(finding.file, d.symbol) for d, at in places if at.name.start == start]
        analysis = code.graph.family_of(finding.file).results.run.get(DeadDefinitions)
        for node in _with_rest_of_dead_files(analysis, code, set(nodes)):
            path, name = split(node)
            names.setdefault(path, set()).add(name)
    return names


def _with_rest_of_dead_files(analysis: DeadDefinitions, code: Code, nodes: set[str]) -> set[str]:
    while True:
        nodes = analysis.removed_with(nodes)
        dead_files = (path for path in files_of(nodes) if _is_all_dead(code, path))
        modules = code.graph.modules
        rest = {name_node(path, name) for path in dead_files for name in modules[path].definitions}
        if rest <= nodes:
            return nodes
        nodes |= rest


def _is_all_dead(code: Code, path: str) -> bool:
    """Whether the file would have nothing left to do. A package's own file may be empty."""
    module, analysis = code.graph.modules[path], code.graph.file_analyses.get(path)
    if analysis is None or not module.system.imports_load_files or module.role.facade:
        return False
    unused = analysis.definitions
    dead = {name for name in unused if unused[name].rating.level is Confidence.DEAD}
    own = {one.symbol for one in module.outline.definitions if not one.owner}
    passes_on = any(one.purpose or (one.public and not one.path) for one in module.outline.imports)
    runs = any(map(module.outline.has, (FileFlag.HAS_EFFECTS, FileFlag.RUNS, FileFlag.STARTS)))
    return bool(own) and own <= dead and not (passes_on or runs or module.role.loaded)


DEAD_CODE = Detector(
    name="dead-code",
    tier=2,
    category="unused",
    finds="a function, class, method, type or constant that no reachable code uses",
    why="It has to be read and maintained for no benefit, and an agent may build on it.",
    how="Delete it, with the dead code that calls it.",
    spares="Anything that an entry point, a framework, a string, a template or a run-time lookup "
    "could reach. A module's `logger` is hidden.",
    fixed_by="mechanical",
    example=Example(
        'def old_greeting():\n    return "hi"\n\n\nif __name__ == "__main__":\n'
        '    print("hello")\n',
        'if __name__ == "__main__":\n    print("hello")\n',
    ),
    detect=detect_dead_code,
    analyses=(DeadDefinitions,),
    needs_graph=True,
    unnecessary=True,
    plan_fix=_plan_fix,
)
