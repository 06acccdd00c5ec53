"""The links of all the files of one language family, merged into one graph."""

from collections.abc import Iterable, Mapping

from deburr.core.facts import FileFlag, Import
from deburr.core.zone import Zone
from deburr.graph.dynamic_uses import DynamicUses, UseKind, merge_uses
from deburr.graph.links import Links, Method, Target
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.graph.reachability import connected_groups

_OF_PROJECTS = frozenset({UseKind.HAS_ENTRY_POINT, UseKind.DEPLOYED})


def union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


def _is_invalid(module: Module) -> bool:
    return module.zone is Zone.PRODUCTION and module.outline.has(FileFlag.INVALID)


class MergedGraph:
    def __init__(
        self, modules: Mapping[str, Module], links: Mapping[str, Links], unreported: set[str]
    ) -> None:
        """`unreported` holds the files that get no findings."""
        self.modules, self.links = modules, links
        self.edges: dict[str, set[str]] = {}
        self.methods: dict[str, list[Method]] = {}
        self._owners: dict[str, tuple[str, ...]] = {}
        bases: dict[str, set[str]] = {}
        for file in links.values():
            self.edges.update(file.edges)
            self._owners.update(file.owners)
            for owner, methods in file.methods.items():
                self.methods.setdefault(owner, []).extend(methods)
            bases.update(file.bases)
        # For each class that has a base or a subclass, one class that stands for its hierarchy.
        self.hierarchy = connected_groups(bases)
        self.referenced = union(file.referenced for file in links.values())

        own = merge_uses(file.dynamic_uses for p, file in links.items() if p not in unreported)
        # What a file with a syntax error names counts only once something may load that file.
        self.invalid = {path for path in unreported & modules.keys() if _is_invalid(modules[path])}
        others = [uses for path in unreported - self.invalid for uses in self._unsure_uses(path)]
        projects = (links[path].dynamic_uses for path in self.invalid)
        others += [{kind: one[kind] for kind in _OF_PROJECTS & one.keys()} for one in projects]
        self.all_uses = merge_uses([own, *others])
        # Those of the files that get findings. A project keeps a half-typed entry point, though.
        entry_points = self.all_uses[UseKind.HAS_ENTRY_POINT]
        self.own_uses: DynamicUses = {**own, UseKind.HAS_ENTRY_POINT: entry_points}

    def _unsure_uses(self, path: str) -> list[DynamicUses]:
        words = self.modules[path].outline.words if path in self.modules else None
        return [self.links[path].dynamic_uses, {UseKind.WORD: set(words or ())}]

    def count_uses_of(self, invalid: Iterable[str]) -> None:
        for uses in (one for path in invalid for one in self._unsure_uses(path)):
            for kind, values in uses.items():
                self.all_uses[kind].update(values)

    def owners(self, node: str) -> tuple[str, ...]:
        """A method's classes, or any other name's file."""
        return self._owners.get(node) or (split(node)[0],)

    def imports_of(self, module: Module, key: str) -> list[tuple[Import, Target]]:
        return self.links[module.path].imports_of(module, key)

    def has_entry_point(self, module: Module) -> bool:
        """Whether something other than a test starts the module's project."""
        return module.role.project in self.all_uses[UseKind.HAS_ENTRY_POINT]
