"""Proves, for most keystrokes, that the last verdicts still hold, at a cost that is the file's own.

An edge to a live node changes nothing, unless life first reached the node along it. A clue changes
nothing, unless it is about something that is not plainly alive.
"""

from collections.abc import Collection
from functools import cached_property

from deburr.core.facts import DynamicUse
from deburr.core.zone import Zone
from deburr.graph.clues import Clue
from deburr.graph.dependencies import as_lines, names_any
from deburr.graph.features import DeadFiles
from deburr.graph.links import Links
from deburr.graph.liveness import Liveness
from deburr.graph.loading import imports_of
from deburr.graph.module import Module
from deburr.graph.nodes import BUNDLES, name_node, split

_NAME_CLUES = frozenset({Clue.STRING, Clue.MEMBER, Clue.WORD, Clue.COMMENTED, Clue.CONFIGURED})
_FILE_CLUES = frozenset({Clue.NAMED, Clue.NAMED_BY_PATH, Clue.ESCAPED})


class Stability:
    def __init__(self, liveness: Liveness, dead_files: DeadFiles, watched: Collection[str]) -> None:
        """`watched` are the packages whose mention would change a verdict."""
        self._liveness, self._whole, self._watched = liveness, liveness.whole, watched
        self._dead_files = dead_files

    @cached_property
    def _only_tested(self) -> set[str]:
        """What lives only through tests, and is no part of them."""
        modules, nodes = self._whole.modules, self._liveness.through_tests
        return {
            n for n in nodes for p in [split(n)[0]] if not p or modules[p].zone is not Zone.TEST
        }

    @cached_property
    def _unsettled(self) -> list[tuple[str, str]]:
        """The path and name of each node that a verdict could be about."""
        whole, liveness = self._whole, self._liveness
        imports = set[str]().union(*(unit.import_nodes for unit in whole.modules.values()))
        exported = {name_node(u.path, name) for u in whole.modules.values() for name in u.exported}
        nodes = liveness.unreached | (imports - whole.referenced)
        nodes |= exported - whole.borrower.keys()
        nodes |= self._dead_files.in_question
        nodes |= whole.edges.keys() & self._only_tested
        return [pair for pair in map(split, nodes) if pair[1] not in BUNDLES]

    @cached_property
    def _files(self) -> set[str]:
        return {path for path, _ in self._unsettled}

    @cached_property
    def _names(self) -> set[str]:
        """Every word that a rule about an unsettled node may ask for."""
        whole, names = self._whole, set()
        for path, name in self._unsettled:
            unit = whole.modules[path]
            names.add(unit.module_name)
            for definition in unit.definitions.get(name, ()):
                names.update((definition.name, definition.alias))
            for found, target in imports_of(unit, whole.links[path], name):
                names.update(
                    (
                        found.name,
                        *unit.language.module_system.submodules_bound(found, target.origin),
                    )
                )
        return names

    @cached_property
    def _method_keys(self) -> set[str]:
        every = self._whole.methods.values()
        return {key for methods in every for method in methods for key in method.keys}

    def holds_after(self, old: tuple[Module, Links], new: tuple[Module, Links]) -> bool:
        (old_unit, before), (new_unit, after) = old, new
        return (
            old_unit.manner == new_unit.manner
            and before.shape == after.shape
            and self._dead_files.holds_after(new_unit.path, before, after)
            and all(
                self._whole.borrower.get(node, new_unit.path) != new_unit.path
                for node in before.borrowed ^ after.borrowed
            )
            and self._words_are_idle(_changed_words(old_unit, new_unit))
            and all(
                self._edge_is_idle(node, target)
                for node, targets in after.edges.items()
                for target in targets ^ before.edges[node]
            )
            and all(
                self._clue_is_idle(clue, value) for clue, value in _changed_clues(before, after)
            )
        )

    def _words_are_idle(self, words: set[str]) -> bool:
        return not words or (
            self._names.isdisjoint(words) and not names_any(as_lines(words), self._watched)
        )

    def _edge_is_idle(self, node: str, target: str) -> bool:
        liveness, (path, name) = self._liveness, split(target)
        if target in self._only_tested and (path or name in self._names):
            return False
        if not path and name not in self._names:
            return target not in self._method_keys or not liveness.carried(node, target)
        is_factory = path and node in self._whole.all_clues[Clue.HANDED]
        is_import = target in liveness.roots and name in self._whole.modules[path].imports
        is_plain = target in liveness.alive and not (is_factory or is_import)
        return is_plain and not liveness.carried(node, target)

    def _clue_is_idle(self, clue: Clue, value: str) -> bool:
        if clue in _NAME_CLUES:
            return value.rpartition(".")[2] not in self._names
        if clue is Clue.ASSUMED_LOADED:
            return value not in self._names and value not in self._whole.modules
        return clue in _FILE_CLUES and split(value)[0] not in self._files


def _changed_words(old: Module, new: Module) -> set[str]:
    words = set((old.outline.words or frozenset()) ^ (new.outline.words or frozenset()))
    for hint in (
        DynamicUse.STRING,
        DynamicUse.WORD,
        DynamicUse.COMMENTED,
        DynamicUse.LOADED,
        DynamicUse.ROOT,
    ):
        words |= old.outline.hinted(hint) ^ new.outline.hinted(hint)
    return words


def _changed_clues(before: Links, after: Links) -> list[tuple[Clue, str]]:
    return [
        (clue, value)
        for clue in before.clues.keys() | after.clues.keys()
        for value in before.clues.get(clue, set()) ^ after.clues.get(clue, set())
    ]
