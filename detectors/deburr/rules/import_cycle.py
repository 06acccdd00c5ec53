"""`import-cycle`: modules that import each other as they load."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from deburr.core.facts import AT_LOAD_TIME, FileFacts, Import, Kind
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.links import Links, Target
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.languages.javascript.markup import COMPONENTS
from deburr.rules.detector import Detector, Example, FileData, severity_of_size

_TYPICAL_MODULES = 5
_MAX_LISTED = 6
_TYPE_KINDS = frozenset({Kind.INTERFACE, Kind.ALIAS})
# A module that imports one of these is in a cycle on purpose, and handles it.
_FORWARD_REFERENCES = {("@nestjs/common", "forwardRef"), ("@angular/core", "forwardRef")}
# Their models refer to each other through functions, such as `() => User`, so a cycle is safe.
_MODEL_PACKAGES = (
    "typeorm", "@mikro-orm/", "@nestjs/swagger", "@nestjs/graphql", "@nestjs/mongoose",
    "type-graphql", "sequelize-typescript", "drizzle-orm",
)  # fmt: skip

# For each file: the files that it imports, each with the index of the first such import.
_Edges = Mapping[str, dict[str, int]]


class Cycle(NamedTuple):
    # The shortest cycle through the first file: each file, and its import of the next.
    steps: tuple[tuple[str, int], ...]
    # The number of files in the strongly connected component.
    size: int


class ImportCycles(Analysis[Cycle]):
    """Reports one cycle for each strongly connected component, on its first file."""

    def analyze(self) -> None:
        self._imports = self.graph.for_each_module(self._load_time_imports)
        self.report(self.once(self._cycles))

    def _cycles(self) -> dict[str, list[Cycle]]:
        edges = dict(self._imports.items())
        cycles = (component for component in _strongly_connected(edges) if len(component) > 1)
        return {min(component): [_shortest_cycle(edges, component)] for component in cycles}

    def _load_time_imports(self, module: Module, links: Links) -> dict[str, int]:
        edges: dict[str, int] = {}
        if module.zone is not Zone.PRODUCTION or module.role.from_kit:
            return edges
        if any((one.module, one.member) in _FORWARD_REFERENCES for one in module.outline.imports):
            return edges
        for index, (found, target) in enumerate(links.imports(module)):
            if found.timing not in AT_LOAD_TIME:
                continue
            if module.role.elides_imports and self._is_only_a_type(target):
                continue
            for path in target.meant:
                if _is_edge(module, path, target) and not self._has_bound(path, found, module):
                    edges.setdefault(path, index)
        return edges

    def _has_bound(self, package: str, found: Import, module: Module) -> bool:
        """Whether the module's own package imports that name before anything loads the module."""
        if package not in module.loaded_before:
            return False
        if found.member not in self.graph.modules[package].imports:
            return False
        loaded = {package}
        for earlier, target in self._imports_at_load(package):
            waiting = list(target.meant)
            for path in waiting:
                if path not in loaded:
                    loaded.add(path)
                    waiting += (to for _, one in self._imports_at_load(path) for to in one.meant)
            if module.path in loaded:
                return False
            if earlier.name == found.member:
                return True
        return False

    def _imports_at_load(self, path: str) -> Iterator[tuple[Import, Target]]:
        imports = self.graph.links[path].imports(self.graph.modules[path])
        return (one for one in imports if one[0].timing in AT_LOAD_TIME)

    def _is_only_a_type(self, target: Target) -> bool:
        kinds = [self.graph.modules[path].kinds(name) for path, name in map(split, target.values)]
        return bool(kinds) and all(found and found <= _TYPE_KINDS for found in kinds)


def _is_edge(module: Module, path: str, target: Target) -> bool:
    # A component is not used until it is rendered, and may be recursive.
    is_component = path.rpartition(".")[2] in COMPONENTS
    # A package hides the module of the same name beside it.
    is_hidden = f"{path.removesuffix('.py')}/__init__.py" in target.meant
    return path != module.path and not (is_component or is_hidden)


def _strongly_connected(edges: _Edges) -> Iterator[set[str]]:
    """Kosaraju's algorithm."""
    importers: dict[str, list[str]] = {}
    for path, targets in edges.items():
        for target in targets:
            importers.setdefault(target, []).append(path)
    placed: set[str] = set()
    for start in reversed(_postorder(edges)):
        if start in placed:
            continue
        placed.add(start)
        component = [start]
        for path in component:
            new = set(importers.get(path, ())) - placed
            placed |= new
            component += new
        yield set(component)


