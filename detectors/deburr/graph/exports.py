"""Exports of live code that no other module uses. An export of dead code goes with that code."""

from collections.abc import Iterator

from deburr.core.facts import EVERYTHING
from deburr.core.zone import Zone
from deburr.graph.clues import Clue
from deburr.graph.confidence import CERTAIN, Caution
from deburr.graph.liveness import Liveness
from deburr.graph.module import Module, as_definition
from deburr.graph.nodes import SURFACE, name_node


def unused_exports(unit: Module, liveness: Liveness) -> Iterator[tuple[str, Caution]]:
    whole, alive = liveness.whole, liveness.alive
    if not unit.has_exports or unit.zone is not Zone.PRODUCTION or unit.path not in alive:
        return
    if _is_offered_whole(unit, liveness):
        return
    # A list of exports that the language does not ask for is a sign of a library.
    started = unit.role.project in whole.all_clues[Clue.STARTED]
    if not (unit.language.module_system.explicit_exports or started):
        return
    for symbol, definition in unit.exported.items():
        node = name_node(unit.path, symbol)
        if node in alive and node not in whole.borrower and node not in liveness.roots:
            yield symbol, liveness.export_caution(unit, definition) or CERTAIN
    yield from _unused_reexports(unit, liveness)


def _unused_reexports(unit: Module, liveness: Liveness) -> Iterator[tuple[str, Caution]]:
    whole, alive = liveness.whole, liveness.alive
    for index, node in enumerate(unit.import_nodes):
        found, target = unit.outline.imports[index], whole.links[unit.path].targets[index]
        if not found.public or found.purpose or found.member == EVERYTHING:
            continue
        if node not in whole.referenced and node not in liveness.roots and target.values <= alive:
            cautions = [
                liveness.export_caution(unit, as_definition(found)),
                liveness.import_caution(unit, index),
            ]
            yield found.key, max(filter(None, cautions), default=CERTAIN)


def _is_offered_whole(unit: Module, liveness: Liveness) -> bool:
    surface = name_node(unit.path, SURFACE)
    everything = name_node(unit.path, EVERYTHING)
    return (
        surface in liveness.alive
        or surface in liveness.cautions
        or surface in liveness.whole.referenced
        or everything in liveness.alive
    )
