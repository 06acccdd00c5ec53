"""`test-only-code`: a definition in production code that only tests use."""

from deburr.core.facts import Definition, FileFacts, Kind, label
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.links import Links
from deburr.graph.merged_graph import union
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node, names_by_file, split
from deburr.rules.detector import Detector, Example, FileData, severity_of_size, size_basis

_TYPICAL_LINES = 40
# Anything shorter is an accessor that lets a test look inside.
_MIN_LINES = 4
_CALLABLE_KINDS = (Kind.FUNCTION, Kind.METHOD)
_REPORTED_KINDS = (*_CALLABLE_KINDS, Kind.CLASS)


class CodeOnlyTested(Analysis[str]):
    """Reports the symbols that a test uses directly. What only they use is removed with them."""

    def analyze(self) -> None:
        self._tested_in = self.graph.steps.once(
            "tested by file", lambda: names_by_file(self.liveness.through_tests)
        )
        self._candidates = self.for_each_checked(self._candidates_in)
        self.report(self.once(self._only_tested))

    def _only_tested(self) -> dict[str, list[str]]:
        candidates = union(self._candidates.values())
        if not candidates:
            return {}
        candidates &= self._not_used_by_production(candidates)
        graph = self.graph
        # A method has an edge to its class, and a class none to its methods.
        indirect = union(graph.edges[node] - {node, *graph.owners(node)} for node in candidates)
        tests = [graph.links[path] for path in graph.tests]
        direct = (
            node for node in candidates - indirect if candidates.isdisjoint(graph.owners(node))
        )
        named = names_by_file(node for node in direct if _is_named_by_a_test(node, tests))
        return {path: sorted(names) for path, names in named.items()}

    def _candidates_in(self, module: Module, links: Links) -> set[str]:
        names = self._tested_in.get(module.path, set()) if module.zone is Zone.PRODUCTION else ()
        if not names or "" in names or not self.graph.has_entry_point(module):
            return set()
        return {
            name_node(module.path, name)
            for name in module.definitions.keys() & names
            if all(self._has_no_other_user(module, found) for found in module.definitions[name])
        }

    def _has_no_other_user(self, module: Module, definition: Definition) -> bool:
        if definition.implicit or definition.kind not in _REPORTED_KINDS:
            return False
        if module.role.shipped and not (definition.private or module.role.private):
            return False
        # An override may be called through its base, and a subclass may be a test double.
        own_class = name_node(module.path, definition.owner or definition.symbol)
        if own_class in self.graph.hierarchy:
            return False
        return not self.liveness.has_possible_use(module, definition)

    def _not_used_by_production(self, candidates: set[str]) -> set[str]:
        """The nodes that only tests reach, less those that possibly live production code uses."""
        tested = set(self.liveness.through_tests)
        by_key: dict[str, list[str]] = {}
        for node in tested:
            by_key.setdefault(member_key(node.rpartition(".")[2]), []).append(node)
            # A class that production uses brings its special methods.
            if _is_method(node) and node not in candidates:
                by_key.setdefault(node.rpartition(".")[0], []).append(node)
        users = [node for node in tested - candidates if self._may_be_production(node)]
        for node in self.liveness.ratings:
            path = split(node)[0]
            if path and path not in self.graph.tests:
                users.append(node)
        remaining = tested.difference(users)
        for node in users:
            targets = self.graph.edges.get(node, set[str]())
            used = remaining & targets.union(*(by_key[key] for key in targets if key in by_key))
            remaining -= used
            users += used
        return remaining

    def _may_be_production(self, node: str) -> bool:
        path, name = split(node)
        if not path or path in self.graph.tests:
            return False
        if name and name not in self.graph.modules[path].definitions:
            return False
        # A special method does not count if only tests use its class.
        is_tested = self.liveness.through_tests.__contains__
        return not (_is_method(node) and all(map(is_tested, self.graph.owners(node))))


def _is_named_by_a_test(node: str, tests: list[Links]) -> bool:
    """It is not enough that a test loads its file, or calls another class's namesake."""
    path, name = split(node)
    key = member_key(name.rpartition(".")[2])
    return any(
        node in links.referenced
        or any(node in target.values for target in links.targets)
        or (key in links.referenced and path in links.files)
        for links in tests
    )


def _is_method(node: str) -> bool:
    return "." in split(node)[1]


def detect_test_only_code(data: FileData, config: Settings) -> list[RawFinding]:
    symbols = CodeOnlyTested.results(data.analysis)
    if not symbols:
        return []
    places = zip(data.facts.outline.definitions, data.facts.definition_places, strict=True)
    last = {found.symbol: (found, place) for found, place in places}
    return [
        {
            "span": place.name,
            "content": place.whole,
            "symbol": label(found.symbol),
            "message": f"only tests use {found.kind} `{label(found.symbol)}`",
            "confidence": 0.8,
            "severity": severity_of_size(place.lines, _TYPICAL_LINES),
            "basis": size_basis(place.lines, _TYPICAL_LINES),
            "fix": Fix.MANUAL,
        }
        for found, place in map(last.__getitem__, symbols)
        if place.lines >= _MIN_LINES and not _is_test_hook(found, data.facts)
    ]


def _is_test_hook(definition: Definition, facts: FileFacts) -> bool:
    """With no arguments and no calls to other code, it can only reset or show its owner's state."""
    metrics = [function for function in facts.functions if function.symbol == definition.symbol]
    if not metrics or any(function.parameters for function in metrics):
        return False
    outline, uses = facts.outline, definition.uses
    other_code = {found.key for found in outline.imports}
    other_code |= {found.symbol for found in outline.definitions if found.kind in _CALLABLE_KINDS}
    used = {path.partition(".")[0] for path in uses.paths}
    used |= {f"{definition.owner}.{name}" for name in uses.own_members}
    has_state = not definition.owner or bool(uses.own_members or uses.members)
    return has_state and used.isdisjoint(other_code)


_PRICES = "#- prices.py\ndef net(price):\n    return price / 1.2\n"
_MAIN = '#- main.py\nfrom prices import net\n\nif __name__ == "__main__":\n    print(net(12))\n'

TEST_ONLY_CODE = Detector(
    name="test-only-code",
    tier=3,
    category="unused",
    finds="a function, method or class in production code that only tests use",
    why="Its passing tests make it look like a working feature, which the product never runs.",
    how="Wire it in, remove it with its tests, or move it among the tests' helpers.",
    spares="What a library publishes, definitions of under four lines, classes with a base or a "
    "subclass, and functions with no parameters that only touch their own state, such as a "
    "cache reset.",
    fixed_by="a person",
    example=Example(
        f"{_PRICES}\n\ndef discounted(price):\n    if price > 100:\n        return price * 0.9\n"
        f"    return price\n{_MAIN}#- test_prices.py\nfrom prices import discounted\n\n\n"
        "def test_discount():\n    assert discounted(200) == 180\n",
        _PRICES + _MAIN,
    ),
    detect=detect_test_only_code,
    analyses=(CodeOnlyTested,),
    needs_graph=True,
)
