"""Modules that are alive only through their own main guard, and that nothing names."""

from collections import Counter

from deburr.core.facts import FileFlag
from deburr.core.zone import Zone
from deburr.graph.clues import Clue
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.graph.needs import Needs
from deburr.graph.nodes import files_of


def guarded_files(whole: MergedGraph) -> set[str]:
    """Those with a main guard, which neither their name nor their place makes a program."""
    return {
        path
        for path, unit in whole.modules.items()
        if unit.outline.has(FileFlag.SCRIPT)
        and unit.zone is Zone.PRODUCTION
        and not is_opaque(unit)
        and whole.links[path].roots == {path}
        and not (unit.role.main or unit.role.loaded or unit.role.public)
    }


def unreferenced_scripts(liveness: Liveness, needs: Needs, guarded: set[str]) -> list[str]:
    whole = liveness.whole
    if not guarded or FileFlag.LOADS_ANY_MODULE in whole.all_clues[Clue.PRODUCTION_TRAIT]:
        return []
    launched: set[str] = set()
    entries: set[str] = set()
    for path, links in whole.links.items():
        files = files_of(links.roots)
        launched |= files - {path}
        entries |= files
    programs = Counter(
        unit.role.project
        for unit in map(whole.modules.__getitem__, entries)
        if unit.zone is Zone.PRODUCTION and (unit.role.main or not unit.role.keeps_names)
    )
    unnamed = {
        path
        for path in guarded - launched
        if programs[whole.modules[path].role.project] > 1
        and not _is_named(whole.modules[path], whole)
    }
    return [path for path, users in needs.users(unnamed).items() if not users]


def _is_named(unit: Module, whole: MergedGraph) -> bool:
    clues = whole.all_clues
    by_path = any(unit.path in clues[clue] for clue in (Clue.NAMED, Clue.ESCAPED))
    return by_path or any(unit.module_name in clues[clue] for clue in (Clue.WORD, Clue.DOCUMENTED))
