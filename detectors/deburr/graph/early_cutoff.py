"""Proves that an edit leaves the analysis results unchanged, in time that depends on one file.

It applies to most keystrokes. Adding or removing an edge to a live node changes nothing, unless
that edge is how the node was first reached. A dynamic use changes nothing, unless it names a node
whose result is in question.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis, ModuleEdit
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.liveness import Liveness
from deburr.graph.nodes import GROUP_NODES, split

_USES_OF_NAMES = frozenset(
    {UseKind.STRING, UseKind.MEMBER, UseKind.WORD, UseKind.COMMENTED, UseKind.CONFIGURED}
)
_USES_OF_FILES = frozenset({UseKind.NAMED, UseKind.NAMED_BY_PATH, UseKind.ESCAPED})


class EarlyCutoff:
    def __init__(self, liveness: Liveness, analyses: Sequence[Analysis[Any]]) -> None:
        self._liveness, self._graph, self._analyses = liveness, liveness.graph, analyses

    def applies(self, edit: ModuleEdit) -> bool:
        old, new = edit.old_links, edit.links
        if edit.old_module.declarations != edit.module.declarations or old.shape != new.shape:
            return False
        return (
            self._watched_names.isdisjoint(edit.changed_words())
            and all(analysis.survives(edit) for analysis in self._analyses)
            and all(self._edge_is_irrelevant(*edge) for edge in _changed_edges(edit))
            and all(self._use_is_irrelevant(*use) for use in _changed_uses(edit))
        )

    def _edge_is_irrelevant(self, node: str, target: str) -> bool:
        liveness, (path, name) = self._liveness, split(target)
        is_member_key = not path
        if is_member_key and name not in self._watched_names:
            return target not in self._method_keys or not liveness.first_reached_by(node, target)
        if target in self._only_tested or target not in liveness.alive:
            return False
        from_factory = not is_member_key and node in self._graph.all_uses[UseKind.PASSED_OUT]
        to_root_import = target in liveness.roots and name in self._graph.modules[path].imports
        return not (from_factory or to_root_import or liveness.first_reached_by(node, target))

    def _use_is_irrelevant(self, kind: UseKind, value: str) -> bool:
        if kind in _USES_OF_NAMES:
            return value.rpartition(".")[2] not in self._watched_names
        if kind is UseKind.ASSUMED_LOADED:
            return value not in self._watched_names and value not in self._graph.modules
        return kind in _USES_OF_FILES and split(value)[0] not in self._watched_files

    @cached_property
    def _only_tested(self) -> set[str]:
        """The nodes that only tests reach, and that are not test code themselves."""
        modules = self._graph.modules
        tests = {path for path, module in modules.items() if module.zone is Zone.TEST}
        return {node for node in self._liveness.through_tests if split(node)[0] not in tests}

    @cached_property
    def _watched(self) -> list[tuple[str, str]]:
        """The path and name of each node whose result is in question."""
        nodes = self._liveness.unreached | (self._graph.edges.keys() & self._only_tested)
        for analysis in self._analyses:
            nodes.update(analysis.watched_nodes())
        return [(path, name) for path, name in map(split, nodes) if name not in GROUP_NODES]

    @cached_property
    def _watched_files(self) -> set[str]:
        return {path for path, _ in self._watched}

    @cached_property
    def _watched_names(self) -> set[str]:
        """Every word by which a dynamic use could name a watched node."""
        modules = self._graph.modules
        names = {modules[path].module_name for path in self._watched_files}
        for path, name in self._watched:
            module = modules[path]
            for definition in module.definitions.get(name, ()):
                names.update((definition.name, definition.alias))
            if name in module.imports:
                for found, target in self._graph.imports_of(module, name):
                    names.add(found.name)
                    names.update(module.system.submodules_bound(found, target.origin))
        return names

    @cached_property
    def _method_keys(self) -> set[str]:
        by_class = self._graph.methods.values()
        return {key for methods in by_class for method in methods for key in method.keys}


def _changed_edges(edit: ModuleEdit) -> Iterator[tuple[str, str]]:
    for node, targets in edit.links.edges.items():
        for target in targets ^ edit.old_links.edges[node]:
            yield node, target


def _changed_uses(edit: ModuleEdit) -> Iterator[tuple[UseKind, str]]:
    old, new = edit.old_links.dynamic_uses, edit.links.dynamic_uses
    for kind in old.keys() | new.keys():
        for value in old.get(kind, set()) ^ new.get(kind, set()):
            yield kind, value