def _postorder(edges: _Edges) -> list[str]:
    """Depth first, with no recursion, from a virtual root that leads to every file."""
    order: list[str] = []
    seen: set[str] = set()
    stack = [("", iter(edges))]
    while stack:
        child = next((path for path in stack[-1][1] if path not in seen), None)
        if child is None:
            order.append(stack.pop()[0])
        else:
            seen.add(child)
            stack.append((child, iter(edges.get(child, ()))))
    return order[:-1]


def _shortest_cycle(edges: _Edges, component: set[str]) -> Cycle:
    first = min(component)
    parent: dict[str, str] = {}
    queue = [first]
    for path in queue:
        new = [target for target in edges[path] if target in component and target not in parent]
        parent.update(dict.fromkeys(new, path))
        queue += new
    steps: list[tuple[str, int]] = []
    target = first
    while not steps or target != first:
        steps.append((parent[target], edges[parent[target]][target]))
        target = parent[target]
    return Cycle(tuple(reversed(steps)), len(component))


def detect_import_cycle(data: FileData, config: Settings) -> list[RawFinding]:
    return [_finding(cycle, data) for cycle in ImportCycles.results(data.analysis)]


def _is_deliberate(cycle: Cycle, data: FileData) -> bool:
    steps = [(data.others[path], index) for path, index in cycle.steps]
    if all(_declares_models(facts) for facts, _ in steps):
        return True
    # In a large tangle, one cycle that works says nothing of the others.
    if cycle.size > _TYPICAL_MODULES or not data.path.endswith(".py"):
        return False
    pairs = zip([steps[-1], *steps], steps, strict=False)
    return any(_binds_names_first(*back, *own) for back, own in pairs)


def _declares_models(facts: FileFacts) -> bool:
    return any(found.module.startswith(_MODEL_PACKAGES) for found in facts.outline.imports)


def _binds_names_first(importer: FileFacts, back: int, facts: FileFacts, index: int) -> bool:
    """Whether a file binds every name that `importer` takes from it above its own import."""
    imports, start = importer.outline.imports, facts.import_spans[index].start
    taken = {found.member for found in imports if found.module == imports[back].module}
    places = zip(facts.outline.definitions, facts.definition_places, strict=True)
    bound = {found.symbol for found, place in places if place.whole.end < start}
    spans = zip(facts.outline.imports, facts.import_spans, strict=True)
    return taken <= bound | {found.name for found, span in spans if span.end < start}


def _finding(cycle: Cycle, data: FileData) -> RawFinding:
    steps, size = cycle
    paths = [path for path, _ in steps]
    listed = paths if len(paths) <= _MAX_LISTED else [*paths[:_MAX_LISTED], "…"]
    total = f" ({size} modules are tied together)" if size > len(listed) else ""
    name = data.path.rpartition("/")[2]
    return {
        "span": data.facts.import_spans[steps[0][1]],
        "symbol": name,
        "message": f"`{name}` is in an import cycle: {' → '.join([*listed, data.path])}{total}",
        "confidence": 0.6 if _is_deliberate(cycle, data) else 0.95,
        "severity": severity_of_size(size, _TYPICAL_MODULES),
        "basis": f"{size} modules, where {_TYPICAL_MODULES} is typical",
        "count": size,
        "fix": Fix.MODEL,
        "related": [
            (path, data.others[path].import_spans[index], f"imports {following}")
            for (path, index), following in zip(steps[1:], [*paths[2:], data.path], strict=True)
        ],
    }


IMPORT_CYCLE = Detector(
    name="import-cycle",
    tier=4,
    category="structure",
    finds="files that import each other as they load",
    why="Loading can fail depending on import order, and no module can be used separately.",
    how="Move what the modules share into a module of its own, or pass it in as an argument.",
    spares="Imports inside functions, those that only a type checker sees, those of a Vue or "
    "Svelte component, a name that a module takes from its package once that has imported it, "
    "and modules that use Angular's or NestJS's `forwardRef`. A cycle is hidden "
    "if it is between an ORM's models, or if it is small and a Python file imports only after it "
    "has defined what the others take from it.",
    fixed_by="the model",
    example=Example(
        "#- orders.py\nimport users\n\nLIMIT = 5\nprint(users.QUOTA)\n#- users.py\n"
        "import orders\n\nQUOTA = orders.LIMIT\n",
        "#- limits.py\nLIMIT = 5\n#- orders.py\nimport users\n\nprint(users.QUOTA)\n"
        "#- users.py\nimport limits\n\nQUOTA = limits.LIMIT\n",
    ),
    detect=detect_import_cycle,
    analyses=(ImportCycles,),
    needs_graph=True,
    keeps_behaviour=True,
)
